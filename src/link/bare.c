/* The public face of an endpoint: defaults, checks on arguments, and an identity of its own. */
#include "link/bare.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "link/figures.h"

#include <sodium.h>
#include <string.h>

enum {
    DEFAULT_MAX_LINKS = 1024,
    DEFAULT_TIMEOUT_MS = 10000,
    DEFAULT_MAX_MESSAGE_BYTES = 1024 * 1024,
    DEFAULT_MAX_QUEUED_BYTES = 4 * 1024 * 1024
};

#define SAME(name, ours) _Static_assert((int)(name) == (int)(ours), #name " is " #ours)
SAME(BATON_KEY_BYTES, BT_KEY_BYTES);
SAME(BATON_LINK_MAX_UNRELIABLE_BYTES, BT_MAX_UNRELIABLE_BYTES);
SAME(BATON_MAX_REASON_BYTES, BT_MAX_CLOSE_REASON_BYTES);
SAME(BATON_CLOSE_TIMED_OUT, BT_CLOSE_TIMED_OUT);
SAME(BATON_CLOSE_VIOLATION, BT_CLOSE_VIOLATION);
SAME(BATON_CLOSE_WRONG_KEY, BT_CLOSE_WRONG_KEY);
SAME(BATON_CLOSE_TURNED_AWAY, BT_CLOSE_TURNED_AWAY);
SAME(BATON_CLOSE_NO_ADDRESS, BT_CLOSE_NO_ADDRESS);
SAME(BATON_CLOSE_FIRST_OWN, BT_CLOSE_FIRST_OWN);
SAME(BATON_LINK_OPENED, BT_LINK_OPENED);
SAME(BATON_LINK_MESSAGE, BT_LINK_MESSAGE);
SAME(BATON_LINK_CLOSED, BT_LINK_CLOSED);
_Static_assert((int)BATON_LINK_STREAMS <= (int)BT_TRANSFER_TALK_STREAM, "the link has the streams");

static uint32_t given_or(uint32_t given, uint32_t otherwise) {
    return given ? given : otherwise;
}

static baton_result make_identity(baton_endpoint *endpoint, const uint8_t *secret) {
    uint8_t fresh[BT_KEY_BYTES];
    if (!secret) baton_transport_random(endpoint->transport, fresh, sizeof fresh);
    baton_result result = bt_identity_from_seed(&endpoint->identity, secret ? secret : fresh);
    sodium_memzero(fresh, sizeof fresh);
    return result;
}

static baton_result start(baton_endpoint *endpoint, const baton_endpoint_config *config) {
    endpoint->transport = config->transport;
    endpoint->max_message_bytes = given_or(config->max_message_bytes, DEFAULT_MAX_MESSAGE_BYTES);
    endpoint->max_queued_bytes = given_or(config->max_queued_bytes, DEFAULT_MAX_QUEUED_BYTES);
    BT_TRY(make_identity(endpoint, config->secret));
    bt_endpoint_config inner = {
        .transport = config->transport,
        .allocator = &endpoint->allocator,
        .logger = config->logger,
        .identity = &endpoint->identity,
        .max_links = given_or(config->max_links, DEFAULT_MAX_LINKS),
        .dials_only = !config->listen,
        .timeout_us = (uint64_t)given_or(config->timeout_ms, DEFAULT_TIMEOUT_MS) * 1000,
        .max_incoming_bytes = endpoint->max_message_bytes,
        .max_queued_bytes = endpoint->max_queued_bytes};
    BT_TRY(bt_endpoint_create(&inner, &endpoint->inner));
    endpoint->transfers.endpoint = endpoint->inner;
    endpoint->transfers.max_bytes =
        given_or(config->max_transfer_bytes, BATON_DEFAULT_TRANSFER_BYTES);
    return BATON_OK;
}

baton_result baton_endpoint_create(const baton_endpoint_config *config, baton_endpoint **endpoint) {
    BT_REQUIRE(endpoint);
    baton_endpoint_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_endpoint_config"));
    if (!given.transport) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "baton_endpoint_config.transport is NULL.");
    }
    baton_allocator allocator = bt_allocator_or_default(given.allocator);
    baton_endpoint *made = bt_allocate(&allocator, 1, sizeof *made);
    if (!made) return BATON_ERROR_MEMORY;
    made->allocator = allocator;
    bt_transfers_start(&made->transfers, &made->allocator);
    baton_result result = start(made, &given);
    if (result == BATON_OK) {
        *endpoint = made;
    } else {
        baton_endpoint_destroy(made);
    }
    return result;
}

void baton_endpoint_destroy(baton_endpoint *endpoint) {
    if (!endpoint) return;
    bt_transfers_free(&endpoint->transfers);
    bt_endpoint_destroy(endpoint->inner);
    bt_identity_wipe(&endpoint->identity);
    bt_free(&endpoint->allocator, endpoint);
}

const uint8_t *baton_endpoint_key(const baton_endpoint *endpoint) {
    return endpoint ? endpoint->identity.key.bytes : NULL;
}

void baton_endpoint_receive(baton_endpoint *endpoint) {
    if (endpoint) bt_endpoint_receive(endpoint->inner, baton_transport_now_us(endpoint->transport));
}

static bool is_for_game(baton_endpoint *endpoint, bt_link_event *event) {
    if (bt_is_transfer_message(event)) return bt_bare_take_transfer_message(endpoint, event);
    return event->kind <= BT_LINK_CLOSED;
}

bool baton_endpoint_poll(baton_endpoint *endpoint, baton_link_event *event) {
    if (!endpoint || !event) return false;
    bt_transfers_finish_event(&endpoint->transfers);
    bt_link_event next;
    do {
        if (!bt_endpoint_poll(endpoint->inner, &next))
            return bt_bare_poll_transfers(endpoint, event);
    } while (!is_for_game(endpoint, &next));
    if (next.kind == BT_LINK_CLOSED) bt_transfers_lose_link(&endpoint->transfers, next.link);
    *event = (baton_link_event){.link = next.link,
                                .kind = next.kind,
                                .code = next.code,
                                .reason = next.reason,
                                .data = next.data.data,
                                .length = next.data.length,
                                .reliable = next.reliable,
                                .stream = next.stream};
    return true;
}

void baton_endpoint_flush(baton_endpoint *endpoint) {
    if (!endpoint) return;
    bt_transfers_send(&endpoint->transfers);
    uint64_t now_us = baton_transport_now_us(endpoint->transport);
    bt_transfers_tidy(&endpoint->transfers, now_us);
    bt_endpoint_flush(endpoint->inner, now_us);
}

uint64_t baton_endpoint_next_deadline_us(const baton_endpoint *endpoint) {
    return endpoint ? bt_endpoint_deadline_us(endpoint->inner) : UINT64_MAX;
}

void baton_endpoint_wait(baton_endpoint *endpoint, uint64_t limit_us) {
    if (!endpoint) return;
    uint64_t now_us = baton_transport_now_us(endpoint->transport);
    uint64_t until_us = bt_endpoint_deadline_us(endpoint->inner);
    if (until_us <= now_us) return;
    baton_transport_wait(endpoint->transport, now_us + BT_MIN(until_us - now_us, limit_us));
}

baton_result baton_link_dial(baton_endpoint *endpoint, const char *address, const uint8_t *key,
                             baton_link *link) {
    BT_REQUIRE(endpoint);
    BT_REQUIRE(address);
    BT_REQUIRE(link);
    bt_key pinned = {{0}};
    if (key) memcpy(pinned.bytes, key, sizeof pinned.bytes);
    return bt_link_dial_text(endpoint->inner, address, key ? &pinned : NULL, link);
}

baton_result baton_link_send(baton_endpoint *endpoint, baton_link link, uint32_t stream,
                             const void *data, size_t length) {
    BT_REQUIRE(endpoint);
    if (length) BT_REQUIRE(data);
    if (stream >= BATON_LINK_STREAMS) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "there is no stream %lu. They run from 0 to %d.",
                       (unsigned long)stream, BATON_LINK_STREAMS - 1);
    }
    return bt_link_send_reliable(endpoint->inner, link, stream, data, length);
}

baton_result baton_link_send_unreliable(baton_endpoint *endpoint, baton_link link, const void *data,
                                        size_t length) {
    BT_REQUIRE(endpoint);
    if (length) BT_REQUIRE(data);
    return bt_link_send_unreliable(endpoint->inner, link, data, length);
}

static baton_result describe(const baton_endpoint *endpoint, baton_link link, bt_link_info *info) {
    if (bt_link_describe(endpoint->inner, link, info)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE, "link %llx is not open.", (unsigned long long)link);
}

baton_result baton_link_set_limits(baton_endpoint *endpoint, baton_link link,
                                   uint32_t max_message_bytes, uint32_t max_queued_bytes) {
    BT_REQUIRE(endpoint);
    bt_link_info info;
    BT_TRY(describe(endpoint, link, &info));
    bt_link_set_limits(endpoint->inner, link,
                       given_or(max_message_bytes, endpoint->max_message_bytes),
                       given_or(max_queued_bytes, endpoint->max_queued_bytes));
    return BATON_OK;
}

baton_result baton_link_close(baton_endpoint *endpoint, baton_link link, uint32_t code,
                              const char *reason) {
    BT_REQUIRE(endpoint);
    code = given_or(code, BATON_CLOSE_FIRST_OWN);
    if (code < BATON_CLOSE_FIRST_OWN || code > UINT8_MAX) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "close code %lu is not a game's. Use %d to 255, or 0.",
                       (unsigned long)code, BATON_CLOSE_FIRST_OWN);
    }
    bt_link_close(endpoint->inner, link, (uint8_t)code, reason);
    bt_transfers_lose_link(&endpoint->transfers, link);
    return BATON_OK;
}

bool baton_endpoint_is_closing(const baton_endpoint *endpoint) {
    return endpoint && bt_endpoint_is_closing(endpoint->inner);
}

baton_result baton_link_get_figures(const baton_endpoint *endpoint, baton_link link,
                                    baton_link_figures *figures) {
    BT_REQUIRE(endpoint);
    bt_link_info info;
    BT_TRY(describe(endpoint, link, &info));
    return bt_write_link_figures(figures, &info, baton_transport_now_us(endpoint->transport), 0);
}

baton_result baton_endpoint_get_counters(const baton_endpoint *endpoint,
                                         baton_endpoint_counters *counters) {
    BT_REQUIRE(endpoint);
    const bt_endpoint_counters *inner = bt_endpoint_counters_of(endpoint->inner);
    baton_endpoint_counters ours = {.datagrams_sent = inner->datagrams_sent,
                                    .datagrams_received = inner->datagrams_received,
                                    .bytes_sent = inner->bytes_sent,
                                    .bytes_received = inner->bytes_received,
                                    .header_bytes_sent = inner->header_bytes_sent,
                                    .dropped_malformed = inner->dropped_malformed,
                                    .dropped_unknown = inner->dropped_unknown,
                                    .dropped_replayed = inner->dropped_replayed,
                                    .dropped_forged = inner->dropped_forged};
    return bt_sized_write(counters, &ours, sizeof ours, "baton_endpoint_counters");
}
