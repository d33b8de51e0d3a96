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
    /* Each has room for a number an entry, and one more. */
    uint32_t *members, *column;
    bt_frame_space *space;
} encoder;

/* Neighbouring entries of one type and kind. */
typedef struct group {
    const bt_entry *entries;
    size_t count;
    uint64_t any_fields, all_fields; /* Those that any of them has, and that all have. */
    bool names_owners, wide;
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

static void write_members(encoder *coder, size_t count, size_t universe) {
    bt_write_subset(&coder->bits, coder->members, count, universe, coder->column);
}

static void write_places(encoder *coder, const bt_type *type, group placed) {
    for (size_t i = 0; i < placed.count; i++) coder->members[i] = placed.entries[i].place;
    write_members(coder, placed.count, coder->baseline->tables[type->rank].count);
}

static void write_owners(encoder *coder, group carried) {
    size_t count = 0;
    for (uint32_t i = 0; i < carried.count; i++) {
        if (carried.entries[i].names_owner) coder->members[count++] = i;
    }
    write_members(coder, count, carried.count);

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

static void write_fields(encoder *coder, const bt_type *type, uint64_t fields) {
    uint32_t ranks[BATON_MAX_FIELDS];
    uint32_t scratch[BATON_MAX_FIELDS];
    size_t count = 0;
    for (; fields; fields &= fields - 1) ranks[count++] = bt_trailing_zeros(fields);
    bt_write_subset(&coder->bits, ranks, count, type->field_count, scratch);
}

/* Leaves in `members` the entries that have the field, and returns how many they are. */
static size_t write_carriers(encoder *coder, const bt_field *field, group carried) {
    uint32_t *members = coder->members;
    const uint64_t bit = bt_field_bit(field);
    size_t count = 0;
    if (carried.all_fields & bit) {
        for (; count < carried.count; count++) members[count] = (uint32_t)count;
    }
    for (size_t i = count; i < carried.count; i++) {
        members[count] = (uint32_t)i;
        count += (carried.entries[i].fields & bit) != 0;
    }
    if (carried.count > 1) write_members(coder, count, carried.count);
    return count;
}

/* An arrival has no track, nor has an upper half. So each is told from the one before it. */
static void write_unpredicted(encoder *coder, const bt_field *field, group carried, size_t count,
                              bool upper) {
    const bt_quad *quads = upper ? coder->frame->upper_quads.items : coder->frame->quads.items;
    for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
        uint32_t previous = 0;
        for (size_t i = 0; i < count; i++) {
            const bt_entry *entry = &carried.entries[coder->members[i]];
            uint32_t value = upper && !entry->wide
                                 ? 0
                                 : bt_quads_lane(quads + entry->quads_at, field->first_lane + lane);
            coder->column[i] = bt_zigzag32(value - previous);
            previous = value;
        }
        bt_write_column(&coder->bits, coder->column, count);
    }
}

static size_t bits_written(const encoder *coder) {
    return (8 * coder->bits.bytes->length) + coder->bits.held_count;
}

static void try_predictors(encoder *coder, const bt_field *field, group carried, size_t count) {
    const bt_table *table = &coder->baseline->tables[field->type->rank];
    bt_tuning *tuning = &coder->tunings[field->id];
    while (tuning->next < count) {
        const bt_entry *entry = &carried.entries[coder->members[tuning->next]];
        bt_tuning_try(tuning, field, bt_table_entity(table, entry->place),
                      coder->frame->quads.items + entry->quads_at,
                      bt_baseline_moment(coder->baseline, field->type, coder->frame->header.tick),
                      count);
    }
    tuning->next -= (uint32_t)count;
}

static void write_predicted(encoder *coder, const bt_field *field, group carried, size_t count) {
    bt_tuning *tuning = &coder->tunings[field->id];
    bt_write_bits(&coder->bits, tuning->chosen, BT_PREDICTOR_BITS);
    size_t before = bits_written(coder);
    const uint32_t *members = coder->members;
    uint32_t *restrict column = coder->column;
    for (size_t at = field->first_lane; at < field->first_lane + field->shape.lane_count; at++) {
        const bt_quad *errors = coder->space->errors.items + (at / BT_QUAD_LANES * carried.count);
        size_t lane = at % BT_QUAD_LANES;
        for (size_t i = 0; i < count; i++) column[i] = errors[members[i]].lanes[lane];
        bt_write_column(&coder->bits, column, count);
    }
    tuning->bits = (uint32_t)((bits_written(coder) - before) / BT_MAX(count, 1)) + 1;
    try_predictors(coder, field, carried, count);
}

typedef struct quad_weights {
    bt_quad newer, older;
} quad_weights;

static quad_weights weigh_quad(const encoder *coder, const bt_type *type, size_t quad,
                               bt_timing timing) {
    bt_moment moment = bt_baseline_moment(coder->baseline, type, coder->frame->header.tick);
    quad_weights all = {{{0}}, {{0}}};
    for (uint64_t left = type->quads[quad].fields; left;) {
        const bt_field *field = bt_take_field(type, &left);
        bt_weights weights = bt_weigh(timing, coder->tunings[field->id].chosen, moment);
        for (size_t at = field->first_lane; at < field->first_lane + field->shape.lane_count;
             at++) {
            if (at / BT_QUAD_LANES != quad) continue;
            all.newer.lanes[at % BT_QUAD_LANES] = weights.newer;
            all.older.lanes[at % BT_QUAD_LANES] = weights.older;
        }
    }
    return all;
}

/* The errors of one quad of every update. Those of a field that an update leaves out are unused. */
static void find_errors(const encoder *coder, const bt_type *type, size_t quad, group updates,
                        bt_quad *restrict errors) {
    const bt_table table = coder->baseline->tables[type->rank];
    const bt_quad_form form = type->quads[quad];
    const bt_quad *quads = coder->frame->quads.items + quad;
    const bt_entry *end = updates.entries + updates.count;
    for (const bt_entry *entry = updates.entries; entry < end;) {
        const bt_timing timing = bt_table_entity(&table, entry->place)->timing;
        const quad_weights all = weigh_quad(coder, type, quad, timing);
        for (; entry < end; entry++, errors++) {
            const bt_tracked *entity = bt_table_entity(&table, entry->place);
            if (entity->timing != timing) break;
            const bt_quad *now = &quads[entry->quads_at];
            BT_VECTOR_LOOP
            for (size_t i = 0; i < BT_QUAD_LANES; i++) {
                bt_weights weights = {all.newer.lanes[i], all.older.lanes[i]};
                bt_guess guess = bt_track_guess(&entity->tracks[quad], i, weights);
                errors->lanes[i] = bt_error_of(&form, i, guess, now->lanes[i]);
            }
        }
    }
}

static void write_contents(encoder *coder, const bt_type *type, group carried) {
    if (carried.count == 0) return;
    if (bt_type_is_ordinary(type)) coder->carried += carried.count;
    bool plain = !carried.names_owners && !carried.wide;
    bt_write_bit(&coder->bits, plain);
    if (!plain) {
        bt_write_bit(&coder->bits, carried.wide);
        write_owners(coder, carried);
    }
    write_fields(coder, type, carried.any_fields);

    bool predicted = carried.entries[0].kind == BT_ENTRY_UPDATE;
    for (size_t quad = 0; predicted && quad < type->quad_count; quad++) {
        if (!(type->quads[quad].fields & carried.any_fields)) continue;
        find_errors(coder, type, quad, carried,
                    coder->space->errors.items + (quad * carried.count));
    }
    for (uint64_t left = carried.any_fields; left;) {
        const bt_field *field = bt_take_field(type, &left);
        size_t count = write_carriers(coder, field, carried);
        if (field->shape.lane_count == 0) continue;
        if (predicted) {
            write_predicted(coder, field, carried, count);
        } else {
            write_unpredicted(coder, field, carried, count, false);
        }
        if (carried.wide) write_unpredicted(coder, field, carried, count, true);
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
        taken.wide |= entry->wide;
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
    if (!BT_RESERVE(frame->allocator, space->numbers, 2 * (count + 1)) ||
        !BT_RESERVE(frame->allocator, space->errors, frame->quads.count)) {
        return BATON_ERROR_MEMORY;
    }
    encoder coder = {.bits = {.bytes = writer},
                     .frame = frame,
                     .baseline = baseline,
                     .audience = audience,
                     .tunings = tunings,
                     .members = space->numbers.items,
                     .column = space->numbers.items + count + 1,
                     .space = space};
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
