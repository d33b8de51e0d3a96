/* Views are compared in a world that has stopped. While it moves, a member may rightly never equal
 * any tick of the host's: a budget holds entities back, and an owner's own writes run ahead. */
#include "cli/sim_verdict.h"

#include "cli/sim_census.h"
#include "cli/sim_faults.h"
#include "cli/sim_peer.h"

#include <baton/players.h>
#include <inttypes.h>

enum {
    LOOK_EVERY_US = 100000,
    /* Long enough for the dead to be out of the line, and for everyone to know the new one. */
    CALM_US = 2 * BT_SIM_SECOND_US,
    WEATHER_PATIENCE_US = 10 * BT_SIM_SECOND_US,
    /* Well short of the time in which two sides that never met would settle apart. */
    RIVAL_PATIENCE_US = 20 * BT_SIM_SECOND_US,
    SPARE_PATIENCE_US = 20 * BT_SIM_SECOND_US,
    AGREEMENT_PATIENCE_US = 300 * BT_SIM_SECOND_US
};

static const bt_peer *find_stray(const bt_party *party) {
    for (size_t i = 0; i < party->count; i++) {
        const bt_peer *peer = &party->peers[i];
        if (peer->script && !bt_census_host_of(peer)) return peer;
    }
    return NULL;
}

static const bt_peer *find_rivalled(const bt_party *party) {
    for (size_t i = 0; i < party->count; i++) {
        if (bt_census_rival_of(&party->peers[i])) return &party->peers[i];
    }
    return NULL;
}

static const char *plight_of(const bt_peer *stray) {
    switch (bt_peer_status(stray).phase) {
    case BATON_PHASE_JOINING: return "joining";
    case BATON_PHASE_HOLDING: return "waiting for a host";
    case BATON_PHASE_LEAVING: return "leaving";
    default: return "following a host that is gone";
    }
}

/* Returns whether the party is at peace just now. */
static bool judge_calm(bt_party *party, uint64_t waited_us) {
    const bt_party_rules *rules = &party->rules;
    const bt_peer *host = find_rivalled(party);
    const bt_peer *stray = find_stray(party);
    if (host && waited_us > rules->adrift_us + RIVAL_PATIENCE_US) {
        bt_party_fail(party,
                      "%s and %s both still host one lineage, %" PRIu64 " s after the faults.",
                      host->name, bt_census_rival_of(host)->name, waited_us / BT_SIM_SECOND_US);
    }
    if (stray && waited_us > 2 * rules->timeout_us + rules->regroup_us + SPARE_PATIENCE_US) {
        bt_party_fail(party, "%s is still %s, %" PRIu64 " s after the faults.", stray->name,
                      plight_of(stray), waited_us / BT_SIM_SECOND_US);
    }
    return !host && !stray;
}

void bt_verdict_await_calm(bt_party *party) {
    uint64_t calm_us = 0;
    for (uint64_t waited_us = 0; !party->failed; waited_us += LOOK_EVERY_US) {
        bool calm = judge_calm(party, waited_us);
        if (calm && calm_us >= CALM_US) return;
        calm_us = calm ? calm_us + LOOK_EVERY_US : 0;
        if (waited_us == WEATHER_PATIENCE_US) bt_fault_clear_weather(party);
        bt_party_run(party, LOOK_EVERY_US);
    }
}

static bool agrees(const bt_peer *member, const bt_peer *host) {
    baton_player player = baton_me(bt_peer_session(member));
    uint64_t has = 0;
    uint64_t should_have = 0;
    return baton_view_checksum(bt_peer_session(member), player, &has) == BATON_OK &&
           baton_view_checksum(bt_peer_session(host), player, &should_have) == BATON_OK &&
           has == should_have;
}

static const bt_peer *find_dissenter(const bt_party *party, size_t *compared) {
    *compared = 0;
    for (size_t i = 0; i < party->count; i++) {
        const bt_peer *peer = &party->peers[i];
        if (!peer->script || bt_peer_is_host(peer)) continue;
        const bt_peer *host = bt_census_host_of(peer);
        if (!host || !agrees(peer, host)) return peer;
        ++*compared;
    }
    return NULL;
}

size_t bt_verdict_await_agreement(bt_party *party) {
    party->still = true;
    bt_party_note(party, "scripts", "stop, so that the views can be compared");
    size_t compared = 0;
    for (uint64_t waited_us = 0; !party->failed; waited_us += BT_SIM_SECOND_US) {
        bt_party_run(party, BT_SIM_SECOND_US);
        const bt_peer *dissenter = find_dissenter(party, &compared);
        if (!dissenter) break;
        if (waited_us < AGREEMENT_PATIENCE_US) continue;
        bt_party_fail(party,
                      "The views did not come to agree: that of %s still differs from what its "
                      "host would show it, after %d s of a still world on a perfect network.",
                      dissenter->name, AGREEMENT_PATIENCE_US / BT_SIM_SECOND_US);
    }
    return compared;
}
