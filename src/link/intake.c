/* A packet is authenticated, then all its frames are checked, and only then does anything change.
 * One that cannot be stored is treated as lost: it is not acknowledged, so it comes again. */
#include "link/intake.h"

#include "base/numbers.h"
#include "base/text.h"
#include "link/pulse.h"

#include <string.h>

enum {
    /* A quarter of what ends a receive, so that one peer's tiny messages cannot end it. */
    MOST_WAITING_NOTICES = 8 * 1024,
    LEAST_EARLY_BYTES = 64 * 1024
};

/* A packet's payload, and the frames in it that are not messages. Of each, the last one counts. */
typedef struct contents {
    bt_span payload;
    bt_span long_ack;
    bool has_challenge, has_response, has_close, has_close_ack;
    uint32_t challenge, response;
    bt_frame close;
} contents;

static bool survey(contents *found) {
    bt_reader reader = bt_reader_over(found->payload.data, found->payload.length);
    while (reader.left) {
        bt_frame frame = bt_read_frame(&reader);
        if (frame.kind == BT_FRAME_LONG_ACK) {
            found->long_ack = frame.data;
        } else if (frame.kind == BT_FRAME_CHALLENGE) {
            found->has_challenge = true;
            found->challenge = (uint32_t)frame.value;
        } else if (frame.kind == BT_FRAME_RESPONSE) {
            found->has_response = true;
            found->response = (uint32_t)frame.value;
        } else if (frame.kind == BT_FRAME_CLOSE) {
            found->has_close = true;
            found->close = frame;
        } else if (frame.kind == BT_FRAME_CLOSE_ACK) {
            found->has_close_ack = true;
        }
    }
    return !reader.failed;
}

static bt_verdict violation(bt_port *port, bt_link *link, const char *what) {
    if (link->state == BT_STATE_OPEN) {
        bt_link_end(port, link, BT_STATE_CLOSING, BT_CLOSE_VIOLATION,
                    "the link protocol was broken by %s.", what);
    }
    return BT_MALFORMED;
}

/* Segments that wait behind a missing one may take, in all, as much as one message may. A transfer
 * fills the path, so one loss leaves a round trip's worth waiting, and it brings room of its own.
 */
static size_t early_room_bytes(const bt_link *link) {
    size_t held = 0;
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) held += bt_tape_count(&link->inboxes[i].early);
    size_t most = BT_MAX(link->max_incoming_bytes, (size_t)LEAST_EARLY_BYTES);
    held -= BT_MIN(held, link->awaited_bytes);
    return most - BT_MIN(held, most);
}

static bool notify_stream(bt_port *port, const bt_link *link, unsigned stream) {
    const bt_tape *bytes = &link->inboxes[stream].bytes;
    bt_notice notice = {link->id, BT_NOTICE_STREAM, stream, bytes->end};
    return bt_tape_count(bytes) == 0 || bt_port_notify(port, &notice, (bt_span){0});
}

static baton_result store_segment(bt_port *port, bt_link *link, const bt_frame *frame) {
    bt_inbox *inbox = &link->inboxes[frame->index];
    baton_result result =
        bt_inbox_put(port->config.allocator, inbox, frame, early_room_bytes(link));
    if (result != BATON_OK) return result;
    /* Even a repeat gives notice, in case there was no memory for that the first time. */
    return notify_stream(port, link, frame->index) ? BATON_OK : BATON_ERROR_MEMORY;
}

static baton_result store_frame(bt_port *port, bt_link *link, uint64_t number,
                                const bt_frame *frame) {
    if (frame->kind > BT_FRAME_SEGMENT) return BATON_OK;
    if (link->waiting_notices >= MOST_WAITING_NOTICES) return BATON_ERROR_LIMIT;
    link->used = true;
    if (frame->kind == BT_FRAME_SEGMENT) return store_segment(port, link, frame);

    bt_span message = frame->data;
    if (frame->kind == BT_FRAME_PIECE) {
        /* A message is as late as its first piece. */
        bool too_late = link->arrivals.end + frame->index > number + BT_REPLAY_WINDOW;
        if (too_late || !bt_reassembly_put(port->config.allocator, &link->reassembly, number, frame,
                                           &message)) {
            return BATON_OK;
        }
    }
    bt_notice notice = {.link = link->id, .kind = BT_NOTICE_MESSAGE};
    return bt_port_notify(port, &notice, message) ? BATON_OK : BATON_ERROR_MEMORY;
}

static baton_result store_messages(bt_port *port, bt_link *link, uint64_t number, bt_span payload) {
    bt_queue_mark mark = bt_queue_end(&port->notices);
    bt_reader reader = bt_reader_over(payload.data, payload.length);
    baton_result result = BATON_OK;
    while (reader.left && result == BATON_OK) {
        bt_frame frame = bt_read_frame(&reader);
        result = store_frame(port, link, number, &frame);
    }
    /* A duplicate of the packet would otherwise deliver its first messages twice. */
    if (result != BATON_OK) bt_queue_rewind(&port->notices, mark);
    /* Segments stored before an early one found no room stay, and must still meet the limit. */
    if (result == BATON_ERROR_LIMIT && link->waiting_notices < MOST_WAITING_NOTICES) {
        for (unsigned i = 0; i < BT_LINK_STREAMS; i++) (void)notify_stream(port, link, i);
    }
    link->waiting_notices += port->notices.count - mark.count;
    return result;
}

static void follow_path(const bt_port *port, bt_link *link, const baton_datagram *datagram,
                        const contents *found, bool newest) {
    bt_path *path = &link->path;
    if (found->has_challenge) {
        path->owes_response = true;
        path->peer_token = found->challenge;
    }
    baton_address before = path->route.peer;
    if (found->has_response && bt_path_take_response(path, datagram, found->response)) {
        /* A dialler leaves its own address to the system, so that it can change. */
        if (link->dialled) path->route.local = (baton_address){0};
        /* A new port alone is a router's doing, on the same path. */
        if (memcmp(before.bytes, path->route.peer.bytes, sizeof before.bytes) != 0) {
            bt_link_forget_path(link);
        }
        link->ping_wanted = true;
        bt_pulse_update(port, link);
    }
    if (newest) bt_path_heard(path, datagram, port->config.transport);
}

static void take_farewell(bt_port *port, bt_link *link, const contents *found) {
    if (found->has_close && link->state == BT_STATE_OPEN) {
        char reason[sizeof link->close_reason];
        bt_copy_printable(reason, sizeof reason, found->close.data.data, found->close.data.length);
        bt_link_end(port, link, BT_STATE_DRAINING, (uint8_t)found->close.value, "%s", reason);
    } else if (found->has_close) {
        if (link->state == BT_STATE_CLOSING) bt_link_enter(port, link, BT_STATE_DRAINING);
        link->farewell_due_us = 0;
    } else if (found->has_close_ack && link->state == BT_STATE_CLOSING) {
        bt_link_enter(port, link, BT_STATE_ENDED);
    }
}

static bt_verdict apply(bt_port *port, bt_link *link, const baton_datagram *datagram,
                        const bt_header *header, const contents *found) {
    if (link->state == BT_STATE_OPEN) {
        baton_result stored = store_messages(port, link, header->number, found->payload);
        if (stored == BATON_ERROR_MEMORY || stored == BATON_ERROR_LIMIT) return BT_TAKEN;
        if (stored != BATON_OK) return violation(port, link, "a segment beyond the window");

        /* An overtaken packet's ack is out of date, and might be too old to expand. */
        bool newest = header->number >= link->arrivals.end;
        if (newest && header->has_ack &&
            !bt_flight_take_ack(&link->flight, header, found->long_ack, port->now_us)) {
            return violation(port, link, "an ack of a packet that was never sent");
        }
        follow_path(port, link, datagram, found, newest);
    }
    bt_arrivals_note(&link->arrivals, header, found->payload.length == 0, port->now_us);
    bt_meter_add(&link->arrivals.meter, datagram->length, port->now_us);
    if (port->catching_up) bt_arrivals_forget_time(&link->arrivals);
    bt_link_hear(port, link);
    take_farewell(port, link, found);
    bt_link_wake(port, link);
    return BT_TAKEN;
}

bt_verdict bt_link_take_packet(bt_port *port, bt_link *link, const baton_datagram *datagram,
                               bt_header header, bt_span sealed) {
    if (link->state < BT_STATE_OPEN || link->state == BT_STATE_ENDED) return BT_UNKNOWN;
    header.number = bt_expand_counter(header.number, bt_packet_number_bits(header.wide_number),
                                      link->arrivals.end);
    if (!bt_arrivals_is_new(&link->arrivals, header.number)) return BT_REPLAYED;

    uint8_t payload[BATON_MAX_DATAGRAM_BYTES];
    bt_span clear = {datagram->data, datagram->length - sealed.length};
    if (!bt_ratchet_open(&link->receiving, header.number, clear, sealed, payload)) return BT_FORGED;
    bt_link_drop_handshake(port, link);

    if (port->catching_up) header.ack_delay_ms = BT_ACK_DELAY_UNKNOWN;
    contents found = {.payload = {payload, sealed.length - BT_TAG_BYTES}};
    if (!survey(&found)) return violation(port, link, "a malformed frame");
    return apply(port, link, datagram, &header, &found);
}
