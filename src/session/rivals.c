/* Both sides keep playing, so their figures keep changing, and two judges could each find for
 * themselves. So the side with the lower id alone compares, and tells the other if it has lost.
 * The loser keeps its world until the winner has welcomed it. */
#include "session/rivals.h"

#include "base/log.h"
#include "session/allegiance.h"
#include "session/clock.h"
#include "session/council.h"
#include "session/courier.h"
#include "session/standing.h"
#include "session/state.h"

bool bt_rivals_are_sought(const baton_session *session) {
    return bt_line_is_adrift(&session->proof.line) ||
           session->now_us < session->host->curious_until_us;
}

static bt_standing own_standing(const baton_session *session) {
    const bt_deed *departure =
        bt_proof_departure_from(&session->proof, session->proof.line.lineage);
    bt_standing standing = {
        &session->proof, bt_clock_ticks_played(session), 1,
        departure &&
            bt_line_is_majority(&departure->base, bt_council_gathered(session, &departure->base))};
    for (size_t i = 0; i < session->host->members.count; i++) {
        const bt_member *member = bt_member_at(session->host, i);
        standing.members += session->now_us - member->seen_us < session->rules.hold_us;
    }
    return standing;
}

static void send_meeting(baton_session *session, bt_link_id link, bt_meeting_stage stage,
                         uint64_t other_side) {
    if (!bt_is_link_idle(session, link)) return;
    bt_standing standing = own_standing(session);
    bt_writer *writer = bt_compose(session, BT_MESSAGE_MEET);
    bt_write_meeting(writer, &(bt_meeting){stage, other_side, standing.ticks_played,
                                           standing.members, standing.regathered});
    bt_write_proof(writer, &session->proof, BT_MAX_DEEDS);
    bt_post(session, link, BT_CHANNEL_CONTROL);
}

void bt_rivals_challenge(baton_session *session, const bt_contact *rival) {
    send_meeting(session, rival->link, BT_MEETING_OPENED, 0);
}

static void yield_to(baton_session *session, const bt_link_info *winner) {
    bt_log(&session->logger, BATON_LOG_WARNING, "session", "this side yields to another");
    session->host->yielding_until_us = session->now_us + session->rules.adrift_us;
    bt_contact *contact = bt_contacts_note(&session->contacts, &winner->peer_key,
                                           &winner->peer_address, NULL, session->now_us);
    bt_contact_note_route(contact, winner);
    contact->asked_us = 0;
    bt_search_pursue(session, &winner->peer_key, true);
    bt_news_post_hold(session);
}

/* A voter that hosts another side is lost to this one, whenever it was last heard. */
static void recount_majority(baton_session *session, const bt_key *rival) {
    const bt_line *line = &session->proof.line;
    size_t rank = bt_line_rank_of_key(line, rival);
    if (bt_line_is_adrift(line) || rank == BT_UNRANKED ||
        !bt_lineup_needs_majority(&session->host->lineup, line)) {
        return;
    }
    if (!bt_line_is_majority(line, bt_council_in_touch(session) & ~(1U << rank))) {
        bt_council_go_adrift(session);
    }
}

static void note_other_lineage(baton_session *session, const bt_line *theirs) {
    if (bt_line_is_adrift(theirs) || session->search.known_lineage == theirs->lineage) return;
    session->search.known_lineage = theirs->lineage;
    bt_log(&session->logger, BATON_LOG_WARNING, "session",
           "this session also goes on elsewhere, and the two have settled apart");
    bt_news_post(session, BATON_EVENT_OTHER_LINEAGE, 0, theirs->lineage);
}

static void compare(baton_session *session, bt_link_id link, const bt_link_info *rival,
                    const bt_meeting *meeting) {
    const bt_line *their_line = &session->offered.line;
    bt_standing ours = own_standing(session);
    bt_standing theirs = {&session->offered, meeting->ticks_played, meeting->members,
                          meeting->regathered};
    bool judge = session->proof.line.side < their_line->side;
    bool we_lose = bt_standing_yields(&ours, &theirs);
    bool they_lose = bt_standing_yields(&theirs, &ours);
    /* Between two sides adrift in one lineage, the judge's figures stand. */
    bool told = meeting->stage == BT_MEETING_WON &&
                meeting->other_side == session->proof.line.side &&
                bt_line_is_adrift(&session->proof.line) &&
                (we_lose || their_line->lineage == session->proof.line.lineage);

    if (told || (judge && we_lose)) {
        yield_to(session, rival);
    } else if (judge && they_lose) {
        send_meeting(session, link, BT_MEETING_WON, their_line->side);
    } else if (meeting->stage == BT_MEETING_OPENED) {
        send_meeting(session, link, BT_MEETING_ANSWERED, their_line->side);
    }
    if (!we_lose && !they_lose) note_other_lineage(session, their_line);
}

bool bt_rivals_on_meeting(baton_session *session, bt_link_id link, bt_reader *reader) {
    bt_meeting meeting = bt_read_meeting(reader);
    bt_read_proof(reader, &session->allocator, &session->offered);
    if (!bt_reader_done(reader)) return false;

    bt_link_info rival;
    if (!session->host || bt_host_is_parked(session) || !bt_describe_link(session, link, &rival) ||
        !bt_key_equal(&rival.peer_key, bt_line_host(&session->offered.line)) ||
        !bt_proof_verify(&session->allocator, &session->proof, &session->offered)) {
        return true;
    }
    if (session->offered.line.side == session->proof.line.side) {
        if (!bt_adopt_if_newer(session, &rival)) bt_send_proof(session, link);
        return true;
    }
    recount_majority(session, &rival.peer_key);
    compare(session, link, &rival, &meeting);
    return true;
}
