/* A slot keeps its block, which fits any message, until the link falls idle. */
#include "link/reassembly.h"

#include "base/memory.h"
#include "link/endpoint.h"

#include <string.h>

void bt_reassembly_free(const baton_allocator *allocator, bt_reassembly *reassembly) {
    for (size_t i = 0; i < BT_REASSEMBLY_SLOTS; i++) bt_free(allocator, reassembly->slots[i].bytes);
    *reassembly = (bt_reassembly){0};
}

/* The message's own slot, or else the first free one, or else the oldest. */
static bt_partial *slot_for(bt_reassembly *reassembly, uint64_t first_packet) {
    bt_partial *best = &reassembly->slots[0];
    for (size_t i = 0; i < BT_REASSEMBLY_SLOTS; i++) {
        bt_partial *slot = &reassembly->slots[i];
        if (slot->missing && slot->first_packet == first_packet) return slot;
        if (best->missing && (!slot->missing || slot->first_packet < best->first_packet)) {
            best = slot;
        }
    }
    return best;
}

bool bt_reassembly_put(const baton_allocator *allocator, bt_reassembly *reassembly, uint64_t packet,
                       const bt_frame *piece, bt_span *message) {
    uint64_t first_packet = packet - piece->index;
    bt_partial *slot = slot_for(reassembly, first_packet);
    if (!slot->bytes) slot->bytes = bt_resize(allocator, NULL, BT_MAX_UNRELIABLE_BYTES, 1);
    if (!slot->bytes) return false;
    if (!slot->missing || slot->first_packet != first_packet || slot->length != piece->value) {
        slot->first_packet = first_packet;
        slot->length = (size_t)piece->value;
        slot->missing = (1U << ((slot->length + BT_PIECE_BYTES - 1) / BT_PIECE_BYTES)) - 1;
    }
    memcpy(slot->bytes + (size_t)piece->index * BT_PIECE_BYTES, piece->data.data,
           piece->data.length);
    slot->missing &= ~(1U << piece->index);
    *message = (bt_span){slot->bytes, slot->length};
    return slot->missing == 0;
}
