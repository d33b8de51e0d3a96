/* An acknowledgement: the newest frame that the receiver took, and which before it it did not. */
#ifndef BT_REPLICATE_ACK_H
#define BT_REPLICATE_ACK_H

#include "base/reader.h"
#include "base/writer.h"

typedef struct bt_ack {
    uint64_t next_number; /* One past the newest frame taken. */
    /* Bit i is set if the frame i + 1 before the newest was not taken. It reaches back further than
     * an unreliable frame's baseline can lie. */
    uint64_t missed[2];
} bt_ack;

/* `number` is at least `next_number`. */
void bt_ack_take(bt_ack *ack, uint64_t number);
/* `number` is the newest, or one of the 128 before it. */
bool bt_ack_took(const bt_ack *ack, uint64_t number);

void bt_ack_write(const bt_ack *ack, bt_writer *writer);
bt_ack bt_ack_read(bt_reader *reader);

#endif
