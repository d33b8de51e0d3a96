/* The LAN's datagrams, to a browser. Each step is one, from the port that its control names. Each
 * has only one spelling, and none earns more bytes than it had. */
#include "fuzz/target.h"
#include "session/browser_lan.h"

#include "base/text.h"

#include <string.h>

typedef struct wire {
    uint64_t now_us;
    size_t sent_bytes;
} wire;

static uint64_t wire_now_us(void *context) {
    return ((const wire *)context)->now_us;
}

static void wire_random(void *context, void *bytes, size_t length) {
    (void)context;
    memset(bytes, 0xFF, length);
}

static void wire_send(void *context, const baton_datagram *datagrams, size_t count) {
    for (size_t i = 0; i < count; i++) ((wire *)context)->sent_bytes += datagrams[i].length;
}

void fuzz_prepare(bt_writer *sample) {
    for (bt_beacon_kind kind = BT_BEACON; kind <= BT_BEACON_PONG; kind++) {
        baton_datagram datagram;
        bt_write_beacon(&datagram, &(bt_beacon){kind, 1, UINT64_MAX, {.name = "Ann's"}});
        write_step(sample, 1, datagram.data, datagram.length);
    }
    keep_sample(sample);
}

static void check_spelling(const baton_datagram *datagram) {
    bt_beacon beacon;
    if (!bt_read_beacon(datagram, &beacon)) return;
    assert_true(bt_is_printable(beacon.listing.name, strlen(beacon.listing.name)));
    baton_datagram again;
    bt_write_beacon(&again, &beacon);
    assert_int_equal(again.length, datagram->length);
    assert_memory_equal(again.data, datagram->data, again.length);
}

bool fuzz_input(bt_span input) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    wire line = {0};
    baton_driver driver = {sizeof driver, &line, wire_now_us, wire_random, .send = wire_send};
    bt_lan lan = {.allocator = &allocator};
    assert_ok(baton_transport_open(&driver, NULL, &lan.transport));
    bt_reader steps = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&steps, &next);) {
        baton_datagram datagram = {
            .peer = {.family = BATON_FAMILY_IPV4, .port = (uint16_t)next.control},
            .length = (uint32_t)BT_MIN(next.data.length, sizeof datagram.data)};
        if (datagram.length) memcpy(datagram.data, next.data.data, datagram.length);
        check_spelling(&datagram);
        line = (wire){.now_us = line.now_us + BT_BEACON_INTERVAL_US / 4};
        bt_lan_take(&lan, &datagram);
        bt_lan_expire(&lan, line.now_us);
        assert_true(line.sent_bytes <= datagram.length && lan.shown <= lan.hosts.count);
    }
    bt_free(&allocator, lan.hosts.items);
    baton_transport_close(lan.transport);
    return lan.shown > 0;
}
