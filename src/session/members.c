/* A member outlives its link: it goes only when it says so, is sent away, or stays silent. */
#include "session/members.h"

#include "base/log.h"
#include "base/text.h"
#include "session/courier.h"
#include "session/marks.h"
#include "session/seats.h"
#include "session/state.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_QUEUED_BYTES = 64 * 1024 * 1024
};

void bt_member_review(baton_session *session, bt_member *member) {
    uint64_t choice = bt_books_number(&session->books, member->marks, BT_MARKS_HEIR_CHOICE);
    bool by_policy =
        choice == BT_HEIR_BY_POLICY && session->rules.heir_policy != BATON_HEIRS_CHOSEN;
    bool trusted = member->kind == BATON_MEMBER_SERVER || choice == BT_HEIR_ALLOWED || by_policy;
    bool eligible = member->present && member->kind != BATON_MEMBER_GUEST;
    member->elector.may_inherit =
        eligible && trusted && !member->leaving && session->rules.heirs > 0;
    baton_entity successor = session->host ? session->host->handover.seat : 0;
    bool steady_standby =
        member->kind == BATON_MEMBER_SERVER && member->elector.lapses < BT_UNSTEADY_LAPSES;
    member->elector.preferred = successor ? member->seat == successor : steady_standby;
    member->elector.may_vote = eligible && (trusted || session->rules.players_vote);
}

void bt_members_fill(baton_session *session, bt_member *member, baton_entity seat) {
    const bt_books *books = &session->books;
    member->seat = seat;
    member->marks = bt_books_number(books, seat, BT_SEAT_MARKS);
    member->kind = bt_seat_kind(books, seat);
    member->present = bt_books_number(books, seat, BT_SEAT_PRESENT) != 0;
    member->process = bt_books_number(books, member->marks, BT_MARKS_PROCESS);
    member->marked_bytes = bt_marks_bytes(books, member->marks);
    member->seen_us = member->admitted_us = session->now_us;
    member->elector = (bt_elector){
        .voter = {.key = bt_seat_key(books, seat), .player = bt_seat_player(books, seat)},
        .lapses = bt_books_number(books, member->marks, BT_MARKS_LAPSES),
        .heard_us = session->now_us,
        .caught_up_us = session->now_us};
    bt_member_review(session, member);
}

bt_member *bt_members_add(baton_session *session, bt_host *host, baton_entity seat) {
    bt_member *member = bt_allocate(&session->allocator, 1, sizeof *member);
    size_t count = host->members.count;
    if (!member || (count == host->members.capacity &&
                    !bt_grow(&session->allocator, &host->members.items, &host->members.capacity,
                             count + 1, sizeof(bt_elector *)))) {
        bt_free(&session->allocator, member);
        return NULL;
    }
    host->members.items[host->members.count++] = &member->elector;
    bt_members_fill(session, member, seat);
    return member;
}

void bt_member_free(baton_session *session, bt_member *member) {
    bt_member_unlink(session, member);
    bt_queue_free(&session->allocator, &member->requests);
    bt_queue_free(&session->allocator, &member->replies);
    bt_free(&session->allocator, member);
}

bt_member *bt_members_of_seat(const bt_host *host, baton_entity seat) {
    for (size_t i = 0; i < host->members.count; i++) {
        if (bt_member_at(host, i)->seat == seat) return bt_member_at(host, i);
    }
    return NULL;
}

bt_member *bt_members_of_key(const bt_host *host, const bt_key *key) {
    for (size_t i = 0; i < host->members.count; i++) {
        if (bt_key_equal(&host->members.items[i]->voter.key, key)) return bt_member_at(host, i);
    }
    return NULL;
}

void bt_member_link(baton_session *session, bt_member *member, bt_caller *caller) {
    bt_member_unlink(session, member);
    member->link = caller->link;
    caller->member = member;
    caller->seated = true;
    bt_link_set_limits(session->endpoint, caller->link, bt_max_member_message_bytes(session->world),
                       MAX_QUEUED_BYTES);
}

void bt_member_stop_mirror(baton_session *session, bt_member *member) {
    if (!member->mirror) return;
    bt_caller *caller = bt_callers_of_link(&session->callers, member->link);
    if (caller) caller->next_mirror = bt_sender_next_number(member->mirror) + 1;
    bt_sender_destroy(member->mirror);
    member->mirror = NULL;
    member->elector.mirror_tick = 0;
}

void bt_member_unlink(baton_session *session, bt_member *member) {
    bt_member_stop_mirror(session, member);
    bt_caller *caller = bt_callers_of_link(&session->callers, member->link);
    if (caller) caller->member = NULL;
    if (caller && member->view) caller->next_view = bt_sender_next_number(member->view) + 1;
    if (member->view) bt_sender_destroy(member->view);
    member->view = NULL;
    member->link = 0;
    member->welcome = 0;
    member->following = false;
    member->owner_revision = member->owner_part_revision = 0;
    member->uptake = (bt_uptake){0};
    bt_lanes_free(&session->allocator, &member->lanes);
    member->last_queued = 0;
    bt_queue_clear(&member->requests);
    bt_queue_clear(&member->replies);
}

void bt_member_depart(baton_session *session, bt_member *member, uint8_t code, const char *reason) {
    bt_host *host = session->host;
    bt_log(&session->logger, BATON_LOG_INFO, "session", "%s %s: %s",
           bt_mark_name(bt_books_text(&session->books, member->seat, BT_SEAT_NAME)).text,
           code == BT_CLOSE_KICKED ? "was kicked" : "left", reason);
    bt_seat_vacate(session, member->seat, reason);

    bt_link_id link = member->link;
    size_t place = 0;
    while (bt_member_at(host, place) != member) place++;
    memmove(host->members.items + place, host->members.items + place + 1,
            (--host->members.count - place) * sizeof(bt_elector *));
    bt_member_free(session, member);
    host->lineup.has_every_heir = false; /* Until the next tally. */
    if (link) {
        bt_link_close(session->endpoint, link, code, reason);
        bt_callers_remove(&session->callers, link);
    }
}

void bt_member_oust(baton_session *session, bt_member *member, uint8_t code, const char *reason) {
    bt_books_set_number(&session->books, member->marks, BT_MARKS_OUSTED, member->process);
    bt_books_set_number(&session->books, member->marks, BT_MARKS_OUSTED_CODE, code);
    bt_member_depart(session, member, code, reason);
}

void bt_member_on_link_closed(baton_session *session, bt_member *member, uint8_t code) {
    if (code == BT_CLOSE_RESIGNED || code == BT_CLOSE_LEFT) {
        bt_member_depart(session, member, code, "they quit");
    } else {
        bt_member_unlink(session, member);
    }
}

/* A member whose game is in a slow frame is neither dropped nor taken out of the line. */
static void heed_pulse(baton_session *session, bt_member *member) {
    bt_link_info link;
    if (session->now_us - member->seen_us < bt_beat_us(&session->rules) ||
        !bt_describe_link(session, member->link, &link) || link.pulsed_us <= member->seen_us) {
        return;
    }
    member->seen_us = link.pulsed_us;
    member->elector.heard_us = link.pulsed_us;
}

static bool is_overdue(const baton_session *session, const bt_member *member, bt_reason reason) {
    const bt_rules *rules = &session->rules;
    uint64_t patience_us = member->awaited ? rules->regroup_us : rules->timeout_us;
    uint64_t joining_us = rules->gates_us + rules->load_us;
    if (session->now_us - member->seen_us >= patience_us) {
        (void)snprintf(reason, sizeof(bt_reason), "nothing was heard from them for %g s",
                       (double)patience_us / 1e6);
        return true;
    }
    if (member->present || session->now_us - member->admitted_us < joining_us) return false;
    (void)snprintf(reason, sizeof(bt_reason), "the join was not done after %g s",
                   (double)joining_us / 1e6);
    return true;
}

void bt_members_step(baton_session *session) {
    bt_host *host = session->host;
    uint64_t awaited = 0;
    for (size_t i = host->members.count; i-- > 0;) {
        bt_member *member = bt_member_at(host, i);
        bt_reason reason;
        heed_pulse(session, member);
        bt_member_review(session, member);
        if (!member->link && bt_goodbyes_have_process(
                                 &session->goodbyes, &member->elector.voter.key, member->process)) {
            bt_member_on_link_closed(session, member, BT_CLOSE_LEFT);
        } else if (is_overdue(session, member, reason)) {
            bt_member_depart(session, member,
                             member->present ? BT_CLOSE_UNWANTED : BT_CLOSE_REFUSED, reason);
        } else {
            awaited += member->awaited;
        }
    }
    bt_record_set_number(&session->books, BT_RECORD_AWAITED, awaited);
}

void bt_member_kick(baton_session *session, bt_member *member, const char *reason) {
    if (member->kick) return;
    bt_copy_printable(member->kick_reason, sizeof member->kick_reason, reason, strlen(reason));
    member->kick = ++session->host->kicks;
}

void bt_members_carry_out_kicks(baton_session *session) {
    bt_host *host = session->host;
    if (host->kicks_done == host->kicks) return;
    host->kicks_done = host->kicks;
    for (size_t i = host->members.count; i-- > 0;) {
        bt_member *member = bt_member_at(host, i);
        if (!member->kick) continue;
        if (bt_line_rank_of_key(&session->proof.line, &member->elector.voter.key) != BT_UNRANKED) {
            host->kicked_needed_voter = true;
        }
        bt_reason reason;
        memcpy(reason, member->kick_reason, sizeof reason);
        bt_member_oust(session, member, BT_CLOSE_KICKED, reason);
    }
}
