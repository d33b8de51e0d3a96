/* Members and enum values are matched by name. A kind may change to one that loses nothing. */
#include "store/stored_field.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/cell.h"
#include "world/container.h"
#include "world/edits.h"
#include "world/element_access.h"
#include "world/schema.h"
#include "world/state.h"

#include <math.h>

static void write_cell(bt_writer *writer, const bt_shape *shape, const bt_word *cell) {
    bt_word rounded[BT_MAX_CELL_WORDS];
    if (shape->lane_count && shape->part_count) {
        memcpy(rounded, cell, shape->lane_count * sizeof *cell);
        bt_parts_from_lanes(shape, rounded);
        cell = rounded;
    }
    baton_value value = bt_cell_value(shape, cell);
    if (shape->kind == BATON_KIND_ENUM) {
        value.as.data = shape->enum_names[value.as.integer];
        value.length = (uint32_t)strlen(value.as.data);
    }
    bt_scalar_write(writer, &value);
}

static void write_container(bt_writer *writer, const bt_container *container,
                            const bt_field *field) {
    bt_stored_container stored = {.kind = field->shape.kind,
                                  .member_count = field->member_count,
                                  .length = bt_container_count(container)};
    for (size_t i = 0; i < stored.member_count; i++) {
        stored.members[i] = bt_span_of_text(field->members[i].name);
    }
    bt_stored_container_write(writer, &stored);
    for (size_t index = 0; index < stored.length; index++) {
        const bt_word *element = bt_container_at(container, index);
        if (field->key.kind) write_cell(writer, &field->key, element + BT_KEY_OFFSET);
        for (size_t i = 0; i < stored.member_count; i++) {
            write_cell(writer, &field->members[i].shape, element + field->members[i].offset);
        }
    }
}

void bt_stored_field_write(bt_writer *writer, const bt_row *row, const bt_field *field) {
    if (bt_kind_is_container(field->shape.kind)) {
        write_container(writer, bt_container_of(row, field), field);
    } else {
        write_cell(writer, &field->shape, row->words + field->offset);
    }
}

static baton_result refuse_kind(baton_kind stored, baton_kind declared) {
    return BT_FAIL(BATON_ERROR_SCHEMA, "was saved as %s, and is now %s.", baton_kind_name(stored),
                   baton_kind_name(declared));
}

static baton_result find_enum(const bt_shape *shape, baton_value *value) {
    bt_span name = {value->as.data, value->length};
    for (int64_t i = 0; i <= shape->highest; i++) {
        if (!bt_spans_equal(name, bt_span_of_text(shape->enum_names[i]))) continue;
        *value = (baton_value){.kind = BATON_KIND_ENUM, .as.integer = i};
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_SCHEMA, "was saved as \"%.*s\", which is not one of its values.",
                   (int)name.length, (const char *)name.data);
}

static baton_result change_kind(const bt_shape *shape, baton_value *value) {
    unsigned from = 1U << value->kind;
    unsigned to = 1U << shape->kind;
    unsigned texts = BT_KIND(ENUM) | BT_KIND(STRING) | BT_KIND(BYTES);
    unsigned reals = BT_KIND(FLOAT) | BT_KIND(ANGLE);
    if (from & texts && to == BT_KIND(ENUM)) return find_enum(shape, value);
    if (from == BT_KIND(INT) && to & reals && fabs((double)value->as.integer) < 0x1p53) {
        *value = (baton_value){.as.numbers = {(double)value->as.integer}};
    } else if (from & reals && to == BT_KIND(INT) && fabs(value->as.numbers[0]) < 0x1p53 &&
               floor(value->as.numbers[0]) == value->as.numbers[0]) {
        *value = (baton_value){.as.integer = (int64_t)value->as.numbers[0]};
    } else if (!(from & texts && to & texts) && !(from & reals && to & reals)) {
        return refuse_kind(value->kind, shape->kind);
    }
    value->kind = shape->kind;
    return BATON_OK;
}

static baton_result read_cell(bt_reader *reader, const bt_shape *shape, bt_word *cell) {
    baton_value value;
    bt_scalar_read(reader, &value);
    if (reader->failed) return BATON_ERROR_DATA;
    if (value.kind != shape->kind || value.kind == BATON_KIND_ENUM) {
        BT_TRY(change_kind(shape, &value));
    }
    return bt_cell_from_value(shape, &value, cell) == BATON_OK ? BATON_OK : BATON_ERROR_SCHEMA;
}

/* How a stored container's elements become a field's. */
typedef struct fitting {
    bt_stored_container stored;
    const bt_element_member
        *members[BATON_MAX_ELEMENT_MEMBERS]; /* For each stored one; NULL for none. */
    bt_word element[BT_MAX_ELEMENT_WORDS];
} fitting;

static baton_result fit_members(fitting *fit, const baton_world *world, const bt_field *field,
                                bt_span *stranger) {
    for (size_t i = 0; i < field->member_count; i++) {
        const bt_element_member *member = &field->members[i];
        baton_field_config config = {.size = sizeof config};
        BT_TRY(baton_schema_describe_member(world->schema, field->id, member->place, &config));
        BT_TRY(bt_cell_from_value(&member->shape, config.default_value,
                                  fit->element + member->offset));
    }
    for (size_t i = 0; i < fit->stored.member_count; i++) {
        bt_span name = fit->stored.members[i];
        if ((name.length == 0) != (field->members->name[0] == '\0')) {
            return BT_FAIL(BATON_ERROR_SCHEMA, "has changed between plain elements and records.");
        }
        fit->members[i] = NULL;
        for (size_t rank = 0; rank < field->member_count; rank++) {
            const bt_element_member *member = &field->members[rank];
            if (bt_spans_equal(name, bt_span_of_text(member->name))) fit->members[i] = member;
        }
        if (!fit->members[i]) *stranger = name;
    }
    return BATON_OK;
}

static baton_result read_element(bt_reader *reader, fitting *fit, const bt_field *field) {
    if (field->key.kind) BT_TRY(read_cell(reader, &field->key, fit->element + BT_KEY_OFFSET));
    for (size_t i = 0; i < fit->stored.member_count; i++) {
        const bt_element_member *member = fit->members[i];
        baton_value passed;
        if (member) {
            BT_TRY(read_cell(reader, &member->shape, fit->element + member->offset));
        } else {
            bt_scalar_read(reader, &passed);
        }
    }
    return reader->failed ? BATON_ERROR_DATA : BATON_OK;
}

static baton_result add_element(baton_world *world, bt_row *row, const bt_field *field,
                                const bt_word *element) {
    const bt_container *container = bt_container_of(row, field);
    size_t index = bt_container_count(container);
    size_t bytes = bt_container_bytes(container) + bt_element_bytes(field, element);
    if (index == field->capacity || bytes > field->shape.max_bytes) {
        return BT_FAIL(BATON_ERROR_SCHEMA, "was saved with more than its %s allows.",
                       index == field->capacity ? "capacity" : "ceiling");
    }
    if (field->key.kind && bt_container_find(container, field, element + BT_KEY_OFFSET, &index)) {
        return BATON_ERROR_DATA;
    }
    return bt_edit_insert(world, row, field, index, element);
}

static baton_result read_container(bt_reader *reader, baton_world *world, bt_row *row,
                                   const bt_field *field, bt_span *stranger) {
    fitting fit;
    bt_stored_container_read(reader, &fit.stored);
    if (reader->failed) return BATON_ERROR_DATA;
    if (fit.stored.kind != field->shape.kind)
        return refuse_kind(fit.stored.kind, field->shape.kind);
    BT_TRY(bt_edit_reset(world, row, field));
    if (fit.stored.length == 0) return BATON_OK;
    memset(fit.element, 0, field->element_words * sizeof(bt_word));
    BT_TRY(fit_members(&fit, world, field, stranger));
    for (size_t i = 0; i < fit.stored.length; i++) {
        BT_TRY(read_element(reader, &fit, field));
        BT_TRY(add_element(world, row, field, fit.element));
    }
    return BATON_OK;
}

static baton_result read_scalar(bt_reader *reader, baton_world *world, bt_row *row,
                                const bt_field *field) {
    bt_word cell[BT_MAX_CELL_WORDS];
    BT_TRY(read_cell(reader, &field->shape, cell));
    return bt_edit_cell(world, row, field, cell);
}

/* Most values are numbers that still fit. False, with nothing read, for any other. */
static bool read_number(bt_reader *reader, const bt_shape *shape, bt_word *cell) {
    bt_reader ahead = *reader;
    if (bt_read_u8(&ahead) != shape->kind) return false;
    bool fits = shape->part_count > 0 && shape->kind != BATON_KIND_QUAT;
    if (shape->kind == BATON_KIND_INT || shape->kind == BATON_KIND_BOOL) {
        uint64_t bits = bt_read_varint(&ahead);
        cell->integer = shape->kind == BATON_KIND_INT ? bt_unzigzag(bits) : (int64_t)bits;
        fits = cell->integer >= shape->lowest && cell->integer <= shape->highest;
    }
    for (uint32_t i = 0; fits && i < shape->part_count; i++) {
        double part = cell[shape->lane_count + i].number = bt_read_double(&ahead);
        fits = part >= shape->min && part <= shape->max;
    }
    if (!fits || ahead.failed) return false;
    if (shape->lane_count && shape->part_count) bt_lanes_from_parts(shape, cell);
    *reader = ahead;
    return true;
}

baton_result bt_stored_field_read(bt_reader *reader, baton_world *world, bt_row *row,
                                  const bt_field *field, bt_span *stranger) {
    /* No one has a revision of this world yet, so a number needs no stamp. */
    if (read_number(reader, &field->shape, row->words + field->offset)) return BATON_OK;
    baton_result result = bt_stored_container_is_next(reader)
                              ? read_container(reader, world, row, field, stranger)
                              : read_scalar(reader, world, row, field);
    if (result != BATON_ERROR_DATA && result != BATON_ERROR_SCHEMA) return result;
    return BT_FAIL(result, "field \"%s.%s\" %s", row->type->name, field->name,
                   result == BATON_ERROR_DATA ? "is malformed." : baton_error_text());
}
