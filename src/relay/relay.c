/* Making a relay, and its step. */
#include <baton/relay.h>

#include "base/error.h"
#include "base/log.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "relay/forwarding.h"
#include "relay/lobby.h"
#include "relay/reception.h"
#include "relay/state.h"
#include "relay/upkeep.h"
#include "relay/words.h"

#include <sodium.h>
#include <string.h>

enum {
    MOST_LOBBIES = 1000000, /* Of nearly twelve million codes. */
    SPARE_LINKS = 1024,     /* So that a full relay can still say that it is. */
    TIMEOUT_US = 10000000,
    QUEUED_BYTES = 16 * 1024
};

static void default_to(uint32_t *setting, uint32_t value) {
    if (*setting == 0) *setting = value;
}

static baton_result complete(baton_relay_config *config) {
    if (!config->transport) return BT_FAIL(BATON_ERROR_ARGUMENT, "a relay needs a transport.");
    default_to(&config->max_lobbies, 4096);
    default_to(&config->max_members, 64);
    default_to(&config->lobbies_per_minute, 10);
    default_to(&config->joins_per_minute, 30);
    default_to(&config->pages_per_minute, 300);
    default_to(&config->cap_bytes_per_s, 500000);
    default_to(&config->over_cap_ms, 3000);
    default_to(&config->empty_ms, 30 * 60 * 1000);
    default_to(&config->wake_ms, 60000);
    if (config->max_lobbies > MOST_LOBBIES || config->max_members > BT_MAX_LOBBY_MEMBERS) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a relay holds at most %d lobbies of %d members, not %lu of %lu.",
                       MOST_LOBBIES, BT_MAX_LOBBY_MEMBERS, (unsigned long)config->max_lobbies,
                       (unsigned long)config->max_members);
    }
    if (config->cap_bytes_per_s < BATON_MAX_DATAGRAM_BYTES) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a cap of %lu bytes a second is less than one datagram, which is %d.",
                       (unsigned long)config->cap_bytes_per_s, BATON_MAX_DATAGRAM_BYTES);
    }
    return BATON_OK;
}

static baton_result read_region(const char *text, char *region) {
    *region = 0;
    if (!text || !*text) return BATON_OK;
    *region = (char)(text[0] & ~0x20);
    if (*region >= 'A' && *region <= 'Z' && !text[1]) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT, "\"%.16s\" is not a region. Write one letter.", text);
}

static baton_result start(baton_relay *relay, const uint8_t *secret) {
    baton_transport *transport = relay->config.transport;
    uint8_t seed[BT_KEY_BYTES];
    baton_transport_random(transport, seed, sizeof seed);
    baton_result result = bt_identity_from_seed(&relay->identity, secret ? secret : seed);
    sodium_memzero(seed, sizeof seed);
    BT_TRY(result);
    baton_transport_random(transport, relay->hash_key, sizeof relay->hash_key);
    relay->now_us = relay->started_us = relay->upkeep_us = baton_transport_now_us(transport);
    relay->sieve.transport = transport;
    relay->sieve.take = bt_forward;
    relay->sieve.context = relay;
    BT_TRY(bt_sieve_open(&relay->sieve, &relay->allocator));
    bt_endpoint_config config = {
        .transport = relay->sieve.rest,
        .allocator = &relay->allocator,
        .logger = &relay->logger,
        .identity = &relay->identity,
        .max_links = (size_t)relay->config.max_lobbies * relay->config.max_members + SPARE_LINKS,
        .timeout_us = TIMEOUT_US,
        .max_incoming_bytes = BT_USUAL_REQUEST_BYTES,
        .max_queued_bytes = QUEUED_BYTES};
    return bt_endpoint_create(&config, &relay->endpoint);
}

baton_result baton_relay_create(const baton_relay_config *config, baton_relay **relay) {
    BT_REQUIRE(relay);
    baton_relay_config ours;
    char region;
    BT_TRY(bt_sized_read(&ours, sizeof ours, config, "baton_relay_config"));
    BT_TRY(complete(&ours));
    BT_TRY(read_region(ours.region, &region));
    baton_allocator allocator = bt_allocator_or_default(ours.allocator);
    baton_relay *made = bt_allocate(&allocator, 1, sizeof *made);
    if (!made) return BATON_ERROR_MEMORY;
    made->config = ours;
    made->config.secret = NULL;
    made->config.region = NULL;
    made->region = region;
    made->allocator = allocator;
    made->logger = bt_logger_or_silent(ours.logger);
    baton_result result = start(made, ours.secret);
    if (result != BATON_OK) {
        baton_relay_destroy(made);
        return result;
    }
    *relay = made;
    return BATON_OK;
}

void baton_relay_destroy(baton_relay *relay) {
    if (!relay) return;
    const baton_allocator *allocator = &relay->allocator;
    while (relay->lobbies.entries.count > 0) {
        bt_lobby_free(relay, relay->lobbies.entries.items[0].object);
    }
    for (size_t i = 0; i < relay->visitors.entries.count; i++) {
        bt_free(allocator, relay->visitors.entries.items[i].object);
    }
    bt_index_free(allocator, &relay->lobbies);
    bt_index_free(allocator, &relay->visitors);
    bt_index_free(allocator, &relay->passes);
    bt_rations_free(allocator, &relay->rations);
    bt_games_free(allocator, &relay->games);
    bt_free(allocator, relay->reservations.items);
    bt_proof_free(allocator, &relay->offered);
    bt_endpoint_destroy(relay->endpoint);
    bt_sieve_close(&relay->sieve);
    bt_identity_wipe(&relay->identity);
    bt_free(allocator, relay);
}

void baton_relay_step(baton_relay *relay) {
    if (!relay) return;
    relay->now_us = baton_transport_now_us(relay->config.transport);
    bt_endpoint_receive(relay->endpoint, relay->now_us);
    for (bt_link_event event; bt_endpoint_poll(relay->endpoint, &event);) {
        bt_relay_take(relay, &event);
    }
    if (relay->now_us - relay->upkeep_us >= BT_UPKEEP_INTERVAL_US) bt_relay_upkeep(relay);
    bt_endpoint_flush(relay->endpoint, relay->now_us);
}

uint64_t baton_relay_next_deadline_us(const baton_relay *relay) {
    if (!relay) return UINT64_MAX;
    uint64_t links_us = bt_endpoint_deadline_us(relay->endpoint);
    return BT_MIN(links_us, relay->upkeep_us + BT_UPKEEP_INTERVAL_US);
}

uint64_t bt_relay_hash(const baton_relay *relay, const void *data, size_t length) {
    uint8_t hash[crypto_shorthash_BYTES];
    crypto_shorthash(hash, data, length, relay->hash_key);
    bt_reader reader = bt_reader_over(hash, sizeof hash);
    return bt_read_u64(&reader) | 1;
}

const char *baton_relay_key(const baton_relay *relay, char text[BATON_KEY_TEXT_BYTES]) {
    return relay && text ? bt_format_key(&relay->identity.key, text) : "";
}

baton_result baton_relay_set_secret(baton_relay *relay, const uint8_t *secret) {
    BT_REQUIRE(relay);
    BT_REQUIRE(secret);
    BT_TRY(bt_identity_from_seed(&relay->identity, secret));
    bt_endpoint_renew_identity(relay->endpoint);
    for (size_t i = 0; i < relay->lobbies.entries.count; i++) {
        bt_lobby *lobby = relay->lobbies.entries.items[i].object;
        bt_title_seal(&lobby->title, &relay->identity);
    }
    for (size_t i = 0; i < relay->visitors.entries.count; i++) {
        bt_visitor *visitor = relay->visitors.entries.items[i].object;
        visitor->owed_place = true;
    }
    return BATON_OK;
}
