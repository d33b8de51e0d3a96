/* An update's size is estimated from its fields' last frame, since its predictions are yet to be
 * made. The values that are not motion are written here, and so measured. */
#include "replicate/entries.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/field_coding.h"

enum {
    ADDRESS_BITS = 2,
    ID_BITS = 8,
    PLAIN_RUN = 128 /* Entries that room is made for at once. */
};

static void describe_arrival(bt_audience audience, const bt_watch *watch, bt_entry *entry) {
    const bt_row *row = watch->row;
    entry->names_owner = row->owner != 0 && !row->type->record;
    for (uint64_t left = bt_watch_audience(audience, watch); left;) {
        const bt_field *field = bt_take_field(row->type, &left);
        if (!bt_field_is_default(row, field)) entry->fields |= bt_field_bit(field);
    }
}

static int64_t stage_values(bt_draft *draft, const bt_watch *watch, bt_entry *entry) {
    size_t start = draft->values.length;
    for (uint64_t left = entry->fields & ~entry->type->motion; left;) {
        const bt_field *field = bt_take_field(entry->type, &left);
        uint64_t since = (bt_watch_whole_fields(watch) & bt_field_bit(field)) ? 0 : watch->revision;
        bt_field_write(watch->row, field, since, &draft->values);
    }
    return 8 * (int64_t)(draft->values.length - start);
}

static int64_t arrival_motion_bits(const bt_row *row, uint64_t fields) {
    int64_t bits = ID_BITS;
    for (fields &= row->type->motion; fields;) {
        const bt_field *field = bt_take_field(row->type, &fields);
        for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
            bits += bt_bit_width(bt_zigzag(bt_row_lane(row, field, lane))) + 1;
        }
    }
    return bits;
}

static int64_t update_motion_bits(const bt_type *type, uint64_t fields, const bt_tuning *tunings) {
    int64_t bits = ADDRESS_BITS;
    for (fields &= type->motion; fields;) bits += tunings[bt_take_field(type, &fields)->id].bits;
    return bits;
}

static baton_result add_quads(bt_frame *frame, const bt_row *row, bt_entry *entry) {
    BT_TRY(bt_frame_reserve_quads(frame, row->type->quad_count));
    entry->quads_at = (uint32_t)frame->quads.count;
    frame->quads.count += row->type->quad_count;
    if (!bt_row_quads(row, frame->quads.items + entry->quads_at)) return BATON_OK;

    if (!BT_RESERVE(frame->allocator, frame->upper_quads, frame->quads.count)) {
        return BATON_ERROR_MEMORY;
    }
    entry->wide =
        bt_row_upper_quads(row, entry->fields, frame->upper_quads.items + entry->quads_at);
    return BATON_OK;
}

static bt_entry_kind kind_of(const bt_sort_item *chosen) {
    return (chosen->key / BT_SERIAL_LIMIT) % BT_ENTRY_KINDS;
}

static baton_result add_entry(bt_draft *draft, const bt_selection *selection,
                              const bt_sort_item *chosen, int64_t *bits) {
    bt_frame *frame = &draft->frame;
    const bt_watches *watches = selection->watches;
    const bt_watch *watch = &watches->all.items[chosen->index];
    /* The row of one that leaves may be a level's pattern, which has a layout of its own. */
    const bt_type *type = &bt_world_layout(watches->unsaid.world)->types[watch->row->type->rank];
    bt_entry entry = {.id = watch->id,
                      .type = type,
                      .owner = watch->row->owner,
                      .place = watch->place,
                      .watch = (uint32_t)chosen->index,
                      .kind = kind_of(chosen)};
    if (entry.kind == BT_ENTRY_UPDATE) {
        entry.fields = bt_watch_news(watches->audience, watch);
        entry.names_owner = bt_watch_names_owner(watch);
        if (!entry.fields && !entry.names_owner) return BATON_OK;
    } else if (entry.kind == BT_ENTRY_ARRIVAL) {
        describe_arrival(watches->audience, watch, &entry);
    }
    if (watch->handed_over && watch->owned) {
        entry.grant_age = (uint32_t)watches->next_number - watch->since_number + 1;
    }
    if (!bt_entry_leaves(&entry)) BT_TRY(add_quads(frame, watch->row, &entry));
    *bits += entry.kind == BT_ENTRY_UPDATE
                 ? update_motion_bits(type, entry.fields, selection->tunings)
                 : arrival_motion_bits(watch->row, entry.fields);
    *bits += (entry.names_owner ? ID_BITS : 0) + stage_values(draft, watch, &entry);
    frame->entries.items[frame->entries.count++] = entry;
    return BATON_OK;
}

/* Nearly every entry is of this kind: an update of motion alone, to something that has a digest
 * and that the viewer has no special right to. Returns how many of `chosen` were, from the first,
 * and are dealt with. Each is estimated as if it had every field that any has. */
static size_t add_plain_updates(bt_frame *frame, const bt_selection *selection,
                                const bt_sort_item *chosen, size_t count, int64_t *bits) {
    const bt_watch *all = selection->watches->all.items;
    const bt_digests *digests = &selection->interest->survey->digests;
    const bt_type *type = all[chosen->index].row->type;
    const uint64_t visible = bt_visible_fields(selection->watches->audience, type, 0);
    const uint64_t unplain = ~type->motion;
    const uint32_t quad_count = type->quad_count;
    const uint64_t end_key = ((chosen->key / BT_SERIAL_LIMIT) + 1) * BT_SERIAL_LIMIT;
    bt_entry *entry = frame->entries.items + frame->entries.count;
    bt_quad *quads = frame->quads.items;
    uint32_t quads_at = (uint32_t)frame->quads.count;
    uint64_t any_fields = 0;
    const bt_sort_item *next = chosen;
    for (const bt_sort_item *end = chosen + count; next < end && next->key < end_key; next++) {
        const bt_watch *watch = &all[next->index];
        const bt_digest *digest = bt_digests_find(digests, watch->slot, watch->id);
        if (!digest || watch->owned | watch->handed_over | watch->admitted) break;
        const bt_snapshot *now = bt_past_at(&digests->past, digest->snapshot);
        if (now->wide) break;
        uint64_t fields = digest->fields;
        if (digest->settled > watch->revision) {
            if (watch->row->owner_changed > watch->revision) break;
            fields = bt_row_changes(watch->row, watch->revision);
        }
        fields &= visible;
        if (fields & unplain) break;
        if (!fields) continue;
        any_fields |= fields;
        *entry++ = (bt_entry){.id = watch->id,
                              .type = type,
                              .fields = fields,
                              .place = watch->place,
                              .quads_at = quads_at,
                              .watch = (uint32_t)next->index,
                              .kind = BT_ENTRY_UPDATE};
        const bt_quad *from = now->quads;
        quads[quads_at++] = *from;
        for (uint32_t i = 1; i < quad_count; i++) quads[quads_at++] = from[i];
    }
    size_t added = (size_t)(entry - frame->entries.items) - frame->entries.count;
    frame->entries.count += added;
    frame->quads.count = quads_at;
    *bits += (int64_t)added * update_motion_bits(type, any_fields, selection->tunings);
    return (size_t)(next - chosen);
}

int64_t bt_convoy_bits(const bt_selection *selection) {
    int64_t bits = 0;
    for (size_t i = 0; i < selection->convoy->platoons.count; i++) {
        const bt_platoon *platoon = &selection->convoy->platoons.items[i];
        bits += (int64_t)platoon->riders.count *
                update_motion_bits(platoon->type, platoon->likely_fields, selection->tunings);
    }
    return bits;
}

baton_result bt_add_entries(bt_draft *draft, const bt_selection *selection,
                            const bt_sort_item *chosen, size_t count, int64_t *bits) {
    bt_frame *frame = &draft->frame;
    if (!BT_RESERVE(draft->allocator, frame->entries, frame->entries.count + count)) {
        return BATON_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count;) {
        size_t most = BT_MIN(count - i, PLAIN_RUN);
        size_t added = 0;
        if (kind_of(&chosen[i]) == BT_ENTRY_UPDATE) {
            const bt_type *type = selection->watches->all.items[chosen[i].index].row->type;
            BT_TRY(bt_frame_reserve_quads(frame, most * type->quad_count));
            added = add_plain_updates(frame, selection, &chosen[i], most, bits);
        }
        if (!added) BT_TRY(add_entry(draft, selection, &chosen[i], bits));
        i += BT_MAX(added, 1);
    }
    return draft->values.failed ? BATON_ERROR_MEMORY : BATON_OK;
}
