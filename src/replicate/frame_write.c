/* Writes a frame: its header, and a section for each type that has entries. frame_read.c follows it
 * function for function. */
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
    bt_tuning *tunings;
    size_t carried;
    uint64_t *column, *cursors; /* With room for four numbers an entry, and for one. */
    bt_sample *samples;         /* And for one of these. */
} encoder;

/* Neighbouring entries of one type and kind. */
typedef struct group {
    const bt_entry *entries;
    size_t count;
    uint64_t any_fields, all_fields; /* Those that any of them has, and that all have. */
    bool names_owners;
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
    for (size_t i = 0; carried.names_owners && i < carried.count; i++) {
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

static void write_masks(encoder *coder, const bt_type *type, group carried) {
    uint64_t ranks[BATON_MAX_FIELDS];
    size_t rank_count = 0;
    for (uint64_t left = carried.any_fields; left;) {
        ranks[rank_count++] = bt_take_field(type, &left)->rank;
    }
    bt_write_subset(&coder->bits, ranks, rank_count, type->field_count);

    for (uint64_t left = carried.any_fields; left && carried.count > 1;) {
        uint64_t bit = bt_field_bit(bt_take_field(type, &left));
        size_t count = (carried.all_fields & bit) ? carried.count : 0;
        for (size_t i = count; i < carried.count; i++) {
            coder->column[count] = i;
            count += (carried.entries[i].fields & bit) != 0;
        }
        bt_write_subset(&coder->bits, coder->column, count, carried.count);
    }
}

/* Takes the field's lanes, and for an update its track, from each entry that has it. */
static size_t take_samples(encoder *coder, const bt_field *field, group carried) {
    const bt_table *table = &coder->baseline->tables[field->type->rank];
    bool predicted = carried.entries[0].kind == BT_ENTRY_UPDATE;
    uint64_t *tracks = predicted ? bt_baseline_track(coder->baseline, field, 0) : coder->column;
    const size_t stride = predicted ? table->stride : 0;
    const size_t lane_count = field->shape.lane_count;
    const unsigned rank = field->rank;
    const int64_t *lanes = coder->frame->lanes.items;
    uint64_t *cursors = coder->cursors;
    bt_sample *sample = coder->samples;
    for (size_t i = 0; i < carried.count; i++) {
        size_t has = (carried.entries[i].fields >> rank) & 1;
        *sample = (bt_sample){tracks + (carried.entries[i].place * stride), lanes + cursors[i]};
        cursors[i] += has * lane_count;
        sample += has;
    }
    return (size_t)(sample - coder->samples);
}

/* An arrival has no track, so its lane is told from that of the arrival before it. */
static void write_arriving(encoder *coder, const bt_field *field, size_t count) {
    for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
        uint64_t previous = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t value = (uint64_t)coder->samples[i].lanes[lane];
            coder->column[i] = bt_zigzag((int64_t)(value - previous));
            previous = value;
        }
        bt_write_column(&coder->bits, coder->column, count);
    }
}

static size_t bits_written(const encoder *coder) {
    return (8 * coder->bits.bytes->length) + coder->bits.held_count;
}

static void write_predicted(encoder *coder, const bt_field *field, size_t count) {
    bt_moment moment = bt_baseline_moment(coder->baseline, field->type, coder->frame->header.tick);
    bt_tuning *tuning = &coder->tunings[field->id];
    bt_predictor predictor = bt_tune(tuning, coder->samples, count, &field->shape, moment);
    bt_write_bits(&coder->bits, predictor, BT_PREDICTOR_BITS);
    bt_sample_errors(coder->samples, count, &field->shape, predictor, moment, coder->column);
    size_t before = bits_written(coder);
    for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
        bt_write_column(&coder->bits, coder->column + (lane * count), count);
    }
    tuning->bits = (uint32_t)((bits_written(coder) - before) / BT_MAX(count, 1)) + 1;
}

static void write_contents(encoder *coder, const bt_type *type, group carried) {
    if (carried.count == 0) return;
    if (bt_type_is_ordinary(type)) coder->carried += carried.count;
    write_owners(coder, carried);
    write_masks(coder, type, carried);
    for (size_t i = 0; i < carried.count; i++) coder->cursors[i] = carried.entries[i].lanes_at;
    for (uint64_t left = carried.any_fields & type->motion; left;) {
        const bt_field *field = bt_take_field(type, &left);
        size_t count = take_samples(coder, field, carried);
        if (carried.entries[0].kind == BT_ENTRY_UPDATE) {
            write_predicted(coder, field, count);
        } else {
            write_arriving(coder, field, count);
        }
    }
}

/* The entries from `*at` that are of this type and kind. */
static group take_group(const bt_frame *frame, size_t *at, const bt_type *type,
                        bt_entry_kind kind) {
    group taken = {.entries = frame->entries.items + *at, .all_fields = UINT64_MAX};
    const bt_entry *end = frame->entries.items + frame->entries.count;
    const bt_entry *entry = taken.entries;
    for (; entry < end && entry->type == type && entry->kind == kind; entry++) {
        taken.any_fields |= entry->fields;
        taken.all_fields &= entry->fields;
        taken.names_owners |= entry->names_owner;
    }
    taken.count = (size_t)(entry - taken.entries);
    *at += taken.count;
    return taken;
}

/* Writes the entries of the type that starts at `at`, and returns where the next starts. */
static size_t write_section(encoder *coder, size_t at) {
    const bt_entry *entries = coder->frame->entries.items;
    const bt_type *type = entries[at].type;
    bool only_updates = entries[at].kind == BT_ENTRY_UPDATE;
    group groups[BT_ENTRY_KINDS];
    for (bt_entry_kind kind = 0; kind < BT_ENTRY_KINDS; kind++) {
        groups[kind] = take_group(coder->frame, &at, type, kind);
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
                            bt_tuning *tunings, bt_frame_space *space, bt_writer *writer) {
    size_t count = frame->entries.count;
    if (!BT_RESERVE(frame->allocator, space->numbers, ((BT_MAX_LANES + 1) * count) + 1) ||
        !BT_RESERVE(frame->allocator, space->samples, count + 1)) {
        return BATON_ERROR_MEMORY;
    }
    encoder coder = {.bits = {.bytes = writer},
                     .frame = frame,
                     .baseline = baseline,
                     .audience = audience,
                     .tunings = tunings,
                     .column = space->numbers.items,
                     .cursors = space->numbers.items + (BT_MAX_LANES * count),
                     .samples = space->samples.items};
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
    space->carried = coder.carried;
    return BATON_OK;
}
