/* Most messages say in their own bytes what they are. A frame is billed as it is coded, and a reply
 * has its request's name only here. */
#include "session/traffic.h"

#include "replicate/billing.h"
#include "replicate/owner_writes.h"
#include "session/state.h"

#include <string.h>

static uint32_t place_of(bt_traffic_names *names, const char *name) {
    for (uint32_t place = 0; place <= names->count; place++) {
        if (strcmp(names->all[place], name) == 0) return place;
    }
    if (names->count == BATON_MAX_TRAFFIC_NAMES) return 0;
    memcpy(names->all[++names->count], name, strlen(name) + 1);
    return names->count;
}

uint32_t bt_traffic_request_name(baton_session *session, const char *name) {
    return place_of(session->traffic.requests, name);
}

static uint32_t first_account_of(const bt_traffic *traffic, baton_traffic_stream stream) {
    return BT_STREAM_ACCOUNTS +
           (((uint32_t)stream - BATON_TRAFFIC_STREAM_VIEW) * traffic->item_count);
}

static uint32_t frame_accounts(const bt_traffic *traffic, bool mirror) {
    return first_account_of(traffic,
                            mirror ? BATON_TRAFFIC_STREAM_MIRROR : BATON_TRAFFIC_STREAM_VIEW);
}

void bt_traffic_bill_reply(baton_session *session, uint32_t name) {
    bt_bill_add(&session->traffic.composed, BT_REPLY_ACCOUNTS + name,
                8 * (uint64_t)session->message.length, 1);
}

/* The message's kind comes first, and is what counts the frame. */
void bt_traffic_bill_frame(baton_session *session, bool mirror, bt_charges items) {
    if (items.count == 0) return;
    bt_bill *bill = &session->traffic.composed;
    uint32_t first_account = frame_accounts(&session->traffic, mirror);
    bt_bill_add(bill, first_account + BT_ITEM_FRAME, 8, 1);
    for (const bt_charge *item = items.items; item < items.items + items.count; item++) {
        bt_bill_add(bill, first_account + item->account, item->bits, item->count);
    }
}

/* Each account has the share of the block that it has of the frame. Rounding the running total, and
 * not each share, leaves nothing over. */
void bt_traffic_bill_block(baton_session *session, bt_charges whole, size_t header_bytes,
                           bool first) {
    if (whole.count == 0 || session->message.failed) return;
    bt_bill *bill = &session->traffic.composed;
    uint64_t whole_bits = 0;
    for (size_t i = 0; i < whole.count; i++) whole_bits += whole.items[i].bits;
    uint64_t block_bits = 8 * (uint64_t)(session->message.length - header_bytes);
    bt_bill_add(bill, whole.items[0].account, 8 * (uint64_t)header_bytes, 0);
    uint64_t passed_bits = 0;
    uint64_t billed_bits = 0;
    for (const bt_charge *each = whole.items; each < whole.items + whole.count; each++) {
        passed_bits += each->bits;
        uint64_t due_bits = passed_bits * block_bits / whole_bits;
        bt_bill_add(bill, each->account, due_bits - billed_bits, first ? each->count : 0);
        billed_bits = due_bits;
    }
}

/* With no default, so that the compiler asks where a new kind belongs. */
static baton_traffic_kind kind_of(bt_message_kind kind) {
    switch (kind) {
    case BT_MESSAGE_HELLO:
    case BT_MESSAGE_JOIN:
    case BT_MESSAGE_WELCOME:
    case BT_MESSAGE_DISMISS:
    case BT_MESSAGE_PROGRESS:
    case BT_MESSAGE_CHALLENGE:
    case BT_MESSAGE_PENDING:
    case BT_MESSAGE_DEMAND:
    case BT_MESSAGE_DESCENT: return BATON_TRAFFIC_JOINING;
    case BT_MESSAGE_WHO:
    case BT_MESSAGE_SIGHTING:
    case BT_MESSAGE_MIRROR_START:
    case BT_MESSAGE_PROOF:
    case BT_MESSAGE_ASK:
    case BT_MESSAGE_VOTE:
    case BT_MESSAGE_MEET: return BATON_TRAFFIC_SUCCESSION;
    case BT_MESSAGE_ACK: return BATON_TRAFFIC_ACKS;
    case BT_MESSAGE_BEAT: return BATON_TRAFFIC_BEATS;
    case BT_MESSAGE_ADDRESSES: return BATON_TRAFFIC_PROBES;
    case BT_MESSAGE_REQUEST:
    case BT_MESSAGE_TIMED_REQUEST: return BATON_TRAFFIC_REQUEST;
    case BT_MESSAGE_REPLY: return BATON_TRAFFIC_REPLY;
    case BT_MESSAGE_MESSAGE:
    case BT_MESSAGE_STREAM_MESSAGE: return BATON_TRAFFIC_MESSAGE;
    case BT_MESSAGE_OWNER_WRITES:
    case BT_MESSAGE_OWNER_WRITES_PART: return BATON_TRAFFIC_FIELD;
    case BT_MESSAGE_VIEW:
    case BT_MESSAGE_VIEW_RELIABLE:
    case BT_MESSAGE_MIRROR:
    case BT_MESSAGE_MIRROR_RELIABLE:
    case BT_MESSAGE_FREIGHT: return BATON_TRAFFIC_FRAMES;
    case BT_MESSAGE_FIRST_OF_PLAY: return BATON_TRAFFIC_INPUT;
    case BT_MESSAGE_LAST_OF_PLAY: break;
    }
    return bt_is_for_play(kind) ? BATON_TRAFFIC_MATCH : BATON_TRAFFIC_UNTRACED;
}

static bt_parcel parcel_in(bt_message_kind kind, bt_reader *reader) {
    if (kind == BT_MESSAGE_TIMED_REQUEST) {
        (void)bt_read_sight(reader);
        kind = BT_MESSAGE_REQUEST;
    } else if (kind == BT_MESSAGE_STREAM_MESSAGE) {
        (void)bt_read_varint(reader);
        (void)bt_read_varint(reader);
        kind = BT_MESSAGE_MESSAGE;
    }
    return bt_read_parcel(reader, kind);
}

static const char *name_of_open_request(const baton_session *session, uint64_t sequence) {
    const bt_queue *open = &session->requester.open;
    for (const bt_queued_parcel *request = bt_queue_first(open); request;
         request = bt_queue_next(open, request)) {
        if (request->sequence == sequence) return request->name;
    }
    return "";
}

static uint32_t account_of_parcel(baton_session *session, bt_message_kind kind, bt_reader *reader,
                                  bool named) {
    bt_traffic *traffic = &session->traffic;
    bt_parcel parcel = parcel_in(kind, reader);
    const char *name = named ? parcel.name : "";
    if (kind_of(kind) == BATON_TRAFFIC_MESSAGE)
        return BT_MESSAGE_ACCOUNTS + place_of(traffic->messages, name);
    if (kind != BT_MESSAGE_REPLY) return BT_REQUEST_ACCOUNTS + place_of(traffic->requests, name);
    if (!session->host) name = name_of_open_request(session, parcel.sequence);
    return BT_REPLY_ACCOUNTS + place_of(traffic->requests, name);
}

/* The reader is past the message's kind. The welcome and a revision come before the writes. */
static void bill_owner_writes(baton_session *session, bt_reader *reader, size_t length) {
    bt_bill *bill = &session->traffic.scratch;
    (void)bt_read_varint(reader);
    (void)bt_read_varint(reader);
    bt_bill_add(bill, BT_ITEM_FRAME, 8 * (uint64_t)(length - reader->left), 1);
    bt_owner_writes_bill(session->world, bt_read_rest(reader), bill);
    uint32_t first_account = first_account_of(&session->traffic, BATON_TRAFFIC_STREAM_OWNER);
    for (size_t i = 0; i < bill->charges.count; i++)
        bill->charges.items[i].account += first_account;
}

/* None for a frame, or a block of one. They live until the next call. */
static bt_charges read_charges(baton_session *session, bt_span message, bool named) {
    bt_bill *bill = &session->traffic.scratch;
    bt_bill_reset(bill);
    bt_reader reader = bt_reader_over(message.data, message.length);
    bt_message_kind kind = (bt_message_kind)bt_read_u8(&reader);
    uint32_t account = kind_of(kind);
    if (account >= BATON_TRAFFIC_REQUEST && account <= BATON_TRAFFIC_MESSAGE) {
        account = account_of_parcel(session, kind, &reader, named);
    }
    if (account == BATON_TRAFFIC_FIELD) {
        bill_owner_writes(session, &reader, message.length);
    } else if (account != BATON_TRAFFIC_FRAMES) {
        bt_bill_add(bill, account, 8 * (uint64_t)message.length, 1);
    }
    return bt_bill_charges(bill);
}

void bt_traffic_label(baton_session *session, bt_link_id link, unsigned stream, bt_span message,
                      bt_charges charges) {
    if (charges.count == 0) charges = read_charges(session, message, true);
    bt_link_label(session->endpoint, link, stream, charges);
}

void bt_traffic_note_message(baton_session *session, bt_span message, bool from_stranger) {
    bt_charges charges = read_charges(session, message, !from_stranger);
    for (size_t i = 0; i < charges.count; i++)
        bt_ledger_add_received(&session->traffic.ledger, charges.items[i]);
}

void bt_traffic_note_frame(baton_session *session, bool mirror, bt_span frame, bt_charges items) {
    bt_ledger *ledger = &session->traffic.ledger;
    uint32_t first_account = frame_accounts(&session->traffic, mirror);
    bt_ledger_add_received(
        ledger, bt_charge_of(first_account + BT_ITEM_FRAME, 1 + (items.count ? 0 : frame.length)));
    for (size_t i = 0; i < items.count; i++) {
        bt_charge charge = items.items[i];
        charge.account += first_account;
        bt_ledger_add_received(ledger, charge);
    }
}
