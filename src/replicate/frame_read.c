/* Reads what frame_write.c wrote.
 *
 * No count is trusted. An entry either has a place in the baseline or is named by id, and the two
 * together are held to what a world may have; so that bounds both a frame's memory and the
 * baseline's, which frames that are never committed could otherwise fill past the world's. */
#include "replicate/frame_coding.h"

#include "base/error.h"
#include "base/numbers.h"
#include "replicate/column.h"
#include "replicate/subset.h"
#include "world/ids.h"

typedef struct decoder {
    bt_bit_reader *bits;
    bt_frame *frame;
    const bt_baseline *baseline;
    bt_audience audience;
    uint64_t *column, *cursors; /* With room for two numbers an entry, and for one. */
    size_t max_entities;
    size_t entities; /* The game's, in the baseline or named by id so far. */
} decoder;

/* Neighbouring entries of one type and kind. They move when the next group is added. */
typedef struct group {
    bt_entry *entries;
    size_t count;
} group;

bt_frame_address bt_frame_read_address(bt_bit_reader *reader) {
    bt_frame_address address = {.low_number = bt_read_bits(reader, BT_FRAME_NUMBER_BITS)};
    address.skipped = bt_read_number(reader, BT_UNRELIABLE_WINDOW);
    return address;
}

static void read_header(decoder *coder, uint64_t skipped) {
    bt_frame_header *header = &coder->frame->header;
    const bt_baseline_mark *mark = &coder->baseline->mark;
    header->number = mark->next_number + skipped;

    uint64_t ticks = (skipped + 1) * mark->tick_step;
    header->complete = header->current = true;
    if (!bt_read_bit(coder->bits)) {
        header->complete = bt_read_bit(coder->bits);
        header->current = bt_read_bit(coder->bits);
        ticks = bt_read_number(coder->bits, UINT64_MAX);
    }
    header->tick = mark->tick + ticks;
    header->tick_step = ticks / (skipped + 1);
    if (coder->audience.mirror) {
        int64_t rise = bt_unzigzag(bt_read_number(coder->bits, UINT64_MAX));
        header->next_serial = mark->next_serial + (uint64_t)rise;
        if (header->next_serial > BT_SERIAL_LIMIT) bt_fail_bits(coder->bits);
    }
}

static baton_result add_group(decoder *coder, const bt_type *type, bt_entry_kind kind, size_t count,
                              group *added) {
    bt_frame *frame = coder->frame;
    if (!BT_RESERVE(frame->allocator, frame->entries, frame->entries.count + count + 1) ||
        !BT_RESERVE(frame->allocator, frame->scratch, (3 * count) + 1)) {
        return BATON_ERROR_MEMORY;
    }
    coder->column = frame->scratch.items;
    coder->cursors = frame->scratch.items + (2 * count);
    *added = (group){&frame->entries.items[frame->entries.count], count};
    frame->entries.count += count;
    for (size_t i = 0; i < count; i++) added->entries[i] = (bt_entry){.type = type, .kind = kind};
    return BATON_OK;
}

static uint64_t read_id(decoder *coder, uint64_t previous) {
    uint64_t serial = bt_id_serial(previous) + 1;
    uint64_t term = bt_id_term(previous);
    if (!bt_read_bit(coder->bits)) {
        serial += (uint64_t)bt_unzigzag(bt_read_number(coder->bits, UINT64_MAX)) - 1;
        term ^= bt_read_number(coder->bits, BT_TERM_MASK);
    }
    if (serial >= BT_SERIAL_LIMIT) bt_fail_bits(coder->bits);
    return bt_id_of(serial, term);
}

baton_result bt_refuse_crowd(size_t max_entities) {
    return BT_FAIL(BATON_ERROR_DATA,
                   "a frame brings far more entities than this world's limit of %zu. "
                   "Raise max_entities to the host's.",
                   max_entities);
}

/* A sound frame may replace a whole world, and also recall every arrival that is in doubt. */
static baton_result count_ids(decoder *coder, const bt_type *type, size_t count) {
    if (!bt_type_is_ordinary(type)) {
        if (coder->baseline->tables[type->rank].count + count <= BT_MAX_RECORDS) return BATON_OK;
        return BT_FAIL(BATON_ERROR_DATA, "a frame is damaged: it has too many of \"%s\".",
                       type->name);
    }
    coder->entities += count;
    uint64_t most = (2 * (uint64_t)coder->max_entities) + BT_MAX_ENTRIES_IN_DOUBT;
    return coder->entities <= most ? BATON_OK : bt_refuse_crowd(coder->max_entities);
}

static baton_result read_ids(decoder *coder, const bt_type *type, bt_entry_kind kind,
                             group *named) {
    size_t count = (size_t)bt_read_number(coder->bits, bt_bits_left(coder->bits));
    BT_TRY(count_ids(coder, type, count));
    BT_TRY(add_group(coder, type, kind, count, named));
    uint64_t previous = coder->baseline->mark.newest_id;
    for (size_t i = 0; i < count; i++) {
        previous = read_id(coder, previous);
        named->entries[i].id = previous;
    }
    return BATON_OK;
}

static baton_result read_places(decoder *coder, const bt_type *type, bt_entry_kind kind,
                                group *placed) {
    const bt_table *table = &coder->baseline->tables[type->rank];
    size_t count = bt_read_subset_count(coder->bits, table->count);
    BT_TRY(add_group(coder, type, kind, count, placed));
    bt_read_subset(coder->bits, coder->column, count, table->count);
    for (size_t i = 0; i < count; i++) {
        bt_entry *entry = &placed->entries[i];
        entry->place = (uint32_t)coder->column[i];
        entry->id = bt_table_entity(table, entry->place)[0];
    }
    return BATON_OK;
}

/* Reads a subset of a group's entries into the column, and returns its size. */
static size_t read_members(decoder *coder, group carried) {
    size_t count = bt_read_subset_count(coder->bits, carried.count);
    bt_read_subset(coder->bits, coder->column, count, carried.count);
    return count;
}

static void read_owners(decoder *coder, group carried) {
    size_t count = read_members(coder, carried);
    uint64_t previous = coder->audience.viewer;
    for (size_t i = 0; i < count; i++) {
        bt_entry *entry = &carried.entries[coder->column[i]];
        previous = read_id(coder, previous);
        entry->names_owner = true;
        entry->owner = previous;
        if (bt_viewer_is(coder->audience, entry->owner)) {
            entry->grant_age = (uint32_t)bt_read_number(coder->bits, UINT32_MAX);
        }
    }
}

/* Returns the fields that any entry has. */
static uint64_t read_masks(decoder *coder, const bt_type *type, group carried) {
    uint64_t ranks[BATON_MAX_FIELDS];
    size_t rank_count = bt_read_subset_count(coder->bits, type->field_count);
    bt_read_subset(coder->bits, ranks, rank_count, type->field_count);

    uint64_t any = 0;
    for (size_t r = 0; r < rank_count; r++) {
        uint64_t bit = (uint64_t)1 << ranks[r];
        any |= bit;
        coder->column[0] = 0; /* A lone entry has them all, without saying so. */
        size_t count = carried.count > 1 ? read_members(coder, carried) : 1;
        for (size_t i = 0; i < count; i++) carried.entries[coder->column[i]].fields |= bit;
    }
    return any;
}

static void read_lane(decoder *coder, const bt_field *field, group carried) {
    uint64_t bit = bt_field_bit(field);
    size_t count = 0;
    for (size_t i = 0; i < carried.count; i++) count += (carried.entries[i].fields & bit) != 0;
    bt_read_column(coder->bits, coder->column, count);

    const uint64_t *next = coder->column;
    uint64_t previous = 0;
    for (size_t i = 0; i < carried.count; i++) {
        if (!(carried.entries[i].fields & bit)) continue;
        uint64_t at = coder->cursors[i]++;
        if (carried.entries[i].kind == BT_ENTRY_UPDATE) {
            coder->frame->errors.items[at] = *next++;
        } else {
            previous += (uint64_t)bt_unzigzag(*next++);
            coder->frame->lanes.items[at] = (int64_t)previous;
        }
    }
}

static void add_predictions(decoder *coder, const bt_entry *entry) {
    bt_frame *frame = coder->frame;
    bt_moment moment = bt_baseline_moment(coder->baseline, entry->type, frame->header.tick);
    size_t at = entry->lanes_at;
    for (uint64_t left = entry->fields & entry->type->motion; left;) {
        const bt_field *field = bt_take_field(entry->type, &left);
        bt_track_lanes(bt_baseline_track(coder->baseline, field, entry->place), &field->shape,
                       (bt_predictor)frame->predictors[field->id], moment, &frame->errors.items[at],
                       &frame->lanes.items[at]);
        at += field->shape.lane_count;
    }
}

static baton_result read_contents(decoder *coder, const bt_type *type, group carried) {
    if (carried.count == 0) return BATON_OK;
    bool predicted = carried.entries[0].kind == BT_ENTRY_UPDATE;
    read_owners(coder, carried);
    uint64_t any = read_masks(coder, type, carried);
    for (size_t i = 0; i < carried.count; i++) {
        BT_TRY(bt_frame_add_lanes(coder->frame, &carried.entries[i]));
        coder->cursors[i] = carried.entries[i].lanes_at;
    }
    for (uint64_t left = any & type->motion; left;) {
        const bt_field *field = bt_take_field(type, &left);
        if (predicted) {
            uint64_t predictor = bt_read_bits(coder->bits, BT_PREDICTOR_BITS);
            coder->frame->predictors[field->id] = (uint8_t)predictor;
        }
        for (uint32_t lane = 0; lane < field->shape.lane_count; lane++) {
            read_lane(coder, field, carried);
        }
    }
    for (size_t i = 0; predicted && i < carried.count; i++) {
        add_predictions(coder, &carried.entries[i]);
    }
    return BATON_OK;
}

static baton_result read_comings_and_goings(decoder *coder, const bt_type *type) {
    group read;
    BT_TRY(read_places(coder, type, BT_ENTRY_DEPARTURE, &read));
    BT_TRY(read_ids(coder, type, BT_ENTRY_RECALL, &read));
    BT_TRY(read_ids(coder, type, BT_ENTRY_ARRIVAL, &read));
    return read_contents(coder, type, read);
}

static baton_result read_section(decoder *coder, const bt_type *type) {
    if (!bt_read_bit(coder->bits)) BT_TRY(read_comings_and_goings(coder, type));
    group updates;
    BT_TRY(read_places(coder, type, BT_ENTRY_UPDATE, &updates));
    return read_contents(coder, type, updates);
}

baton_result bt_frame_read(bt_frame *frame, const bt_baseline *baseline, bt_audience audience,
                           size_t max_entities, bt_frame_address address, bt_bit_reader *reader) {
    decoder coder = {.bits = reader,
                     .frame = frame,
                     .baseline = baseline,
                     .audience = audience,
                     .max_entities = max_entities};
    const bt_layout *layout = baseline->layout;
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        if (bt_type_is_ordinary(&layout->types[rank]))
            coder.entities += baseline->tables[rank].count;
    }
    bt_frame_clear(frame);
    read_header(&coder, address.skipped);
    for (uint64_t next_rank = 0;;) {
        uint64_t step = bt_read_number(reader, layout->type_count - next_rank);
        if (step == 0) break;
        next_rank += step;
        BT_TRY(read_section(&coder, &layout->types[next_rank - 1]));
    }
    bt_finish_reading_bits(reader);
    return BATON_OK;
}
