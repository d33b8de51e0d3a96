/* What the two ends of a transfer say to each other. A message about a transfer that is not open is
 * ignored, since it may have crossed the one that ended it. */
#include "link/transfers.h"

#include "link/transfer_records.h"

#include <stdio.h>

typedef enum message_kind {
    OFFER = 1, /* These three are from the sender, */
    BLOCK = 2,
    WITHDRAW = 3,
    RECEIPT = 4, /* and these from the receiver. The first receipt accepts the offer. */
    DECLINE = 5
} message_kind;

enum {
    /* Twice what a sender may have open, since some that it has ended may not be polled here. */
    MOST_INCOMING = 2 * BATON_MAX_OPEN_TRANSFERS
};

static bt_writer *compose(bt_transfers *transfers, message_kind kind, uint64_t number) {
    bt_writer_reset(&transfers->message);
    bt_write_u8(&transfers->message, kind);
    bt_write_varint(&transfers->message, number);
    return &transfers->message;
}

static void compose_stop(bt_transfers *transfers, message_kind kind, uint64_t number,
                         baton_transfer_state state, const char *reason) {
    bt_writer *writer = compose(transfers, kind, number);
    bt_write_u8(writer, state);
    bt_write_text(writer, reason);
}

static bool post_on_link(const bt_transfers *transfers, bt_link_id link, unsigned stream) {
    const bt_writer *message = &transfers->message;
    return !message->failed && bt_link_send_as(transfers->endpoint, link, stream,
                                               (bt_span){message->data, message->length},
                                               BATON_TRAFFIC_TRANSFERS) == BATON_OK;
}

static bt_transfer *find_open(const bt_transfers *transfers, bt_link_id link, bool incoming,
                              uint64_t number) {
    bt_transfer_range own = bt_transfers_of_link(transfers, link);
    for (size_t i = 0; i < own.count; i++) {
        bt_transfer *each = own.items[i];
        if (each->number == number && each->incoming == incoming && each->known_to_peer &&
            bt_transfer_is_open(each)) {
            return each;
        }
    }
    return NULL;
}

static size_t count_incoming(const bt_transfers *transfers, bt_link_id link) {
    bt_transfer_range own = bt_transfers_of_link(transfers, link);
    size_t count = 0;
    for (size_t i = 0; i < own.count; i++) count += own.items[i]->incoming;
    return count;
}

/* Keeps no record. A local offer is not answered, and so is made again. */
static bt_transfer_verdict turn_down(bt_transfers *transfers, bt_link_id link, uint64_t number,
                                     const char *reason) {
    if (link == BT_TRANSFER_LOCAL) return BT_TRANSFER_BROKEN;
    compose_stop(transfers, DECLINE, number, BATON_TRANSFER_REFUSED, reason);
    return post_on_link(transfers, link, BT_TRANSFER_TALK_STREAM) ? BT_TRANSFER_HEARD
                                                                  : BT_TRANSFER_BROKEN;
}

static bt_transfer_verdict take_offer(bt_transfers *transfers, const bt_transfer_source *source,
                                      uint64_t number, bt_reader *reader) {
    char name[BATON_MAX_NAME_BYTES + 1];
    uint64_t total_bytes = bt_read_varint(reader);
    bt_read_text(reader, name, sizeof name);
    bt_link_id link = source->link;
    if (!bt_reader_done(reader) || find_open(transfers, link, true, number)) {
        return BT_TRANSFER_BROKEN;
    }
    if (source->refusal) return turn_down(transfers, link, number, source->refusal);
    if (total_bytes > transfers->max_bytes) {
        char reason[BATON_MAX_REASON_BYTES + 1];
        (void)snprintf(reason, sizeof reason, "it is %llu bytes; the receiver's limit is %zu.",
                       (unsigned long long)total_bytes, transfers->max_bytes);
        return turn_down(transfers, link, number, reason);
    }
    if (count_incoming(transfers, link) >= MOST_INCOMING) {
        return turn_down(transfers, link, number, "the receiver has too many transfers open.");
    }
    bt_transfer *made = bt_transfers_add(transfers, name, (size_t)total_bytes);
    if (!made) return turn_down(transfers, link, number, "the receiver is out of memory.");
    made->number = number;
    made->other_end = source->name;
    made->incoming = made->known_to_peer = true;
    bt_transfer_route(transfers, made, link);
    bt_transfer_note_news(transfers, made);
    return BT_TRANSFER_HEARD;
}

/* Transfers take turns on a link, so a block of one shows that none has stalled. */
static void renew_waits(const bt_transfers *transfers, bt_link_id link) {
    bt_transfer_range own = bt_transfers_of_link(transfers, link);
    for (size_t i = 0; i < own.count; i++) {
        if (own.items[i]->state == BATON_TRANSFER_MOVING) own.items[i]->expires_us = 0;
    }
}

static bt_transfer_verdict take_block(bt_transfers *transfers, bt_transfer *transfer,
                                      bt_reader *reader) {
    if (!transfer) return BT_TRANSFER_HEARD;
    if (transfer->state != BATON_TRANSFER_MOVING) return BT_TRANSFER_BROKEN;
    transfer->done_bytes +=
        bt_read_block(&transfers->coder, reader, transfer->owned + transfer->done_bytes,
                      transfer->total_bytes - transfer->done_bytes);
    if (reader->failed) return BT_TRANSFER_BROKEN;
    transfer->owes_receipt = true;
    renew_waits(transfers, transfer->link);
    if (transfer->done_bytes == transfer->total_bytes) {
        bt_transfer_enter(transfers, transfer, BATON_TRANSFER_DONE);
    }
    bt_transfer_note_news(transfers, transfer);
    return BT_TRANSFER_ADVANCED;
}

static bt_transfer_verdict take_receipt(bt_transfers *transfers, bt_transfer *transfer,
                                        bt_reader *reader) {
    uint64_t done_bytes = bt_read_varint(reader);
    if (!bt_reader_done(reader)) return BT_TRANSFER_BROKEN;
    if (!transfer) return BT_TRANSFER_HEARD;
    bool whole_blocks = done_bytes % BT_BLOCK_BYTES == 0 || done_bytes == transfer->total_bytes;
    bool rises = done_bytes > transfer->done_bytes || transfer->state == BATON_TRANSFER_OFFERED;
    if (!whole_blocks || !rises || done_bytes > transfer->sent_bytes) return BT_TRANSFER_BROKEN;
    bt_transfer_enter(transfers, transfer, BATON_TRANSFER_MOVING);
    transfer->done_bytes = (size_t)done_bytes;
    bt_transfer_note_news(transfers, transfer);
    if (done_bytes == transfer->total_bytes) {
        bt_transfer_end(transfers, transfer, BATON_TRANSFER_DONE, "");
    }
    return BT_TRANSFER_ADVANCED;
}

static bt_transfer_verdict take_stop(bt_transfers *transfers, bt_transfer *transfer,
                                     bt_reader *reader) {
    char reason[BATON_MAX_REASON_BYTES + 1];
    baton_transfer_state state = (baton_transfer_state)bt_read_at_most(reader, BATON_TRANSFER_LOST);
    bt_read_text(reader, reason, sizeof reason);
    if (!bt_reader_done(reader) || state <= BATON_TRANSFER_DONE) return BT_TRANSFER_BROKEN;
    if (transfer) bt_transfer_end(transfers, transfer, state, reason);
    return BT_TRANSFER_HEARD;
}

bt_transfer_verdict bt_transfers_take(bt_transfers *transfers, const bt_transfer_source *source,
                                      bt_span message) {
    bt_reader reader = bt_reader_over(message.data, message.length);
    unsigned kind = bt_read_u8(&reader);
    uint64_t number = bt_read_varint(&reader);
    if (reader.failed) return BT_TRANSFER_BROKEN;
    if (kind == OFFER) return take_offer(transfers, source, number, &reader);
    bt_transfer *transfer = find_open(transfers, source->link, kind < RECEIPT, number);
    switch (kind) {
    case BLOCK: return take_block(transfers, transfer, &reader);
    case RECEIPT: return take_receipt(transfers, transfer, &reader);
    case WITHDRAW:
    case DECLINE: return take_stop(transfers, transfer, &reader);
    default: return BT_TRANSFER_BROKEN;
    }
}

static bool post(bt_transfers *transfers, const bt_transfer *transfer, unsigned stream) {
    if (transfer->link != BT_TRANSFER_LOCAL) return post_on_link(transfers, transfer->link, stream);
    bt_transfer_source source = {.link = BT_TRANSFER_LOCAL, .name = transfer->own_end};
    bt_span message = {transfers->message.data, transfers->message.length};
    return !transfers->message.failed &&
           bt_transfers_take(transfers, &source, message) != BT_TRANSFER_BROKEN;
}

static void send_talk(bt_transfers *transfers, bt_transfer *transfer) {
    if (transfer->owes_stop) {
        compose_stop(transfers, transfer->incoming ? DECLINE : WITHDRAW, transfer->number,
                     transfer->state, transfer->reason);
        transfer->owes_stop = !post(transfers, transfer, BT_TRANSFER_TALK_STREAM);
    } else if (transfer->owes_receipt) {
        bt_write_varint(compose(transfers, RECEIPT, transfer->number), transfer->done_bytes);
        transfer->owes_receipt = !post(transfers, transfer, BT_TRANSFER_TALK_STREAM);
    } else if (!transfer->known_to_peer && bt_transfer_is_open(transfer)) {
        bt_writer *writer = compose(transfers, OFFER, transfer->number);
        bt_write_varint(writer, transfer->total_bytes);
        bt_write_text(writer, transfer->name);
        transfer->known_to_peer = post(transfers, transfer, BT_TRANSFER_TALK_STREAM);
    }
}

static bool has_room(const bt_transfers *transfers, bt_link_id link) {
    bt_link_info info;
    if (link == BT_TRANSFER_LOCAL) return true;
    if (!bt_link_describe(transfers->endpoint, link, &info)) return false;
    size_t queued_bytes = info.queued_bytes[BT_TRANSFER_DATA_STREAM];
    return queued_bytes < bt_block_window_bytes(&info) && queued_bytes < info.max_queued_bytes / 2;
}

static bool can_send(const bt_transfers *transfers, const bt_transfer *transfer) {
    return !transfer->incoming && transfer->state == BATON_TRANSFER_MOVING &&
           transfer->sent_bytes < transfer->total_bytes && has_room(transfers, transfer->link);
}

/* Returns how many bytes of the transfer went. */
static size_t send_block(bt_transfers *transfers, bt_transfer *transfer) {
    if (!can_send(transfers, transfer)) return 0;
    bt_span rest = {transfer->data + transfer->sent_bytes,
                    transfer->total_bytes - transfer->sent_bytes};
    size_t bytes =
        bt_write_block(&transfers->coder, rest, compose(transfers, BLOCK, transfer->number));
    if (!post(transfers, transfer, BT_TRANSFER_DATA_STREAM)) return 0;
    transfer->sent_bytes += bytes;
    transfer->last_turn = ++transfers->turns;
    return bytes;
}

static bool is_linked(const bt_transfers *transfers, const bt_transfer *transfer) {
    bt_link_info info;
    return transfer->link == BT_TRANSFER_LOCAL ||
           bt_link_describe(transfers->endpoint, transfer->link, &info);
}

/* Of those that have not been found stuck in this send, the one that has waited longest. */
static bt_transfer *next_in_turn(const bt_transfers *transfers) {
    bt_transfer *next = NULL;
    for (size_t i = 0; i < transfers->all.count; i++) {
        bt_transfer *each = transfers->all.items[i];
        if (each->may_send && (!next || each->last_turn < next->last_turn)) next = each;
    }
    return next;
}

void bt_transfers_send(bt_transfers *transfers) {
    bt_link_id last_linked = 0;
    for (size_t i = 0; i < transfers->all.count; i++) {
        bt_transfer *each = transfers->all.items[i];
        if (!each->link) continue;
        if (each->link == last_linked || is_linked(transfers, each)) {
            last_linked = each->link;
            send_talk(transfers, each);
        } else {
            bt_transfers_lose_link(transfers, each->link);
        }
    }
    for (size_t i = 0; i < transfers->all.count; i++) {
        transfers->all.items[i]->may_send = can_send(transfers, transfers->all.items[i]);
    }
    size_t spent_bytes = 0;
    for (bt_transfer *next;
         spent_bytes < BT_BLOCK_BYTES_PER_SEND && (next = next_in_turn(transfers));) {
        size_t bytes = send_block(transfers, next);
        next->may_send = bytes > 0;
        spent_bytes += bytes;
    }
}
