/* Reading and writing the same fields of many entities. Each column is checked in full against the
 * first entity, and after that only where an entity could make a difference. */
#include "base/error.h"
#include "base/numbers.h"
#include "world/access.h"
#include "world/cell.h"
#include "world/edits.h"
#include "world/state.h"

#include <baton/fields.h>

#include <string.h>

enum {
    PREFETCHED_WORDS = 32,
    STAGED_CELLS = 4 * BATON_MAX_COLUMNS,
    NUMBER_KINDS = BT_KIND(FLOAT) | BT_KIND(ANGLE) | BT_KIND(VEC2) | BT_KIND(VEC3) | BT_KIND(QUAT)
};

typedef struct column {
    const bt_field *field;
    uint8_t *data;
    size_t stride_bytes;
    bool single; /* Floats, not doubles. */
    bool open;   /* This machine may do it for any entity of the type. */
} column;

typedef struct batch {
    const baton_world *world;
    baton_world *to_write; /* NULL for a read. */
    column columns[BATON_MAX_COLUMNS];
    size_t column_count;
} batch;

static baton_result reach(const batch *job, baton_entity entity, baton_field field,
                          bt_place *place) {
    return job->to_write ? bt_access_to_write(job->to_write, entity, field, NUMBER_KINDS, place)
                         : bt_access_to_read(job->world, entity, field, NUMBER_KINDS, place);
}

static baton_result add_column(batch *job, baton_entity first, const baton_column *given) {
    bt_place place;
    BT_TRY(reach(job, first, given->field, &place));
    const bt_field *field = place.field;
    bool single = given->format == BATON_FORMAT_FLOAT;
    size_t value_bytes = field->shape.part_count * (single ? sizeof(float) : sizeof(double));
    if ((unsigned)given->format > BATON_FORMAT_FLOAT || !given->data ||
        (given->stride_bytes && given->stride_bytes < value_bytes)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "the column of field \"%s.%s\" needs a BATON_FORMAT value, data, and a "
                       "stride of 0 or at least %zu bytes.",
                       field->type->name, field->name, value_bytes);
    }
    bool viewer = job->world->role == BT_ROLE_VIEWER;
    uint64_t open = job->to_write ? ~field->type->owner_written
                                  : field->type->for_everyone | (viewer ? 0 : UINT64_MAX);
    if (job->to_write && job->world->rights) open = 0;
    job->columns[job->column_count++] =
        (column){field, given->data, given->stride_bytes ? given->stride_bytes : value_bytes,
                 single, (open & bt_field_bit(field)) != 0};
    return BATON_OK;
}

static baton_result find_row(const batch *job, baton_entity entity, bt_row **row) {
    *row = bt_store_find(&job->world->store, entity);
    for (size_t i = 0; i < job->column_count; i++) {
        const column *each = &job->columns[i];
        if (*row && each->open && (*row)->type == each->field->type) continue;
        bt_place place;
        BT_TRY(reach(job, entity, each->field->id, &place));
        *row = place.row;
    }
    return BATON_OK;
}

/* The caller's data need not be aligned. */
static void read_row(const batch *job, const bt_row *row, size_t index) {
    for (size_t i = 0; i < job->column_count; i++) {
        const column *each = &job->columns[i];
        uint8_t *to = each->data + (index * each->stride_bytes);
        for (uint32_t part = 0; part < each->field->shape.part_count; part++) {
            double number = bt_row_part(row, each->field, part);
            if (each->single) {
                memcpy(to + (part * sizeof(float)), &(float){(float)number}, sizeof(float));
            } else {
                memcpy(to + (part * sizeof number), &number, sizeof number);
            }
        }
    }
}

static BT_ALWAYS_INLINE void take_parts(const column *each, size_t first, size_t count,
                                        size_t part_count, bt_word *restrict cells) {
    const uint8_t *from = each->data + (first * each->stride_bytes);
    bt_word *parts = cells + each->field->shape.lane_count;
    for (; count > 0; count--, from += each->stride_bytes, parts += BT_MAX_CELL_WORDS) {
        if (!each->single) memcpy(parts, from, part_count * sizeof(double));
        for (size_t part = 0; each->single && part < part_count; part++) {
            float number;
            memcpy(&number, from + (part * sizeof number), sizeof number);
            parts[part].number = number;
        }
    }
}

/* Makes cells of `*count` values from `first`. An error leaves how many came before it. */
static baton_result take_cells(const column *each, size_t first, size_t *count, bt_word *cells) {
    const bt_shape *shape = &each->field->shape;
    switch (shape->part_count) {
    case 1: take_parts(each, first, *count, 1, cells); break;
    case 2: take_parts(each, first, *count, 2, cells); break;
    case 3: take_parts(each, first, *count, 3, cells); break;
    default: take_parts(each, first, *count, 4, cells);
    }
    baton_result result = BATON_OK;
    for (size_t i = 0; i < *count; i++) {
        result = bt_check_parts(shape, cells + (i * BT_MAX_CELL_WORDS) + shape->lane_count);
        if (result == BATON_OK) continue;
        bt_blame_field(each->field);
        *count = i;
    }
    if (shape->lane_count) bt_lanes_of_many(shape, cells, *count);
    return result;
}

/* Writes some entities from `*done`, as far as the first that is refused. Each stage takes them
 * all in turn, so that the processor can work on the next while one waits for a division. */
static baton_result write_some(const batch *job, const baton_entity *entities, size_t count,
                               size_t *done) {
    const size_t first = *done;
    const size_t width = job->column_count;
    const size_t end = count;
    count = BT_MIN(end - first, STAGED_CELLS / width);
    for (size_t i = first + count; i < BT_MIN(first + (2 * count), end); i++) {
        bt_id_map_prefetch(&job->world->store.slot_of_id, entities[i]);
    }
    bt_row *rows[STAGED_CELLS] = {0};
    bt_word cells[STAGED_CELLS * BT_MAX_CELL_WORDS];
    const size_t column_words = count * BT_MAX_CELL_WORDS;
    baton_result refusal = BATON_OK;
    for (size_t i = 0; i < count; i++) {
        refusal = find_row(job, entities[first + i], &rows[i]);
        if (refusal != BATON_OK)
            count = i;
        else
            bt_prefetch(rows[i]->words,
                        BT_MIN(rows[i]->type->row_words, PREFETCHED_WORDS) * sizeof(bt_word));
    }
    for (size_t at = 0; at < width; at++) {
        baton_result result =
            take_cells(&job->columns[at], first, &count, cells + (at * column_words));
        if (result != BATON_OK) refusal = result;
    }
    for (size_t i = 0; i < count; i++, ++*done) {
        for (size_t at = 0; at < width; at++) {
            const column *each = &job->columns[at];
            BT_TRY(bt_edit_cell(job->to_write, rows[i], each->field,
                                cells + (at * column_words) + (i * BT_MAX_CELL_WORDS)));
            if (!each->open) bt_edit_count_blind_write(job->to_write, rows[i], each->field);
        }
    }
    return refusal;
}

static baton_result run(batch *job, const baton_entity *entities, size_t count,
                        const baton_column *columns, size_t column_count, size_t *done) {
    size_t ignored;
    if (!done) done = &ignored;
    *done = 0;
    if (!job->world) return BT_FAIL(BATON_ERROR_ARGUMENT, "the world is NULL.");
    if (count == 0) return BATON_OK;
    BT_REQUIRE(entities);
    BT_REQUIRE(columns);
    if (column_count == 0 || column_count > BATON_MAX_COLUMNS) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "there are %zu columns. Pass from 1 to %d.",
                       column_count, BATON_MAX_COLUMNS);
    }
    for (size_t i = 0; i < column_count; i++) BT_TRY(add_column(job, entities[0], &columns[i]));
    while (job->to_write && *done < count) BT_TRY(write_some(job, entities, count, done));
    for (; *done < count; ++*done) {
        bt_row *row;
        BT_TRY(find_row(job, entities[*done], &row));
        read_row(job, row, *done);
    }
    return BATON_OK;
}

baton_result baton_get_many(const baton_world *world, const baton_entity *entities, size_t count,
                            const baton_column *columns, size_t column_count, size_t *done) {
    return run(&(batch){.world = world}, entities, count, columns, column_count, done);
}

baton_result baton_set_many(baton_world *world, const baton_entity *entities, size_t count,
                            const baton_column *columns, size_t column_count, size_t *done) {
    batch job = {.world = world, .to_write = world};
    return run(&job, entities, count, columns, column_count, done);
}
