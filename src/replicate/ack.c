/* On the wire, an acknowledgement is its three words as varints: at most 30 bytes. */
#include "replicate/ack.h"

#include "base/error.h"

static void shift_in(bt_ack *ack, bool missed) {
    ack->missed[1] = (ack->missed[1] << 1) | (ack->missed[0] >> 63);
    ack->missed[0] = (ack->missed[0] << 1) | missed;
}

void bt_ack_take(bt_ack *ack, uint64_t number) {
    shift_in(ack, false);
    for (; ack->next_number < number; ack->next_number++) shift_in(ack, true);
    ack->next_number = number + 1;
}

bool bt_ack_took(const bt_ack *ack, uint64_t number) {
    if (number + 1 == ack->next_number) return true;
    uint64_t bit = ack->next_number - 2 - number;
    BT_ASSERT(bit < 128);
    return !((ack->missed[bit / 64] >> (bit % 64)) & 1);
}

void bt_ack_write(const bt_ack *ack, bt_writer *writer) {
    bt_write_varint(writer, ack->next_number);
    bt_write_varint(writer, ack->missed[0]);
    bt_write_varint(writer, ack->missed[1]);
}

bt_ack bt_ack_read(bt_reader *reader) {
    bt_ack ack = {.next_number = bt_read_varint(reader)};
    ack.missed[0] = bt_read_varint(reader);
    ack.missed[1] = bt_read_varint(reader);
    return ack;
}
