/* One acknowledgement covers the view, the mirror, the line and the replies. */
#include "session/hearing.h"

#include "base/address.h"
#include "base/log.h"
#include "replicate/owner_writes.h"
#include "session/courier.h"
#include "session/handover.h"
#include "session/marks.h"
#include "session/members.h"
#include "session/state.h"

/* False if it is malformed. */
static bool read_stream_ack(bt_sender *sender, bt_span ack) {
    if (!sender || ack.length == 0) return true;
    bt_reader reader = bt_reader_over(ack.data, ack.length);
    bt_sender_read_ack(sender, &reader);
    return bt_reader_done(&reader);
}

static void note_ticket(baton_session *session, bt_member *member, uint64_t ticket) {
    bt_elector *elector = &member->elector;
    if (elector->voter.ticket == ticket) return;
    bt_member_stop_mirror(session, member);
    elector->voter.ticket = ticket;
    elector->line_count = 0;
    elector->mirrored = false;
}

static void note_lapse(baton_session *session, bt_member *member) {
    if (!member->following || session->now_us - member->seen_us < session->rules.hold_us) return;
    bt_books_set_number(&session->books, member->marks, BT_MARKS_LAPSES, ++member->elector.lapses);
}

static void note_mirror(baton_session *session, bt_member *member) {
    const bt_rules *rules = &session->rules;
    bt_elector *elector = &member->elector;
    elector->mirror_tick = member->mirror ? bt_sender_acknowledged_tick(member->mirror) : 0;
    uint64_t allowed_ticks = rules->tick_rate_hz * rules->takeover_us / 1000000 +
                             rules->tick_rate_hz / rules->send_rate_hz + 1;
    if (elector->mirror_tick &&
        elector->mirror_tick + allowed_ticks >= bt_host_last_tick(session)) {
        elector->caught_up_us = session->now_us;
    }
}

/* A member that has promised a later round counts for nothing until the host wins that round. */
static void note_vote(baton_session *session, bt_member *member, const bt_ack *ack) {
    const bt_line *line = &session->proof.line;
    bt_elector *elector = &member->elector;
    if (ack->side != (uint32_t)line->side) return;
    if (ack->promised_round > line->revision.round) {
        if (bt_line_rank_of(line, &elector->voter.key, ack->ticket) != BT_UNRANKED)
            bt_election_note_promise(session, ack->promised_round);
        return;
    }
    elector->heard_us = session->now_us;
    if (ack->revision.round == line->revision.round &&
        ack->revision.count <= line->revision.count) {
        elector->line_count = BT_MAX(elector->line_count, ack->revision.count);
    }
}

static void note_readiness(baton_session *session, bt_member *member, const bt_ack *ack) {
    if (member->present || !ack->ready) return;
    member->present = true;
    bt_seat_arrive(&session->books, member->seat);
    bt_member_review(session, member);
    char address[BATON_ADDRESS_TEXT_BYTES];
    const baton_address *from = &member->elector.voter.address;
    bt_log(&session->logger, BATON_LOG_INFO, "session", "%s joined from %s%s",
           bt_mark_name(bt_books_text(&session->books, member->seat, BT_SEAT_NAME)).text,
           bt_is_routable(from) ? baton_address_format(from, address, sizeof address) : "the lobby",
           member->kind == BATON_MEMBER_SERVER ? ", as a standby" : "");
}

static bool hear(baton_session *session, bt_member *member, const bt_ack *ack) {
    bt_link_info link;
    if (bt_describe_link(session, member->link, &link)) {
        bool told =
            bt_is_routable(&link.peer_address) && !bt_venue_hides_addresses(&session->venue);
        member->elector.voter.address = told ? link.peer_address : (baton_address){0};
    }
    note_lapse(session, member);
    member->seen_us = session->now_us;
    member->following = true;
    member->awaited = false;
    member->leaving = member->leaving || ack->leaving;
    note_ticket(session, member, ack->ticket);
    note_vote(session, member, ack);
    note_readiness(session, member, ack);
    member->marked_bytes -= bt_marks_forget(&session->books, member->marks, ack->last_reply);
    bt_handover_on_ack(session, member, ack->reclaiming);

    bool sound =
        read_stream_ack(member->view, ack->view) && read_stream_ack(member->mirror, ack->mirror);
    note_mirror(session, member);
    return sound;
}

bool bt_hearing_on_ack(baton_session *session, const bt_caller *caller, bt_reader *reader) {
    bt_ack ack = bt_read_ack(reader);
    if (!bt_reader_done(reader)) return false;
    bt_member *member = caller->member;
    if (!member || member->welcome != ack.welcome ||
        ack.term != (uint32_t)session->proof.line.term) {
        bt_write_varint(bt_compose(session, BT_MESSAGE_DISMISS), ack.welcome);
        bt_post(session, caller->link, BT_CHANNEL_UNRELIABLE);
        return true;
    }
    if (member->following && ack.ticket < member->elector.voter.ticket) return true;
    return hear(session, member, &ack);
}

bool bt_hearing_on_owner_writes(baton_session *session, const bt_caller *caller, bool whole,
                                bt_reader *reader) {
    uint64_t welcome = bt_read_varint(reader);
    uint64_t revision = bt_read_varint(reader);
    bt_span writes = bt_read_rest(reader);
    if (!bt_reader_done(reader) || !welcome) return false;
    bt_member *member = caller->member;
    if (!member || member->welcome != welcome || !member->elector.voter.player) return true;

    member->beat_due_us = 0;
    if (revision <= member->owner_revision || revision < member->owner_part_revision) return true;
    baton_result result =
        bt_owner_writes_apply(session->world, member->elector.voter.player, writes);
    if (result == BATON_OK)
        *(whole ? &member->owner_revision : &member->owner_part_revision) = revision;
    if (result == BATON_ERROR_MEMORY) bt_member_unlink(session, member);
    return result != BATON_ERROR_DATA;
}
