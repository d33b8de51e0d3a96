/* Elements as the public API passes them, and the two calls that lists and maps share. */
#include "world/element_access.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "world/cell.h"
#include "world/container.h"
#include "world/edits.h"

#include <baton/containers.h>

#include <inttypes.h>
#include <string.h>

baton_result bt_check_member_count(const bt_field *field, size_t count) {
    if (count == field->member_count) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "field \"%s.%s\" has %" PRIu32
                   " values in an element, not %zu. Pass one for each member.",
                   field->type->name, field->name, field->member_count, count);
}

baton_result bt_accept_members(const baton_world *world, const bt_field *field,
                               const baton_value *values, size_t count, bt_word *element) {
    BT_TRY(bt_check_member_count(field, count));
    for (uint32_t rank = 0; rank < field->member_count; rank++) {
        const bt_element_member *member = &field->members[rank];
        baton_result result = bt_accept_value(world, &member->shape, &values[member->place],
                                              element + member->offset);
        if (result == BATON_OK) continue;
        if (!member->name[0]) {
            return BT_FAIL(result, "an element of field \"%s.%s\" %s", field->type->name,
                           field->name, baton_error_text());
        }
        return BT_FAIL(result, "member \"%s\" of field \"%s.%s\" %s", member->name,
                       field->type->name, field->name, baton_error_text());
    }
    return BATON_OK;
}

void bt_clear_values(baton_value *values, size_t count) {
    memset(values, 0, BT_MIN(count, BATON_MAX_ELEMENT_MEMBERS) * sizeof *values);
}

void bt_give_members(const bt_field *field, const bt_word *element, baton_value *values) {
    for (uint32_t rank = 0; rank < field->member_count; rank++) {
        const bt_element_member *member = &field->members[rank];
        values[member->place] = bt_cell_value(&member->shape, element + member->offset);
    }
}

baton_result bt_check_index(bt_place place, size_t index, size_t bound) {
    if (index < bound) return BATON_OK;
    return BT_FAIL(BATON_ERROR_NOT_FOUND,
                   "field \"%s.%s\" has %zu elements, counted from 0, so %zu is past its end. Ask "
                   "baton_length first.",
                   place.field->type->name, place.field->name,
                   bt_container_count(bt_container_of(place.row, place.field)), index);
}

baton_result bt_check_limits(const bt_field *field, size_t count, uint64_t bytes) {
    if (bytes > field->shape.max_bytes) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "field \"%s.%s\" would be %" PRIu64 " bytes; its limit is %" PRIu32
                       ". Raise its ceiling, or store less.",
                       field->type->name, field->name, bytes, field->shape.max_bytes);
    }
    if (count > field->capacity) {
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "field \"%s.%s\" would have %zu elements; its limit is %" PRIu32
                       ". Raise its capacity, or store less.",
                       field->type->name, field->name, count, field->capacity);
    }
    return BATON_OK;
}

baton_result bt_place_element(baton_world *world, bt_place place, size_t index, bool replace,
                              const bt_word *element) {
    const bt_field *field = place.field;
    const bt_container *container = bt_container_of(place.row, field);
    size_t bytes = bt_container_bytes(container) + bt_element_bytes(field, element);
    if (replace) bytes -= bt_element_bytes(field, bt_container_at(container, index));
    BT_TRY(bt_check_limits(field, bt_container_count(container) + !replace, bytes));
    BT_TRY((replace ? bt_edit_put : bt_edit_insert)(world, place.row, field, index, element));
    bt_watch_ceiling(world, field, bytes);
    return BATON_OK;
}

baton_result baton_length(const baton_world *world, baton_entity entity, baton_field field,
                          size_t *length) {
    BT_REQUIRE(length);
    *length = 0;
    bt_place place;
    BT_TRY(bt_access_to_read(world, entity, field, BT_KIND(LIST) | BT_KIND(MAP), &place));
    *length = bt_container_count(bt_container_of(place.row, place.field));
    return BATON_OK;
}

baton_result baton_measure_field(const baton_world *world, baton_entity entity, baton_field field,
                                 baton_field_size *measured) {
    bt_place place;
    unsigned kinds = BT_KIND(LIST) | BT_KIND(MAP) | BT_KIND(STRING) | BT_KIND(BYTES);
    BT_TRY(bt_access_to_read(world, entity, field, kinds, &place));
    baton_field_size ours = {.max_bytes = place.field->shape.max_bytes};
    if (bt_kind_is_text(place.field->shape.kind)) {
        ours.bytes = bt_cell_text(place.row->words + place.field->offset).length;
    } else {
        const bt_container *container = bt_container_of(place.row, place.field);
        ours.bytes = bt_container_bytes(container);
        ours.length = bt_container_count(container);
        ours.capacity = place.field->capacity;
    }
    return bt_sized_write(measured, &ours, sizeof ours, "baton_field_size");
}

baton_result baton_clear(baton_world *world, baton_entity entity, baton_field field) {
    bt_place place;
    BT_TRY(bt_access_to_write(world, entity, field, BT_KIND(LIST) | BT_KIND(MAP), &place));
    BT_TRY(bt_edit_reset(world, place.row, place.field));
    bt_edit_count_blind_write(world, place.row, place.field);
    return BATON_OK;
}
