/* The frames that make up a data packet's payload. docs/protocol/link.md has their layout. */
#ifndef BT_LINK_FRAME_H
#define BT_LINK_FRAME_H

#include "link/packet.h"

enum {
    BT_PIECE_BYTES = BT_MAX_PAYLOAD_BYTES - 3, /* Of every piece but a message's last. */
    BT_SEGMENT_FRAMING_BYTES = 4,
    BT_MAX_SEGMENT_BYTES = BT_MAX_PAYLOAD_BYTES - BT_SEGMENT_FRAMING_BYTES,
    BT_SEGMENT_NUMBER_BITS = 16,
    BT_SEGMENT_WINDOW = 4096, /* How far a stream may run ahead of its oldest missing segment. */
    BT_MAX_LONG_ACK_BYTES = 125
};

typedef enum bt_frame_kind {
    BT_FRAME_MESSAGE,   /* A whole unreliable message: `data`. */
    BT_FRAME_PIECE,     /* Piece `index` of an unreliable message of `value` bytes: `data`. */
    BT_FRAME_SEGMENT,   /* Segment `value` of stream `index`: `data`. */
    BT_FRAME_LONG_ACK,  /* `data` carries on the header's bits. */
    BT_FRAME_CHALLENGE, /* `value` is the token, here and in the response. */
    BT_FRAME_RESPONSE,
    BT_FRAME_CLOSE, /* `value` is the code and `data` the reason. */
    BT_FRAME_CLOSE_ACK
} bt_frame_kind;

typedef struct bt_frame {
    bt_frame_kind kind;
    unsigned index;
    uint64_t value;
    bt_span data;
} bt_frame;

size_t bt_frame_bytes(const bt_frame *frame);
void bt_write_frame(bt_writer *writer, const bt_frame *frame);
/* Of a segment's number, only the low bits are read. */
bt_frame bt_read_frame(bt_reader *reader);

#endif
