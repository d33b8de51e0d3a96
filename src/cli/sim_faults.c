/* What each fault does to the simulated network. When they strike is the plan's affair. */
#include "cli/sim_faults.h"

#include "cli/sim_peer.h"

static const char network[] = "network";

static uint32_t draw(bt_party *party, uint32_t bound) {
    return (uint32_t)baton_random_below(&party->random, bound);
}

static void set_conditions(bt_party *party, const baton_conditions *conditions) {
    bt_party_check(party, baton_sim_set_conditions(party->sim, BATON_ANY_MACHINE, BATON_ANY_MACHINE,
                                                   conditions));
}

static void impair(bt_party *party, const baton_impairment *impairment) {
    set_conditions(party, &(baton_conditions){.size = sizeof(baton_conditions),
                                              .delay_us = impairment->delay_us,
                                              .jitter_us = impairment->jitter_us,
                                              .loss = impairment->loss});
    char text[BATON_IMPAIRMENT_TEXT_BYTES];
    bt_party_note(party, network, "has %s", baton_impairment_format(impairment, text, sizeof text));
}

void bt_fault_weather(bt_party *party) {
    if (party->options->impair) {
        impair(party, &party->options->impairment);
        return;
    }
    static const unsigned percentages[] = {0, 0, 1, 2, 5, 10};
    const uint32_t choices = sizeof percentages / sizeof *percentages;
    unsigned delay_ms = 1 + draw(party, 120);
    unsigned jitter_ms = draw(party, 41);
    unsigned lost = percentages[draw(party, choices)];
    unsigned doubled = percentages[draw(party, choices)];
    unsigned reordered = percentages[draw(party, choices)];
    baton_conditions conditions = {.size = sizeof conditions,
                                   .delay_us = delay_ms * 1000,
                                   .jitter_us = jitter_ms * 1000,
                                   .loss = lost / 100.0,
                                   .duplication = doubled / 100.0,
                                   .reordering = reordered / 100.0};
    set_conditions(party, &conditions);
    bt_party_note(party, network, "delays %u to %u ms, loses %u%%, doubles %u%%, reorders %u%%",
                  delay_ms, delay_ms + jitter_ms, lost, doubled, reordered);
}

void bt_fault_clear_weather(bt_party *party) {
    set_conditions(party, &(baton_conditions){.size = sizeof(baton_conditions)});
    bt_party_note(party, network, "is perfect");
}

/* Any fault may cost a join that is under way its contact, or its time. */
static void count_fault(bt_party *party) {
    party->faults++;
    for (size_t i = 0; i < party->count; i++) party->peers[i].refusal_excused = true;
}

static void strike(bt_peer *peer, const char *what, const char *whom) {
    count_fault(peer->party);
    bt_party_note(peer->party, peer->name, "%s%s%s", bt_peer_is_host(peer) ? "(the host) " : "",
                  what, whom);
}

void bt_fault_crash(bt_peer *peer) {
    strike(peer, "crashes", "");
    bt_peer_stop(peer);
}

void bt_fault_leave(bt_peer *peer) {
    strike(peer, "starts to leave", "");
    bt_peer_leave(peer);
}

void bt_fault_pause(bt_peer *peer) {
    strike(peer, "freezes", "");
    bt_party_check(peer->party, baton_sim_pause(peer->party->sim, peer->machine));
}

void bt_fault_partition(bt_peer *peer, const bt_peer *companion) {
    bt_party *party = peer->party;
    strike(peer, companion ? "is cut off, together with " : "is cut off",
           companion ? companion->name : "");
    baton_machine side[] = {peer->machine, companion ? companion->machine : 0};
    bt_party_check(party, baton_sim_partition(party->sim, side, companion ? 2 : 1));
    party->cut = true;
}

void bt_fault_one_way(bt_peer *peer, const bt_peer *other) {
    bt_party *party = peer->party;
    baton_machine far = other ? other->machine : BATON_ANY_MACHINE;
    bool deaf = draw(party, 2);
    strike(peer, deaf ? "cannot hear " : "cannot be heard by ", other ? other->name : "anyone");
    bt_party_check(
        party, baton_sim_cut(party->sim, deaf ? far : peer->machine, deaf ? peer->machine : far));
    party->cut = true;
}

void bt_fault_split(bt_party *party) {
    baton_machine side[BATON_MAX_PLAYERS];
    size_t count = party->count / 2;
    size_t first = draw(party, (uint32_t)(party->count - count + 1));
    for (size_t i = 0; i < count; i++) side[i] = party->peers[first + i].machine;
    count_fault(party);
    bt_party_note(party, network, "splits: %s to %s are cut off from the rest",
                  party->peers[first].name, party->peers[first + count - 1].name);
    bt_party_check(party, baton_sim_partition(party->sim, side, count));
    party->cut = true;
}

void bt_fault_mend(bt_party *party) {
    if (party->cut) bt_party_note(party, network, "is whole again");
    party->cut = false;
    baton_sim_heal(party->sim);
    for (size_t i = 0; i < party->count; i++) {
        const bt_peer *peer = &party->peers[i];
        if (baton_sim_is_running(party->sim, peer->machine)) continue;
        bt_party_note(party, peer->name, "wakes");
        bt_party_check(party, baton_sim_resume(party->sim, peer->machine));
    }
}
