/* The digests' memory, and the making of one. */
#include "replicate/digest.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

void bt_digests_free(const baton_allocator *allocator, bt_digests *digests) {
    bt_free(allocator, digests->all.items);
    bt_free(allocator, digests->quads.items);
    bt_free(allocator, digests->at_slot.items);
}

bool bt_digests_begin(const baton_allocator *allocator, bt_digests *digests, size_t slots) {
    digests->all.count = digests->quads.count = 0;
    bt_indices *at_slot = &digests->at_slot;
    if (!BT_RESERVE(allocator, *at_slot, slots) || !BT_RESERVE(allocator, digests->quads, 1)) {
        return false;
    }
    memset(at_slot->items + at_slot->count, 0, (slots - at_slot->count) * sizeof(uint32_t));
    at_slot->count = slots;
    return true;
}

bt_digest *bt_digests_add(const baton_allocator *allocator, bt_digests *digests, const bt_row *row,
                          uint64_t revision) {
    size_t at = digests->all.count;
    size_t quads_at = digests->quads.count;
    size_t quads_end = quads_at + row->type->quad_count;
    if (quads_end > UINT32_MAX || !BT_RESERVE(allocator, digests->all, at + 1) ||
        !BT_RESERVE(allocator, digests->quads, quads_end)) {
        return NULL;
    }
    uint64_t fields = 0;
    uint64_t settled = row->owner_changed;
    for (size_t rank = row->type->field_count; rank-- > 0;) {
        uint64_t changed = row->words[rank].bits;
        uint64_t is_new = changed > revision;
        fields = (2 * fields) + is_new;
        settled = BT_MAX(settled, changed & (is_new - 1));
    }
    bt_digest *digest = &digests->all.items[at];
    *digest = (bt_digest){.leave_squared = INFINITY,
                          .id = row->id,
                          .fields = fields,
                          .settled = settled,
                          .quads_at = (uint32_t)quads_at,
                          .wide = bt_row_quads(row, digests->quads.items + quads_at)};
    digests->at_slot.items[row->slot] = (uint32_t)at;
    digests->all.count = at + 1;
    digests->quads.count = quads_end;
    return digest;
}
