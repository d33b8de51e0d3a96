/* An update's size is estimated from its fields' last frame, since its predictions are yet to be
 * made. The values that are not motion are written here, and so measured. */
#include "replicate/entries.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/field_coding.h"

enum {
    ADDRESS_BITS = 2,
    ID_BITS = 8,
    UNTRIED_LANE_BITS = 12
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

/* The frame has room. */
static int64_t stage_motion(bt_frame *frame, const bt_tuning *tunings, const bt_row *row,
                            bt_entry *entry) {
    entry->lanes_at = (uint32_t)frame->lanes.count;
    int64_t *first = frame->lanes.items + frame->lanes.count;
    int64_t *lanes = first;
    int64_t bits = 0;
    for (uint64_t left = entry->fields & entry->type->motion; left;) {
        const bt_field *field = bt_take_field(entry->type, &left);
        uint32_t count = field->shape.lane_count;
        const bt_word *cell = row->words + field->offset;
        for (uint32_t lane = 0; lane < count; lane++) *lanes++ = cell[lane].integer;
        bits += tunings[field->id].bits ? tunings[field->id].bits : count * UNTRIED_LANE_BITS;
    }
    frame->lanes.count += (size_t)(lanes - first);
    return entry->kind == BT_ENTRY_UPDATE ? bits : arrival_lane_bits(first, lanes);
}

baton_result bt_add_entries(bt_draft *draft, const bt_watches *watches, const bt_tuning *tunings,
                            const bt_sort_item *chosen, size_t count, int64_t *bits) {
    bt_frame *frame = &draft->frame;
    const bt_audience audience = watches->audience;
    if (!BT_RESERVE(draft->allocator, frame->entries, frame->entries.count + count)) {
        return BATON_ERROR_MEMORY;
    }
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const bt_watch *watch = &watches->all.items[chosen[i].index];
        bt_entry *entry = &frame->entries.items[frame->entries.count];
        *entry = (bt_entry){.id = watch->id,
                            .type = watch->row->type,
                            .owner = watch->row->owner,
                            .place = watch->place,
                            .watch = (uint32_t)chosen[i].index,
                            .kind = (chosen[i].key / BT_SERIAL_LIMIT) % BT_ENTRY_KINDS};
        if (entry->kind == BT_ENTRY_UPDATE) {
            entry->fields = bt_watch_news(audience, watch);
            entry->names_owner = bt_watch_names_owner(watch);
            if (!entry->fields && !entry->names_owner) continue;
        } else if (entry->kind == BT_ENTRY_ARRIVAL) {
            describe_arrival(audience, watch, entry);
        } else {
            /* The row may be a level's pattern, which has a layout of its own. */
            entry->type = &bt_world_layout(watches->unsaid.world)->types[entry->type->rank];
        }
        if (watch->handed_over && watch->owned) {
            entry->grant_age = (uint32_t)watches->next_number - watch->since_number + 1;
        }
        size_t most_lanes = frame->lanes.count + ((size_t)entry->type->field_count * BT_MAX_LANES);
        if (!BT_RESERVE(draft->allocator, frame->lanes, most_lanes + 1)) return BATON_ERROR_MEMORY;
        sum += (entry->kind == BT_ENTRY_UPDATE ? ADDRESS_BITS : ID_BITS) +
               (entry->names_owner ? ID_BITS : 0) + stage_motion(frame, tunings, watch->row, entry);
        if (entry->fields & ~entry->type->motion) sum += stage_values(draft, watch, entry);
        frame->entries.count++;
    }
    *bits += sum;
    return draft->values.failed ? BATON_ERROR_MEMORY : BATON_OK;
}
