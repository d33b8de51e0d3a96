/* Faults come in rounds. A round starts from calm, strikes once or twice, mends what can be mended,
 * and must end in calm. That is what lets the plan know which machines a session can spare, and so
 * hold it to account for every other loss.
 *
 * C leaves the order of a call's arguments open, so no expression here draws twice. */
#include "cli/sim_plan.h"

#include "cli/sim_census.h"
#include "cli/sim_faults.h"
#include "cli/sim_peer.h"
#include "cli/sim_verdict.h"

enum {
    MILLISECOND_US = 1000,
    STURDY_TIMEOUT_US = 8 * BT_SIM_SECOND_US,
    MAX_SHORT_FAULT_US = 4500 * MILLISECOND_US,
    MAX_LONG_FAULT_US = 60 * BT_SIM_SECOND_US,
    /* How long a seed may run over, for want of an heir to take over. */
    MAX_OVERTIME_US = 30 * BT_SIM_SECOND_US,
    LAST_PLAY_US = 2 * BT_SIM_SECOND_US
};

typedef bool (*peer_test)(const bt_peer *peer);

static bool chance(bt_party *party, uint64_t percent) {
    return baton_random_below(&party->random, 100) < percent;
}

static uint64_t between(bt_party *party, uint64_t least, uint64_t most) {
    return least + baton_random_below(&party->random, most - least + 1);
}

static uint64_t at_most(uint64_t value, uint64_t limit) {
    return value < limit ? value : limit;
}

/* Any awake machine that passes, but for `other_than`; or NULL. */
static bt_peer *pick(bt_party *party, peer_test passes, const bt_peer *other_than) {
    bt_peer *picked = NULL;
    uint64_t seen = 0;
    for (size_t i = 0; i < party->count; i++) {
        bt_peer *peer = &party->peers[i];
        if (peer == other_than || !bt_peer_is_awake(peer) || !passes(peer)) continue;
        if (baton_random_below(&party->random, ++seen) == 0) picked = peer;
    }
    return picked;
}

static bool is_staying(const bt_peer *peer) {
    return bt_peer_status(peer).phase != BATON_PHASE_LEAVING;
}

static bool is_seated(const bt_peer *peer) {
    baton_phase phase = bt_peer_status(peer).phase;
    return phase == BATON_PHASE_PLAYING || phase == BATON_PHASE_HOLDING;
}

static bool is_spare_host(const bt_peer *peer) {
    return bt_peer_is_host(peer) && is_staying(peer) && bt_census_can_spare(peer);
}

/* The host and its heirs are where the trouble is. */
static bt_peer *pick_victim(bt_party *party) {
    uint64_t roll = between(party, 1, 10);
    bt_peer *victim = NULL;
    if (roll <= 4) victim = pick(party, bt_peer_is_host, NULL);
    if (roll >= 8) victim = pick(party, bt_census_is_heir, NULL);
    return victim && is_staying(victim) ? victim : pick(party, is_staying, NULL);
}

/* Starts the game again, or for the first time, on about this share of the idle machines. One
 * that comes before `calm` may find its last process still seated, or no host, and be refused. */
static void bring_players(bt_party *party, uint64_t percent, bool calm) {
    for (size_t i = party->options->server; i < party->count; i++) {
        bt_peer *peer = &party->peers[i];
        if (peer->script || !chance(party, percent)) continue;
        const bt_peer *contact = chance(party, 70) ? pick(party, bt_peer_is_host, NULL) : NULL;
        if (!contact) contact = pick(party, is_seated, NULL);
        if (!contact) return;
        bt_peer_start(peer, contact);
        if (!calm) peer->refusal_excused = true;
        bt_party_run(party, between(party, 0, 2 * BT_SIM_SECOND_US / party->count));
    }
}

/* One player always comes at once, and with three or more, one always comes late. */
static void gather(bt_party *party) {
    bt_party_run(party, between(party, MILLISECOND_US, BT_SIM_SECOND_US));
    size_t early = party->count > 2 ? party->count - 1 : party->count;
    for (size_t i = 1; i < early && party->peers[0].script; i++) {
        if (i > 1 && chance(party, 20)) continue;
        bt_peer_start(&party->peers[i], &party->peers[0]);
        bt_party_run(party, between(party, 0, 2 * BT_SIM_SECOND_US / party->count));
    }
}

static void interrupt(bt_party *party, bt_peer *victim) {
    uint64_t roll = between(party, 1, 10);
    const bt_peer *other = chance(party, 50) ? pick(party, is_staying, victim) : NULL;
    if (roll <= 3) {
        bt_fault_pause(victim);
    } else if (roll <= 6) {
        bt_fault_one_way(victim, other);
    } else if (roll <= 8 && party->count >= 6) {
        bt_fault_split(party);
    } else {
        bt_fault_partition(victim, bt_census_running(party) > 2 ? other : NULL);
    }
}

static void strike(bt_party *party) {
    bt_peer *victim = pick_victim(party);
    if (!victim || party->failed) return;
    uint64_t roll = between(party, 1, 10);
    if (roll > 5 || !bt_census_can_spare(victim)) {
        interrupt(party, victim);
    } else if (roll > 3) {
        bt_fault_leave(victim);
    } else {
        bt_fault_crash(victim);
    }
}

/* It is over within half the timeout, so every machine that lives must keep its session. */
static void short_round(bt_party *party) {
    uint64_t longest_us = at_most(party->rules.timeout_us * 45 / 100, MAX_SHORT_FAULT_US);
    uint64_t duration_us = between(party, longest_us / 20, longest_us);
    uint64_t second_us = between(party, 0, duration_us);
    strike(party);
    bt_party_run(party, second_us);
    if (chance(party, 40)) strike(party);
    bt_party_run(party, duration_us - second_us);
}

/* Long enough for members to be dropped, and sometimes for sides to settle apart. */
static void long_round(bt_party *party) {
    const bt_party_rules *rules = &party->rules;
    bt_peer *victim = pick_victim(party);
    if (!victim) return;
    uint64_t least_us = chance(party, 25) ? rules->adrift_us + rules->settle_us : rules->timeout_us;
    party->ends_excused = true;
    interrupt(party, victim);
    bt_party_run(party, at_most(between(party, least_us, least_us + rules->timeout_us / 2),
                                MAX_LONG_FAULT_US));
}

static bool crash_host(bt_party *party) {
    bt_peer *host = pick(party, is_spare_host, NULL);
    if (host) bt_fault_crash(host);
    return host != NULL;
}

static bool goes_on(const bt_party *party) {
    return !party->failed && bt_census_running(party) > 0;
}

/* Whether a machine may lose its session in any round: to the weather, under a short timeout, or
 * because its side yields to one that is full. */
static bool is_frail(const bt_party_rules *rules) {
    return rules->timeout_us < STURDY_TIMEOUT_US || !rules->has_room;
}

/* Excuses last until calm, and no longer. */
static void recover(bt_party *party) {
    bt_verdict_await_calm(party);
    party->ends_excused = is_frail(&party->rules);
}

static void play_rounds(bt_party *party) {
    uint64_t end_us = bt_party_now_us(party) + party->options->seconds * BT_SIM_SECOND_US;
    bool takeover_owed = party->rules.has_heirs;
    bool first = true;
    while (goes_on(party) &&
           bt_party_now_us(party) < end_us + (takeover_owed ? MAX_OVERTIME_US : 0)) {
        if (party->options->impair || chance(party, 50)) bt_fault_weather(party);
        /* Some of them are still joining when the fault strikes. */
        if (!first) bring_players(party, 70, true);
        bt_party_run(party, between(party, 0, 3 * BT_SIM_SECOND_US));
        if (party->failed) return;

        if (takeover_owed && (!first || chance(party, 50)) && crash_host(party)) {
            takeover_owed = false;
        } else if (!takeover_owed && chance(party, 12)) {
            long_round(party);
        } else {
            short_round(party);
        }
        bt_fault_mend(party);
        if (chance(party, 25)) bring_players(party, 100, false);
        recover(party);
        first = false;
    }
}

void bt_sim_play(bt_party *party) {
    if (!goes_on(party)) return;
    party->ends_excused = is_frail(&party->rules);
    bt_fault_weather(party);
    gather(party);
    recover(party);
    play_rounds(party);
    if (!goes_on(party)) return;

    bt_fault_clear_weather(party);
    bring_players(party, 100, true);
    recover(party);
    bt_party_run(party, LAST_PLAY_US);
}
