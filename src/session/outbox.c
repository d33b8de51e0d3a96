/* A request stays open until the game has been given its reply. Until then every new host is
 * offered it again, and the marks keep it from running twice. */
#include "session/outbox.h"

#include "base/error.h"
#include "base/text.h"
#include "session/courier.h"
#include "session/desk.h"
#include "session/names.h"
#include "session/state.h"

#include <baton/requests.h>

enum {
    MAX_ARRIVED_BYTES = 256 * 1024 * 1024
};

static baton_result check_room(baton_session *session, const char *name, size_t length) {
    bt_requester *requester = &session->requester;
    if (requester->open.count >= BATON_MAX_OPEN_REQUESTS ||
        requester->open_bytes + length > BATON_MAX_OPEN_REQUEST_BYTES) {
        return BT_FAIL(
            BATON_ERROR_LIMIT,
            "request \"%s\" must wait: %zu requests of %zu bytes are unanswered, and the "
            "limits are %d and %d.",
            name, requester->open.count, requester->open_bytes, BATON_MAX_OPEN_REQUESTS,
            BATON_MAX_OPEN_REQUEST_BYTES);
    }
    if (bt_allowance_take(&requester->allowance, session->rules.max_requests_per_s,
                          session->now_us)) {
        return BATON_OK;
    }
    return BT_FAIL(
        BATON_ERROR_LIMIT,
        "request \"%s\" is past the limit of %llu a second. Raise max_requests_per_s, or "
        "ask less often.",
        name, (unsigned long long)session->rules.max_requests_per_s);
}

baton_result bt_outbox_add(baton_session *session, const char *name, bt_span data, bt_sight sight,
                           uint64_t *request) {
    size_t length = data.length;
    bt_parcel parcel;
    BT_TRY(bt_parcel_from_game(&parcel, "request", name, data.data, length,
                               session->rules.max_request_bytes));
    if (!session->news.started || bt_is_over(session) || bt_is_leaving(session)) {
        return BT_FAIL(BATON_ERROR_STATE, "request \"%s\" has nowhere to go: this machine %s.",
                       name, session->news.started ? "is leaving, or has left" : "has not joined");
    }
    bt_requester *requester = &session->requester;
    parcel.sequence = requester->last_made + 1;
    parcel.sight = sight;
    if (session->playback) {
        if (request) *request = 0;
        return BATON_OK;
    }
    BT_TRY(check_room(session, name, length));
    bt_queued_parcel *queued =
        bt_parcels_push(&session->allocator, &requester->open, BT_MESSAGE_REQUEST, &parcel);
    if (!queued) return BATON_ERROR_MEMORY;
    queued->sight_term = session->shown.term;
    requester->last_made++;
    requester->open_bytes += length;
    session->counters.requests_sent++;
    if (request) *request = parcel.sequence;
    return BATON_OK;
}

baton_result baton_request(baton_session *session, const char *name, const void *data,
                           size_t length, uint64_t *request) {
    BT_REQUIRE(session);
    return bt_outbox_add(session, name, (bt_span){data, length}, (bt_sight){0}, request);
}

static bool offer(baton_session *session, const bt_queued_parcel *queued) {
    bt_parcel request = bt_parcel_of(queued);
    if (queued->sight_term != session->proof.line.term) request.sight = (bt_sight){0};
    if (session->host) return bt_desk_accept(session, &session->host->own, &request);
    request.welcome = session->follower.welcome.number;
    bt_writer *writer =
        bt_compose(session, request.sight.to ? BT_MESSAGE_TIMED_REQUEST : BT_MESSAGE_REQUEST);
    if (request.sight.to) bt_write_sight(writer, &request.sight);
    bt_write_parcel(writer, BT_MESSAGE_REQUEST, &request);
    return bt_post(session, session->follower.link, BT_CHANNEL_CONTROL);
}

void bt_outbox_offer(baton_session *session) {
    bt_requester *requester = &session->requester;
    const bt_line *line = &session->proof.line;
    if (requester->last_offered == requester->last_made) return;
    for (bt_queued_parcel *request = bt_queue_first(&requester->open); request;
         request = bt_queue_next(&requester->open, request)) {
        if (request->sequence <= requester->last_offered) continue;
        if (!offer(session, request)) return;
        requester->last_offered = request->sequence;
        requester->last_sent = BT_MAX(requester->last_sent, request->sequence);
        if (!request->first_term) {
            request->first_term = line->term;
            request->first_lineage = line->lineage;
        }
        request->resent = request->resent || request->first_term != line->term;
    }
    requester->last_offered = requester->last_made;
}

void bt_outbox_restart(baton_session *session, uint64_t last_kept_tick) {
    bt_requester *requester = &session->requester;
    requester->last_offered = 0;
    for (bt_queued_parcel *parcel = bt_queue_first(&requester->arrived); parcel;
         parcel = bt_queue_next(&requester->arrived, parcel)) {
        if (parcel->kind == BT_MESSAGE_REPLY || parcel->tick > last_kept_tick) parcel->kind = 0;
        parcel->tick = BT_MIN(parcel->tick, last_kept_tick);
    }
}

bool bt_outbox_accept(baton_session *session, bt_message_kind kind, const bt_parcel *parcel) {
    bt_queue *arrived = &session->requester.arrived;
    return arrived->bytes < MAX_ARRIVED_BYTES &&
           bt_parcels_push(&session->allocator, arrived, kind, parcel);
}

static void close_oldest(baton_session *session, baton_outcome outcome, baton_event *event) {
    bt_requester *requester = &session->requester;
    const bt_queued_parcel *request = bt_queue_first(&requester->open);
    event->kind = BATON_EVENT_REPLY;
    event->request = request->sequence;
    event->outcome = outcome;
    if (outcome == BATON_OUTCOME_UNKNOWN) {
        event->text = "this machine was cut off from the host that was sent the request.";
    }
    requester->last_answered = request->sequence;
    requester->open_bytes -= request->length;
    bt_queue_pop(&requester->open);
}

/* A refusal is final only if no other host that had the request can have its way. */
static baton_outcome outcome_of(const baton_session *session, const bt_queued_parcel *request,
                                const bt_queued_parcel *reply) {
    bool contested = request->resent && session->proof.line.side != request->first_lineage;
    return reply->outcome == BATON_OUTCOME_FAILED && contested ? BATON_OUTCOME_UNKNOWN
                                                               : reply->outcome;
}

static bool deliver(baton_session *session, const bt_queued_parcel *parcel, baton_event *event) {
    if (parcel->kind == BT_MESSAGE_MESSAGE) {
        event->kind = BATON_EVENT_MESSAGE;
        event->text = parcel->name;
        event->number = parcel->stream;
    } else {
        const bt_queued_parcel *request = bt_queue_first(&session->requester.open);
        if (!parcel->kind || !request || request->sequence != parcel->sequence) return false;
        close_oldest(session, outcome_of(session, request, parcel), event);
    }
    bool unsaved = parcel->outcome == BATON_OUTCOME_UNKNOWN && parcel->length;
    if (event->outcome == BATON_OUTCOME_FAILED || unsaved) {
        bt_copy_printable(session->news.text, sizeof session->news.text, parcel->data,
                          parcel->length);
        event->text = session->news.text;
    } else if (event->outcome != BATON_OUTCOME_UNKNOWN) {
        event->data = parcel->data;
        event->length = (uint32_t)parcel->length;
    }
    return true;
}

static bool is_shown(const baton_session *session, uint64_t tick) {
    if (session->host || bt_is_over(session)) return true;
    uint64_t complete_tick = session->follower.complete_tick;
    return complete_tick && tick <= complete_tick && !bt_is_loading(session) &&
           bt_is_seated(session);
}

bool bt_outbox_take_arrival(baton_session *session, baton_event *event) {
    bt_queue *arrived = &session->requester.arrived;
    for (const bt_queued_parcel *parcel; (parcel = bt_queue_first(arrived));) {
        if (!is_shown(session, parcel->tick)) return false;
        bt_queue_pop(arrived);
        if (deliver(session, parcel, event)) return true;
    }
    return false;
}

bool bt_outbox_take_abandoned(baton_session *session, baton_event *event) {
    const bt_queued_parcel *request = bt_queue_first(&session->requester.open);
    if (!request) return false;
    event->text = "the session was over before the request was sent.";
    close_oldest(session, request->first_term ? BATON_OUTCOME_UNKNOWN : BATON_OUTCOME_FAILED,
                 event);
    return true;
}
