/* A frame's first byte names its kind, and its spare bits hold part of a length or an index. */
#include "link/frame.h"

#include "base/numbers.h"
#include "link/endpoint.h"

enum {
    MESSAGE = 0x80, /* 10000LLL. Any byte below this is the length of a short message. */
    PIECE = 0x88,   /* 10001III */
    SEGMENT = 0xA0, /* 1S1SSLLL */
    LONG_ACK = 0xC0,
    CHALLENGE = 0xC1,
    RESPONSE = 0xC2,
    CLOSE = 0xC3,
    CLOSE_ACK = 0xC4,
    LOW_BITS = 0x07,
    STREAM_SHIFT = 3,
    STREAM_BITS = 0x18,
    HIGH_STREAM_BIT = 0x40,
    LOW_STREAMS = 4,
    TOKEN_BYTES = 4
};

_Static_assert(BT_LINK_STREAMS <= 2 * LOW_STREAMS, "a stream takes three bits");
_Static_assert(BT_MAX_UNRELIABLE_BYTES <= (LOW_BITS + 1) * BT_PIECE_BYTES, "an index takes three");
_Static_assert((int)BT_ONE_PACKET_BYTES == (int)BT_PIECE_BYTES, "what is longer goes in pieces");

static size_t framing_bytes(const bt_frame *frame) {
    switch (frame->kind) {
    case BT_FRAME_MESSAGE: return frame->data.length < MESSAGE ? 1 : 2;
    case BT_FRAME_SEGMENT: return BT_SEGMENT_FRAMING_BYTES;
    case BT_FRAME_LONG_ACK: return 2;
    case BT_FRAME_CHALLENGE:
    case BT_FRAME_RESPONSE: return 1 + TOKEN_BYTES;
    case BT_FRAME_PIECE:
    case BT_FRAME_CLOSE: return 3;
    case BT_FRAME_CLOSE_ACK: break;
    }
    return 1;
}

size_t bt_frame_bytes(const bt_frame *frame) {
    return framing_bytes(frame) + frame->data.length;
}

static unsigned stream_bits(unsigned stream) {
    return (stream % LOW_STREAMS) << STREAM_SHIFT | (stream >= LOW_STREAMS ? HIGH_STREAM_BIT : 0);
}

void bt_write_frame(bt_writer *writer, const bt_frame *frame) {
    unsigned length = (unsigned)frame->data.length;
    switch (frame->kind) {
    case BT_FRAME_MESSAGE:
        if (length >= MESSAGE) bt_write_u8(writer, MESSAGE | length >> 8);
        bt_write_u8(writer, length);
        break;
    case BT_FRAME_PIECE:
        bt_write_u8(writer, PIECE | frame->index);
        bt_write_uint(writer, frame->value, 2);
        break;
    case BT_FRAME_SEGMENT:
        bt_write_u8(writer, SEGMENT | stream_bits(frame->index) | length >> 8);
        bt_write_u8(writer, length);
        bt_write_uint(writer, frame->value, BT_SEGMENT_NUMBER_BITS / 8);
        break;
    case BT_FRAME_LONG_ACK:
        bt_write_u8(writer, LONG_ACK);
        bt_write_u8(writer, length);
        break;
    case BT_FRAME_CHALLENGE:
    case BT_FRAME_RESPONSE:
        bt_write_u8(writer, frame->kind == BT_FRAME_CHALLENGE ? CHALLENGE : RESPONSE);
        bt_write_uint(writer, frame->value, TOKEN_BYTES);
        break;
    case BT_FRAME_CLOSE:
        bt_write_u8(writer, CLOSE);
        bt_write_uint(writer, frame->value, 1);
        bt_write_u8(writer, length);
        break;
    case BT_FRAME_CLOSE_ACK: bt_write_u8(writer, CLOSE_ACK); break;
    }
    bt_write_bytes(writer, frame->data.data, length);
}

static size_t read_length(bt_reader *reader, unsigned lead) {
    return (size_t)(lead & LOW_BITS) << 8 | bt_read_u8(reader);
}

static bt_span read_data(bt_reader *reader, size_t length, size_t least, size_t most) {
    if (length < least || length > most) bt_reader_fail(reader);
    return bt_read_span(reader, length);
}

static bt_frame read_piece(bt_reader *reader, unsigned lead) {
    bt_frame frame = {.kind = BT_FRAME_PIECE, .index = lead & LOW_BITS};
    size_t total = (size_t)bt_read_uint(reader, 2);
    size_t offset = (size_t)frame.index * BT_PIECE_BYTES;
    if (total <= BT_PIECE_BYTES || total > BT_MAX_UNRELIABLE_BYTES || offset >= total) {
        bt_reader_fail(reader);
        return frame;
    }
    frame.value = total;
    frame.data = bt_read_span(reader, BT_MIN(total - offset, (size_t)BT_PIECE_BYTES));
    return frame;
}

static bt_frame read_segment(bt_reader *reader, unsigned lead) {
    bt_frame frame = {.kind = BT_FRAME_SEGMENT, .index = (lead & STREAM_BITS) >> STREAM_SHIFT};
    if (lead & HIGH_STREAM_BIT) frame.index += LOW_STREAMS;
    if (frame.index >= BT_LINK_STREAMS) bt_reader_fail(reader);
    size_t length = read_length(reader, lead);
    frame.value = bt_read_uint(reader, BT_SEGMENT_NUMBER_BITS / 8);
    frame.data = read_data(reader, length, 1, BT_MAX_SEGMENT_BYTES);
    return frame;
}

static bt_frame read_control(bt_reader *reader, unsigned lead) {
    bt_frame frame = {.kind = BT_FRAME_CLOSE_ACK};
    if (lead == LONG_ACK) {
        frame.kind = BT_FRAME_LONG_ACK;
        frame.data = read_data(reader, bt_read_u8(reader), 1, BT_MAX_LONG_ACK_BYTES);
    } else if (lead == CHALLENGE || lead == RESPONSE) {
        frame.kind = lead == CHALLENGE ? BT_FRAME_CHALLENGE : BT_FRAME_RESPONSE;
        frame.value = bt_read_uint(reader, TOKEN_BYTES);
    } else if (lead == CLOSE) {
        frame.kind = BT_FRAME_CLOSE;
        frame.value = bt_read_u8(reader);
        frame.data = bt_read_span(reader, bt_read_u8(reader));
    } else if (lead != CLOSE_ACK) {
        bt_reader_fail(reader);
    }
    return frame;
}

bt_frame bt_read_frame(bt_reader *reader) {
    unsigned lead = bt_read_u8(reader);
    if (lead < PIECE) {
        size_t length = lead < MESSAGE ? lead : read_length(reader, lead);
        return (bt_frame){.kind = BT_FRAME_MESSAGE, .data = bt_read_span(reader, length)};
    }
    if (lead <= (PIECE | LOW_BITS)) return read_piece(reader, lead);
    if ((lead & SEGMENT) == SEGMENT) return read_segment(reader, lead);
    return read_control(reader, lead);
}
