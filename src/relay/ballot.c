/* The rules for a vote. Together they make two majorities in one round impossible, and keep a
 * candidate that may lack a confirmed tick from winning. */
#include "relay/ballot.h"

static bt_verdict judge_candidate(const bt_voter_view *view, const bt_key *candidate,
                                  const bt_ask *ask) {
    const bt_line *line = view->line;
    if (ask->side != line->side || ask->round <= ask->revision.round) return BT_VERDICT_NONE;

    int order = bt_revision_compare(ask->revision, line->revision);
    if (order < 0) return BT_VERDICT_STALE;

    /* Someone whom our own line trusts is believed about a later revision by the same host. */
    size_t rank = bt_line_rank_of(line, candidate, ask->ticket);
    if (!bt_line_holds_world(line, rank) || ask->revision.round != line->revision.round) {
        return order > 0 ? BT_VERDICT_BEHIND : BT_VERDICT_NONE;
    }
    /* The host itself may stand again, to win back members that have voted. */
    return rank == 0 || view->host_lost ? BT_VERDICT_GRANTED : BT_VERDICT_HOST_ALIVE;
}

bt_verdict bt_ballot_answer(bt_ballot *ballot, const bt_voter_view *view, const bt_key *candidate,
                            const bt_ask *ask) {
    bt_verdict verdict = judge_candidate(view, candidate, ask);
    if (verdict != BT_VERDICT_GRANTED) return verdict;

    bool same_candidate = bt_key_equal(&ballot->voted_for, candidate);
    if (ask->round < ballot->promised_round) return BT_VERDICT_PROMISED;
    if (ask->round == ballot->promised_round) {
        return same_candidate ? BT_VERDICT_GRANTED : BT_VERDICT_PROMISED;
    }
    if (ask->binding) {
        *ballot = (bt_ballot){.promised_round = ask->round,
                              .voted_for = *candidate,
                              .committed_until_us = view->now_us + view->patience_us};
    } else if (!same_candidate && view->now_us < ballot->committed_until_us) {
        return BT_VERDICT_PROMISED;
    }
    return BT_VERDICT_GRANTED;
}
