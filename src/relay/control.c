/* Each writer stands beside its reader. */
#include "relay/control.h"

#include "base/address.h"

void bt_write_control_request(bt_writer *writer, const bt_control_request *request) {
    bt_write_u8(writer, request->kind);
    bt_write_u8(writer, BT_RELAY_VERSION);
    switch (request->kind) {
    case BT_CONTROL_HOST:
        bt_write_title(writer, &request->title);
        bt_write_u8(writer, request->dedicated);
        bt_write_blob(writer, request->game_key.data, request->game_key.length);
        bt_write_bytes(writer, request->proof.data, request->proof.length);
        break;
    case BT_CONTROL_JOIN: bt_write_title(writer, &request->title); break;
    case BT_CONTROL_LIST:
        bt_write_u8(writer, request->listed);
        if (request->listed) bt_write_listing(writer, &request->listing);
        break;
    case BT_CONTROL_BROWSE:
        bt_write_u64(writer, request->query.after);
        bt_write_u64(writer, request->query.fingerprint);
        break;
    case BT_CONTROL_ROLL: bt_write_blob(writer, request->roll.data, request->roll.length); break;
    default: break;
    }
}

bool bt_read_control_request(bt_span message, bt_control_request *request) {
    bt_reader reader = bt_reader_over(message.data, message.length);
    *request = (bt_control_request){.kind = (bt_control_kind)bt_read_u8(&reader)};
    if (bt_read_u8(&reader) != BT_RELAY_VERSION) return false;
    switch (request->kind) {
    case BT_CONTROL_HOST:
        bt_read_title(&reader, &request->title);
        request->dedicated = bt_read_bool(&reader);
        request->game_key = bt_read_blob(&reader, BATON_MAX_GAME_KEY_BYTES);
        request->proof = bt_read_rest(&reader);
        break;
    case BT_CONTROL_JOIN: bt_read_title(&reader, &request->title); break;
    case BT_CONTROL_LIST:
        request->listed = bt_read_bool(&reader);
        if (request->listed) bt_read_listing(&reader, &request->listing);
        break;
    case BT_CONTROL_BROWSE:
        request->query.after = bt_read_u64(&reader);
        request->query.fingerprint = bt_read_u64(&reader);
        break;
    case BT_CONTROL_ROLL:
        request->roll = bt_read_blob(&reader, BT_MAX_LOBBY_MEMBERS * sizeof(uint64_t));
        if (request->roll.length % sizeof(uint64_t)) return false;
        break;
    case BT_CONTROL_HERE:
    case BT_CONTROL_LONG: break;
    default: return false;
    }
    return bt_reader_done(&reader);
}

static void write_place(bt_writer *writer, const bt_placement *place) {
    bt_write_title(writer, &place->title);
    bt_write_u64(writer, place->pass);
    bt_write_bytes(writer, &place->host, BT_KEY_BYTES);
    bt_write_u8(writer, place->host_present);
    bt_write_u8(writer, place->hosting);
    bt_write_u8(writer, place->relay_only);
    bt_write_varint(writer, place->cap_bytes_per_s);
    bt_write_address(writer, &place->public_address);
}

static void read_place(bt_reader *reader, bt_placement *place) {
    bt_read_title(reader, &place->title);
    place->pass = bt_read_u64(reader);
    bt_read_bytes(reader, &place->host, BT_KEY_BYTES);
    place->host_present = bt_read_bool(reader);
    place->hosting = bt_read_bool(reader);
    place->relay_only = bt_read_bool(reader);
    place->cap_bytes_per_s = (uint32_t)bt_read_at_most(reader, UINT32_MAX);
    place->public_address = bt_read_address(reader);
    if (!place->title.code.text[0] || !place->pass) bt_reader_fail(reader);
}

void bt_write_control_answer(bt_writer *writer, const bt_control_answer *answer) {
    bt_write_u8(writer, answer->kind);
    switch (answer->kind) {
    case BT_CONTROL_PLACE: write_place(writer, &answer->place); break;
    case BT_CONTROL_STARTING: bt_write_text(writer, answer->sentence); break;
    case BT_CONTROL_REFUSAL:
        bt_write_u8(writer, answer->placed);
        bt_write_text(writer, answer->sentence);
        break;
    case BT_CONTROL_PAGE: bt_write_page(writer, answer->page); break;
    default: break;
    }
}

bool bt_read_control_answer(bt_span message, bt_control_answer *answer) {
    bt_reader reader = bt_reader_over(message.data, message.length);
    answer->kind = (bt_control_kind)bt_read_u8(&reader);
    switch (answer->kind) {
    case BT_CONTROL_PLACE: read_place(&reader, &answer->place); break;
    case BT_CONTROL_STARTING: bt_read_text(&reader, answer->sentence, BT_SENTENCE_BYTES); break;
    case BT_CONTROL_REFUSAL:
        answer->placed = bt_read_bool(&reader);
        bt_read_text(&reader, answer->sentence, BT_SENTENCE_BYTES);
        break;
    case BT_CONTROL_PAGE: bt_read_page(&reader, answer->page); break;
    default: return false;
    }
    return bt_reader_done(&reader);
}
