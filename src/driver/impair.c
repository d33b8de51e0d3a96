/* The impairing transport. Delayed datagrams wait in one queue and leave from its head, so they
 * keep their order whatever the jitter and however the settings change. */
#include <baton/impair.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/queue.h"
#include "base/reader.h"
#include "base/sized.h"
#include "base/transport.h"

#include <baton/maths.h>
#include <baton/playtest.h>

#include <string.h>

enum {
    DEFAULT_QUEUE_BYTES = 16 * 1024 * 1024,
    BATCH = 16
};

typedef struct impairer {
    baton_allocator allocator;
    baton_transport *inner;
    baton_impairment impairment;
    bool is_inert; /* It was opened in a playtest, so the impairment stays none. */
    baton_random random;
    bt_queue delayed;
    size_t queue_bytes;
    /* The last `allow_absence`, to repeat when the impairment changes. */
    uint64_t interval_us, limit_us;
    double pulse_loss;
    baton_datagram batch[BATCH];
} impairer;

typedef struct delayed_datagram {
    uint64_t due_us;
    uint8_t datagram[]; /* A baton_datagram, cut off after its length. */
} delayed_datagram;

static uint64_t next_due_us(const impairer *self) {
    const delayed_datagram *first = bt_queue_first(&self->delayed);
    return first ? first->due_us : UINT64_MAX;
}

static void send_due(impairer *self, uint64_t now_us) {
    size_t count;
    do {
        for (count = 0; count < BATCH && self->delayed.count; count++) {
            const delayed_datagram *first = bt_queue_first(&self->delayed);
            if (first->due_us > now_us) break;
            memcpy(&self->batch[count], first->datagram, bt_queue_length_of(first) - sizeof *first);
            bt_queue_pop(&self->delayed);
        }
        if (count) baton_transport_send(self->inner, self->batch, count);
    } while (count == BATCH);
}

/* Sends what is due, and returns the time. */
static uint64_t pump(impairer *self) {
    uint64_t now_us = baton_transport_now_us(self->inner);
    send_due(self, now_us);
    return now_us;
}

/* A datagram that finds no room, or no memory, is lost like any other. */
static void delay(impairer *self, const baton_datagram *datagram, uint64_t now_us) {
    if (datagram->length > BATON_MAX_DATAGRAM_BYTES) return;
    size_t length = offsetof(baton_datagram, data) + datagram->length;
    if (self->delayed.count && self->delayed.bytes + length > self->queue_bytes) return;
    delayed_datagram *record =
        bt_queue_push(&self->allocator, &self->delayed, sizeof *record + length);
    if (!record) return;
    record->due_us = now_us + self->impairment.delay_us +
                     baton_random_below(&self->random, (uint64_t)self->impairment.jitter_us + 1);
    memcpy(record->datagram, datagram, length);
}

static void impair_send(void *context, const baton_datagram *datagrams, size_t count) {
    impairer *self = context;
    uint64_t now_us = pump(self);
    for (size_t i = 0; i < count; i++) {
        bool lost = baton_random_unit(&self->random) < self->impairment.loss;
        if (!lost) delay(self, &datagrams[i], now_us);
    }
    send_due(self, now_us);
}

static void impair_wait(void *context, uint64_t until_us) {
    impairer *self = context;
    for (uint64_t now_us = pump(self); now_us < until_us;) {
        uint64_t wake_us = BT_MIN(until_us, next_due_us(self));
        baton_transport_wait(self->inner, wake_us);
        now_us = pump(self);
        /* Woken early: by a datagram or a signal, which the caller must hear of. */
        if (now_us < wake_us) return;
    }
}

static uint64_t impair_now_us(void *context) {
    return pump(context);
}

static baton_transport *pumped_inner(impairer *self) {
    if (self->delayed.count) pump(self);
    return self->inner;
}

static void impair_random(void *context, void *bytes, size_t length) {
    baton_transport_random(pumped_inner(context), bytes, length);
}

static size_t impair_receive(void *context, baton_datagram *datagrams, size_t capacity) {
    return baton_transport_receive(pumped_inner(context), datagrams, capacity);
}

static baton_result impair_resolve(void *context, const char *text, baton_address *addresses,
                                   size_t capacity, size_t *count) {
    return baton_transport_resolve(pumped_inner(context), text, addresses, capacity, count);
}

static void impair_address(void *context, baton_address *address) {
    baton_transport_address(pumped_inner(context), address);
}

static baton_result impair_set_pulse(void *context, uint64_t id, const baton_pulse *pulse) {
    return baton_transport_set_pulse(pumped_inner(context), id, pulse);
}

/* Pulses leave from the inner transport, so it is asked to do the losing. */
static void pass_on_allowance(const impairer *self) {
    double kept = (1 - self->pulse_loss) * (1 - self->impairment.loss);
    baton_transport_allow_absence(self->inner, self->interval_us, self->limit_us, 1 - kept);
}

static void impair_allow_absence(void *context, uint64_t interval_us, uint64_t limit_us,
                                 double loss) {
    impairer *self = context;
    self->interval_us = interval_us;
    self->limit_us = limit_us;
    self->pulse_loss = loss;
    pass_on_allowance(self);
}

static void impair_check_in(void *context, baton_absence *absence) {
    (void)baton_transport_check_in(pumped_inner(context), absence);
}

static void impair_close(void *context) {
    impairer *self = context;
    send_due(self, UINT64_MAX);
    baton_transport_close(self->inner);
    bt_queue_free(&self->allocator, &self->delayed);
    bt_free(&self->allocator, self);
}

static baton_result read_impairment(baton_impairment *ours, const baton_impairment *theirs) {
    baton_impairment given = {0};
    if (theirs) BT_TRY(bt_sized_read(&given, sizeof given, theirs, "baton_impairment"));
    if (!(given.loss >= 0 && given.loss <= 1)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "baton_impairment.loss is %g, but a chance is from 0 to 1: 5%% is 0.05.",
                       given.loss);
    }
    uint32_t longest_us = BT_MAX(given.delay_us, given.jitter_us);
    if (longest_us > BATON_MAX_IMPAIRMENT_US) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a delay or jitter of %lu us is past the limit of %d.",
                       (unsigned long)longest_us, BATON_MAX_IMPAIRMENT_US);
    }
    *ours = given;
    return BATON_OK;
}

static uint64_t draw_seed(baton_transport *transport) {
    uint8_t bytes[sizeof(uint64_t)] = {0};
    baton_transport_random(transport, bytes, sizeof bytes);
    bt_reader reader = bt_reader_over(bytes, sizeof bytes);
    return bt_read_u64(&reader);
}

baton_result baton_impair_open(const baton_impair_config *config, baton_transport **transport) {
    BT_REQUIRE(transport);
    baton_impair_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_impair_config"));
    if (!given.inner) return BT_FAIL(BATON_ERROR_ARGUMENT, "baton_impair_config.inner is NULL.");
    baton_impairment impairment;
    BT_TRY(read_impairment(&impairment, given.impairment));

    baton_allocator allocator = bt_allocator_or_default(given.allocator);
    impairer *self = bt_allocate(&allocator, 1, sizeof *self);
    if (!self) return BATON_ERROR_MEMORY;
    baton_driver driver = {.size = sizeof driver,
                           .context = self,
                           .now_us = impair_now_us,
                           .random = impair_random,
                           .receive = impair_receive,
                           .send = impair_send,
                           .wait = impair_wait,
                           .resolve = impair_resolve,
                           .address = impair_address,
                           .close = impair_close,
                           .set_pulse = impair_set_pulse,
                           .allow_absence = impair_allow_absence,
                           .check_in = impair_check_in};
    baton_result result = baton_transport_open(&driver, &allocator, transport);
    if (result != BATON_OK) {
        bt_free(&allocator, self);
        return result;
    }
    self->allocator = allocator;
    self->inner = given.inner;
    self->is_inert = baton_is_playtest();
    if (!self->is_inert) self->impairment = impairment;
    self->queue_bytes = given.queue_bytes ? given.queue_bytes : DEFAULT_QUEUE_BYTES;
    baton_random_seed(&self->random, given.seed ? given.seed : draw_seed(given.inner));
    return BATON_OK;
}

bool baton_transport_is_impaired(const baton_transport *transport) {
    const impairer *self = bt_transport_context(transport, impair_close);
    return self && !self->is_inert;
}

static baton_result find_impairer(const baton_transport *transport, impairer **self) {
    BT_REQUIRE(transport);
    *self = bt_transport_context(transport, impair_close);
    if (*self) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT, "that transport is not from baton_impair_open.");
}

baton_result baton_impair_get(const baton_transport *transport, baton_impairment *impairment) {
    impairer *self;
    BT_TRY(find_impairer(transport, &self));
    return bt_sized_write(impairment, &self->impairment, sizeof self->impairment,
                          "baton_impairment");
}

baton_result baton_impair_set(baton_transport *transport, const baton_impairment *impairment) {
    impairer *self;
    BT_TRY(find_impairer(transport, &self));
    baton_impairment wanted;
    BT_TRY(read_impairment(&wanted, impairment));
    if (self->is_inert) return BATON_OK;
    self->impairment = wanted;
    pass_on_allowance(self);
    return BATON_OK;
}
