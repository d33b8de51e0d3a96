/* The candidate's half of an election, and the wire around the voter's. Who may win is decided in
 * ballot.c; the timing here only decides how soon. */
#include "session/election.h"

#include "session/allegiance.h"
#include "session/council.h"
#include "session/courier.h"
#include "session/state.h"
#include "session/takeover.h"

/* How long each heir waits for the one before it, and a voter for the one that it voted for. */
static uint64_t stagger_us(const baton_session *session) {
    return session->rules.takeover_us / 2;
}

static bool is_invited(const baton_session *session) {
    const bt_beat *beat = bt_follower_abdication(session);
    return beat && beat->successor == session->self.ticket &&
           session->mirror.term == session->proof.line.term &&
           session->mirror.tick >= beat->last_tick;
}

/* One that has asked for votes sees it through before it leaves: those votes cannot be taken back.
 */
static bool could_host(const baton_session *session) {
    bool willing = !bt_is_leaving(session) || session->candidacy.stage == BT_CANDIDACY_STANDING;
    return session->mirror.tick && willing && !bt_search_is_directed(session);
}

static bool should_stand(const baton_session *session) {
    const bt_host *host = session->host;
    if (session->now_us < session->candidacy.not_before_us) return false;
    if (host) {
        bool needs_round =
            host->must_stand || !bt_ballot_may_acknowledge(&session->ballot, &session->proof.line);
        return needs_round && !bt_host_is_parked(session) && !bt_is_leaving(session);
    }
    size_t rank = bt_own_rank(session);
    if (!bt_line_is_heir(&session->proof.line, rank) || !could_host(session)) return false;
    if (is_invited(session)) return true;
    uint64_t wait_us = session->rules.takeover_us + (rank - 1) * stagger_us(session);
    return bt_follower_silence_us(session) >= wait_us &&
           session->now_us >= session->ballot.committed_until_us;
}

static void stand(baton_session *session) {
    bt_candidacy *candidacy = &session->candidacy;
    candidacy->stage = BT_CANDIDACY_STANDING;
    candidacy->ask_due_us = 0;
    session->ballot = (bt_ballot){.promised_round = candidacy->deed.round,
                                  .voted_for = session->self.identity.key};
    bt_deed_sign(&candidacy->deed, &session->self.identity);
}

static void begin(baton_session *session) {
    bt_candidacy *candidacy = &session->candidacy;
    const bt_line *line = &session->proof.line;
    candidacy->stage = BT_CANDIDACY_SOUNDING;
    candidacy->deed =
        (bt_deed){.base = *line,
                  .claimant = bt_own_rank(session),
                  .side = line->side,
                  .round = BT_MAX(session->ballot.promised_round, candidacy->highest_round) + 1};
    candidacy->backers = 1U << candidacy->deed.claimant;
    candidacy->ask_due_us = 0;
    candidacy->invited = !session->host && is_invited(session);
    candidacy->former_host_left = candidacy->invited && session->follower.beat.leaving;
    if (session->host || candidacy->invited) stand(session);
}

static bt_link_id link_to(baton_session *session, const bt_key *key) {
    const bt_caller *caller = bt_callers_of_key(&session->callers, key);
    const bt_contact *contact = bt_contacts_find(&session->contacts, key);
    bt_link_info called;
    bt_link_info dialled;
    if (!contact || !bt_describe_link(session, contact->link, &dialled))
        return caller ? caller->link : 0;
    if (!caller || !bt_describe_link(session, caller->link, &called)) return contact->link;
    return called.heard_us >= dialled.heard_us ? caller->link : contact->link;
}

static void canvass(baton_session *session) {
    bt_candidacy *candidacy = &session->candidacy;
    const bt_line *line = &candidacy->deed.base;
    bt_ask ask = {.binding = candidacy->stage == BT_CANDIDACY_STANDING,
                  .round = candidacy->deed.round,
                  .ticket = session->self.ticket,
                  .side = line->side,
                  .revision = line->revision};
    unsigned won_over = ask.binding ? candidacy->deed.signers : candidacy->backers;
    bt_write_ask(bt_compose(session, BT_MESSAGE_ASK), &ask);
    for (size_t rank = 0; rank < line->voter_count; rank++) {
        bt_link_id link = won_over >> rank & 1 ? 0 : link_to(session, &line->voters[rank].key);
        if (link) bt_post(session, link, BT_CHANNEL_UNRELIABLE);
    }
    if (line->witnessed && !(won_over >> BT_WITNESS_RANK & 1)) bt_testimony_ask(session, &ask);
    candidacy->ask_due_us = session->now_us + BT_ELECTION_REPEAT_US;
}

/* A candidacy rests on one line, and on no promise to anyone else since. */
static bool is_outdated(const baton_session *session) {
    const bt_candidacy *candidacy = &session->candidacy;
    const bt_deed *deed = &candidacy->deed;
    uint64_t own_promise = candidacy->stage == BT_CANDIDACY_STANDING;
    return deed->base.side != session->proof.line.side ||
           bt_revision_compare(deed->base.revision, session->proof.line.revision) != 0 ||
           session->ballot.promised_round >= deed->round + own_promise;
}

static void campaign(baton_session *session) {
    bt_candidacy *candidacy = &session->candidacy;
    const bt_line *line = &session->proof.line;
    if (candidacy->stage == BT_CANDIDACY_NONE || is_outdated(session)) begin(session);
    if (candidacy->stage == BT_CANDIDACY_SOUNDING &&
        bt_line_is_majority(line, candidacy->backers)) {
        stand(session);
    }
    if (candidacy->stage != BT_CANDIDACY_STANDING ||
        !bt_line_is_majority(line, candidacy->deed.signers)) {
        if (session->now_us >= candidacy->ask_due_us) canvass(session);
    } else if (session->host) {
        bt_deed deed = candidacy->deed;
        bt_council_renew(session, &deed);
    } else {
        bt_takeover_begin(session);
    }
}

/* A member that is an heir no more waits twice as long, for anyone better. No one goes adrift
 * while a voter can still hear a host: then it is only this machine that is cut off. */
static bool should_go_adrift(const baton_session *session) {
    if (session->host || !could_host(session)) return false;
    size_t rank = bt_own_rank(session);
    bool heir = bt_line_is_heir(&session->proof.line, rank);
    uint64_t wait_us = heir ? session->rules.adrift_us + (rank - 1) * stagger_us(session)
                            : 2 * session->rules.adrift_us;
    return bt_follower_silence_us(session) >= wait_us &&
           session->now_us >= session->ballot.committed_until_us &&
           session->now_us - session->candidacy.host_reported_us >= session->rules.takeover_us &&
           bt_proof_deed_for(&session->proof, &session->mirror.line);
}

static void go_adrift(baton_session *session) {
    const bt_line *base = &session->mirror.line;
    bt_candidacy *candidacy = &session->candidacy;
    *candidacy =
        (bt_candidacy){.deed = {.base = *base,
                                .claimant = bt_line_rank_of_key(base, &session->self.identity.key),
                                .side = bt_draw_id(session),
                                .round = base->revision.round}};
    const bt_contact *former = bt_contacts_find(&session->contacts, bt_line_host(base));
    if (former) candidacy->deed.former_address = former->address;
    bt_deed_sign(&candidacy->deed, &session->self.identity);
    bt_takeover_begin(session);
}

/* A host with no heirs cannot be replaced, and may have too few voters left to win a round. Its
 * only vote in this one was for itself, so it may take that back. A voter that has promised a later
 * round then counts as silent, and leaving the line frees it. */
static void withdraw_if_unopposed(baton_session *session) {
    const bt_line *line = &session->proof.line;
    if (!session->host || bt_lineup_needs_majority(&session->host->lineup, line)) return;
    session->host->must_stand = false;
    session->ballot = (bt_ballot){.promised_round = line->revision.round};
}

void bt_election_step(baton_session *session) {
    if (session->candidacy.stage == BT_CANDIDACY_WON) return;
    withdraw_if_unopposed(session);
    if (should_go_adrift(session)) {
        go_adrift(session);
    } else if (should_stand(session)) {
        campaign(session);
    } else {
        session->candidacy.stage = BT_CANDIDACY_NONE;
    }
}

uint64_t bt_election_deadline_us(const baton_session *session) {
    if (session->candidacy.stage != BT_CANDIDACY_NONE) return session->candidacy.ask_due_us;
    if (session->host && bt_host_is_parked(session)) return session->now_us + BT_ELECTION_REPEAT_US;
    bool may_stand = !session->host && session->mirror.tick && bt_follower_has_lost_host(session);
    return may_stand ? session->now_us + BT_ELECTION_REPEAT_US / 3 : UINT64_MAX;
}

static bt_verdict answer(baton_session *session, const bt_key *candidate, const bt_ask *ask) {
    bt_host *host = session->host;
    const bt_beat *beat = host ? NULL : bt_follower_abdication(session);
    bool invited = host ? host->handover.stage == BT_HANDOVER_ABDICATED &&
                              host->handover.successor == ask->ticket
                        : beat && beat->successor == ask->ticket;
    /* The successor counts a leaving host's vote as its last word. */
    if (session->ending.handed_over && !(host && invited)) return BT_VERDICT_NONE;

    bt_voter_view view = {.line = &session->proof.line,
                          .host_lost = invited || (!host && bt_follower_has_lost_host(session)),
                          .now_us = session->now_us,
                          .patience_us = stagger_us(session)};
    bt_verdict verdict = bt_ballot_answer(&session->ballot, &view, candidate, ask);
    if (host && verdict == BT_VERDICT_GRANTED && ask->binding) {
        session->ending.handed_over = bt_is_leaving(session);
    }
    return verdict;
}

bool bt_election_on_ask(baton_session *session, bt_link_id link, bt_reader *reader) {
    bt_ask ask = bt_read_ask(reader);
    if (!bt_reader_done(reader)) return false;
    bt_link_info candidate;
    if (bt_proof_is_empty(&session->proof) || !bt_describe_link(session, link, &candidate))
        return true;

    bt_verdict verdict = answer(session, &candidate.peer_key, &ask);
    if (verdict == BT_VERDICT_NONE) return true;
    if (verdict == BT_VERDICT_STALE && bt_books_seat_of_key(&session->books, &candidate.peer_key))
        bt_send_proof(session, link);
    bt_vote vote = bt_ballot_cast(&session->ballot, &session->proof.line, &session->self.identity,
                                  &candidate.peer_key, &ask, verdict);
    vote.ticket = session->self.ticket;
    bt_write_vote(bt_compose(session, BT_MESSAGE_VOTE), &vote);
    bt_post(session, link, BT_CHANNEL_UNRELIABLE);
    return true;
}

/* Of two who split a round, the earlier in the line asks again first. */
static void give_way(baton_session *session, const bt_vote *vote) {
    bt_candidacy *candidacy = &session->candidacy;
    if (vote->promised_round < candidacy->deed.round) return;
    candidacy->highest_round = BT_MAX(candidacy->highest_round, vote->promised_round);
    candidacy->stage = BT_CANDIDACY_NONE;
    if (candidacy->deed.claimant > 1)
        candidacy->not_before_us = session->now_us + stagger_us(session);
}

bool bt_election_count(baton_session *session, size_t rank, const bt_vote *vote) {
    bt_candidacy *candidacy = &session->candidacy;
    bt_candidacy_stage asked_in = vote->binding ? BT_CANDIDACY_STANDING : BT_CANDIDACY_SOUNDING;
    if (candidacy->stage != asked_in || vote->round != candidacy->deed.round) return false;

    if (vote->verdict == BT_VERDICT_HOST_ALIVE) candidacy->host_reported_us = session->now_us;
    if (vote->verdict == BT_VERDICT_PROMISED) give_way(session, vote);
    if (vote->verdict != BT_VERDICT_GRANTED) return vote->verdict == BT_VERDICT_BEHIND;
    candidacy->backers |= 1U << rank;
    if (vote->binding && !(candidacy->deed.signers >> rank & 1)) {
        bt_deed_add_vote(&candidacy->deed, rank, &vote->signature);
    }
    return false;
}

bool bt_election_on_vote(baton_session *session, bt_link_id link, bt_reader *reader) {
    bt_vote vote = bt_read_vote(reader);
    if (!bt_reader_done(reader)) return false;
    bt_link_info voter;
    if (!bt_describe_link(session, link, &voter)) return true;
    size_t rank = bt_line_rank_of(&session->candidacy.deed.base, &voter.peer_key, vote.ticket);
    if (rank != BT_UNRANKED && bt_election_count(session, rank, &vote))
        bt_send_proof(session, link);
    return true;
}

void bt_election_note_promise(baton_session *session, uint64_t round) {
    session->host->must_stand = true;
    session->candidacy.highest_round = BT_MAX(session->candidacy.highest_round, round);
}
