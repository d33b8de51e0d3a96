/* Reading and writing fields of every kind but list and map. */
#include "base/error.h"
#include "base/numbers.h"
#include "world/access.h"
#include "world/cell.h"
#include "world/edits.h"
#include "world/ties.h"

#include <baton/fields.h>

#include <string.h>

enum {
    PLAIN_KINDS = BT_KIND(LIST) - 1,
    INT_KINDS = BT_KIND(INT) | BT_KIND(ENUM),
    FLOAT_KINDS = BT_KIND(FLOAT) | BT_KIND(ANGLE),
    TEXT_KINDS = BT_KIND(STRING) | BT_KIND(BYTES),
    ID_KINDS = BT_KIND(ENTITY) | BT_KIND(PLAYER)
};

/* The value is all zero after a failure. */
static baton_result get(const baton_world *world, baton_entity entity, baton_field field,
                        unsigned kinds, baton_value *value) {
    bt_place place;
    baton_result result = bt_access_to_read(world, entity, field, kinds, &place);
    if (result == BATON_OK) {
        *value = bt_cell_value(&place.field->shape, place.row->words + place.field->offset);
    } else {
        memset(value, 0, sizeof *value);
    }
    return result;
}

static baton_result store(baton_world *world, bt_place place, const baton_value *value) {
    const bt_shape *shape = &place.field->shape;
    bt_word cell[BT_MAX_CELL_WORDS];
    baton_result result = bt_accept_value(world, shape, value, cell);
    if (result == BATON_OK && place.field == place.row->type->parent) {
        result = bt_check_parent(world, place.row, cell->bits);
    }
    if (result != BATON_OK) {
        bt_blame_field(place.field);
        return result;
    }
    BT_TRY(bt_edit_cell(world, place.row, place.field, cell));
    bt_edit_count_blind_write(world, place.row, place.field);
    if (bt_kind_is_text(shape->kind)) bt_watch_ceiling(world, place.field, value->length);
    return BATON_OK;
}

/* Gives the value the field's kind, which is one of `kinds`. */
static baton_result set(baton_world *world, baton_entity entity, baton_field field, unsigned kinds,
                        baton_value *value) {
    bt_place place;
    BT_TRY(bt_access_to_write(world, entity, field, kinds, &place));
    value->kind = place.field->shape.kind;
    return store(world, place, value);
}

baton_result baton_get(const baton_world *world, baton_entity entity, baton_field field,
                       baton_value *value) {
    BT_REQUIRE(value);
    return get(world, entity, field, PLAIN_KINDS, value);
}

baton_result baton_set(baton_world *world, baton_entity entity, baton_field field,
                       const baton_value *value) {
    BT_REQUIRE(value);
    bt_place place;
    BT_TRY(bt_access_to_write(world, entity, field, PLAIN_KINDS, &place));
    return store(world, place, value);
}

baton_result baton_get_bool(const baton_world *world, baton_entity entity, baton_field field,
                            bool *value) {
    BT_REQUIRE(value);
    baton_value got;
    baton_result result = get(world, entity, field, BT_KIND(BOOL), &got);
    *value = got.as.integer != 0;
    return result;
}

baton_result baton_set_bool(baton_world *world, baton_entity entity, baton_field field,
                            bool value) {
    baton_value given = {.as.integer = value};
    return set(world, entity, field, BT_KIND(BOOL), &given);
}

baton_result baton_get_int(const baton_world *world, baton_entity entity, baton_field field,
                           int64_t *value) {
    BT_REQUIRE(value);
    baton_value got;
    baton_result result = get(world, entity, field, INT_KINDS, &got);
    *value = got.as.integer;
    return result;
}

baton_result baton_set_int(baton_world *world, baton_entity entity, baton_field field,
                           int64_t value) {
    baton_value given = {.as.integer = value};
    return set(world, entity, field, INT_KINDS, &given);
}

baton_result baton_get_float(const baton_world *world, baton_entity entity, baton_field field,
                             double *value) {
    BT_REQUIRE(value);
    baton_value got;
    baton_result result = get(world, entity, field, FLOAT_KINDS, &got);
    *value = got.as.numbers[0];
    return result;
}

baton_result baton_set_float(baton_world *world, baton_entity entity, baton_field field,
                             double value) {
    baton_value given = {.as.numbers = {value}};
    return set(world, entity, field, FLOAT_KINDS, &given);
}

baton_result baton_get_vec2(const baton_world *world, baton_entity entity, baton_field field,
                            baton_vec2 *value) {
    BT_REQUIRE(value);
    baton_value got;
    baton_result result = get(world, entity, field, BT_KIND(VEC2), &got);
    *value = (baton_vec2){got.as.numbers[0], got.as.numbers[1]};
    return result;
}

baton_result baton_set_vec2(baton_world *world, baton_entity entity, baton_field field,
                            const baton_vec2 *value) {
    BT_REQUIRE(value);
    baton_value given = {.as.numbers = {value->x, value->y}};
    return set(world, entity, field, BT_KIND(VEC2), &given);
}

baton_result baton_get_vec3(const baton_world *world, baton_entity entity, baton_field field,
                            baton_vec3 *value) {
    BT_REQUIRE(value);
    baton_value got;
    baton_result result = get(world, entity, field, BT_KIND(VEC3), &got);
    *value = (baton_vec3){got.as.numbers[0], got.as.numbers[1], got.as.numbers[2]};
    return result;
}

baton_result baton_set_vec3(baton_world *world, baton_entity entity, baton_field field,
                            const baton_vec3 *value) {
    BT_REQUIRE(value);
    baton_value given = {.as.numbers = {value->x, value->y, value->z}};
    return set(world, entity, field, BT_KIND(VEC3), &given);
}

baton_result baton_get_quat(const baton_world *world, baton_entity entity, baton_field field,
                            baton_quat *value) {
    BT_REQUIRE(value);
    baton_value got;
    baton_result result = get(world, entity, field, BT_KIND(QUAT), &got);
    *value =
        (baton_quat){got.as.numbers[0], got.as.numbers[1], got.as.numbers[2], got.as.numbers[3]};
    return result;
}

baton_result baton_set_quat(baton_world *world, baton_entity entity, baton_field field,
                            const baton_quat *value) {
    BT_REQUIRE(value);
    baton_value given = {.as.numbers = {value->x, value->y, value->z, value->w}};
    return set(world, entity, field, BT_KIND(QUAT), &given);
}

baton_result baton_get_id(const baton_world *world, baton_entity entity, baton_field field,
                          uint64_t *id) {
    BT_REQUIRE(id);
    baton_value got;
    baton_result result = get(world, entity, field, ID_KINDS, &got);
    *id = got.as.id;
    return result;
}

baton_result baton_set_id(baton_world *world, baton_entity entity, baton_field field, uint64_t id) {
    baton_value given = {.as.id = id};
    return set(world, entity, field, ID_KINDS, &given);
}

baton_result baton_get_bytes(const baton_world *world, baton_entity entity, baton_field field,
                             const void **data, size_t *length) {
    BT_REQUIRE(data);
    baton_value got;
    baton_result result = get(world, entity, field, TEXT_KINDS, &got);
    *data = got.as.data;
    if (length) *length = got.length;
    return result;
}

baton_result baton_set_bytes(baton_world *world, baton_entity entity, baton_field field,
                             const void *data, size_t length) {
    /* A length too large for a value is still past every ceiling. */
    baton_value given = {.length = (uint32_t)BT_MIN(length, UINT32_MAX), .as.data = data};
    return set(world, entity, field, TEXT_KINDS, &given);
}

baton_result baton_get_string(const baton_world *world, baton_entity entity, baton_field field,
                              const char **text) {
    BT_REQUIRE(text);
    baton_value got;
    baton_result result = get(world, entity, field, TEXT_KINDS, &got);
    *text = got.as.data;
    return result;
}

baton_result baton_set_string(baton_world *world, baton_entity entity, baton_field field,
                              const char *text) {
    BT_REQUIRE(text);
    return baton_set_bytes(world, entity, field, text, strlen(text));
}
