/* Reliable messages under loss, in simulated time: a steady trickle of small ones, and one large.
 */
#include "duo.h"
#include "link.h"
#include "measure.h"
#include "must.h"
#include "numbered.h"
#include "results.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SMALL_BYTES = 100,
    RATE_HZ = 60,
    MESSAGES = 60 * RATE_HZ, /* For each seed. */
    TRICKLE_SEEDS = 5,
    LARGE_BYTES = 1024 * 1024,
    LARGE_SEEDS = 11,
    LONGEST_MS = 180000
};

/* One seed's messages. */
typedef struct run {
    duo ends;
    size_t length;
    uint32_t sent, received;
    uint64_t now_ms;
    double *took_ms; /* For each message. */
} run;

typedef struct trickle {
    double p99_ms, bytes_each;
} trickle;

static uint64_t due_ms(uint32_t number) {
    return (uint64_t)number * 1000 / RATE_HZ;
}

static void take(station *receiver, uint64_t link, const uint8_t *data, size_t length) {
    (void)link;
    run *self = receiver->context;
    if (self->received == self->sent) give_up("a message arrived that was never sent");
    numbered_check(data, length, self->length, self->received);
    self->took_ms[self->received] = (double)(self->now_ms - due_ms(self->received));
    self->received++;
}

/* Returns the bytes that it took, from the first message until the last has come. */
static uint64_t play(run *self, const stack *kind, double loss, uint64_t seed, uint32_t count) {
    uint8_t *message = must_allocate(1, self->length);
    station *sender = &self->ends.sender;
    self->ends.receiver = (station){.on_message = take, .context = self};
    duo_open(&self->ends, kind, loss, seed);
    uint64_t before = duo_bytes_sent(&self->ends);
    for (; self->received < count; self->now_ms++) {
        if (self->now_ms == LONGEST_MS) give_up("a reliable message never arrived");
        if (self->sent < count && self->now_ms == due_ms(self->sent)) {
            numbered_write(message, self->length, self->sent++);
            kind->send(sender, sender->link, true, message, self->length);
        }
        duo_step(&self->ends);
    }
    uint64_t bytes = duo_bytes_sent(&self->ends) - before;
    duo_close(&self->ends);
    free(message);
    return bytes;
}

static trickle play_trickle(const stack *kind, double loss) {
    size_t count = (size_t)TRICKLE_SEEDS * MESSAGES;
    double *took_ms = must_allocate(count, sizeof *took_ms);
    uint64_t bytes = 0;
    for (size_t seed = 0; seed < TRICKLE_SEEDS; seed++) {
        run one = {.length = SMALL_BYTES, .took_ms = took_ms + seed * MESSAGES};
        bytes += play(&one, kind, loss, seed, MESSAGES);
    }
    trickle found = {quantile(took_ms, count, 0.99), (double)bytes / (double)count};
    free(took_ms);
    return found;
}

static double play_large_s(const stack *kind) {
    double took_ms[LARGE_SEEDS];
    for (size_t seed = 0; seed < LARGE_SEEDS; seed++) {
        run one = {.length = LARGE_BYTES, .took_ms = &took_ms[seed]};
        play(&one, kind, 0.05, seed, 1);
    }
    return quantile(took_ms, LARGE_SEEDS, 0.5) / 1000;
}

static bool print_beside_enet(result row, double enet) {
    char peers[32];
    (void)snprintf(peers, sizeof peers, "ENet %.4g", enet);
    row.peers = enet_stack() ? peers : NULL;
    return results_print(&row);
}

static bool compare_trickles(const char *workload, double loss, trickle target) {
    trickle ours = play_trickle(baton_stack(), loss);
    trickle enet = enet_stack() ? play_trickle(enet_stack(), loss) : (trickle){0};
    result time = {workload, "p99 of a message, ms", ours.p99_ms, target.p99_ms, NULL};
    result cost = {workload, "bytes a message, both ways", ours.bytes_each, target.bytes_each,
                   NULL};
    bool met = print_beside_enet(time, enet.p99_ms);
    return print_beside_enet(cost, enet.bytes_each) && met;
}

bool bench_link_loss(void) {
    /* On a clean link: the message and two headers are 156 bytes, and a tenth more is allowed. */
    bool met = compare_trickles("no loss", 0, (trickle){55, 172});
    met &= compare_trickles("5% loss", 0.05, (trickle){100, 400});
    met &= compare_trickles("10% loss", 0.1, (trickle){150, 400});

    double enet_s = enet_stack() ? play_large_s(enet_stack()) : 2;
    result large = {"5% loss", "1 MiB, s", play_large_s(baton_stack()), enet_s < 2 ? enet_s : 2,
                    NULL};
    return print_beside_enet(large, enet_s) && met;
}
