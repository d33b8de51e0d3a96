/* The order of comparison: not being adrift, the epoch descended from, whether the founder was
 * still an heir, having most of the old voters now, ticks played, members, and the lower id. */
#include "session/standing.h"

static bool yields_within_lineage(const bt_standing *ours, const bt_deed *our_departure,
                                  const bt_standing *theirs, const bt_deed *their_departure) {
    const bt_line *our_base = &our_departure->base;
    const bt_line *their_base = &their_departure->base;
    if (our_base->epoch != their_base->epoch) return our_base->epoch < their_base->epoch;
    if (bt_deed_is_outdated_by(our_departure, their_base)) return true;
    if (bt_deed_is_outdated_by(their_departure, our_base)) return false;
    if (ours->regathered != theirs->regathered) return theirs->regathered;
    if (ours->ticks_played != theirs->ticks_played) {
        return ours->ticks_played < theirs->ticks_played;
    }
    if (ours->members != theirs->members) return ours->members < theirs->members;
    return ours->proof->line.side > theirs->proof->line.side;
}

bool bt_standing_yields(const bt_standing *ours, const bt_standing *theirs) {
    const bt_line *our_line = &ours->proof->line;
    const bt_line *their_line = &theirs->proof->line;
    if (!bt_line_is_adrift(our_line)) return false;
    if (their_line->side == our_line->lineage) return true;

    const bt_deed *our_departure = bt_proof_departure_from(ours->proof, our_line->lineage);
    const bt_deed *their_departure = bt_proof_departure_from(theirs->proof, our_line->lineage);
    if (!our_departure || !their_departure) return false;
    if (their_line->lineage == our_line->lineage) {
        return yields_within_lineage(ours, our_departure, theirs, their_departure);
    }
    /* They have settled. If our lineage went on confirming without them, the two are apart. */
    return !bt_deed_is_outdated_by(their_departure, &our_departure->base);
}
