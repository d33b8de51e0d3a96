/* Counting: which line is agreed, and which tick is confirmed. nomination.c makes the changes. */
#include "session/lineup.h"

#include "base/numbers.h"

bt_elector *bt_electorate_find(const bt_electorate *electorate, const bt_voter *voter) {
    for (size_t i = 0; i < electorate->count; i++) {
        bt_elector *elector = electorate->electors[i];
        if (elector->voter.ticket == voter->ticket &&
            bt_key_equal(&elector->voter.key, &voter->key)) {
            return elector;
        }
    }
    return NULL;
}

void bt_lineup_begin(bt_lineup *lineup, const bt_line *first, uint64_t now_us) {
    lineup->agreed = *first;
    lineup->has_agreed = lineup->has_every_heir = false;
    lineup->majority_heard_us = now_us;
    lineup->witness = (bt_witness_elector){.key = first->witness, .heard_us = now_us};
}

/* The ranks that have acknowledged line `count` or later, at `since_us` or later. A voter that has
 * resigned will never vote for an older line, which is all that an acknowledgement says. */
static unsigned acknowledgers(const bt_lineup *lineup, const bt_line *line,
                              const bt_electorate *electorate, uint64_t count, uint64_t since_us) {
    unsigned ranks = electorate->host_has_voted ? 0 : 1;
    for (size_t rank = 1; rank < line->voter_count; rank++) {
        const bt_elector *elector = bt_electorate_find(electorate, &line->voters[rank]);
        bool counts = elector
                          ? elector->line_count >= count && elector->heard_us >= since_us
                          : bt_goodbyes_have_resignation(electorate->goodbyes, &line->voters[rank]);
        if (counts) ranks |= 1U << rank;
    }
    const bt_witness_elector *witness = &lineup->witness;
    if (bt_line_has_witness(line, &witness->key) && witness->line_count >= count &&
        witness->heard_us >= since_us) {
        ranks |= 1U << BT_WITNESS_RANK;
    }
    return ranks;
}

unsigned bt_lineup_heard(const bt_lineup *lineup, const bt_line *line,
                         const bt_electorate *electorate, uint64_t within_us) {
    return acknowledgers(lineup, line, electorate, 0, electorate->now_us - within_us);
}

/* An heir's mirror counts only once it knows the agreed line. Otherwise it might follow an heir
 * that has been dropped, and give up ticks that were confirmed without that one. */
static uint64_t held_by_heirs(const bt_line *line, const bt_electorate *electorate,
                              uint64_t agreed_count) {
    uint64_t tick = electorate->tick;
    for (size_t rank = 1; rank <= line->heir_count; rank++) {
        const bt_elector *heir = bt_electorate_find(electorate, &line->voters[rank]);
        if (!heir || heir->line_count < agreed_count) return 0;
        tick = BT_MIN(tick, heir->mirror_tick);
    }
    return tick;
}

/* Until the new line is agreed, an heir of either line could win. */
static void confirm(bt_lineup *lineup, const bt_line *line, const bt_electorate *electorate) {
    uint64_t count = lineup->agreed.revision.count;
    uint64_t by_old_heirs = held_by_heirs(&lineup->agreed, electorate, count);
    uint64_t by_new_heirs = held_by_heirs(line, electorate, count);
    uint64_t tick = BT_MIN(by_old_heirs, by_new_heirs);
    for (size_t i = 0; i < electorate->count; i++) {
        const bt_elector *elector = electorate->electors[i];
        if (elector->on_trial) tick = BT_MIN(tick, elector->mirror_tick);
    }
    lineup->confirmed_tick = BT_MAX(lineup->confirmed_tick, tick);
}

static bool has_heirs_of(const bt_line *line, const bt_electorate *electorate) {
    for (size_t rank = 1; rank <= line->heir_count; rank++) {
        if (!bt_electorate_find(electorate, &line->voters[rank])) return false;
    }
    return true;
}

static bool has_unresigned_heir(const bt_line *line, const bt_goodbyes *goodbyes) {
    for (size_t rank = 1; rank <= line->heir_count; rank++) {
        if (!bt_goodbyes_have_resignation(goodbyes, &line->voters[rank])) return true;
    }
    return false;
}

bool bt_lineup_may_be_succeeded(const bt_lineup *lineup, const bt_line *line,
                                const bt_goodbyes *goodbyes) {
    return !lineup->has_agreed || has_unresigned_heir(&lineup->agreed, goodbyes) ||
           has_unresigned_heir(line, goodbyes);
}

void bt_lineup_tally(bt_lineup *lineup, const bt_line *line, const bt_electorate *electorate) {
    bool unopposed = !bt_lineup_needs_majority(lineup, line);
    if (!bt_lineup_is_current(lineup, line)) {
        unsigned ranks = acknowledgers(lineup, line, electorate, line->revision.count, 0);
        if (unopposed || bt_line_is_majority(line, ranks)) {
            lineup->agreed = *line;
            lineup->has_agreed = true;
        }
    }
    if (lineup->has_agreed && !electorate->host_has_voted) confirm(lineup, line, electorate);
    lineup->has_every_heir = lineup->has_agreed && has_heirs_of(&lineup->agreed, electorate) &&
                             has_heirs_of(line, electorate);

    unsigned heard = bt_lineup_heard(lineup, line, electorate, 2 * bt_beat_us(electorate->rules));
    if (unopposed || bt_line_is_majority(line, heard)) {
        lineup->majority_heard_us = electorate->now_us;
    }
}
