/* Lending the pulse's thread, and the system's clock, to a driver of the game's own. */
#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"
#include "driver/clock.h"
#include "driver/pulser.h"

typedef struct pulsing {
    baton_allocator allocator;
    baton_driver inner;
    bt_pulser pulser;
} pulsing;

static size_t pulsing_receive(void *context, baton_datagram *datagrams, size_t capacity) {
    const pulsing *self = context;
    return self->inner.receive(self->inner.context, datagrams, capacity);
}

static void pulsing_send(void *context, const baton_datagram *datagrams, size_t count) {
    pulsing *self = context;
    self->inner.send(self->inner.context, datagrams, count);
    bt_pulser_note_presence(&self->pulser, false);
}

static void pulsing_wait(void *context, uint64_t until_us) {
    pulsing *self = context;
    bt_pulser_note_presence(&self->pulser, true);
    self->inner.wait(self->inner.context, until_us);
    bt_pulser_note_presence(&self->pulser, false);
}

static baton_result pulsing_resolve(void *context, const char *text, baton_address *addresses,
                                    size_t capacity, size_t *count) {
    const pulsing *self = context;
    return self->inner.resolve(self->inner.context, text, addresses, capacity, count);
}

static void pulsing_address(void *context, baton_address *address) {
    const pulsing *self = context;
    self->inner.address(self->inner.context, address);
}

static baton_result pulsing_set_pulse(void *context, uint64_t id, const baton_pulse *pulse) {
    return bt_pulser_set(&((pulsing *)context)->pulser, id, pulse);
}

static void pulsing_allow_absence(void *context, uint64_t interval_us, uint64_t limit_us,
                                  double loss) {
    bt_pulser_allow_absence(&((pulsing *)context)->pulser, interval_us, limit_us, loss);
}

static void pulsing_check_in(void *context, baton_absence *absence) {
    bt_pulser_check_in(&((pulsing *)context)->pulser, absence);
}

static void pulsing_close(void *context) {
    pulsing *self = context;
    bt_pulser_stop(&self->pulser);
    if (self->inner.close) self->inner.close(self->inner.context);
    bt_free(&self->allocator, self);
}

static baton_result start(pulsing *self, baton_pulse_sender send_pulses,
                          baton_transport **transport) {
    baton_driver outer;
    BT_TRY(bt_clock_driver(&outer));
    BT_TRY(bt_pulser_start(&self->pulser, &self->allocator, send_pulses, self->inner.context));
    outer.context = self;
    outer.receive = pulsing_receive;
    outer.send = pulsing_send;
    outer.wait = pulsing_wait;
    outer.resolve = pulsing_resolve;
    outer.address = pulsing_address;
    outer.set_pulse = pulsing_set_pulse;
    outer.allow_absence = pulsing_allow_absence;
    outer.check_in = pulsing_check_in;
    outer.close = pulsing_close;
    return baton_transport_open(&outer, &self->allocator, transport);
}

baton_result baton_transport_open_pulsing(const baton_driver *driver,
                                          baton_pulse_sender send_pulses,
                                          const baton_allocator *allocator,
                                          baton_transport **transport) {
    BT_REQUIRE(send_pulses);
    BT_REQUIRE(transport);
    pulsing made = {.allocator = bt_allocator_or_default(allocator)};
    const baton_driver *inner = &made.inner;
    BT_TRY(bt_sized_read(&made.inner, sizeof made.inner, driver, "baton_driver"));
    if (!inner->receive || !inner->send || !inner->wait || !inner->resolve || !inner->address) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a pulsing driver needs all of receive, send, wait, resolve and address.");
    }
    pulsing *self = bt_allocate(&made.allocator, 1, sizeof *self);
    if (!self) return BATON_ERROR_MEMORY;
    *self = made;
    baton_result result = start(self, send_pulses, transport);
    if (result != BATON_OK) {
        self->inner.close = NULL; /* The context is still the caller's. */
        pulsing_close(self);
    }
    return result;
}
