/* The digests' memory, and the making of one. */
#include "replicate/digest.h"

#include "base/numbers.h"
#include "world/audience.h"

#include <math.h>
#include <string.h>

void bt_digests_free(const baton_allocator *allocator, bt_digests *digests) {
    bt_free(allocator, digests->all.items);
    bt_free(allocator, digests->last_round.items);
    bt_free(allocator, digests->next.items);
    bt_past_free(allocator, &digests->past);
    bt_free(allocator, digests->at_slot.items);
}

bool bt_digests_begin(const baton_allocator *allocator, bt_digests *digests, size_t slots) {
    bt_digest_list spare = digests->last_round;
    digests->last_round = digests->all;
    digests->all = spare;
    digests->all.count = 0;
    bt_past_begin_round(&digests->past);
    bt_indices *at_slot = &digests->at_slot;
    if (!BT_RESERVE(allocator, *at_slot, slots) ||
        !BT_RESERVE(allocator, digests->next, digests->last_round.count + 1))
        return false;
    memset(digests->next.items, 0xFF, digests->last_round.count * sizeof(uint32_t));
    memset(at_slot->items + at_slot->count, 0, (slots - at_slot->count) * sizeof(uint32_t));
    at_slot->count = slots;
    return true;
}

/* Makes the snapshot, which has its fields and its lanes, the next of its entity's streak. */
static void lengthen_streak(bt_digests *digests, const bt_row *row, uint64_t revision,
                            bt_snapshot *snapshot) {
    bt_quad uppers[BT_MAX_QUADS];
    uint32_t at = digests->at_slot.items[row->slot];
    if (at >= digests->last_round.count || digests->last_round.items[at].id != row->id ||
        !(snapshot->fields & row->type->motion & row->type->for_everyone) ||
        (snapshot->wide && bt_row_upper_quads(row, snapshot->fields, uppers)) ||
        bt_row_retied(row, revision)) {
        return;
    }
    digests->next.items[at] = (uint32_t)digests->all.count;
    snapshot->previous = digests->last_round.items[at].snapshot;
    unsigned before = bt_past_at(&digests->past, snapshot->previous)->streak;
    snapshot->streak = (uint16_t)(before + (before < BT_PAST_ROUNDS));
}

bt_digest *bt_digests_add(const baton_allocator *allocator, bt_digests *digests, const bt_row *row,
                          uint64_t revision) {
    size_t at = digests->all.count;
    uint32_t position;
    if (!BT_RESERVE(allocator, digests->all, at + 1) ||
        !bt_past_add(allocator, &digests->past, row->type->quad_count, &position)) {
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
    bt_snapshot *snapshot = bt_past_at(&digests->past, position);
    bool wide = bt_row_quads(row, snapshot->quads);
    *snapshot = (bt_snapshot){.fields = fields, .previous = position, .wide = wide};
    lengthen_streak(digests, row, revision, snapshot);

    bt_digest *digest = &digests->all.items[at];
    *digest = (bt_digest){.leave_squared = INFINITY,
                          .id = row->id,
                          .fields = fields,
                          .settled = settled,
                          .snapshot = position};
    digests->at_slot.items[row->slot] = (uint32_t)at;
    digests->all.count = at + 1;
    return digest;
}
