/* In order: a long ack, unreliable messages, the streams from the lowest, and spare copies. Acks,
 * copies and keep-alives ride with other data if there is any, and go alone only when overdue. */
#include "link/transmit.h"

#include "base/numbers.h"
#include "link/dialler.h"
#include "link/packer.h"

#include <string.h>

enum {
    KEEP_ALIVE_US = 1000000,
    KEEP_ALIVES_PER_TIMEOUT = 8,
    LEAST_WAIT_US = 10000,
    FAREWELL_INTERVAL_US = 60000,
    /* A stream with no more than this queued is not a transfer, and is never held back. */
    LIGHT_STREAM_BYTES = 8 * 1024,
    WATCHED_BYTES = 2 * BT_MAX_PACKET_BYTES,
    SMALL_SEGMENT_BYTES = 400,
    SPARE_WAIT_US = 12000,
    BUSY_SPARE_WAIT_US = 36000,
    BUSY_GAP_US = 120000 /* A link that sends messages at least this often is busy. */
};

static uint64_t earlier(uint64_t a_us, uint64_t b_us) {
    return BT_MIN(a_us, b_us);
}

static bool is_busy(const bt_port *port, const bt_link *link) {
    return port->now_us < link->busy_until_us;
}

static uint64_t keep_alive_interval_us(const bt_port *port) {
    uint64_t share_us = port->config.timeout_us / KEEP_ALIVES_PER_TIMEOUT;
    return earlier(BT_MAX(share_us, (uint64_t)LEAST_WAIT_US), KEEP_ALIVE_US);
}

/* When a stream's next segment may go: 0 for now, UINT64_MAX if there is none or not yet. */
static uint64_t segment_due_us(const bt_flight *flight, const bt_outbox *outbox) {
    if (!bt_outbox_has_work(outbox)) return UINT64_MAX;
    if (flight->probe_packets || bt_outbox_queued_bytes(outbox) <= LIGHT_STREAM_BYTES) return 0;
    return bt_flight_clear_us(flight);
}

/* When something must go out even if there is nothing new to say. */
static uint64_t chores_due_us(const bt_port *port, const bt_link *link) {
    if (link->ping_wanted || link->path.owes_response) return 0;
    bool busy = is_busy(port, link);
    uint64_t due_us = earlier(bt_arrivals_ack_due_us(&link->arrivals, busy),
                              link->prompted_us + keep_alive_interval_us(port));
    uint64_t wait_us = busy ? BUSY_SPARE_WAIT_US : SPARE_WAIT_US;
    for (unsigned left = link->flight.filled; left; left &= left - 1) {
        const bt_outbox *outbox = &link->flight.outboxes[bt_trailing_zeros(left)];
        if (outbox->spares) due_us = earlier(due_us, outbox->spares_from_us + wait_us);
    }
    return due_us;
}

static uint64_t packet_due_us(const bt_port *port, const bt_link *link) {
    if (bt_tape_count(&link->unsent) > 0) return 0;
    uint64_t due_us = chores_due_us(port, link);
    for (unsigned left = link->flight.filled; left; left &= left - 1) {
        due_us = earlier(
            due_us, segment_due_us(&link->flight, &link->flight.outboxes[bt_trailing_zeros(left)]));
    }
    return due_us;
}

/* Starts the flush's first packet, with all that the peer is owed. */
static bool pack_chores(bt_packer *packer) {
    bt_link *link = packer->link;
    if (!bt_packer_start(packer)) return false;
    uint8_t bits[BT_MAX_LONG_ACK_BYTES];
    size_t length = bt_arrivals_long_ack(&link->arrivals, bits);
    if (length) bt_packer_add(packer, &(bt_frame){BT_FRAME_LONG_ACK, .data = {bits, length}});
    bt_arrivals_acked(&link->arrivals);

    if (link->path.owes_response) {
        bt_packer_add(packer, &(bt_frame){BT_FRAME_RESPONSE, .value = link->path.peer_token});
    }
    /* Asking a little early lets one end's keep-alive ride on its ack of the other's. */
    uint64_t quiet_us = packer->port->now_us - link->prompted_us;
    packer->prompt = link->ping_wanted || quiet_us >= keep_alive_interval_us(packer->port) * 3 / 4;
    /* A link that may be filling its path needs to hear how it goes, reliable or not. */
    packer->prompt |= link->flight.in_flight_bytes >= WATCHED_BYTES;
    link->ping_wanted = link->path.owes_response = false;
    return true;
}

/* A piece that is not the last fills a packet, so the pieces fall in consecutive ones. */
static void pack_message(bt_packer *packer, bt_span message) {
    if (message.length <= BT_PIECE_BYTES) {
        bt_packer_add(packer, &(bt_frame){BT_FRAME_MESSAGE, .data = message});
        return;
    }
    bt_frame piece = {.kind = BT_FRAME_PIECE, .value = message.length};
    for (size_t at = 0; at < message.length; at += BT_PIECE_BYTES, piece.index++) {
        piece.data.data = message.data + at;
        piece.data.length = BT_MIN(message.length - at, (size_t)BT_PIECE_BYTES);
        bt_packer_add(packer, &piece);
    }
}

static void pack_unreliable(bt_packer *packer) {
    bt_tape *unsent = &packer->link->unsent;
    if (bt_tape_count(unsent) == 0) return;
    bt_reader reader = bt_reader_over(bt_tape_at(unsent, unsent->first), bt_tape_count(unsent));
    while (reader.left) pack_message(packer, bt_read_blob(&reader, BT_MAX_UNRELIABLE_BYTES));
    bt_tape_drop_before(unsent, unsent->end);
}

static bool pack_segment(bt_packer *packer, unsigned stream, uint64_t number, unsigned spares) {
    bt_flight *flight = &packer->link->flight;
    bt_outbox *outbox = &flight->outboxes[stream];
    bt_frame frame = {BT_FRAME_SEGMENT, stream, number, bt_outbox_data(outbox, number)};
    if (!bt_packer_add(packer, &frame)) return false;
    bt_outbox_sent(outbox, number, bt_flight_next_number(flight), spares, packer->port->now_us);
    return true;
}

static void pack_stream(bt_packer *packer, unsigned stream) {
    bt_flight *flight = &packer->link->flight;
    bt_outbox *outbox = &flight->outboxes[stream];
    bool light = bt_outbox_queued_bytes(outbox) <= LIGHT_STREAM_BYTES;
    while (!packer->failed && segment_due_us(flight, outbox) == 0) {
        uint64_t number;
        if (!bt_outbox_next(packer->port->config.allocator, outbox, bt_packer_segment_room(packer),
                            &number)) {
            packer->failed = true;
            return;
        }
        bool small = light && bt_outbox_data(outbox, number).length <= SMALL_SEGMENT_BYTES;
        pack_segment(packer, stream, number, small ? bt_flight_spares(flight) : 0);
    }
}

static void pack_spares(bt_packer *packer, unsigned stream) {
    bt_outbox *outbox = &packer->link->flight.outboxes[stream];
    for (uint64_t number = 0; bt_outbox_next_spare(outbox, &number, packer->port->now_us);) {
        if (!pack_segment(packer, stream, number, bt_outbox_spares_of(outbox, number) - 1)) return;
    }
}

static void pack_everything(bt_packer *packer) {
    if (!pack_chores(packer)) return;
    pack_unreliable(packer);
    unsigned filled = packer->link->flight.filled;
    for (unsigned left = filled; left; left &= left - 1)
        pack_stream(packer, bt_trailing_zeros(left));
    for (unsigned left = filled; left; left &= left - 1)
        pack_spares(packer, bt_trailing_zeros(left));
    bt_packer_seal(packer);
}

static bool is_backlogged(const bt_flight *flight) {
    for (unsigned left = flight->filled; left; left &= left - 1) {
        if (bt_outbox_has_work(&flight->outboxes[bt_trailing_zeros(left)])) return true;
    }
    return false;
}

/* A link is busy from the second of two flushes with messages that are close together. */
static void note_messages(const bt_port *port, bt_link *link) {
    if (!link->has_news) return;
    if (port->now_us - link->news_us <= BUSY_GAP_US)
        link->busy_until_us = port->now_us + BUSY_GAP_US;
    link->news_us = port->now_us;
    link->has_news = false;
}

static uint64_t transmit_open(bt_port *port, bt_link *link) {
    bt_flight *flight = &link->flight;
    bt_packer packer;
    bt_packer_begin(&packer, port, link);
    note_messages(port, link);
    bt_flight_run_timers(flight, port->now_us);
    bt_congestion_begin_flush(&flight->congestion, port->now_us);
    bt_packer_challenge(&packer);
    if (packet_due_us(port, link) <= port->now_us) pack_everything(&packer);
    flight->probe_packets = 0;
    bt_congestion_end_flush(&flight->congestion, is_backlogged(flight));

    if (packer.failed) return port->now_us + LEAST_WAIT_US;
    return earlier(packet_due_us(port, link), bt_flight_due_us(flight));
}

static uint64_t transmit_farewell(bt_port *port, bt_link *link) {
    if (port->now_us < link->farewell_due_us) return link->farewell_due_us;
    bt_frame frame = {.kind = BT_FRAME_CLOSE_ACK};
    link->farewell_due_us = UINT64_MAX;
    if (link->state == BT_STATE_CLOSING) {
        bt_span reason = {(const uint8_t *)link->close_reason, strlen(link->close_reason)};
        frame = (bt_frame){BT_FRAME_CLOSE, .value = link->close_code, .data = reason};
        link->farewell_due_us = port->now_us + FAREWELL_INTERVAL_US;
    }
    bt_packer packer;
    bt_packer_begin(&packer, port, link);
    bt_packer_add(&packer, &frame);
    bt_packer_seal(&packer);
    return link->farewell_due_us;
}

uint64_t bt_link_transmit(bt_port *port, bt_link *link) {
    if (link->state == BT_STATE_ANSWERING || link->state == BT_STATE_ENDED) return UINT64_MAX;
    uint64_t retry_us = link->handshake ? bt_dialler_flush(port, link) : UINT64_MAX;
    if (link->state == BT_STATE_DIALLING) return retry_us;
    if (link->state == BT_STATE_OPEN) return earlier(retry_us, transmit_open(port, link));
    return earlier(retry_us, transmit_farewell(port, link));
}
