/* A message goes behind the welcome on the view's channel, stamped with its tick. */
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

baton_result baton_message(baton_session *session, baton_player player, const char *name,
                           const void *data, size_t length) {
    BT_TRY(bt_require_host(session, "send a message"));
    bt_parcel message;
    BT_TRY(bt_parcel_from_game(&message, "message", name, data, length,
                               session->rules.max_message_bytes));
    if (player) BT_TRY(bt_require_present(session, player));
    bt_queue *post = &session->host->post;
    if (post->bytes + length > MAX_BYTES_PER_TICK) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "message \"%s\" would take this tick's messages past their limit of %d "
                       "bytes. Spread them over several ticks.",
                       name, MAX_BYTES_PER_TICK);
    }
    bt_queued_parcel *queued =
        bt_parcels_push(&session->allocator, post, BT_MESSAGE_MESSAGE, &message);
    if (!queued) return BATON_ERROR_MEMORY;
    queued->player = player;
    return BATON_OK;
}

static bool is_for(const bt_queued_parcel *message, const bt_member *member) {
    baton_player player = member->elector.voter.player;
    return member->present && player && (!message->player || message->player == player);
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
        bt_write_parcel(bt_compose(session, BT_MESSAGE_MESSAGE), BT_MESSAGE_MESSAGE, &message);
        for (size_t i = host->members.count; i-- > 0;) {
            bt_member *member = bt_member_at(host, i);
            if (member->welcome && is_for(queued, member)) {
                bt_broadcast_post(session, member, BT_CHANNEL_VIEW);
            }
        }
        bt_queue_pop(&host->post);
    }
}
