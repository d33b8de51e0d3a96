/* A member is found by a scan, which for a lobby's few is as quick as a hash, and gives a stranger
 * no keys to collide. */
#include "relay/lobby.h"

#include "base/log.h"
#include "base/numbers.h"
#include "relay/roll.h"
#include "relay/state.h"

enum {
    DESERTED_US = 3000000 /* A link is kept alive every second. */
};

bt_lobby *bt_lobby_find(const baton_relay *relay, const bt_code *code) {
    return bt_index_find(&relay->lobbies, bt_code_id(code));
}

bt_lobby *bt_lobby_open(baton_relay *relay, const bt_title *title, const bt_witness *witness,
                        uint64_t game) {
    bt_lobby *lobby = bt_allocate(&relay->allocator, 1, sizeof *lobby);
    if (!lobby ||
        !bt_index_add(&relay->allocator, &relay->lobbies, bt_code_id(&title->code), lobby)) {
        bt_free(&relay->allocator, lobby);
        return NULL;
    }
    *lobby = (bt_lobby){.title = *title,
                        .game = game,
                        .guest_us = relay->now_us,
                        .host_us = relay->now_us,
                        .witness = *witness};
    bt_title_seal(&lobby->title, &relay->identity);
    relay->tallies[BT_TALLY_LOBBIES]++;
    relay->tallies[BT_TALLY_LOBBIES_OPENED]++;
    baton_game_usage *usage = bt_games_usage(&relay->games, game);
    usage->lobbies++;
    usage->lobbies_opened++;
    return lobby;
}

void bt_lobby_free(baton_relay *relay, bt_lobby *lobby) {
    baton_game_usage *usage = bt_games_usage(&relay->games, lobby->game);
    usage->lobbies--;
    usage->bytes_forwarded += lobby->forwarded_bytes;
    relay->tallies[BT_TALLY_LOBBIES]--;
    bt_index_remove(&relay->lobbies, bt_code_id(&lobby->title.code));
    bt_witness_free(&relay->allocator, &lobby->witness);
    bt_free(&relay->allocator, lobby->members.items);
    bt_free(&relay->allocator, lobby->roll.items);
    bt_free(&relay->allocator, lobby);
}

static void unseat(baton_relay *relay, bt_visitor *visitor) {
    bt_lobby *lobby = visitor->lobby;
    size_t at = 0;
    while (lobby->members.items[at].visitor != visitor) at++;
    lobby->members.items[at] = lobby->members.items[--lobby->members.count];
    bt_index_remove(&relay->passes, visitor->pass);
    visitor->lobby = NULL;
    visitor->pass = 0;
    visitor->asked_us = relay->now_us;
    relay->tallies[BT_TALLY_MEMBERS]--;
    bt_games_usage(&relay->games, lobby->game)->players--;
}

void bt_lobby_close(baton_relay *relay, bt_lobby *lobby, bt_relay_count cause, const char *why) {
    const char *code = lobby->title.code.text;
    bt_log(&relay->logger, BATON_LOG_INFO, "relay", "lobby %s %s", code, why);
    while (lobby->members.count > 0) {
        bt_visitor *member = lobby->members.items[0].visitor;
        unseat(relay, member);
        bt_visitor_refuse(relay, member, cause, "lobby %s %s", code, why);
    }
    bt_lobby_free(relay, lobby);
}

void bt_lobby_remove(baton_relay *relay, bt_visitor *visitor) {
    bt_lobby *lobby = visitor->lobby;
    if (!lobby) return;
    unseat(relay, visitor);
    if (lobby->host == visitor) bt_lobby_set_host(relay, lobby, NULL);
    bt_lobby_announce(relay, lobby);
}

bt_visitor *bt_lobby_member_named(const bt_lobby *lobby, bt_alias alias) {
    for (size_t i = 0; i < lobby->members.count; i++) {
        if (lobby->members.items[i].alias == alias) return lobby->members.items[i].visitor;
    }
    return NULL;
}

/* A host that has crashed looks alive for a while, so its key may take its place. But two machines
 * may share that key, and then the one that still hosts must get the place back. */
static void replace(baton_relay *relay, const bt_lobby *lobby, bt_visitor *namesake) {
    const char *code = lobby->title.code.text;
    if (namesake != lobby->host && bt_key_equal(&namesake->key, bt_witness_host(&lobby->witness))) {
        bt_visitor_expel(relay, namesake, BT_CLOSED_REPLACED,
                         "the host of %s is playing under the same key. Give each player a secret, "
                         "or a data folder, of their own.",
                         code);
    } else {
        bt_visitor_expel(relay, namesake, BT_CLOSED_REPLACED,
                         "this player has entered lobby %s from somewhere else.", code);
    }
}

static bool make_room(baton_relay *relay, const bt_lobby *lobby, const bt_lobby_member *newcomer) {
    const bt_visitor *visitor = newcomer->visitor;
    const char *code = lobby->title.code.text;
    bt_visitor *namesake = bt_lobby_member_named(lobby, newcomer->alias);
    if (namesake && bt_key_equal(&namesake->key, &visitor->key)) {
        replace(relay, lobby, namesake);
        return true;
    }
    if (namesake) {
        return bt_visitor_refuse(relay, visitor, BT_REFUSED_MAX_MEMBERS,
                                 "lobby %s has a member whose key starts like this one.", code);
    }
    if (lobby->members.count < relay->config.max_members) {
        return bt_games_allow_player(relay, lobby->game, visitor);
    }
    bt_visitor *outranked = bt_roll_find_outranked(relay, lobby, newcomer);
    if (!outranked) {
        return bt_visitor_refuse(relay, visitor, BT_REFUSED_MAX_MEMBERS,
                                 "lobby %s is full: this relay allows %lu members.", code,
                                 (unsigned long)relay->config.max_members);
    }
    bt_visitor_expel(relay, outranked, BT_CLOSED_DISPLACED,
                     "lobby %s is full, and its host has not let this machine in.", code);
    return bt_games_allow_player(relay, lobby->game, visitor);
}

static uint64_t draw_pass(const baton_relay *relay) {
    uint64_t pass;
    baton_transport_random(relay->config.transport, &pass, sizeof pass);
    while (pass == 0 || bt_index_find(&relay->passes, pass)) pass++;
    return pass;
}

bool bt_lobby_admit(baton_relay *relay, bt_lobby *lobby, bt_visitor *visitor) {
    visitor->owed_place = true;
    if (visitor->lobby == lobby) return true;
    bt_lobby_remove(relay, visitor);
    bt_lobby_member member = bt_roll_assess(relay, lobby, visitor);
    if (!make_room(relay, lobby, &member)) return false;
    uint64_t pass = draw_pass(relay);
    if (!BT_RESERVE(&relay->allocator, lobby->members, lobby->members.count + 1) ||
        !bt_index_add(&relay->allocator, &relay->passes, pass, visitor)) {
        return bt_visitor_refuse_for_memory(relay, visitor);
    }
    lobby->members.items[lobby->members.count++] = member;
    visitor->lobby = lobby;
    visitor->pass = pass;
    bt_visitor_trust(relay, visitor);
    relay->tallies[BT_TALLY_MEMBERS]++;
    relay->tallies[BT_TALLY_JOINS]++;
    baton_game_usage *usage = bt_games_usage(&relay->games, lobby->game);
    usage->players++;
    usage->joins++;
    return true;
}

bool bt_lobby_is_deserted(const baton_relay *relay, const bt_lobby *lobby) {
    for (size_t i = 0; i < lobby->members.count; i++) {
        bt_link_info info;
        if (bt_link_describe(relay->endpoint, lobby->members.items[i].visitor->link, &info) &&
            relay->now_us < info.heard_us + DESERTED_US) {
            return false;
        }
    }
    return true;
}

void bt_lobby_set_host(baton_relay *relay, bt_lobby *lobby, bt_visitor *host) {
    if (lobby->host == host) return;
    lobby->host = host;
    lobby->host_us = relay->now_us;
    lobby->listed = false;
    for (size_t i = 0; i < lobby->members.count; i++) {
        lobby->members.items[i].visitor->owed_place = true;
    }
}

void bt_lobby_announce(const baton_relay *relay, const bt_lobby *lobby) {
    for (size_t i = 0; i < lobby->members.count; i++) {
        bt_visitor *member = lobby->members.items[i].visitor;
        bool hosts = lobby->host && lobby->host == member;
        uint64_t shares = hosts ? BT_MAX(lobby->members.count - 1, 1) : 1;
        uint64_t cap = BT_MIN(shares * relay->config.cap_bytes_per_s, UINT32_MAX);
        if (cap == member->cap_bytes_per_s && !member->owed_place) continue;
        member->cap_bytes_per_s = cap;
        bt_control_answer answer = {.kind = BT_CONTROL_PLACE,
                                    .place = {.title = lobby->title,
                                              .pass = member->pass,
                                              .host = *bt_witness_host(&lobby->witness),
                                              .host_present = lobby->host != NULL,
                                              .hosting = hosts,
                                              .relay_only = relay->config.relay_only != 0,
                                              .cap_bytes_per_s = (uint32_t)cap,
                                              .public_address = member->address}};
        member->owed_place = !bt_visitor_answer(relay, member, &answer);
    }
}
