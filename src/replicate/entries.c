/* An update's size is estimated from its fields' last frame, since its predictions are yet to be
 * made. The values that are not motion are written here, and so measured. */
#include "replicate/entries.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/field_coding.h"

#include <string.h>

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

static int64_t arrival_lane_bits(const int64_t *lanes, const int64_t *end) {
    int64_t bits = 0;
    for (; lanes < end; lanes++) bits += bt_bit_width(bt_zigzag(*lanes)) + 1;
    return bits;
}

/* Copies the lanes of these motion fields, and adds what they are likely to cost as an update. */
static inline int64_t *copy_lanes(const bt_row *row, uint64_t fields, const bt_tuning *tunings,
                                  int64_t *restrict lanes, int64_t *bits) {
    const bt_field *all = row->type->fields;
    for (; fields; fields &= fields - 1) {
        const bt_field *field = &all[bt_trailing_zeros(fields)];
        const bt_word *cell = row->words + field->offset;
        uint32_t count = field->shape.lane_count;
        /* A cell with several lanes has at least as many words as the most. */
        if (count > 1) memcpy(lanes, cell, BT_MAX_LANES * sizeof *cell);
        lanes[0] = cell->integer;
        lanes += count;
        *bits += tunings[field->id].bits;
    }
    return lanes;
}

static bool reserve_lanes(bt_frame *frame, const bt_type *type, size_t entries) {
    size_t most = frame->lanes.count + (((entries * type->field_count) + 1) * BT_MAX_LANES);
    return most <= UINT32_MAX && BT_RESERVE(frame->allocator, frame->lanes, most);
}

static bt_entry_kind kind_of(const bt_sort_item *chosen) {
    return (chosen->key / BT_SERIAL_LIMIT) % BT_ENTRY_KINDS;
}

static bool add_entry(bt_draft *draft, const bt_watches *watches, const bt_tuning *tunings,
                      const bt_sort_item *chosen, int64_t *bits) {
    bt_frame *frame = &draft->frame;
    const bt_watch *watch = &watches->all.items[chosen->index];
    /* The row of one that leaves may be a level's pattern, which has a layout of its own. */
    const bt_type *type = &bt_world_layout(watches->unsaid.world)->types[watch->row->type->rank];
    bt_entry entry = {.id = watch->id,
                      .type = type,
                      .owner = watch->row->owner,
                      .place = watch->place,
                      .lanes_at = (uint32_t)frame->lanes.count,
                      .watch = (uint32_t)chosen->index,
                      .kind = kind_of(chosen)};
    if (entry.kind == BT_ENTRY_UPDATE) {
        entry.fields = bt_watch_news(watches->audience, watch);
        entry.names_owner = bt_watch_names_owner(watch);
        if (!entry.fields && !entry.names_owner) return true;
    } else if (entry.kind == BT_ENTRY_ARRIVAL) {
        describe_arrival(watches->audience, watch, &entry);
    }
    if (watch->handed_over && watch->owned) {
        entry.grant_age = (uint32_t)watches->next_number - watch->since_number + 1;
    }
    if (!reserve_lanes(frame, type, 1)) return false;
    int64_t *first = frame->lanes.items + frame->lanes.count;
    int64_t update_bits = ADDRESS_BITS;
    const int64_t *end =
        copy_lanes(watch->row, entry.fields & type->motion, tunings, first, &update_bits);
    frame->lanes.count += (size_t)(end - first);
    *bits +=
        (entry.kind == BT_ENTRY_UPDATE ? update_bits : ID_BITS + arrival_lane_bits(first, end)) +
        (entry.names_owner ? ID_BITS : 0) + stage_values(draft, watch, &entry);
    frame->entries.items[frame->entries.count++] = entry;
    return true;
}

/* Nearly every entry is of this kind: an update of motion alone, to something that the viewer has
 * no special right to. Returns how many of `chosen` were, from the first, and are dealt with. */
static size_t add_plain_updates(bt_frame *frame, const bt_watches *watches,
                                const bt_tuning *tunings, const bt_sort_item *chosen, size_t count,
                                int64_t *bits) {
    const bt_watch *all = watches->all.items;
    const bt_type *type = all[chosen->index].row->type;
    const uint64_t visible = bt_visible_fields(watches->audience, type, 0);
    const uint64_t motion = type->motion;
    const uint64_t end_key = ((chosen->key / BT_SERIAL_LIMIT) + 1) * BT_SERIAL_LIMIT;
    bt_entry *entry = frame->entries.items + frame->entries.count;
    int64_t *const first_lane = frame->lanes.items;
    int64_t *lanes = first_lane + frame->lanes.count;
    int64_t sum = 0;
    size_t i = 0;
    for (; i < count && chosen[i].key < end_key; i++) {
        const bt_watch *watch = &all[chosen[i].index];
        const bt_row *row = watch->row;
        uint64_t fields = bt_row_changes(row, watch->revision) & visible;
        if (watch->owned | watch->handed_over | watch->admitted || (fields & ~motion) ||
            row->owner_changed > watch->revision) {
            break;
        }
        *entry = (bt_entry){.id = watch->id,
                            .type = type,
                            .fields = fields,
                            .place = watch->place,
                            .lanes_at = (uint32_t)(lanes - first_lane),
                            .watch = (uint32_t)chosen[i].index,
                            .kind = BT_ENTRY_UPDATE};
        lanes = copy_lanes(row, fields, tunings, lanes, &sum);
        entry += fields != 0;
    }
    size_t added = (size_t)(entry - frame->entries.items) - frame->entries.count;
    frame->entries.count += added;
    frame->lanes.count = (size_t)(lanes - first_lane);
    *bits += sum + (ADDRESS_BITS * (int64_t)added);
    return i;
}

baton_result bt_add_entries(bt_draft *draft, const bt_watches *watches, const bt_tuning *tunings,
                            const bt_sort_item *chosen, size_t count, int64_t *bits) {
    bt_frame *frame = &draft->frame;
    if (!BT_RESERVE(draft->allocator, frame->entries, frame->entries.count + count)) {
        return BATON_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count;) {
        size_t most = BT_MIN(count - i, PLAIN_RUN);
        size_t added = 0;
        if (kind_of(&chosen[i]) == BT_ENTRY_UPDATE) {
            if (!reserve_lanes(frame, watches->all.items[chosen[i].index].row->type, most)) {
                return BATON_ERROR_MEMORY;
            }
            added = add_plain_updates(frame, watches, tunings, &chosen[i], most, bits);
        }
        if (!added && !add_entry(draft, watches, tunings, &chosen[i], bits)) {
            return BATON_ERROR_MEMORY;
        }
        i += BT_MAX(added, 1);
    }
    return draft->values.failed ? BATON_ERROR_MEMORY : BATON_OK;
}
