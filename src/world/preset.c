/* A preset is kept as a whole patch. It is made by writing the elements into a world of that one
 * field, so it passes every check that a write does. */
#include "world/preset.h"

#include "base/error.h"
#include "world/edits.h"
#include "world/field_coding.h"
#include "world/receiving.h"
#include "world/schema.h"
#include "world/state.h"

#include <baton/containers.h>

static baton_result apply_presets(baton_world *world, bt_row *row, uint64_t presets) {
    for (; presets; presets &= presets - 1) {
        const bt_field *field = &row->type->fields[bt_trailing_zeros(presets)];
        const bt_writer *preset = &bt_schema_field(world->schema, field->id)->preset;
        bt_reader reader = bt_reader_over(preset->data, preset->length);
        BT_TRY(bt_field_apply(world, row, field, &reader));
    }
    return BATON_OK;
}

baton_result bt_row_restart(baton_world *world, bt_row *row, uint64_t mask) {
    const bt_row *pattern = bt_pattern_of(world, row->id);
    if (pattern) return bt_edit_copy(world, row, pattern, mask);
    uint64_t presets = mask & row->type->preset;
    BT_TRY(bt_row_reset(world, row, mask & ~presets));
    return apply_presets(world, row, presets);
}

baton_result bt_world_insert_preset(baton_world *world, const bt_type *type, baton_entity id,
                                    baton_player owner) {
    if (!type->preset) return bt_world_insert(world, type, id, owner, NULL);
    bt_journal_mark mark = bt_journal_open(world);
    bt_row *row;
    baton_result result = bt_world_insert(world, type, id, owner, &row);
    if (result == BATON_OK) result = apply_presets(world, row, type->preset);
    return bt_journal_finish(world, mark, result);
}

typedef struct elements {
    size_t length, count;
    const baton_value *keys, *values;
} elements;

static baton_result encode(baton_world *world, baton_field id, const elements *given,
                           bt_writer *preset) {
    const bt_field *field = world->layout.field_by_id[id];
    baton_entity entity = BATON_SHARED;
    if (field->type->id != BATON_TYPE_SHARED)
        BT_TRY(baton_spawn(world, field->type->id, 0, &entity));
    if (field->shape.kind == BATON_KIND_MAP) {
        BT_TRY(baton_map_assign(world, entity, id, given->length, given->keys, given->values,
                                given->count));
    } else {
        BT_TRY(baton_list_assign(world, entity, id, given->length, given->values, given->count));
    }
    if (given->length) bt_field_write(bt_world_row(world, entity), field, 0, preset);
    return preset->failed ? BATON_ERROR_MEMORY : BATON_OK;
}

static baton_result check(const bt_declaration *field, const elements *given) {
    for (size_t i = 0; given->values && i < given->length * given->count; i++) {
        bool refers = given->values[i].kind == BATON_KIND_ENTITY ||
                      given->values[i].kind == BATON_KIND_PLAYER;
        if (refers && given->values[i].as.id) {
            return BT_FAIL(
                BATON_ERROR_SCHEMA,
                "the default of field \"%s\" refers to an entity or player, and none exists yet.",
                field->name);
        }
    }
    bool keyed_by_id =
        field->config.key == BATON_KIND_ENTITY || field->config.key == BATON_KIND_PLAYER;
    if (!keyed_by_id || given->length == 0) return BATON_OK;
    return BT_FAIL(BATON_ERROR_SCHEMA,
                   "field \"%s\" is keyed by entities or players, so it can only start empty.",
                   field->name);
}

baton_result baton_schema_set_default_elements(baton_schema *schema, baton_field container,
                                               size_t length, const baton_value *keys,
                                               const baton_value *values, size_t count) {
    BT_REQUIRE(schema);
    bt_declaration *field = bt_schema_field(schema, container);
    if (!field) return BATON_ERROR_ARGUMENT;
    elements given = {length, count, keys, values};
    BT_TRY(check(field, &given));

    baton_schema *alone;
    baton_world *world = NULL;
    BT_TRY(bt_schema_of_field(schema, container, &alone));
    baton_world_config config = {
        .size = sizeof config, .schema = alone, .allocator = &schema->allocator};
    bt_writer preset = bt_writer_growing(&schema->allocator);
    baton_result result = baton_world_create(&config, &world);
    if (result == BATON_OK) result = encode(world, 1, &given, &preset);
    baton_world_destroy(world);
    baton_schema_destroy(alone);

    bt_writer_free(result == BATON_OK ? &field->preset : &preset);
    if (result == BATON_OK) field->preset = preset;
    return result;
}
