/* A member that leaves first waits for its replies, and a host hands over. Neither waits long. */
#include "session/ending.h"

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "session/courier.h"
#include "session/handover.h"
#include "session/shipping.h"
#include "session/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    FIND_SUCCESSOR_US = 1200000,
    TIDY_UP_US = 2200000,
    LEAVE_US = 2900000 /* What is left after tidying up is for the goodbyes to arrive. */
};

/* A host with no one to take over tells its members that it is over. Any other goodbye lets the
 * session go on at once, without waiting out a silence. */
static void close_links(baton_session *session) {
    uint8_t code = BT_CLOSE_LEFT;
    const char *reason = "";
    if (session->host && !bt_handover_is_possible(session)) {
        code = BT_CLOSE_ENDED;
        reason =
            session->self.player ? "the host left, and had no heir." : "the server was stopped.";
    }
    for (size_t i = 0; i < session->callers.all.count; i++) {
        bt_link_close(session->endpoint, session->callers.all.items[i].link, code, reason);
    }
    /* Only whoever has its latest promise may count on it: any other host has been voted out. */
    bool unpromised = bt_ballot_may_acknowledge(&session->ballot, &session->proof.line);
    const bt_key *favoured =
        unpromised ? bt_line_host(&session->proof.line) : &session->ballot.voted_for;
    bt_reason resignation;
    bt_resignation_reason(resignation, session->self.ticket);
    for (size_t i = 0; i < session->contacts.count; i++) {
        bt_contact *contact = &session->contacts.items[i];
        bool resigns = bt_key_equal(&contact->key, favoured);
        bt_contacts_hang_up(&session->contacts, contact, resigns ? BT_CLOSE_RESIGNED : code,
                            resigns ? resignation : reason);
    }
}

void bt_end(baton_session *session, baton_event_kind kind, const char *reason_format, ...) {
    bt_ending *ending = &session->ending;
    if (bt_is_over(session)) return;
    char reason[2 * sizeof ending->reason];
    va_list arguments;
    va_start(arguments, reason_format);
    (void)vsnprintf(reason, sizeof reason, reason_format, arguments);
    va_end(arguments);
    bt_copy_printable(ending->reason, sizeof ending->reason, reason, strlen(reason));
    ending->kind = bt_is_leaving(session) ? BATON_EVENT_LEFT : kind;
    bt_log(&session->logger, BATON_LOG_DEBUG, "session", "the session is over here: %s", reason);

    if (session->endpoint) close_links(session);
    bt_follower_detach(session);
    if (session->host)
        bt_host_end(session, bt_is_leaving(session) ? BT_PARTING_LEFT : BT_PARTING_DEPOSED);
    for (bt_receipt_kind each = BT_RECEIPT_COMMIT; each <= BT_RECEIPT_RECLAIM; each++) {
        bt_receipts_close(session, each, UINT64_MAX, BATON_OUTCOME_UNKNOWN, "the session is over.");
    }
}

baton_result baton_leave(baton_session *session) {
    BT_REQUIRE(session);
    if (bt_is_leaving(session) && !session->ending.told) return BATON_OK;
    if (bt_is_over(session)) return BT_FAIL(BATON_ERROR_STATE, "the session is over already.");
    session->ending.leaving_since_us = session->now_us;
    session->loading_until_us = 0;
    return BATON_OK;
}

static bool has_backlog(const bt_member *member, const bt_link_info *link) {
    size_t bytes = bt_lanes_backlog(&member->lanes, BT_CHANNEL_VIEW, link);
    for (bt_channel each = BT_CHANNEL_FIRST_STREAM; each < BT_CHANNEL_COUNT; each++) {
        bytes += bt_lanes_backlog(&member->lanes, each, link);
    }
    return bytes > 0;
}

/* Closing a link drops what it has not delivered, such as the game's last message. */
static bool has_mail_on_its_way(const baton_session *session) {
    const bt_host *host = session->host;
    for (size_t i = 0; i < host->members.count; i++) {
        const bt_member *member = bt_member_at(host, i);
        bt_link_info link;
        if (session->now_us - member->seen_us < session->rules.hold_us &&
            bt_describe_link(session, member->link, &link) &&
            (host->post.count || member->replies.count || has_backlog(member, &link))) {
            return true;
        }
    }
    return false;
}

static bool has_loose_ends(const baton_session *session) {
    const bt_host *host = session->host;
    bool unanswered = session->requester.open.count > 0 || session->receipts.count > 0;
    if (host && host->handover.stage > BT_HANDOVER_PREPARING) return true;
    if (host)
        return (host->handover.stage && bt_handover_is_possible(session)) || unanswered ||
               has_mail_on_its_way(session);

    /* One that has handed over was seen off by its successor. */
    if (!session->news.started || session->ending.handed_over) return false;
    const bt_follower *follower = &session->follower;
    return unanswered || !follower->streaming || session->candidacy.stage != BT_CANDIDACY_NONE ||
           (session->self.player && follower->owner_acknowledged < follower->owner_sent);
}

static void finish_leaving(baton_session *session) {
    bt_end(session, BATON_EVENT_LEFT, "this machine has left.");
}

void bt_ending_step(baton_session *session) {
    if (!bt_is_leaving(session)) return;
    if (session->ending.seeing_off) {
        finish_leaving(session);
        return;
    }
    bt_host *host = session->host;
    if (host && !host->seeks_successor && host->handover.stage <= BT_HANDOVER_PREPARING) {
        bt_handover_begin(session, 0, FIND_SUCCESSOR_US);
    }
    if (host) host->seeks_successor = true;
    if (has_loose_ends(session) && session->now_us - session->ending.leaving_since_us < TIDY_UP_US)
        return;
    /* With no successor to hear of these leavings, the last save must have what the game does. */
    session->ending.seeing_off = host && bt_is_saved(session) && !session->ticker.running &&
                                 host->handover.stage <= BT_HANDOVER_PREPARING &&
                                 !bt_handover_is_possible(session);
    if (!session->ending.seeing_off) finish_leaving(session);
}

bool bt_ending_see_off(baton_session *session, baton_event *event) {
    if (bt_news_take_world(session, event)) return true;
    if (!bt_roster_take_last(&session->news.roster, &event->player)) return false;
    event->kind = BATON_EVENT_PLAYER_LEFT;
    event->text = "the world is closing";
    return true;
}

bool bt_ending_take_event(baton_session *session, baton_event *event) {
    bt_ending *ending = &session->ending;
    if (ending->told) return false;
    if (bt_outbox_take_arrival(session, event) || bt_outbox_take_abandoned(session, event) ||
        bt_receipts_take(session, event) || bt_shipping_take_event(session, event)) {
        return true;
    }
    if (bt_is_leaving(session) && session->endpoint && bt_endpoint_is_closing(session->endpoint) &&
        session->now_us - ending->leaving_since_us < LEAVE_US) {
        return false;
    }
    ending->told = true;
    event->kind = ending->kind;
    event->text = ending->reason;
    return true;
}
