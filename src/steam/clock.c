/* The transport for offline play, which has the player's Steam address and no network. */
#include "base/address.h"
#include "base/error.h"
#include "steam/state.h"

static uint64_t clock_now_us(void *context) {
    return baton_transport_now_us(((const baton_steam *)context)->clock);
}

static void clock_random(void *context, void *bytes, size_t length) {
    baton_transport_random(((const baton_steam *)context)->clock, bytes, length);
}

static void clock_wait(void *context, uint64_t until_us) {
    baton_transport_wait(((const baton_steam *)context)->clock, until_us);
}

static void clock_address(void *context, baton_address *address) {
    *address = bt_steam_address(((const baton_steam *)context)->user);
}

baton_driver bt_steam_clock_driver(baton_steam *steam) {
    return (baton_driver){.size = sizeof(baton_driver),
                          .context = steam,
                          .now_us = clock_now_us,
                          .random = clock_random,
                          .wait = clock_wait,
                          .address = clock_address};
}

baton_result baton_steam_open_clock(baton_steam *steam, baton_transport **transport) {
    BT_REQUIRE(steam);
    baton_driver driver = bt_steam_clock_driver(steam);
    return baton_transport_open(&driver, &steam->allocator, transport);
}
