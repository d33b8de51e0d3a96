/* A transfer runs between the host and a present player, over the link by which that player follows
 * it. It is never moved to another link, so a takeover ends those that have begun. */
#include "session/shipping.h"

#include "base/error.h"
#include "base/sized.h"
#include "session/members.h"
#include "session/names.h"
#include "session/state.h"

static baton_result check_addressee(const baton_session *session, baton_player to) {
    if (bt_is_over(session) || bt_is_leaving(session)) {
        return BT_FAIL(BATON_ERROR_STATE,
                       "a transfer has nowhere to go: this machine is leaving, or has left.");
    }
    if (!session->host && (!session->news.visits || !session->self.player)) {
        return BT_FAIL(BATON_ERROR_STATE,
                       "a transfer has nowhere to go: this machine has not joined as a player.");
    }
    if (!to) return BATON_OK;
    BT_TRY(bt_require_host(session, "send a transfer to a player"));
    return bt_require_present(session, to);
}

baton_result baton_send_transfer(baton_session *session, const baton_transfer_config *config,
                                 baton_transfer *transfer) {
    BT_REQUIRE(session);
    baton_transfer_config ours;
    BT_TRY(bt_sized_read(&ours, sizeof ours, config, "baton_transfer_config"));
    BT_TRY(check_addressee(session, ours.to));
    session->transfers.max_bytes = session->rules.max_transfer_bytes;
    bt_transfer *made;
    BT_TRY(bt_transfers_offer(&session->transfers, &ours, &made));
    if (transfer) *transfer = made->id;
    return BATON_OK;
}

baton_result baton_accept_transfer(baton_session *session, baton_transfer transfer) {
    BT_REQUIRE(session);
    return bt_transfers_accept(&session->transfers, transfer);
}

baton_result baton_cancel_transfer(baton_session *session, baton_transfer transfer,
                                   const char *reason) {
    BT_REQUIRE(session);
    return bt_transfers_cancel(&session->transfers, transfer, reason);
}

baton_result baton_describe_transfer(const baton_session *session, baton_transfer transfer,
                                     baton_transfer_info *info) {
    BT_REQUIRE(session);
    return bt_transfers_describe(&session->transfers, transfer, info);
}

bt_transfer_verdict bt_shipping_on_message(baton_session *session, const bt_link_event *event) {
    const bt_caller *caller = bt_callers_of_link(&session->callers, event->link);
    const bt_member *member = caller ? caller->member : NULL;
    bt_transfer_source source = {.link = event->link};
    if (member && member->present) source.name = member->elector.voter.player;
    if (!source.name && event->link != session->follower.link) {
        source.refusal = "the two are not a host and one of its players.";
    }
    session->transfers.endpoint = session->endpoint;
    session->transfers.max_bytes = session->rules.max_transfer_bytes;
    return bt_transfers_take(&session->transfers, &source, event->data);
}

/* Where a transfer's other end is now. */
typedef struct route {
    bt_link_id link;
    bool open;        /* It may begin on that link. */
    const char *gone; /* Why there will be no such link, or NULL. */
} route;

static route route_to_host(const baton_session *session) {
    bool open = !bt_is_holding(session);
    if (session->host) return (route){BT_TRANSFER_LOCAL, open, NULL};
    return (route){session->follower.link, open && bt_is_seated(session), NULL};
}

static route route_to_player(const baton_session *session, baton_player player) {
    if (!session->host) return (route){.gone = "the host changed."};
    if (player == session->self.player) return (route){BT_TRANSFER_LOCAL, true, NULL};
    const bt_member *member =
        bt_members_of_seat(session->host, bt_books_seat_of_player(&session->books, player));
    if (!member || !member->present) return (route){.gone = "the player left."};
    return (route){member->link, member->following, NULL};
}

static void steer(baton_session *session, bt_transfer *transfer) {
    route now = transfer->other_end ? route_to_player(session, transfer->other_end)
                                    : route_to_host(session);
    if (bt_is_over(session)) now.gone = "the session is over.";
    if (!now.gone && transfer->link && transfer->link != now.link) {
        now.gone = transfer->other_end ? "the link to the player was lost."
                                       : "the host changed, or the link to it was lost.";
    }
    if (now.gone) {
        bt_transfer_stop(&session->transfers, transfer, BATON_TRANSFER_LOST, now.gone);
    } else if (!transfer->link && now.open) {
        bt_transfer_route(&session->transfers, transfer, now.link);
        transfer->own_end = transfer->other_end ? 0 : session->self.player;
    }
}

void bt_shipping_step(baton_session *session) {
    for (size_t i = 0; i < session->transfers.all.count; i++) {
        bt_transfer *each = session->transfers.all.items[i];
        if (bt_transfer_is_open(each)) steer(session, each);
    }
}

void bt_shipping_send(baton_session *session) {
    session->transfers.endpoint = session->endpoint;
    bt_shipping_step(session);
    bt_transfers_send(&session->transfers);
    bt_transfers_tidy(&session->transfers, session->now_us);
}

bool bt_shipping_take_event(baton_session *session, baton_event *event) {
    if (bt_is_over(session)) {
        bt_shipping_step(session);
    } else if (!session->news.started) {
        return false;
    }
    const bt_transfer *transfer;
    bt_transfer_news news = bt_transfers_poll(&session->transfers, session->now_us, &transfer);
    if (news == BT_TRANSFER_NO_NEWS) return false;
    event->request = transfer->id;
    event->player = transfer->other_end;
    event->text = transfer->name;
    if (news == BT_TRANSFER_WAS_OFFERED) {
        event->kind = BATON_EVENT_TRANSFER_OFFERED;
        event->number = transfer->total_bytes;
    } else if (news == BT_TRANSFER_HAS_MOVED) {
        event->kind = BATON_EVENT_TRANSFER_PROGRESS;
        event->number = transfer->done_bytes;
    } else {
        event->kind = BATON_EVENT_TRANSFER_ENDED;
        event->number = transfer->state;
        event->text = transfer->reason;
        event->data = transfer->data;
        event->length = transfer->data ? (uint32_t)transfer->total_bytes : 0;
    }
    return true;
}
