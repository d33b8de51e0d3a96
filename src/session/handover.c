/* A hand-over that fails costs a short hold, and the host plays on. */
#include "session/handover.h"

#include "base/error.h"
#include "base/log.h"
#include "session/members.h"
#include "session/names.h"
#include "session/state.h"

#include <baton/succession.h>

enum {
    LAST_SAVE_US = 500000
};

void bt_handover_begin(baton_session *session, baton_entity seat, uint64_t patience_us) {
    session->host->handover = (bt_handover){
        .stage = BT_HANDOVER_PREPARING, .seat = seat, .until_us = session->now_us + patience_us};
}

bool bt_handover_is_possible(const baton_session *session) {
    for (size_t i = 0; i < session->host->members.count; i++) {
        const bt_member *member = bt_member_at(session->host, i);
        if (member->elector.may_inherit) return true;
    }
    return false;
}

/* An heir that knows that it is one, and is close behind. */
static const bt_member *find_successor(const baton_session *session) {
    const bt_host *host = session->host;
    const bt_line *line = &session->proof.line;
    for (size_t rank = 1; rank <= line->heir_count; rank++) {
        const bt_member *heir = bt_members_of_key(host, &line->voters[rank].key);
        if (!heir || (host->handover.seat && heir->seat != host->handover.seat)) continue;
        const bt_elector *elector = &heir->elector;
        if (heir->mirror && elector->may_inherit &&
            elector->voter.ticket == line->voters[rank].ticket &&
            elector->line_count == line->revision.count && elector->mirror_tick &&
            session->now_us - elector->caught_up_us < session->rules.hold_us) {
            return heir;
        }
    }
    return NULL;
}

static void give_up(baton_session *session, const char *reason) {
    bool invited = session->host->handover.stage == BT_HANDOVER_ABDICATED;
    bt_host_beat_at_once(session->host);
    bt_log(&session->logger, BATON_LOG_WARNING, "session", "the hand-over failed: %s", reason);
    session->host->handover = (bt_handover){0};
    bt_receipts_close(session, BT_RECEIPT_HANDOVER, UINT64_MAX,
                      invited ? BATON_OUTCOME_UNKNOWN : BATON_OUTCOME_FAILED, reason);
}

/* Once the host has voted, it is too late to choose again. */
static bool has_lost_successor(const baton_session *session) {
    const bt_host *host = session->host;
    for (size_t i = 0; i < host->members.count; i++) {
        const bt_elector *elector = host->members.items[i];
        if (elector->voter.ticket == host->handover.successor && elector->may_inherit) return false;
    }
    return bt_ballot_may_acknowledge(&session->ballot, &session->proof.line);
}

void bt_handover_step(baton_session *session) {
    bt_handover *handover = &session->host->handover;
    if (handover->stage == BT_HANDOVER_NONE) return;
    if (session->now_us >= handover->until_us) {
        give_up(session, handover->stage == BT_HANDOVER_PREPARING
                             ? "the successor's mirror did not catch up in time."
                             : "the successor was not elected in time.");
        return;
    }
    if (handover->stage != BT_HANDOVER_PREPARING && has_lost_successor(session)) {
        handover->stage = BT_HANDOVER_PREPARING;
        bt_host_beat_at_once(session->host);
    }
    if (handover->stage != BT_HANDOVER_PREPARING) return;
    if (handover->seat && !bt_members_of_seat(session->host, handover->seat)) {
        give_up(session, "the successor left.");
        return;
    }
    /* A host that is leaving will not be there to hear the replies to its own requests. */
    bool answered = session->requester.open.count == 0 || !bt_is_leaving(session) ||
                    session->now_us - session->ending.leaving_since_us >= session->rules.hold_us;
    const bt_member *successor = find_successor(session);
    if (!successor || !answered) return;
    handover->stage = BT_HANDOVER_LAST_TICK;
    handover->successor = successor->elector.voter.ticket;
    handover->until_us =
        session->now_us + session->rules.takeover_us + 2 * 1000000 / session->rules.tick_rate_hz;
}

void bt_handover_abdicate(baton_session *session) {
    session->host->handover.stage = BT_HANDOVER_ABDICATED;
    session->host->handover.abdicated_us = session->now_us;
    bt_host_beat_at_once(session->host);
    bt_news_post_hold(session);
}

bool bt_handover_needs_last_save(const baton_session *session) {
    return session->host->handover.stage >= BT_HANDOVER_LAST_TICK && bt_is_leaving(session) &&
           session->store && bt_keeper_of(session->store)->shared;
}

bool bt_handover_awaits_confirmation(const baton_session *session) {
    const bt_host *host = session->host;
    if (host->handover.stage != BT_HANDOVER_ABDICATED) return false;
    if (bt_receipts_await_commit(session)) return true;
    /* An heir may be dead, so this must leave time for the election. */
    uint64_t waited_us = session->now_us - host->handover.abdicated_us;
    if (waited_us >= LAST_SAVE_US || waited_us >= session->rules.takeover_us / 2) return false;
    return bt_handover_needs_last_save(session) && host->lineup.has_every_heir &&
           host->lineup.confirmed_tick < bt_host_last_tick(session);
}

/* One that is an heir already, if there is one. */
static bt_member *find_standby(const baton_session *session) {
    bt_member *best = NULL;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; i < session->host->members.count; i++) {
        bt_member *member = bt_member_at(session->host, i);
        size_t rank = bt_line_rank_of_key(&session->proof.line, &member->elector.voter.key);
        if (member->kind != BATON_MEMBER_SERVER || !member->elector.may_inherit ||
            rank >= best_rank)
            continue;
        best = member;
        best_rank = rank;
    }
    return best;
}

baton_result baton_hand_over(baton_session *session, baton_player player, uint64_t *request) {
    BT_TRY(bt_require_host(session, "hand over"));
    if (session->host->handover.stage != BT_HANDOVER_NONE || bt_is_leaving(session)) {
        return BT_FAIL(BATON_ERROR_STATE, "a hand-over is already under way.");
    }
    bt_member *member = NULL;
    if (player) {
        BT_TRY(bt_require_present(session, player));
        member =
            bt_members_of_seat(session->host, bt_books_seat_of_player(&session->books, player));
        if (!member) return BT_FAIL(BATON_ERROR_STATE, "that player is the host already.");
        bt_member_review(session, member);
    }
    if (member ? !member->elector.may_inherit : !bt_handover_is_possible(session)) {
        return BT_FAIL(BATON_ERROR_STATE, "cannot hand over: %s be an heir. See baton_allow_heir.",
                       member ? "that player may not" : "no member may");
    }
    BT_TRY(bt_receipts_open(session, BT_RECEIPT_HANDOVER, request));
    if (!member) member = find_standby(session);
    bt_handover_begin(session, member ? member->seat : 0, session->rules.timeout_us);
    return BATON_OK;
}

static bool may_reclaim(const baton_session *session, baton_entity seat, baton_member_kind kind) {
    return kind == BATON_MEMBER_SERVER ||
           seat == bt_record_number(&session->books, BT_RECORD_LENDER);
}

void bt_handover_on_ack(baton_session *session, const bt_member *member, bool reclaiming) {
    bt_handover *handover = &session->host->handover;
    if (!reclaiming) {
        bool withdrawn = handover->reclaimed && handover->seat == member->seat;
        if (withdrawn && handover->stage == BT_HANDOVER_PREPARING)
            give_up(session, "it is no longer asked for.");
    } else if (handover->stage == BT_HANDOVER_NONE && !bt_is_leaving(session) &&
               member->elector.may_inherit && may_reclaim(session, member->seat, member->kind)) {
        bt_handover_begin(session, member->seat, session->rules.timeout_us);
        handover->reclaimed = true;
    }
}

baton_result baton_reclaim(baton_session *session, uint64_t *request) {
    BT_REQUIRE(session);
    if (session->host || bt_is_over(session) || !bt_is_seated(session)) {
        return BT_FAIL(BATON_ERROR_STATE, "only a member of another's session can reclaim it.");
    }
    if (!may_reclaim(session, session->self.seat, session->self.kind)) {
        return BT_FAIL(BATON_ERROR_DENIED, "only a standby, or the member that last handed the "
                                           "role over, may reclaim it.");
    }
    BT_TRY(bt_receipts_open(session, BT_RECEIPT_RECLAIM, request));
    session->reclaiming_until_us = session->now_us + session->rules.timeout_us;
    return BATON_OK;
}
