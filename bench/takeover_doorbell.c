#include "takeover_doorbell.h"

#include "must.h"

static baton_transport *inner_of(void *context) {
    return ((doorbell *)context)->inner;
}

bool doorbell_is_ringing(doorbell *bell) {
    if (!bell->has_first) bell->has_first = baton_transport_receive(bell->inner, &bell->first, 1);
    return bell->has_first;
}

static size_t receive(void *context, baton_datagram *datagrams, size_t capacity) {
    doorbell *bell = context;
    if (capacity == 0 || !doorbell_is_ringing(bell)) return 0;
    datagrams[0] = bell->first;
    bell->has_first = false;
    return 1 + baton_transport_receive(bell->inner, datagrams + 1, capacity - 1);
}

static uint64_t now_us(void *context) {
    return baton_transport_now_us(inner_of(context));
}

static void random_bytes(void *context, void *bytes, size_t length) {
    baton_transport_random(inner_of(context), bytes, length);
}

static void send(void *context, const baton_datagram *datagrams, size_t count) {
    baton_transport_send(inner_of(context), datagrams, count);
}

static baton_result resolve(void *context, const char *text, baton_address *addresses,
                            size_t capacity, size_t *count) {
    return baton_transport_resolve(inner_of(context), text, addresses, capacity, count);
}

static void address(void *context, baton_address *bound) {
    baton_transport_address(inner_of(context), bound);
}

static void close_inner(void *context) {
    baton_transport_close(inner_of(context));
}

static baton_result set_pulse(void *context, uint64_t id, const baton_pulse *pulse) {
    return baton_transport_set_pulse(inner_of(context), id, pulse);
}

static void allow_absence(void *context, uint64_t interval_us, uint64_t limit_us, double loss) {
    baton_transport_allow_absence(inner_of(context), interval_us, limit_us, loss);
}

static void check_in(void *context, baton_absence *absence) {
    must(baton_transport_check_in(inner_of(context), absence));
}

baton_transport *doorbell_fit(doorbell *bell, baton_transport *inner) {
    const baton_driver driver = {.size = sizeof driver,
                                 .context = bell,
                                 .now_us = now_us,
                                 .random = random_bytes,
                                 .receive = receive,
                                 .send = send,
                                 .resolve = resolve,
                                 .address = address,
                                 .close = close_inner,
                                 .set_pulse = set_pulse,
                                 .allow_absence = allow_absence,
                                 .check_in = check_in};
    *bell = (doorbell){.inner = inner};
    baton_transport *transport;
    must(baton_transport_open(&driver, NULL, &transport));
    return transport;
}
