/* Writes a frame: its header, a section for each type that has entries, and then the values of the
 * fields that are not motion. frame_read.c follows it function for function. */
#include "replicate/frame_coding.h"

#include "base/error.h"
#include "base/numbers.h"
#include "replicate/column.h"
#include "replicate/subset.h"
#include "world/ids.h"

typedef struct encoder {
    bt_bit_writer bits;
    const bt_frame *frame;
    const bt_baseline *baseline;
    bt_audience audience;
    uint64_t *column, *cursors; /* With room for two numbers an entry, and for one. */
} encoder;

/* Neighbouring entries of one type and kind. */
typedef struct group {
    const bt_entry *entries;
    size_t count;
} group;

static void write_header(encoder *coder) {
    const bt_frame_header *header = &coder->frame->header;
    const bt_baseline_mark *mark = &coder->baseline->mark;
    uint64_t skipped = header->number - mark->next_number;
    bt_write_bits(&coder->bits, header->number, BT_FRAME_NUMBER_BITS);
    bt_write_number(&coder->bits, skipped);

    uint64_t ticks = header->tick - mark->tick;
    bool steady = ticks == (skipped + 1) * mark->tick_step;
    bool usual = steady && header->complete && header->current;
    bt_write_bit(&coder->bits, usual);
    if (!usual) {
        bt_write_bit(&coder->bits, header->complete);
        bt_write_bit(&coder->bits, header->current);
        bt_write_number(&coder->bits, ticks);
    }
    if (coder->audience.mirror) {
        bt_write_number(&coder->bits,
                        bt_zigzag((int64_t)(header->next_serial - mark->next_serial)));
    }
}

static void write_id(encoder *coder, uint64_t id, uint64_t previous) {
    bool follows = id == previous + bt_id_of(1, 0);
    bt_write_bit(&coder->bits, follows);
    if (follows) return;
    bt_write_number(&coder->bits, bt_zigzag((int64_t)(bt_id_serial(id) - bt_id_serial(previous))));
    bt_write_number(&coder->bits, bt_id_term(id ^ previous));
}

static void write_ids(encoder *coder, group named) {
    bt_write_number(&coder->bits, named.count);
    uint64_t previous = coder->baseline->mark.newest_id;
    for (size_t i = 0; i < named.count; i++) {
        write_id(coder, named.entries[i].id, previous);
        previous = named.entries[i].id;
    }
}

static void write_places(encoder *coder, const bt_type *type, group placed) {
    for (size_t i = 0; i < placed.count; i++) coder->column[i] = placed.entries[i].place;
    bt_write_subset(&coder->bits, coder->column, placed.count,
                    coder->baseline->tables[type->rank].count);
}

static void write_owners(encoder *coder, group carried) {
    size_t count = 0;
    for (size_t i = 0; i < carried.count; i++) {
        if (carried.entries[i].names_owner) coder->column[count++] = i;
    }
    bt_write_subset(&coder->bits, coder->column, count, carried.count);

    uint64_t previous = coder->audience.viewer;
    for (size_t i = 0; count > 0 && i < carried.count; i++) {
        const bt_entry *entry = &carried.entries[i];
        if (!entry->names_owner) continue;
        write_id(coder, entry->owner, previous);
        previous = entry->owner;
        if (bt_viewer_is(coder->audience, entry->owner)) {
            bt_write_number(&coder->bits, entry->grant_age);
        }
    }
}

/* Returns the fields that any entry has. */
static uint64_t write_masks(encoder *coder, const bt_type *type, group carried) {
    uint64_t any = 0;
    for (size_t i = 0; i < carried.count; i++) any |= carried.entries[i].fields;
    uint64_t ranks[BATON_MAX_FIELDS];
    size_t rank_count = 0;
    for (uint64_t left = any; left;) ranks[rank_count++] = bt_take_field(type, &left)->rank;
    bt_write_subset(&coder->bits, ranks, rank_count, type->field_count);

    for (uint64_t left = any; left && carried.count > 1;) {
        uint64_t bit = bt_field_bit(bt_take_field(type, &left));
        size_t count = 0;
        for (size_t i = 0; i < carried.count; i++) {
            if (carried.entries[i].fields & bit) coder->column[count++] = i;
        }
        bt_write_subset(&coder->bits, coder->column, count, carried.count);
    }
    return any;
}

/* An arrival has no track, so its lane is told from that of the arrival before it. */
static void write_lane(encoder *coder, const bt_field *field, group carried) {
    bool predicted = carried.entries[0].kind == BT_ENTRY_UPDATE;
    uint64_t previous = 0;
    size_t count = 0;
    for (size_t i = 0; i < carried.count; i++) {
        if (!(carried.entries[i].fields & bt_field_bit(field))) continue;
        uint64_t at = coder->cursors[i]++;
        uint64_t lane = (uint64_t)coder->frame->lanes.items[at];
        coder->column[count++] =
            predicted ? coder->frame->errors.items[at] : bt_zigzag((int64_t)(lane - previous));
        previous = lane;
    }
    bt_write_column(&coder->bits, coder->column, count);
}

static void write_contents(encoder *coder, const bt_type *type, group carried) {
    if (carried.count == 0) return;
    write_owners(coder, carried);
    uint64_t any = write_masks(coder, type, carried);
    for (size_t i = 0; i < carried.count; i++) coder->cursors[i] = carried.entries[i].lanes_at;
    for (uint64_t left = any & type->motion; left;) {
        const bt_field *field = bt_take_field(type, &left);
        if (carried.entries[0].kind == BT_ENTRY_UPDATE) {
            bt_write_bits(&coder->bits, coder->frame->predictors[field->id], BT_PREDICTOR_BITS);
        }
        for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
            write_lane(coder, field, carried);
        }
    }
}

/* Writes the entries of the type that starts at `at`, and returns where the next starts. */
static size_t write_section(encoder *coder, size_t at) {
    const bt_entry *entries = coder->frame->entries.items;
    const bt_type *type = entries[at].type;
    bool only_updates = entries[at].kind == BT_ENTRY_UPDATE;
    group groups[BT_ENTRY_KINDS] = {0};
    for (; at < coder->frame->entries.count && entries[at].type == type; at++) {
        group *kind = &groups[entries[at].kind];
        if (kind->count++ == 0) kind->entries = &entries[at];
    }

    bt_write_bit(&coder->bits, only_updates);
    if (!only_updates) {
        write_places(coder, type, groups[BT_ENTRY_DEPARTURE]);
        write_ids(coder, groups[BT_ENTRY_RECALL]);
        write_ids(coder, groups[BT_ENTRY_ARRIVAL]);
        write_contents(coder, type, groups[BT_ENTRY_ARRIVAL]);
    }
    write_places(coder, type, groups[BT_ENTRY_UPDATE]);
    write_contents(coder, type, groups[BT_ENTRY_UPDATE]);
    return at;
}

baton_result bt_frame_write(bt_frame *frame, const bt_baseline *baseline, bt_audience audience,
                            const uint8_t *values, bt_writer *writer) {
    size_t count = frame->entries.count;
    if (!BT_RESERVE(frame->allocator, frame->scratch, (3 * count) + 1)) return BATON_ERROR_MEMORY;
    encoder coder = {.bits = {.bytes = writer},
                     .frame = frame,
                     .baseline = baseline,
                     .audience = audience,
                     .column = frame->scratch.items,
                     .cursors = frame->scratch.items + (2 * count)};
    frame->header.tick_step = (frame->header.tick - baseline->mark.tick) /
                              (frame->header.number - baseline->mark.next_number + 1);

    write_header(&coder);
    uint32_t next_rank = 0;
    for (size_t at = 0; at < count;) {
        uint32_t rank = frame->entries.items[at].type->rank;
        bt_write_number(&coder.bits, rank - next_rank + 1);
        next_rank = rank + 1;
        at = write_section(&coder, at);
    }
    bt_write_number(&coder.bits, 0);
    bt_finish_writing_bits(&coder.bits);

    for (size_t i = 0; i < count; i++) {
        const bt_entry *entry = &frame->entries.items[i];
        if (entry->value_bytes)
            bt_write_bytes(writer, &values[entry->values_at], entry->value_bytes);
    }
    if (writer->failed) return BT_FAIL(BATON_ERROR_MEMORY, "there is no room for a frame.");
    return BATON_OK;
}
