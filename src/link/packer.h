/* Packs a link's frames into as few packets as hold them, and seals and records each one. */
#ifndef BT_LINK_PACKER_H
#define BT_LINK_PACKER_H

#include "link/link.h"

typedef struct bt_packer {
    bt_port *port;
    bt_link *link;
    bool started; /* A packet is being filled, and there is room to record it. */
    bool prompt;
    bool failed; /* Memory ran out. What was not packed waits for a later flush. */
    bt_cargo cargo;
    size_t length;
    uint8_t payload[BT_MAX_PAYLOAD_BYTES];
} bt_packer;

void bt_packer_begin(bt_packer *packer, bt_port *port, bt_link *link);
/* Makes sure that a packet is being filled, even if it stays empty. */
bool bt_packer_start(bt_packer *packer);
/* Adds to the packet being filled if the frame fits, and otherwise to the next. */
bool bt_packer_add(bt_packer *packer, const bt_frame *frame);
/* How long a segment would fill the packet being filled, or the next if that is nearly full. */
size_t bt_packer_segment_room(const bt_packer *packer);
/* Sends the packet being filled, if there is one. */
void bt_packer_seal(bt_packer *packer);

/* Challenges the path's candidate, if that is due and has been paid for. Nothing may be packed. */
void bt_packer_challenge(bt_packer *packer);

#endif
