/* The relay starts no program itself. It says which server is wanted, once for each waking. */
#include "relay/reservations.h"

#include "base/error.h"
#include "relay/lobby.h"
#include "relay/state.h"
#include "relay/words.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_RESERVATIONS = 4096
};

bt_reservation *bt_reservation_of_code(const baton_relay *relay, const bt_code *code) {
    uint64_t id = bt_code_id(code);
    for (size_t i = 0; i < relay->reservations.count; i++) {
        bt_reservation *reservation = &relay->reservations.items[i];
        if (bt_code_id(&reservation->code) == id) return reservation;
    }
    return NULL;
}

bt_reservation *bt_reservation_of_server(const baton_relay *relay, const bt_key *server) {
    for (size_t i = 0; i < relay->reservations.count; i++) {
        bt_reservation *reservation = &relay->reservations.items[i];
        if (bt_key_equal(&reservation->server, server)) return reservation;
    }
    return NULL;
}

static baton_result check_reservation(const baton_relay *relay, const bt_reservation *wanted) {
    const char *code = wanted->code.text;
    if (bt_code_region(&wanted->code) != relay->region) {
        return relay->region
                   ? BT_FAIL(BATON_ERROR_ARGUMENT,
                             "%s is not this region's letter, %c, and five characters.", code,
                             relay->region)
                   : BT_FAIL(BATON_ERROR_ARGUMENT,
                             "%s has six characters, but this relay has no region.", code);
    }
    if (bt_reservation_of_code(relay, &wanted->code) || bt_lobby_find(relay, &wanted->code)) {
        return BT_FAIL(BATON_ERROR_STATE, "%s, or a code that looks like it, is taken.", code);
    }
    const bt_reservation *other = bt_reservation_of_server(relay, &wanted->server);
    if (other) {
        return BT_FAIL(BATON_ERROR_STATE, "that server's key already has %s.", other->code.text);
    }
    if (relay->reservations.count == MOST_RESERVATIONS) {
        return BT_FAIL(BATON_ERROR_LIMIT, "a relay reserves at most %d codes.", MOST_RESERVATIONS);
    }
    return BATON_OK;
}

baton_result baton_relay_reserve(baton_relay *relay, const char *code, const char *server_key) {
    BT_REQUIRE(relay);
    BT_REQUIRE(code);
    BT_REQUIRE(server_key);
    bt_reservation wanted = {0};
    BT_TRY(bt_parse_code(code, strlen(code), &wanted.code));
    BT_TRY(bt_parse_key(bt_words_of(server_key), "the server's key", &wanted.server));
    BT_TRY(check_reservation(relay, &wanted));
    return BT_PUSH(&relay->allocator, relay->reservations, wanted) ? BATON_OK : BATON_ERROR_MEMORY;
}

void bt_reservation_await(baton_relay *relay, bt_reservation *reservation, bt_visitor *visitor,
                          const bt_title *asked) {
    if (!reservation->waking_until_us) {
        reservation->waking_until_us = relay->now_us + (uint64_t)relay->config.wake_ms * 1000;
        reservation->owes_wake = true;
        relay->tallies[BT_TALLY_WAKES]++;
    }
    visitor->awaited = *asked;
    bt_control_answer answer = {.kind = BT_CONTROL_STARTING};
    (void)snprintf(answer.sentence, sizeof answer.sentence,
                   "the server of %s was asleep, and is starting. This can take a little while.",
                   reservation->code.text);
    bt_visitor_answer(relay, visitor, &answer);
}

bool baton_relay_next_wake(baton_relay *relay, size_t *reservation) {
    for (size_t i = 0; relay && reservation && i < relay->reservations.count; i++) {
        if (!relay->reservations.items[i].owes_wake) continue;
        relay->reservations.items[i].owes_wake = false;
        *reservation = i;
        return true;
    }
    return false;
}

bool baton_relay_is_waking(const baton_relay *relay, size_t reservation) {
    return relay && reservation < relay->reservations.count &&
           relay->reservations.items[reservation].waking_until_us != 0;
}

static void give_up(baton_relay *relay, bt_reservation *reservation, const char *why) {
    reservation->waking_until_us = 0;
    reservation->owes_wake = false;
    for (size_t i = 0; i < relay->visitors.entries.count; i++) {
        bt_visitor *visitor = relay->visitors.entries.items[i].object;
        if (bt_code_id(&visitor->awaited.code) != bt_code_id(&reservation->code)) continue;
        visitor->awaited = (bt_title){0};
        visitor->asked_us = relay->now_us;
        bt_visitor_refuse(relay, visitor, BT_REFUSED_ASLEEP,
                          "the server of %s %s. Try again later.", reservation->code.text, why);
    }
}

void baton_relay_wake_failed(baton_relay *relay, size_t reservation) {
    if (!relay || reservation >= relay->reservations.count) return;
    give_up(relay, &relay->reservations.items[reservation], "could not be started");
}

void bt_reservations_upkeep(baton_relay *relay) {
    for (size_t i = 0; i < relay->reservations.count; i++) {
        bt_reservation *reservation = &relay->reservations.items[i];
        if (reservation->waking_until_us && relay->now_us >= reservation->waking_until_us) {
            give_up(relay, reservation, "did not start in time");
        }
    }
}
