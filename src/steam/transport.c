/* The transport: each datagram is one unreliable message. A peer's address is its Steam id, which
 * means the same on every machine, and which Steam has authenticated. */
#include "base/address.h"
#include "base/error.h"
#include "base/numbers.h"
#include "steam/state.h"

#include <string.h>

enum {
    MAX_READS = 4096, /* In one receive, however many of them are strangers'. */
    NAP_US = 1000     /* Steam has nothing to sleep on, so a wait looks this often. */
};

static bool has_message(baton_steam *steam) {
    bt_steam_inbox *inbox = &steam->inbox;
    if (inbox->next < inbox->count) return true;
    inbox->next = 0;
    inbox->count =
        steam->api.receive(steam->api.messages, steam->channel, inbox->held, BT_STEAM_BATCH);
    return inbox->count > 0;
}

static bool take_message(baton_steam *steam, baton_datagram *datagram) {
    bt_steam_message *message = steam->inbox.held[steam->inbox.next++];
    uint64_t user = bt_steam_user_of(&message->sender);
    bool heard = bt_steam_peers_hear(steam, user);
    if (heard) {
        bool fits = message->length > 0 && message->length <= BATON_MAX_DATAGRAM_BYTES;
        datagram->peer = bt_steam_address(user);
        datagram->local = (baton_address){0};
        datagram->length = fits ? (uint32_t)message->length : 0;
        if (fits) memcpy(datagram->data, message->data, datagram->length);
    }
    steam->api.release(message);
    return heard;
}

static size_t steam_receive(void *context, baton_datagram *datagrams, size_t capacity) {
    baton_steam *steam = context;
    bt_steam_step(steam);
    size_t count = 0;
    for (int i = 0; i < MAX_READS && count < capacity && has_message(steam); i++) {
        count += take_message(steam, &datagrams[count]);
    }
    return count;
}

static void steam_send(void *context, const baton_datagram *datagrams, size_t count) {
    baton_steam *steam = context;
    for (const baton_datagram *datagram = datagrams; datagram < datagrams + count; datagram++) {
        bool fits = datagram->length <= BATON_MAX_DATAGRAM_BYTES;
        bt_steam_peers_send(steam, fits ? bt_steam_id_of(&datagram->peer) : 0, steam->channel,
                            datagram->data, datagram->length);
    }
}

static void send_pulses(void *context, const baton_datagram *datagrams, size_t count) {
    const baton_steam *steam = context;
    for (const baton_datagram *datagram = datagrams; datagram < datagrams + count; datagram++) {
        uint64_t user = bt_steam_id_of(&datagram->peer);
        if (user) bt_steam_send_bare(steam, user, steam->channel, datagram->data, datagram->length);
    }
    steam->api.release_thread_memory();
}

/* It also ends for news, and while a lobby is looked into, since the caller has to ask again. */
static void steam_wait(void *context, uint64_t until_us) {
    baton_steam *steam = context;
    size_t news_count = steam->news.count;
    for (bt_steam_step(steam); steam->now_us < until_us && !has_message(steam);) {
        uint64_t wake_us = BT_MIN(until_us, steam->now_us + NAP_US);
        baton_transport_wait(steam->clock, wake_us);
        bt_steam_step(steam);
        if (steam->now_us < wake_us || steam->scouting.lobby || steam->news.count > news_count) {
            return;
        }
    }
}

static baton_result steam_resolve(void *context, const char *text, baton_address *addresses,
                                  size_t capacity, size_t *count) {
    (void)capacity;
    baton_steam *steam = context;
    uint64_t id;
    BT_TRY(bt_steam_read_address(text, &id));
    if (id == steam->user) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "%s is this player's own Steam id.",
                       bt_steam_write_address(id).text);
    }
    bt_steam_step(steam);
    if (bt_steam_is_lobby(id)) BT_TRY(bt_steam_scouting_find(steam, id, &id));
    addresses[0] = bt_steam_address(id);
    *count = 1;
    return BATON_OK;
}

static void steam_close(void *context) {
    baton_steam *steam = context;
    bt_steam_inbox *inbox = &steam->inbox;
    while (inbox->next < inbox->count) steam->api.release(inbox->held[inbox->next++]);
    bt_steam_keeping_stop(steam);
    bt_steam_peers_close(steam);
    steam->has_transport = false;
}

baton_result baton_steam_open_transport(baton_steam *steam, baton_transport **transport) {
    BT_REQUIRE(steam);
    BT_REQUIRE(transport);
    if (steam->has_transport) {
        return BT_FAIL(BATON_ERROR_STATE, "Steam has a transport already. Close that first.");
    }
    if (!steam->api.logged_on(steam->api.user)) {
        return BT_FAIL(BATON_ERROR_UNAVAILABLE,
                       "Steam is offline, so no one can be reached by it.");
    }
    bt_steam_api_prepare_relays(&steam->api);
    baton_driver driver = bt_steam_clock_driver(steam);
    driver.receive = steam_receive;
    driver.send = steam_send;
    driver.wait = steam_wait;
    driver.resolve = steam_resolve;
    driver.close = steam_close;
    baton_result result =
        steam->own_clock
            ? baton_transport_open_pulsing(&driver, send_pulses, &steam->allocator, transport)
            : baton_transport_open(&driver, &steam->allocator, transport);
    steam->has_transport = result == BATON_OK;
    return result;
}
