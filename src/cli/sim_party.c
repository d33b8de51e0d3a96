/* Time goes from one machine's frame to the next, and a datagram waits for a frame as it would in
 * a game's loop. */
#include "cli/sim_party.h"

#include "cli/sim_peer.h"

#include <stdarg.h>
#include <stdlib.h>

static bt_party_rules read_rules(const bt_sim_options *options, const baton_session_config *game) {
    return (bt_party_rules){
        .adrift_us = (uint64_t)game->adrift_ms * 1000,
        .settle_us = (uint64_t)game->settle_ms * 1000,
        .timeout_us = (uint64_t)game->timeout_ms * 1000,
        .regroup_us = (uint64_t)game->regroup_ms * 1000,
        .has_heirs = !options->server && game->heirs != BATON_NO_HEIRS && options->players > 1 &&
                     game->max_players > 1,
        .has_room = options->players <= game->max_players,
    };
}

static void add_peer(bt_party *party, size_t index) {
    bt_peer *peer = &party->peers[index];
    peer->party = party;
    size_t number = party->options->server ? index : index + 1;
    if (number) {
        snprintf(peer->name, sizeof peer->name, "player %zu", number);
    } else {
        snprintf(peer->name, sizeof peer->name, "server");
    }
    for (size_t i = 0; i < sizeof peer->secret; i++) {
        peer->secret[i] = (uint8_t)baton_random_next(&party->random);
    }
    bt_party_check(party, baton_sim_add_machine(party->sim, &peer->machine));
}

bt_party *bt_party_create(const bt_sim_options *options, uint64_t seed, bool live) {
    bt_party *party = calloc(1, sizeof *party);
    if (!party) return NULL;
    size_t count = (size_t)options->players + options->server;
    baton_sim_config config = {.size = sizeof config, .seed = seed};
    party->peers = calloc(count, sizeof *party->peers);
    if (!party->peers || baton_sim_create(&config, &party->sim) != BATON_OK) {
        bt_party_destroy(party);
        return NULL;
    }
    party->options = options;
    party->count = count;
    party->timeline.live = live;
    baton_random_seed(&party->random, seed);
    for (size_t i = 0; i < count; i++) add_peer(party, i);

    bt_peer *first = &party->peers[0];
    bt_peer_start(first, NULL);
    if (first->script) party->rules = read_rules(options, bt_script_settings(first->script));
    return party;
}

void bt_party_destroy(bt_party *party) {
    for (size_t i = 0; i < party->count; i++) bt_script_destroy(party->peers[i].script);
    baton_sim_destroy(party->sim);
    free(party->peers);
    free(party);
}

uint64_t bt_party_now_us(const bt_party *party) {
    return baton_sim_now_us(party->sim);
}

void bt_party_run(bt_party *party, uint64_t duration_us) {
    uint64_t now_us = bt_party_now_us(party);
    uint64_t end_us = now_us + duration_us;
    while (now_us < end_us) {
        uint64_t next_us = end_us;
        for (size_t i = 0; i < party->count && !party->failed; i++) {
            bt_peer *peer = &party->peers[i];
            if (!bt_peer_is_awake(peer)) continue;
            if (peer->due_us <= now_us) bt_peer_frame(peer);
            if (peer->script && peer->due_us < next_us) next_us = peer->due_us;
        }
        if (party->failed) return;
        baton_sim_advance(party->sim, next_us - now_us);
        now_us = next_us;
    }
}

void bt_party_note(bt_party *party, const char *who, const char *format, ...) {
    if (party->failed) return;
    char text[BT_TIMELINE_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bt_timeline_add(&party->timeline, bt_party_now_us(party), who, text);
}

void bt_party_fail(bt_party *party, const char *format, ...) {
    if (party->failed) return;
    party->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(party->failure, sizeof party->failure, format, arguments);
    va_end(arguments);
}

void bt_party_check(bt_party *party, baton_result result) {
    if (result != BATON_OK) bt_party_fail(party, "The simulator failed: %s", baton_error_text());
}
