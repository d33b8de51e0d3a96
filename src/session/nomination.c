/* Who should be in the line, and the next single step towards that. Voters change one at a time,
 * so that a majority of one line always overlaps a majority of the next. That goes for the witness
 * too, which is why it breaks ties by being in the line only while the others are even in number.
 */
#include "session/lineup.h"

#include "base/address.h"
#include "base/numbers.h"

static bool is_silent(const bt_elector *elector, const bt_electorate *electorate) {
    return electorate->now_us - elector->heard_us >= bt_lapse_us(electorate->rules);
}

static bool is_steady(const bt_elector *elector, const bt_electorate *electorate) {
    return elector->line_count > 0 &&
           electorate->now_us - elector->heard_us < electorate->rules->hold_us;
}

static bool keeps_up(const bt_elector *elector, const bt_electorate *electorate) {
    return electorate->now_us - elector->caught_up_us < bt_lapse_us(electorate->rules);
}

static size_t rank_of(const bt_line *line, const bt_elector *elector) {
    return bt_line_rank_of(line, &elector->voter.key, elector->voter.ticket);
}

static bool comes_before(const bt_elector *a, const bt_elector *b) {
    return a->preferred != b->preferred ? a->preferred : a->lapses < b->lapses;
}

/* The best member that is not mirrored yet; the earliest to join, among equals. */
static bt_elector *best_unmirrored(const bt_electorate *electorate) {
    bt_elector *best = NULL;
    for (size_t i = 0; i < electorate->count; i++) {
        bt_elector *elector = electorate->electors[i];
        if (elector->mirrored || !elector->may_inherit || !is_steady(elector, electorate)) continue;
        if (!best || comes_before(elector, best)) best = elector;
    }
    return best;
}

/* Whether the line has a place for another heir, or a last heir that this member should replace. */
static bool is_needed(const bt_line *line, const bt_elector *elector,
                      const bt_electorate *electorate) {
    if (line->heir_count < electorate->rules->heirs) return true;
    const bt_elector *last = bt_electorate_find(electorate, &line->voters[line->heir_count]);
    return !last || !keeps_up(last, electorate) || (elector->preferred && !last->preferred);
}

static bool lags(const bt_elector *nominee, const bt_electorate *electorate) {
    if (nominee->mirror_tick) return !keeps_up(nominee, electorate);
    return electorate->now_us - nominee->nominated_us >= electorate->rules->load_us;
}

/* A nominee is sent a mirror, and becomes an heir when that has caught up. */
static bool stays_nominee(const bt_line *line, bt_elector *elector,
                          const bt_electorate *electorate) {
    if (!elector->mirrored) return false;
    if (lags(elector, electorate)) {
        elector->lapses = BT_MAX(elector->lapses, BT_UNSTEADY_LAPSES);
        return false;
    }
    return elector->may_inherit && !is_silent(elector, electorate) &&
           is_needed(line, elector, electorate);
}

static void choose_mirrors(const bt_lineup *lineup, const bt_line *line,
                           const bt_electorate *electorate) {
    size_t nominees = 0;
    bool nominee_preferred = false;
    for (size_t i = 0; i < electorate->count; i++) {
        bt_elector *elector = electorate->electors[i];
        bool heir = bt_line_is_heir(line, rank_of(line, elector)) ||
                    bt_line_is_heir(&lineup->agreed, rank_of(&lineup->agreed, elector));
        bool nominee = !heir && stays_nominee(line, elector, electorate);
        if (heir) elector->nominated_us = electorate->now_us;
        elector->mirrored = heir || nominee;
        elector->on_trial = nominee && elector->mirror_tick;
        nominees += nominee;
        nominee_preferred = nominee_preferred || (nominee && elector->preferred);
    }
    bt_elector *best = best_unmirrored(electorate);
    if (!best || !is_needed(line, best, electorate)) return;
    bool vacancy = nominees == 0 || line->heir_count + nominees < electorate->rules->heirs;
    best->mirrored = vacancy || (best->preferred && !nominee_preferred);
    best->nominated_us = electorate->now_us;
}

/* 0 if the line's witness has given up its vote. */
static uint64_t witness_heard_us(const bt_lineup *lineup, const bt_line *line) {
    return bt_line_has_witness(line, &lineup->witness.key) ? lineup->witness.heard_us : 0;
}

/* The one that has been silent longest goes first: the others may yet come back. One that has
 * resigned goes last, after the witness too, since it counts towards every majority until then. */
static bool remove_silent_voter(const bt_lineup *lineup, bt_line *line,
                                const bt_electorate *electorate) {
    size_t worst = 0;
    uint64_t worst_heard_us = UINT64_MAX;
    for (size_t rank = 1; rank < line->voter_count; rank++) {
        const bt_elector *elector = bt_electorate_find(electorate, &line->voters[rank]);
        if (elector && elector->may_vote && !is_silent(elector, electorate)) continue;
        uint64_t heard_us = elector ? elector->heard_us : 0;
        if (bt_goodbyes_have_resignation(electorate->goodbyes, &line->voters[rank]))
            heard_us = electorate->now_us + 1;
        if (heard_us < worst_heard_us) {
            worst = rank;
            worst_heard_us = heard_us;
        }
    }
    uint64_t heard_us = witness_heard_us(lineup, line);
    bool silent = electorate->now_us - heard_us >= bt_lapse_us(electorate->rules);
    bool resignation = worst_heard_us == electorate->now_us + 1;
    if (line->witnessed && (resignation || (silent && heard_us < worst_heard_us))) {
        bt_line_set_witness(line, NULL);
        return true;
    }
    if (worst) bt_line_remove(line, worst);
    return worst != 0;
}

static void demote(bt_line *line, size_t rank) {
    bt_voter voter = line->voters[rank];
    bt_line_remove(line, rank);
    bt_line_add_voter(line, &voter);
}

/* The last heir stays however far behind it is, since a slow reply beats a lost world. */
static bool demote_unfit_heir(bt_line *line, const bt_electorate *electorate) {
    for (size_t rank = line->heir_count; rank >= 1; rank--) {
        const bt_elector *heir = bt_electorate_find(electorate, &line->voters[rank]);
        if (!heir->may_inherit || (!keeps_up(heir, electorate) && line->heir_count > 1)) {
            demote(line, rank);
            return true;
        }
    }
    return false;
}

static bool promote(bt_line *line, const bt_elector *elector, const bt_electorate *electorate) {
    size_t rank = rank_of(line, elector);
    if (rank == BT_UNRANKED && line->voter_count == BT_MAX_VOTERS) {
        bt_line_remove(line, BT_MAX_VOTERS - 1);
        return true;
    }
    if (rank != BT_UNRANKED) bt_line_remove(line, rank);
    if (line->heir_count > 0 && line->heir_count >= electorate->rules->heirs) {
        demote(line, line->heir_count);
    }
    bt_line_add_heir(line, line->heir_count + 1, &elector->voter);
    return true;
}

/* A member becomes an heir only once its mirror holds everything confirmed. What it said of its
 * mirror under an earlier line is not enough: another host may have fed that mirror since. */
static bool promote_caught_up(const bt_lineup *lineup, bt_line *line,
                              const bt_electorate *electorate) {
    for (size_t i = 0; i < electorate->count; i++) {
        const bt_elector *elector = electorate->electors[i];
        if (elector->on_trial && elector->line_count == line->revision.count &&
            elector->mirror_tick >= lineup->confirmed_tick) {
            return promote(line, elector, electorate);
        }
    }
    return false;
}

static bool reorder_heirs(bt_line *line, const bt_electorate *electorate) {
    if (line->heir_count < 2) return false;
    const bt_elector *first = bt_electorate_find(electorate, &line->voters[1]);
    const bt_elector *second = bt_electorate_find(electorate, &line->voters[2]);
    if (!comes_before(second, first)) return false;
    line->voters[1] = second->voter;
    line->voters[2] = first->voter;
    return true;
}

static bool add_voter(bt_line *line, const bt_electorate *electorate) {
    if (line->heir_count == 0 || line->voter_count == BT_MAX_VOTERS) return false;
    for (size_t i = 0; i < electorate->count; i++) {
        const bt_elector *elector = electorate->electors[i];
        if (elector->may_vote && is_steady(elector, electorate) &&
            rank_of(line, elector) == BT_UNRANKED) {
            bt_line_add_voter(line, &elector->voter);
            return true;
        }
    }
    return false;
}

static bool seat_witness(const bt_lineup *lineup, bt_line *line, const bt_electorate *electorate) {
    const bt_witness_elector *witness = &lineup->witness;
    bool wanted =
        line->heir_count > 0 && line->voter_count % 2 == 0 &&
        (line->witnessed || (witness->line_count > 0 &&
                             electorate->now_us - witness->heard_us < electorate->rules->hold_us));
    if (wanted == line->witnessed) return false;
    bt_line_set_witness(line, wanted ? &witness->key : NULL);
    return true;
}

static bool update_addresses(bt_line *line, const bt_electorate *electorate) {
    bool moved = false;
    for (size_t rank = 1; rank < line->voter_count; rank++) {
        bt_voter *voter = &line->voters[rank];
        const bt_elector *elector = bt_electorate_find(electorate, voter);
        moved = moved || !bt_address_equal(&voter->address, &elector->voter.address);
        voter->address = elector->voter.address;
    }
    return moved;
}

bool bt_lineup_revise(const bt_lineup *lineup, bt_line *line, const bt_electorate *electorate) {
    choose_mirrors(lineup, line, electorate);
    if (!bt_lineup_is_current(lineup, line) || electorate->host_has_voted) return false;
    bt_line next = *line;
    /* After the first of these, every voter in the line has an elector. */
    bool changed = remove_silent_voter(lineup, &next, electorate) ||
                   demote_unfit_heir(&next, electorate) ||
                   promote_caught_up(lineup, &next, electorate) ||
                   reorder_heirs(&next, electorate) || add_voter(&next, electorate) ||
                   seat_witness(lineup, &next, electorate) || update_addresses(&next, electorate);
    if (!changed) return false;

    /* A host that has gone deaf would shrink the line for members who can still hear it, and so
     * leave them too few to replace it. */
    unsigned in_touch = bt_lineup_heard(lineup, &next, electorate, electorate->rules->hold_us);
    if (bt_lineup_needs_majority(lineup, &next) && !bt_line_is_majority(&next, in_touch))
        return false;
    *line = next;
    return true;
}
