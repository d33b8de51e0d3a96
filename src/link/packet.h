/* The header of a data packet, which travels in the clear and is covered by the tag:
 *
 *     flags 1, connection id 4, number 2 or 4, [newest 2 or 4, delay 1, earlier 2]
 */
#ifndef BT_LINK_PACKET_H
#define BT_LINK_PACKET_H

#include "base/writer.h"
#include "link/cipher.h"

#include <baton/transport.h>

enum {
    BT_DATA_PACKET = 0x80, /* Set in the first byte of a data packet, and of no other. */
    BT_RELAY_ROOM_BYTES = 32,
    BT_MAX_PACKET_BYTES = BATON_MAX_DATAGRAM_BYTES - BT_RELAY_ROOM_BYTES,
    BT_MAX_HEADER_BYTES = 16,
    /* The same under any header, so that what was sent once can always be sent again. */
    BT_MAX_PAYLOAD_BYTES = BT_MAX_PACKET_BYTES - BT_MAX_HEADER_BYTES - BT_TAG_BYTES,
    BT_HEADER_ACK_BYTES = 2,
    BT_ACK_DELAY_UNKNOWN = 255
};

typedef struct bt_header {
    uint32_t connection_id; /* The receiver's. */
    bool prompt;            /* The sender waits for the ack. */
    bool wide_number, has_ack, wide_ack;
    uint64_t number, ack_newest; /* Once read, only their low bits. */
    uint8_t ack_delay_ms;
    uint8_t ack_earlier[BT_HEADER_ACK_BYTES];
} bt_header;

/* How many of a packet number's bits travel. */
static inline unsigned bt_packet_number_bits(bool wide) {
    return wide ? 32 : 16;
}

void bt_write_header(bt_writer *writer, const bt_header *header);
bt_header bt_read_header(bt_reader *reader);

#endif
