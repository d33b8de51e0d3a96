/* The lineup decides; this carries out what it decides. */
#include "session/council.h"

#include "base/error.h"
#include "base/log.h"
#include "session/allegiance.h"
#include "session/clock.h"
#include "session/courier.h"
#include "session/members.h"
#include "session/names.h"
#include "session/state.h"

#include <baton/succession.h>

enum {
    CURIOSITY_US = 120000000,
    /* A process draws its first ticket from 2^62, and counts up from there. */
    MAX_TICKET_RENEWALS = 1 << 24
};

static bt_electorate electorate_of(const baton_session *session) {
    return (bt_electorate){.electors = session->host->members.items,
                           .count = session->host->members.count,
                           .goodbyes = &session->goodbyes,
                           .rules = &session->rules,
                           .now_us = session->now_us,
                           .tick = bt_host_last_tick(session),
                           .host_has_voted =
                               !bt_ballot_may_acknowledge(&session->ballot, &session->proof.line)};
}

void bt_council_tally(baton_session *session) {
    bt_electorate electorate = electorate_of(session);
    bt_lineup_tally(&session->host->lineup, &session->proof.line, &electorate);
}

unsigned bt_council_in_touch(baton_session *session) {
    bt_electorate electorate = electorate_of(session);
    return bt_lineup_heard(&session->host->lineup, &session->proof.line, &electorate,
                           bt_lapse_us(&session->rules));
}

static void publish(baton_session *session) {
    bt_line_sign(&session->proof.line, &session->self.identity);
    bt_note_voters(session, NULL);
    for (size_t i = 0; i < session->host->members.count; i++) {
        bt_member_at(session->host, i)->line_due_us = 0;
    }
    session->witness.due_us = 0;
    bt_council_tally(session);
}

void bt_council_note_drift(baton_session *session) {
    uint64_t since = bt_record_number(&session->books, BT_RECORD_ADRIFT_SINCE);
    if (!since) since = BT_MAX(bt_clock_ticks_played(session), 1);
    bool adrift = bt_line_is_adrift(&session->proof.line);
    bt_record_set_number(&session->books, BT_RECORD_ADRIFT_SINCE, adrift ? since : 0);
}

bool bt_council_renew(baton_session *session, const bt_deed *deed) {
    bt_host *host = session->host;
    if (!bt_proof_extend(&session->allocator, &session->proof, deed)) return false;
    bt_begin_round(session, deed, session->proof.line.term);
    bt_lineup_begin(&host->lineup, &session->proof.line, session->now_us);
    host->must_stand = false;
    host->standing_count = 1;
    for (size_t i = 0; i < host->members.count; i++) host->members.items[i]->line_count = 0;
    publish(session);
    return true;
}

void bt_council_go_adrift(baton_session *session) {
    bt_host *host = session->host;
    const bt_line *base = &host->lineup.agreed;
    bt_deed deed = {.base = *base, .side = bt_draw_id(session), .round = base->revision.round};
    bool had_settled = bt_line_is_adrift(base) && !bt_line_is_adrift(&session->proof.line);
    bt_deed_sign(&deed, &session->self.identity);
    if (!bt_council_renew(session, &deed)) return;
    /* The game has been told that this side settled, whether or not a majority heard. */
    if (had_settled) {
        bt_council_settle(session);
        return;
    }
    bt_log(&session->logger, BATON_LOG_WARNING, "session",
           "this host has lost its majority, and goes on adrift");
    bt_council_note_drift(session);
    bt_news_post_side(session);
    if (host->kicked_needed_voter) bt_council_settle(session);
}

void bt_council_settle(baton_session *session) {
    bt_line *line = &session->proof.line;
    line->lineage = line->side;
    session->host->standing_count = ++line->revision.count;
    publish(session);
    session->host->curious_until_us = session->now_us + CURIOSITY_US;
    bt_log(&session->logger, BATON_LOG_INFO, "session", "this side has settled");
    bt_news_post_side(session);
}

unsigned bt_council_gathered(const baton_session *session, const bt_line *line) {
    unsigned ranks = 0;
    for (size_t rank = 0; rank < line->voter_count; rank++) {
        const bt_key *key = &line->voters[rank].key;
        const bt_member *member = bt_members_of_key(session->host, key);
        bool here = member && member->elector.line_count > 0 && member->present &&
                    session->now_us - member->elector.heard_us < session->rules.hold_us;
        uint64_t ticket = member ? member->elector.voter.ticket : session->self.ticket;
        bool same_process = ticket - line->voters[rank].ticket < MAX_TICKET_RENEWALS;
        if (same_process && (here || bt_is_own_key(session, key))) ranks |= 1U << rank;
    }
    return ranks;
}

/* With every voter of the line that it left now on this side, no other side can be waiting. */
static bool has_gathered_everyone(const baton_session *session) {
    const bt_deed *departure =
        bt_proof_departure_from(&session->proof, session->proof.line.lineage);
    return departure && bt_council_gathered(session, &departure->base) ==
                            (1U << departure->base.voter_count) - 1;
}

static bool is_time_to_settle(const baton_session *session) {
    if (!bt_line_is_adrift(&session->proof.line) || bt_host_is_parked(session)) return false;
    uint64_t since = bt_record_number(&session->books, BT_RECORD_ADRIFT_SINCE);
    uint64_t ticks = session->rules.settle_us * session->rules.tick_rate_hz / 1000000;
    return bt_clock_ticks_played(session) >= since + ticks || has_gathered_everyone(session);
}

void bt_council_step(baton_session *session) {
    bt_host *host = session->host;
    bt_line *line = &session->proof.line;
    bt_council_tally(session);

    bt_electorate electorate = electorate_of(session);
    if (!bt_host_is_parked(session) && bt_lineup_revise(&host->lineup, line, &electorate)) {
        line->revision.count++;
        publish(session);
    }
    if (host->kicked_needed_voter && bt_lineup_is_current(&host->lineup, line)) {
        host->kicked_needed_voter =
            bt_council_gathered(session, line) != (1U << line->voter_count) - 1;
    }
    if (session->now_us - host->lineup.majority_heard_us >= session->rules.adrift_us) {
        bt_council_go_adrift(session);
    }
    bt_council_note_drift(session);
    if (is_time_to_settle(session)) bt_council_settle(session);
}

baton_result baton_settle(baton_session *session) {
    BT_TRY(bt_require_host(session, "settle"));
    if (!bt_line_is_adrift(&session->proof.line)) {
        return BT_FAIL(BATON_ERROR_STATE, "this side is not adrift, so it has nothing to settle.");
    }
    if (session->now_us < session->host->yielding_until_us) {
        return BT_FAIL(BATON_ERROR_STATE, "this side has lost to another, and is joining it.");
    }
    bt_council_settle(session);
    return BATON_OK;
}

baton_result baton_allow_heir(baton_session *session, baton_player player, bool allowed) {
    BT_TRY(bt_require_host(session, "choose heirs"));
    baton_entity seat;
    BT_TRY(bt_require_seat(session, player, &seat));
    return bt_books_set_number(&session->books,
                               bt_books_number(&session->books, seat, BT_SEAT_MARKS),
                               BT_MARKS_HEIR_CHOICE, allowed ? BT_HEIR_ALLOWED : BT_HEIR_BARRED);
}
