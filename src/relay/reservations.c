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

static bt_reservation *find_code(const bt_reservations *all, uint64_t id) {
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].id == id) return &all->items[i];
    }
    return NULL;
}

static bt_reservation *find_server(const bt_reservations *all, const bt_key *server) {
    for (size_t i = 0; i < all->count; i++) {
        if (bt_key_equal(&all->items[i].server, server)) return &all->items[i];
    }
    return NULL;
}

bt_reservation *bt_reservation_of_code(const baton_relay *relay, const bt_code *code) {
    return find_code(&relay->reservations, bt_code_id(code));
}

bt_reservation *bt_reservation_of_server(const baton_relay *relay, const bt_key *server) {
    return find_server(&relay->reservations, server);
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

static bool is_played_by_others(const baton_relay *relay, const bt_reservation *wanted) {
    const bt_lobby *lobby = bt_lobby_find(relay, &wanted->code);
    return lobby && !find_code(&relay->reservations, wanted->id) &&
           !bt_key_equal(&lobby->title.session_key, &wanted->server);
}

static baton_result check_reservation(const baton_relay *relay, const bt_reservations *fresh,
                                      const bt_reservation *wanted) {
    const char *code = wanted->code.text;
    if (bt_code_region(&wanted->code) != relay->region) {
        return relay->region
                   ? BT_FAIL(BATON_ERROR_ARGUMENT,
                             "%s is not this region's letter, %c, and five characters.", code,
                             relay->region)
                   : BT_FAIL(BATON_ERROR_ARGUMENT,
                             "%s has six characters, but this relay has no region.", code);
    }
    if (find_code(fresh, wanted->id) || is_played_by_others(relay, wanted)) {
        return BT_FAIL(BATON_ERROR_STATE, "%s, or a code that looks like it, is taken.", code);
    }
    const bt_reservation *other = find_server(fresh, &wanted->server);
    if (other) {
        return BT_FAIL(BATON_ERROR_STATE, "that server's key already has %s.", other->code.text);
    }
    if (fresh->count == MOST_RESERVATIONS) {
        return BT_FAIL(BATON_ERROR_LIMIT, "a relay reserves at most %d codes.", MOST_RESERVATIONS);
    }
    return BATON_OK;
}

static baton_result add_reservation(const baton_relay *relay, bt_reservations *fresh,
                                    const char *code, const char *server_key) {
    BT_REQUIRE(code);
    BT_REQUIRE(server_key);
    bt_reservation wanted = {0};
    BT_TRY(bt_parse_code(code, strlen(code), &wanted.code));
    BT_TRY(bt_parse_key(bt_words_of(server_key), "the server's key", &wanted.server));
    wanted.id = bt_code_id(&wanted.code);
    BT_TRY(check_reservation(relay, fresh, &wanted));
    return BT_PUSH(&relay->allocator, *fresh, wanted) ? BATON_OK : BATON_ERROR_MEMORY;
}

/* Those who wait for a code that is still reserved go on waiting. */
static void adopt(baton_relay *relay, const bt_reservations *fresh) {
    for (size_t i = 0; i < relay->reservations.count; i++) {
        bt_reservation *old = &relay->reservations.items[i];
        if (!old->waking_until_us) continue;
        bt_reservation *kept = find_code(fresh, old->id);
        if (kept) {
            kept->waking_until_us = old->waking_until_us;
            kept->owes_wake = old->owes_wake;
        } else {
            give_up(relay, old, "is no longer at this relay");
        }
    }
    bt_free(&relay->allocator, relay->reservations.items);
    relay->reservations = *fresh;
}

baton_result baton_relay_set_reservations(baton_relay *relay, const char *const *codes,
                                          const char *const *server_keys, size_t count,
                                          size_t *wrong) {
    if (wrong) *wrong = 0;
    BT_REQUIRE(relay);
    if (count) {
        BT_REQUIRE(codes);
        BT_REQUIRE(server_keys);
    }
    bt_reservations fresh = {0};
    for (size_t i = 0; i < count; i++) {
        baton_result result = add_reservation(relay, &fresh, codes[i], server_keys[i]);
        if (result == BATON_OK) continue;
        if (wrong) *wrong = i;
        bt_free(&relay->allocator, fresh.items);
        return result;
    }
    adopt(relay, &fresh);
    return BATON_OK;
}
