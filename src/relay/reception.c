/* A message that is malformed ends its sender's link, and nothing else. */
#include "relay/reception.h"

#include "relay/directory.h"
#include "relay/hosting.h"
#include "relay/joining.h"
#include "relay/roll.h"
#include "relay/state.h"
#include "relay/upkeep.h"

/* An unfinished message holds memory, so the right to send a long one is rationed, and is for one.
 */
static void set_warned(const baton_relay *relay, bt_visitor *visitor, bool warned) {
    if (visitor->warned == warned) return;
    visitor->warned = warned;
    bt_visitor_trust(relay, visitor);
}

static bool take_request(baton_relay *relay, bt_visitor *visitor, bt_span message) {
    if (message.length > 0 && message.data[0] >= BT_FIRST_WITNESS_KIND) {
        return bt_take_witness_message(relay, visitor, message);
    }
    bt_control_request request;
    if (!bt_read_control_request(message, &request)) return false;
    set_warned(relay, visitor,
               request.kind == BT_CONTROL_LONG &&
                   bt_rations_spend(relay, visitor, BT_RATION_LOBBIES));
    if (request.kind == BT_CONTROL_HOST || request.kind == BT_CONTROL_JOIN) {
        visitor->awaited = (bt_title){0};
    }
    switch (request.kind) {
    case BT_CONTROL_HOST: return bt_take_host(relay, visitor, &request);
    case BT_CONTROL_JOIN: bt_take_join(relay, visitor, &request.title); break;
    case BT_CONTROL_LIST: bt_take_listing(visitor, request.listed ? &request.listing : NULL); break;
    case BT_CONTROL_BROWSE: bt_take_browse(relay, visitor, request.query); break;
    case BT_CONTROL_ROLL: bt_take_roll(relay, visitor, request.roll); break;
    default: break; /* A HERE or a LONG has done its work. */
    }
    return true;
}

static void take_message(baton_relay *relay, bt_visitor *visitor, bt_span message) {
    visitor->asked_us = relay->now_us;
    visitor->effort += BT_MESSAGE_EFFORT + message.length;
    if (visitor->effort > BT_MOST_EFFORT) {
        bt_visitor_expel(relay, visitor, BT_CLOSED_MISBEHAVED,
                         "this machine asked too much of the relay, too quickly.");
    } else if (!take_request(relay, visitor, message)) {
        bt_visitor_expel(relay, visitor, BT_CLOSED_MISBEHAVED,
                         "this is a relay, of protocol version %d, and it did not understand. To "
                         "join through it, use relay://HOST:PORT/CODE.",
                         BT_RELAY_VERSION);
    }
}

/* A lobby whose last member has left on purpose is not kept for a takeover. */
static void take_end(baton_relay *relay, bt_visitor *visitor, uint8_t code) {
    bt_lobby *lobby = visitor->lobby;
    bt_visitor_forget(relay, visitor);
    if (lobby && lobby->members.count == 0 && code == BT_CLOSE_LEFT_RELAY) {
        bt_lobby_close(relay, lobby, BT_CLOSED_HOSTLESS, "closed.");
    }
}

void bt_relay_take(baton_relay *relay, const bt_link_event *event) {
    bt_visitor *visitor = bt_index_find(&relay->visitors, event->link);
    if (event->kind == BT_LINK_OPENED) bt_visitor_arrive(relay, event->link);
    if (!visitor) return;
    if (event->kind == BT_LINK_MESSAGE) take_message(relay, visitor, event->data);
    if (event->kind == BT_LINK_CLOSED) take_end(relay, visitor, event->code);
}
