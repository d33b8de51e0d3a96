/* The rules for a vote. Together they make two majorities in one round impossible, and keep a
 * candidate that may lack a confirmed tick from winning. */
#include "relay/ballot.h"

#include "relay/deed.h"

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

static bool is_signed(const bt_vote *vote) {
    return vote->binding && vote->verdict == BT_VERDICT_GRANTED;
}

bt_vote bt_ballot_cast(const bt_ballot *ballot, const bt_line *line, const bt_identity *voter,
                       const bt_key *candidate, const bt_ask *ask, bt_verdict verdict) {
    bt_vote vote = {.binding = ask->binding,
                    .round = ask->round,
                    .verdict = verdict,
                    .promised_round = ballot->promised_round};
    if (!is_signed(&vote)) return vote;
    bt_claim claim = {.session_id = line->session_id,
                      .base_side = ask->side,
                      .base_revision = ask->revision,
                      .claimant = *candidate,
                      .side = ask->side,
                      .round = ask->round};
    vote.signature = bt_claim_sign(&claim, voter);
    return vote;
}

void bt_write_ask(bt_writer *writer, const bt_ask *ask) {
    bt_write_u8(writer, ask->binding);
    bt_write_varint(writer, ask->round);
    bt_write_u64(writer, ask->ticket);
    bt_write_u64(writer, ask->side);
    bt_write_revision(writer, ask->revision);
}

bt_ask bt_read_ask(bt_reader *reader) {
    bt_ask ask;
    ask.binding = bt_read_bool(reader);
    ask.round = bt_read_at_most(reader, UINT32_MAX);
    ask.ticket = bt_read_u64(reader);
    ask.side = bt_read_u64(reader);
    ask.revision = bt_read_revision(reader);
    return ask;
}

void bt_write_vote(bt_writer *writer, const bt_vote *vote) {
    bt_write_u8(writer, vote->binding);
    bt_write_varint(writer, vote->round);
    bt_write_u64(writer, vote->ticket);
    bt_write_varint(writer, vote->verdict);
    bt_write_varint(writer, vote->promised_round);
    if (is_signed(vote)) bt_write_bytes(writer, &vote->signature, sizeof vote->signature);
}

bt_vote bt_read_vote(bt_reader *reader) {
    bt_vote vote = {0};
    vote.binding = bt_read_bool(reader);
    vote.round = bt_read_at_most(reader, UINT32_MAX);
    vote.ticket = bt_read_u64(reader);
    vote.verdict = (bt_verdict)bt_read_at_most(reader, BT_VERDICT_BEHIND);
    vote.promised_round = bt_read_at_most(reader, UINT32_MAX);
    if (is_signed(&vote)) bt_read_bytes(reader, &vote.signature, sizeof vote.signature);
    return vote;
}
