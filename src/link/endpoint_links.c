/* What the room above can do with one link, which it knows by its id.
 *
 * To that room, a link is open until its end has been polled. What is sent on one that has already
 * ended is lost, as it would have been a moment earlier. */
#include "base/address.h"
#include "base/error.h"
#include "link/dialler.h"
#include "link/endpoint_state.h"
#include "link/events.h"
#include "link/labels.h"
#include "link/punch.h"

/* For calls that are given no time, and may come long after the last frame. */
static void read_clock(bt_port *port) {
    bt_port_set_time(port, baton_transport_now_us(port->config.transport));
}

baton_result bt_link_dial(bt_endpoint *endpoint, const baton_address *address, const bt_key *key,
                          bt_link_id *link) {
    bt_port *port = &endpoint->port;
    if (bt_link_table_is_full(port)) {
        return BT_FAIL(BATON_ERROR_LIMIT, "cannot dial: all %zu links are in use.",
                       port->config.max_links);
    }
    bt_link *made = bt_link_table_add(port, &endpoint->table, address, 0);
    if (!made) return BATON_ERROR_MEMORY;
    read_clock(port);
    bt_dialler_start(port, &endpoint->credentials, made, address, key);
    *link = made->id;
    return BATON_OK;
}

baton_result bt_link_dial_text(bt_endpoint *endpoint, const char *text, const bt_key *key,
                               bt_link_id *link) {
    bt_callee callee;
    BT_TRY(bt_callee_start(&callee, endpoint->port.config.transport, text));
    BT_TRY(bt_link_dial(endpoint, &callee.addresses[0], key, link));
    bt_visible_link(&endpoint->table, *link)->handshake->callee = callee;
    return BATON_OK;
}

static baton_result fail_stale(bt_link_id link) {
    return BT_FAIL(BATON_ERROR_STALE, "link %llx is closed.", (unsigned long long)link);
}

static baton_result note_news(bt_port *port, bt_link *link) {
    link->has_news = link->used = true;
    bt_link_wake(port, link);
    return BATON_OK;
}

baton_result bt_link_send_unreliable(bt_endpoint *endpoint, bt_link_id link, const void *data,
                                     size_t length) {
    bt_link *found = bt_visible_link(&endpoint->table, link);
    if (!found) return fail_stale(link);
    if (length > BT_MAX_UNRELIABLE_BYTES) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "an unreliable message of %zu bytes is over the limit of %d. Send less, or "
                       "send it reliably.",
                       length, BT_MAX_UNRELIABLE_BYTES);
    }
    if (bt_tape_count(&found->unsent) + length > BT_MAX_UNSENT_BYTES) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "%zu unreliable bytes already wait for the next send; the limit is %d.",
                       bt_tape_count(&found->unsent), BT_MAX_UNSENT_BYTES);
    }
    if (!bt_tape_add_blob(&endpoint->allocator, &found->unsent, (bt_span){data, length})) {
        return BATON_ERROR_MEMORY;
    }
    return note_news(&endpoint->port, found);
}

baton_result bt_link_send_reliable(bt_endpoint *endpoint, bt_link_id link, unsigned stream,
                                   const void *data, size_t length) {
    BT_ASSERT(stream < BT_LINK_STREAMS);
    bt_link *found = bt_visible_link(&endpoint->table, link);
    if (!found) return fail_stale(link);
    size_t queued = bt_flight_queued_bytes(&found->flight);
    if (length > found->max_queued_bytes || queued > found->max_queued_bytes - length) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "the link's queue is full: it holds %zu bytes, and %zu more would pass its "
                       "limit of %zu. Send less, or wait.",
                       queued, length, found->max_queued_bytes);
    }
    if (!bt_flight_put(&endpoint->allocator, &found->flight, stream, (bt_span){data, length})) {
        return BATON_ERROR_MEMORY;
    }
    return note_news(&endpoint->port, found);
}

void bt_link_label(bt_endpoint *endpoint, bt_link_id link, unsigned stream, bt_charges charges) {
    bt_link *found = endpoint->port.ledger ? bt_visible_link(&endpoint->table, link) : NULL;
    if (found) bt_labels_add(&endpoint->allocator, found, stream, charges);
}

baton_result bt_link_send_as(bt_endpoint *endpoint, bt_link_id link, unsigned stream,
                             bt_span message, baton_traffic_kind account) {
    BT_TRY(bt_link_send_reliable(endpoint, link, stream, message.data, message.length));
    bt_charge charge = bt_charge_of(account, message.length);
    bt_link_label(endpoint, link, stream, (bt_charges){&charge, 1});
    return BATON_OK;
}

void bt_link_set_limits(bt_endpoint *endpoint, bt_link_id link, size_t max_incoming_bytes,
                        size_t max_queued_bytes) {
    bt_link *found = bt_visible_link(&endpoint->table, link);
    if (!found) return;
    bt_link_give_back_share(&endpoint->port, found);
    found->max_incoming_bytes = max_incoming_bytes;
    found->max_queued_bytes = max_queued_bytes;
}

void bt_link_await(bt_endpoint *endpoint, bt_link_id link, size_t bytes) {
    bt_link *found = bt_visible_link(&endpoint->table, link);
    if (found) found->awaited_bytes = bytes;
}

void bt_link_vouch(bt_endpoint *endpoint, bt_link_id link, bool vouched) {
    bt_link *found = bt_visible_link(&endpoint->table, link);
    if (!found || found->state > BT_STATE_OPEN) return;
    bt_link_give_back_share(&endpoint->port, found);
    found->uses_share =
        !vouched && bt_shares_take(&endpoint->allocator, &endpoint->port.shares, found->source);
}

void bt_link_punch(bt_endpoint *endpoint, bt_link_id link, const baton_address *addresses,
                   size_t count) {
    BT_ASSERT(count <= BT_MAX_CANDIDATES);
    bt_link *found = bt_visible_link(&endpoint->table, link);
    if (found && found->path.punch) bt_punch_aim(&endpoint->port, found, addresses, count);
}

bool bt_link_describe(const bt_endpoint *endpoint, bt_link_id link, bt_link_info *info) {
    const bt_link *found = bt_visible_link(&endpoint->table, link);
    if (!found || !found->opened) return false;
    const bt_flight *flight = &found->flight;
    const bt_path *path = &found->path;
    uint64_t now_us = endpoint->port.now_us;
    *info =
        (bt_link_info){.peer_key = found->peer_key,
                       .peer_address = path->punch ? path->punch->relayed.peer : path->route.peer,
                       .route_address = path->route.peer,
                       .relayed = bt_is_relayed(&path->route.peer),
                       .local_address = path->route.local,
                       .heard_us = found->heard_us,
                       .pulsed_us = found->pulsed_us,
                       .round_trip_us = flight->round_trip.smoothed_us,
                       .jitter_us = flight->round_trip.deviation_us,
                       .loss = bt_flight_loss(flight),
                       .sent_bytes_per_s = bt_meter_bytes_per_s(&flight->meter, now_us),
                       .received_bytes_per_s = bt_meter_bytes_per_s(&found->arrivals.meter, now_us),
                       .rate_bytes_per_s = bt_congestion_rate_bytes_per_s(&flight->congestion,
                                                                          flight->in_flight_bytes)};
    info->max_queued_bytes = found->max_queued_bytes;
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) {
        info->queued_bytes[i] = bt_outbox_queued_bytes(&flight->outboxes[i]);
    }
    return true;
}

void bt_link_close(bt_endpoint *endpoint, bt_link_id link, uint8_t code, const char *reason) {
    bt_port *port = &endpoint->port;
    bt_link *found = bt_visible_link(&endpoint->table, link);
    if (!found) return;
    bt_link_hide(port, found);
    if (found->state > BT_STATE_OPEN) return;
    read_clock(port);
    bt_link_end(port, found, found->opened ? BT_STATE_CLOSING : BT_STATE_ENDED, code, "%s",
                reason ? reason : "");
}
