/* A message is stamped with its tick. On stream 0 it goes behind the welcome, on the view's
 * channel; on any other it names the welcome that it belongs to. */
#include "session/postbag.h"

#include "base/error.h"
#include "session/broadcast.h"
#include "session/courier.h"
#include "session/names.h"
#include "session/state.h"

#include <baton/requests.h>

enum {
    MAX_BYTES_PER_TICK = 4 * 1024 * 1024
};

_Static_assert((int)BT_CHANNEL_COUNT <= (int)BT_TRANSFER_TALK_STREAM, "each has a link stream");

baton_result baton_message(baton_session *session, baton_player player, const char *name,
                           const void *data, size_t length) {
    return baton_message_on(session, 0, player, name, data, length);
}

baton_result baton_message_on(baton_session *session, uint32_t stream, baton_player player,
                              const char *name, const void *data, size_t length) {
    BT_TRY(bt_require_host(session, "send a message"));
    if (stream >= BATON_MESSAGE_STREAMS) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "there is no stream %lu. They run from 0 to %d.",
                       (unsigned long)stream, BATON_MESSAGE_STREAMS - 1);
    }
    bt_parcel message;
    BT_TRY(bt_parcel_from_game(&message, "message", name, data, length,
                               session->rules.max_message_bytes));
    message.stream = stream;
    if (player) BT_TRY(bt_require_present(session, player));
    bt_queue *bag = &session->host->post;
    if (bag->bytes + length > MAX_BYTES_PER_TICK) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "message \"%s\" would take this tick's messages past their limit of %d "
                       "bytes. Spread them over several ticks.",
                       name, MAX_BYTES_PER_TICK);
    }
    bt_queued_parcel *queued =
        bt_parcels_push(&session->allocator, bag, BT_MESSAGE_MESSAGE, &message);
    if (!queued) return BATON_ERROR_MEMORY;
    queued->player = player;
    return BATON_OK;
}

static bool is_for(const bt_queued_parcel *message, const bt_member *member) {
    baton_player player = member->elector.voter.player;
    return member->present && player && (!message->player || message->player == player);
}

static void post(baton_session *session, bt_member *member, const bt_parcel *message) {
    bt_channel channel = BT_CHANNEL_VIEW;
    bt_writer *writer =
        bt_compose(session, message->stream ? BT_MESSAGE_STREAM_MESSAGE : BT_MESSAGE_MESSAGE);
    if (message->stream) {
        channel = (bt_channel)(BT_CHANNEL_FIRST_STREAM + message->stream - 1);
        bt_write_varint(writer, member->welcome);
        bt_write_varint(writer, message->stream);
    }
    bt_write_parcel(writer, BT_MESSAGE_MESSAGE, message);
    bt_broadcast_post(session, member, channel);
}

void bt_postbag_empty(baton_session *session) {
    bt_host *host = session->host;
    for (const bt_queued_parcel *queued; (queued = bt_queue_first(&host->post));) {
        bt_parcel message = bt_parcel_of(queued);
        message.tick = session->ticker.tick;
        if (is_for(queued, &host->own) &&
            !bt_outbox_accept(session, BT_MESSAGE_MESSAGE, &message)) {
            session->short_of_memory = true;
        }
        for (size_t i = host->members.count; i-- > 0;) {
            bt_member *member = bt_member_at(host, i);
            if (member->welcome && is_for(queued, member)) post(session, member, &message);
        }
        bt_queue_pop(&host->post);
    }
}
