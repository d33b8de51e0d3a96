/* Puts long unreliable messages back together. A message's pieces travel in consecutive packets,
 * so the number of the first one names it. */
#ifndef BT_LINK_REASSEMBLY_H
#define BT_LINK_REASSEMBLY_H

#include "link/frame.h"

enum {
    BT_REASSEMBLY_SLOTS = 8
};

typedef struct bt_partial {
    uint8_t *bytes;
    uint64_t first_packet;
    size_t length;
    unsigned missing; /* A bit for each piece; 0 in a free slot. */
} bt_partial;

/* All zero is empty. */
typedef struct bt_reassembly {
    bt_partial slots[BT_REASSEMBLY_SLOTS];
} bt_reassembly;

void bt_reassembly_free(const baton_allocator *allocator, bt_reassembly *reassembly);
/* True if this piece completes a message, which lives until the next call. When every slot is
 * taken the oldest message is given up, and so is one for which there is no memory. */
bool bt_reassembly_put(const baton_allocator *allocator, bt_reassembly *reassembly, uint64_t packet,
                       const bt_frame *piece, bt_span *message);

#endif
