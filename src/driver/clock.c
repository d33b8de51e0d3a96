/* The transport with no network: the system's time, and its randomness by way of libsodium. */
#include "driver/clock.h"

#include "base/error.h"
#include "driver/system_time.h"

#include <sodium.h>

static uint64_t clock_now_us(void *context) {
    (void)context;
    return bt_system_now_us();
}

static void clock_random(void *context, void *bytes, size_t length) {
    (void)context;
    randombytes_buf(bytes, length);
}

static void clock_wait(void *context, uint64_t until_us) {
    (void)context;
    bt_system_wait(NULL, 0, until_us);
}

baton_result bt_clock_driver(baton_driver *driver) {
    if (sodium_init() < 0) return BT_FAIL(BATON_ERROR_SYSTEM, "libsodium could not start.");
    *driver = (baton_driver){
        .size = sizeof *driver, .now_us = clock_now_us, .random = clock_random, .wait = clock_wait};
    return BATON_OK;
}

baton_result baton_clock_open(const baton_allocator *allocator, baton_transport **transport) {
    BT_REQUIRE(transport);
    baton_driver driver;
    BT_TRY(bt_clock_driver(&driver));
    return baton_transport_open(&driver, allocator, transport);
}
