/* Coding a data packet's header. */
#include "link/packet.h"

enum {
    HAS_ACK = 0x01,
    WIDE_NUMBER = 0x02,
    WIDE_ACK = 0x04,
    PROMPT = 0x08,
    ALL_FLAGS = 0x0F
};

void bt_write_header(bt_writer *writer, const bt_header *header) {
    unsigned flags = BT_DATA_PACKET;
    if (header->has_ack) flags |= HAS_ACK;
    if (header->wide_number) flags |= WIDE_NUMBER;
    if (header->wide_ack) flags |= WIDE_ACK;
    if (header->prompt) flags |= PROMPT;
    bt_write_u8(writer, flags);
    bt_write_uint(writer, header->connection_id, sizeof header->connection_id);
    bt_write_uint(writer, header->number, bt_packet_number_bits(header->wide_number) / 8);
    if (!header->has_ack) return;
    bt_write_uint(writer, header->ack_newest, bt_packet_number_bits(header->wide_ack) / 8);
    bt_write_u8(writer, header->ack_delay_ms);
    bt_write_bytes(writer, header->ack_earlier, sizeof header->ack_earlier);
}

bt_header bt_read_header(bt_reader *reader) {
    unsigned flags = bt_read_u8(reader);
    if ((flags | ALL_FLAGS) != (BT_DATA_PACKET | ALL_FLAGS)) bt_reader_fail(reader);
    bt_header header = {.has_ack = (flags & HAS_ACK) != 0,
                        .wide_number = (flags & WIDE_NUMBER) != 0,
                        .wide_ack = (flags & WIDE_ACK) != 0,
                        .prompt = (flags & PROMPT) != 0};
    header.connection_id = (uint32_t)bt_read_uint(reader, sizeof header.connection_id);
    header.number = bt_read_uint(reader, bt_packet_number_bits(header.wide_number) / 8);
    if (!header.has_ack) return header;
    header.ack_newest = bt_read_uint(reader, bt_packet_number_bits(header.wide_ack) / 8);
    header.ack_delay_ms = bt_read_u8(reader);
    bt_read_bytes(reader, header.ack_earlier, sizeof header.ack_earlier);
    return header;
}
