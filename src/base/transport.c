/* A transport is a driver with the optional functions made safe to call. */
#include "base/transport.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sized.h"

#include <sodium.h>

struct baton_transport {
    baton_driver driver;
    baton_allocator allocator;
};

baton_result baton_transport_open(const baton_driver *driver, const baton_allocator *allocator,
                                  baton_transport **transport) {
    BT_REQUIRE(transport);
    baton_transport made = {.allocator = bt_allocator_or_default(allocator)};
    BT_TRY(bt_sized_read(&made.driver, sizeof made.driver, driver, "baton_driver"));
    if (!made.driver.now_us || !made.driver.random) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a baton_driver needs both now_us and random.");
    }
    if (!made.driver.set_pulse != !made.driver.allow_absence ||
        !made.driver.set_pulse != !made.driver.check_in) {
        return BT_FAIL(
            BATON_ERROR_ARGUMENT,
            "a baton_driver needs all of set_pulse, allow_absence and check_in, or none.");
    }
    baton_transport *kept = bt_allocate(&made.allocator, 1, sizeof made);
    if (!kept) return BATON_ERROR_MEMORY;
    *kept = made;
    *transport = kept;
    return BATON_OK;
}

void baton_transport_close(baton_transport *transport) {
    if (!transport) return;
    if (transport->driver.close) transport->driver.close(transport->driver.context);
    bt_free(&transport->allocator, transport);
}

void *bt_transport_context(const baton_transport *transport, bt_driver_close close) {
    return transport && transport->driver.close == close ? transport->driver.context : NULL;
}

uint64_t baton_transport_now_us(baton_transport *transport) {
    return transport ? transport->driver.now_us(transport->driver.context) : 0;
}

void baton_transport_random(baton_transport *transport, void *bytes, size_t length) {
    if (transport && bytes) transport->driver.random(transport->driver.context, bytes, length);
}

size_t baton_transport_receive(baton_transport *transport, baton_datagram *datagrams,
                               size_t capacity) {
    if (!transport || !datagrams || !transport->driver.receive) return 0;
    return transport->driver.receive(transport->driver.context, datagrams, capacity);
}

void baton_transport_send(baton_transport *transport, const baton_datagram *datagrams,
                          size_t count) {
    if (!transport || !datagrams || !transport->driver.send) return;
    transport->driver.send(transport->driver.context, datagrams, count);
}

void baton_transport_wait(baton_transport *transport, uint64_t until_us) {
    if (!transport || !transport->driver.wait) return;
    transport->driver.wait(transport->driver.context, until_us);
}

baton_result baton_transport_resolve(baton_transport *transport, const char *text,
                                     baton_address *addresses, size_t capacity, size_t *count) {
    BT_REQUIRE(transport);
    BT_REQUIRE(text);
    BT_REQUIRE(addresses);
    BT_REQUIRE(count);
    *count = 0;
    if (capacity == 0) return BT_FAIL(BATON_ERROR_ARGUMENT, "there is no room for an address.");
    if (!transport->driver.resolve) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "cannot dial \"%s\": this transport has no network.",
                       text);
    }
    return transport->driver.resolve(transport->driver.context, text, addresses, capacity, count);
}

void baton_transport_address(baton_transport *transport, baton_address *address) {
    if (!address) return;
    *address = (baton_address){0};
    if (transport && transport->driver.address) {
        transport->driver.address(transport->driver.context, address);
    }
}

baton_result baton_transport_set_pulse(baton_transport *transport, uint64_t id,
                                       const baton_pulse *pulse) {
    BT_REQUIRE(transport);
    if (id == 0) return BT_FAIL(BATON_ERROR_ARGUMENT, "a pulse's id cannot be 0.");
    const baton_driver *driver = &transport->driver;
    if (!driver->set_pulse) return BATON_OK;
    if (!pulse) return driver->set_pulse(driver->context, id, NULL);
    baton_pulse given;
    BT_TRY(bt_sized_read(&given, sizeof given, pulse, "baton_pulse"));
    given.size = sizeof given;
    baton_result result = driver->set_pulse(driver->context, id, &given);
    sodium_memzero(&given, sizeof given);
    return result;
}

void baton_transport_allow_absence(baton_transport *transport, uint64_t interval_us,
                                   uint64_t limit_us, double loss) {
    if (!transport || !transport->driver.allow_absence) return;
    transport->driver.allow_absence(transport->driver.context, interval_us, limit_us, loss);
}

baton_result baton_transport_check_in(baton_transport *transport, baton_absence *absence) {
    BT_REQUIRE(transport);
    baton_absence ours = {.size = sizeof ours, .silent_us = UINT64_MAX};
    if (transport->driver.check_in) transport->driver.check_in(transport->driver.context, &ours);
    return bt_sized_write(absence, &ours, sizeof ours, "baton_absence");
}
