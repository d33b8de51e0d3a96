/* Filling a load's lobbies, a few at a time so that the relay's handshakes are not crowded. */
#include "relay/load.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "relay/words.h"

#include <sodium.h>
#include <string.h>

enum {
    MOST_LOBBIES = 1000000,
    LOBBIES_AT_ONCE = 16,
    ROUND_US = 250000, /* Between looks at the tethers of lobbies that are full. */
    TIMEOUT_US = 10000000
};

static baton_result open_station(baton_relay_load *load, bt_station *station,
                                 baton_transport *transport) {
    BT_REQUIRE(transport);
    station->load = load;
    station->sieve.transport = transport;
    station->sieve.take = bt_station_take;
    station->sieve.context = station;
    uint8_t seed[BT_KEY_BYTES];
    baton_transport_random(transport, seed, sizeof seed);
    BT_TRY(bt_identity_from_seed(&station->identity, seed));
    BT_TRY(bt_sieve_open(&station->sieve, &load->allocator));
    station->tethers = bt_allocate(&load->allocator, load->lobbies, sizeof(bt_tether *));
    if (!station->tethers) return BATON_ERROR_MEMORY;
    bt_endpoint_config config = {.transport = station->sieve.rest,
                                 .allocator = &load->allocator,
                                 .identity = &station->identity,
                                 .max_links = SIZE_MAX,
                                 .timeout_us = TIMEOUT_US};
    return bt_endpoint_create(&config, &station->endpoint);
}

static baton_result start(baton_relay_load *load, const baton_relay_load_config *config) {
    BT_TRY(bt_choose_relay(config->relay, 0, &load->tether.relay));
    bt_words game_key = bt_words_of(config->game_key);
    if (game_key.length > BATON_MAX_GAME_KEY_BYTES) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "the game key is %zu bytes; the limit is %d.",
                       game_key.length, BATON_MAX_GAME_KEY_BYTES);
    }
    memcpy(load->game_key, game_key.text, game_key.length);
    load->tether.game_key = load->game_key;
    load->tether.allocator = &load->allocator;
    load->lobbies = BT_MAX(config->lobbies, 1);
    load->stations = bt_allocate(&load->allocator, config->members, sizeof(bt_station));
    if (!load->stations) return BATON_ERROR_MEMORY;
    load->members = config->members;
    for (size_t i = 0; i < load->members; i++) {
        BT_TRY(open_station(load, &load->stations[i], config->transports[i]));
    }
    return BATON_OK;
}

baton_result baton_relay_load_create(const baton_relay_load_config *config,
                                     baton_relay_load **load) {
    BT_REQUIRE(load);
    baton_relay_load_config ours;
    BT_TRY(bt_sized_read(&ours, sizeof ours, config, "baton_relay_load_config"));
    BT_REQUIRE(ours.transports);
    BT_REQUIRE(ours.relay);
    if (ours.members < 2 || ours.members > BATON_MAX_PLAYERS || ours.lobbies > MOST_LOBBIES) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a load is up to %d lobbies of 2 to %d members, not %lu of %lu.",
                       MOST_LOBBIES, BATON_MAX_PLAYERS, (unsigned long)ours.lobbies,
                       (unsigned long)ours.members);
    }
    baton_allocator allocator = bt_allocator_or_default(ours.allocator);
    baton_relay_load *made = bt_allocate(&allocator, 1, sizeof *made);
    if (!made) return BATON_ERROR_MEMORY;
    made->allocator = allocator;
    baton_result result = start(made, &ours);
    if (result == BATON_OK) {
        *load = made;
    } else {
        baton_relay_load_destroy(made);
    }
    return result;
}

static void close_station(baton_relay_load *load, bt_station *station) {
    if (station->endpoint) {
        for (size_t i = 0; i < load->lobbies; i++) bt_tether_destroy(station->tethers[i]);
        bt_endpoint_flush(station->endpoint, baton_transport_now_us(station->sieve.transport));
    }
    bt_endpoint_destroy(station->endpoint);
    bt_sieve_close(&station->sieve);
    bt_index_free(&load->allocator, &station->open);
    bt_free(&load->allocator, station->tethers);
}

void baton_relay_load_destroy(baton_relay_load *load) {
    if (!load) return;
    for (size_t i = 0; i < load->members; i++) close_station(load, &load->stations[i]);
    bt_free(&load->allocator, load->stations);
    bt_free(&load->allocator, load);
}

static baton_result host_new_session(bt_tether *tether, const bt_station *station) {
    bt_deed deed = {.base = {.side = 1,
                             .lineage = 1,
                             .revision = {1, 1},
                             .epoch = 1,
                             .term = 1,
                             .voter_count = 1,
                             .voters = {{.key = station->identity.key, .ticket = 1}}},
                    .side = 1,
                    .round = 1};
    baton_transport_random(station->sieve.transport, &deed.base.session_id, sizeof(uint64_t));
    bt_line_sign(&deed.base, &station->identity);
    return bt_tether_host(tether, NULL, &(bt_proof){{&deed, 1, 1}, deed.base});
}

static baton_result start_member(const baton_relay_load *load, bt_station *station, size_t lobby) {
    const bt_tether *host = load->stations[0].tethers[lobby];
    bool hosts = station == load->stations;
    if (!hosts && bt_tether_status_of(host)->state != BT_TETHER_PLACED) return BATON_OK;
    bt_tether_config config = load->tether;
    config.endpoint = station->endpoint;
    config.transport = station->sieve.transport;
    bt_tether *tether;
    BT_TRY(bt_tether_create(&config, &tether));
    if (!hosts) {
        bt_tether_join(tether, &bt_tether_status_of(host)->code, NULL);
    } else if (host_new_session(tether, station) != BATON_OK) {
        bt_tether_destroy(tether);
        return BATON_ERROR_MEMORY;
    }
    station->tethers[lobby] = tether;
    return BATON_OK;
}

static size_t end_of_filling(const baton_relay_load *load) {
    return BT_MIN(load->filled + LOBBIES_AT_ONCE, load->lobbies);
}

static void deliver(baton_relay_load *load, bt_station *station, const bt_link_event *event) {
    bt_tether *known = bt_index_find(&station->open, event->link);
    if (known) {
        bt_tether_take(known, event);
        if (event->kind == BT_LINK_CLOSED) bt_index_remove(&station->open, event->link);
        return;
    }
    for (size_t i = end_of_filling(load); i-- > 0;) {
        bt_tether *tether = station->tethers[i];
        if (!tether || bt_tether_take(tether, event).kind == BT_TETHER_NOT_MINE) continue;
        /* Without memory it is found by this search again. */
        if (event->kind == BT_LINK_OPENED) {
            bt_index_add(&load->allocator, &station->open, event->link, tether);
        }
        return;
    }
}

static baton_result step_member(baton_relay_load *load, bt_tether *tether, uint64_t now_us) {
    bt_tether_step(tether, now_us);
    const bt_tether_status *status = bt_tether_status_of(tether);
    if (!load->report.relay_key[0] && !sodium_is_zero(status->relay_key.bytes, BT_KEY_BYTES)) {
        bt_format_key(&status->relay_key, load->report.relay_key);
    }
    if (status->state == BT_TETHER_REFUSED) {
        return BT_FAIL(BATON_ERROR_DENIED, "%s", status->sentence);
    }
    if (status->places && !status->hosting) load->report.cap_bytes_per_s = status->cap_bytes_per_s;
    return BATON_OK;
}

static baton_result step_station(baton_relay_load *load, bt_station *station, size_t first) {
    uint64_t now_us = baton_transport_now_us(station->sieve.transport);
    bt_endpoint_receive(station->endpoint, now_us);
    for (bt_link_event event; bt_endpoint_poll(station->endpoint, &event);) {
        deliver(load, station, &event);
    }
    for (size_t i = first; i < end_of_filling(load); i++) {
        if (!station->tethers[i]) BT_TRY(start_member(load, station, i));
        if (station->tethers[i]) BT_TRY(step_member(load, station->tethers[i], now_us));
    }
    bt_endpoint_flush(station->endpoint, now_us);
    return BATON_OK;
}

static bool is_full(const baton_relay_load *load, size_t lobby) {
    for (size_t i = 0; i < load->members; i++) {
        const bt_tether *tether = load->stations[i].tethers[lobby];
        if (!tether || bt_tether_status_of(tether)->state != BT_TETHER_PLACED) return false;
    }
    return true;
}

baton_result baton_relay_load_step(baton_relay_load *load) {
    BT_REQUIRE(load);
    uint64_t now_us = baton_transport_now_us(load->stations[0].sieve.transport);
    bool whole_round = now_us >= load->round_due_us;
    if (whole_round) load->round_due_us = now_us + ROUND_US;
    for (size_t i = 0; i < load->members; i++) {
        BT_TRY(step_station(load, &load->stations[i], whole_round ? 0 : load->filled));
    }
    while (load->filled < load->lobbies && is_full(load, load->filled)) load->filled++;
    load->report.placed = (uint32_t)(load->filled * load->members);
    return load->filled == load->lobbies ? BATON_OK : BATON_PENDING;
}

baton_result baton_relay_load_get_report(const baton_relay_load *load,
                                         baton_relay_load_report *report) {
    BT_REQUIRE(load);
    return bt_sized_write(report, &load->report, sizeof load->report, "baton_relay_load_report");
}
