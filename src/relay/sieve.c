/* A datagram is rewritten where it lies, and its batch goes out in one call. */
#include "relay/sieve.h"

#include "base/numbers.h"
#include "link/forwarded.h"

enum {
    MOST_BATCHES = 128 /* Then it feigns an end, so that a flood cannot stop its owner's timers. */
};

static void send_on(void *context, const baton_datagram *datagrams, size_t count) {
    const bt_sieve *sieve = context;
    if (count > 0) baton_transport_send(sieve->transport, datagrams, count);
}

/* Returns how many of the batch were not forwarded ones, and are now in `rest`. */
static size_t sift(bt_sieve *sieve, size_t count, baton_datagram *rest) {
    baton_datagram *batch = sieve->batch;
    size_t kept = 0;
    size_t outgoing = 0;
    for (size_t i = 0; i < count; i++) {
        if (!bt_is_forwarded(&batch[i])) {
            rest[kept++] = batch[i];
        } else if (sieve->take(sieve->context, &batch[i])) {
            if (outgoing != i) batch[outgoing] = batch[i];
            outgoing++;
        }
    }
    send_on(sieve, batch, outgoing);
    return kept;
}

static size_t receive(void *context, baton_datagram *datagrams, size_t capacity) {
    bt_sieve *sieve = context;
    while (sieve->batches_left > 0) {
        sieve->batches_left--;
        size_t count = baton_transport_receive(sieve->transport, sieve->batch,
                                               BT_MIN(capacity, BT_SIEVE_BATCH));
        if (count == 0) break;
        size_t kept = sift(sieve, count, datagrams);
        if (kept > 0) return kept;
    }
    sieve->batches_left = MOST_BATCHES;
    return 0;
}

static uint64_t now_us(void *context) {
    const bt_sieve *sieve = context;
    return baton_transport_now_us(sieve->transport);
}

static void random_bytes(void *context, void *bytes, size_t length) {
    const bt_sieve *sieve = context;
    baton_transport_random(sieve->transport, bytes, length);
}

baton_result bt_sieve_open(bt_sieve *sieve, const baton_allocator *allocator) {
    baton_driver driver = {.size = sizeof driver,
                           .context = sieve,
                           .now_us = now_us,
                           .random = random_bytes,
                           .receive = receive,
                           .send = send_on};
    sieve->batches_left = MOST_BATCHES;
    return baton_transport_open(&driver, allocator, &sieve->rest);
}

void bt_sieve_close(bt_sieve *sieve) {
    baton_transport_close(sieve->rest);
    sieve->rest = NULL;
}
