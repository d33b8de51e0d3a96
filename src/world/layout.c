/* Compiling a schema: ranks, masks, offsets and each type's default row. */
#include "world/layout.h"

#include "base/error.h"
#include "world/element.h"
#include "world/quads.h"
#include "world/schema.h"

#include <string.h>

static uint32_t rank_of_type(const baton_schema *schema, const bt_type_declaration *type) {
    uint32_t rank = 0;
    for (size_t i = 0; i < schema->types.count; i++) {
        const bt_type_declaration *other = schema->types.items[i];
        rank += other->own == type->own ? strcmp(other->name, type->name) < 0 : type->own;
    }
    return rank;
}

static uint32_t rank_among(bt_declaration *const *declarations, uint32_t count, uint32_t index) {
    uint32_t rank = 0;
    for (uint32_t i = 0; i < count; i++) {
        rank += strcmp(declarations[i]->name, declarations[index]->name) < 0;
    }
    return rank;
}

static baton_result compile_members(const baton_allocator *allocator,
                                    const bt_declaration *declared, bt_field *field) {
    if (declared->member_count == 0) {
        return BT_FAIL(BATON_ERROR_SCHEMA,
                       "field \"%s.%s\" does not say what its elements are. Set its `of`, or call "
                       "baton_schema_add_member.",
                       field->type->name, field->name);
    }
    field->members = bt_allocate(allocator, declared->member_count, sizeof *field->members);
    if (!field->members) return BATON_ERROR_MEMORY;
    field->member_count = declared->member_count;
    field->capacity = declared->config.capacity;
    if (field->shape.kind == BATON_KIND_MAP) field->key = bt_key_shape(declared);
    field->element_words = BT_KEY_OFFSET + field->key.words;
    for (uint32_t i = 0; i < declared->member_count; i++) {
        const bt_declaration *member = declared->members[i];
        field->members[rank_among(declared->members, declared->member_count, i)] =
            (bt_element_member){.name = member->name,
                                .shape = member->shape,
                                .place = i,
                                .offset = field->element_words};
        field->element_words += member->shape.words;
    }
    return BATON_OK;
}

static void add_to_masks(bt_type *type, const bt_field *field, const bt_declaration *declared) {
    const baton_field_config *config = &declared->config;
    uint64_t bit = bt_field_bit(field);
    type->all_fields |= bit;
    if (config->audience == BATON_AUDIENCE_EVERYONE) type->for_everyone |= bit;
    if (config->audience == BATON_AUDIENCE_OWNER) type->for_owner |= bit;
    if (config->audience == BATON_AUDIENCE_GROUP) type->for_group |= bit;
    if (config->writer == BATON_WRITER_OWNER) type->owner_written |= bit;
    if (declared->preset.length) type->preset |= bit;
    if (field->shape.lane_count) type->motion |= bit;
    if (bt_kind_is_text(config->kind) || bt_kind_is_container(config->kind)) type->indirect |= bit;
    if (bt_field_is_own(field) && !type->record) type->last_input = field;
    if (config->position) type->position = field;
    if (config->rotation) type->rotation = field;
    if (config->teleport) type->teleport = field;
    if (config->controller) type->controller = field;
    if (config->group) type->group = field;
    if (config->parent || config->attachment) type->parent = field;
    type->dependent |= config->parent != 0;
    type->attached |= config->attachment != 0;
}

static baton_result compile_fields(const baton_allocator *allocator, const baton_schema *schema,
                                   bt_layout *layout, bt_type *type) {
    const bt_type_declaration *declared_type = bt_schema_type(schema, type->id);
    uint32_t count = declared_type->field_count;
    bt_declaration *declared[BATON_MAX_FIELDS];
    type->row_words = count;
    for (uint32_t i = 0; i < count; i++) {
        declared[i] = bt_schema_field(schema, declared_type->fields[i]);
        type->row_words += declared[i]->shape.words;
    }
    type->fields = bt_allocate(allocator, count, sizeof *type->fields);
    type->defaults = bt_allocate(allocator, type->row_words, sizeof *type->defaults);
    if (!type->fields || !type->defaults) return BATON_ERROR_MEMORY;
    type->field_count = count;

    for (uint32_t i = 0, offset = count; i < count; i++) {
        uint32_t rank = rank_among(declared, count, i);
        bt_field *field = &type->fields[rank];
        *field = (bt_field){.type = type,
                            .rank = rank,
                            .offset = offset,
                            .shape = declared[i]->shape,
                            .id = declared_type->fields[i],
                            .name = declared[i]->name,
                            .lifetime = declared[i]->config.lifetime};
        layout->field_by_id[field->id] = field;
        add_to_masks(type, field, declared[i]);
        type->structure |= (declared_type->structure >> i & 1) << rank;
        if (bt_kind_is_container(field->shape.kind)) {
            BT_TRY(compile_members(allocator, declared[i], field));
        } else {
            bt_default_cell(declared[i], type->defaults + offset);
        }
        offset += field->shape.words;
    }
    if (type->group || !type->group_only) return BATON_OK;
    return BT_FAIL(BATON_ERROR_SCHEMA,
                   "type \"%s\" is for its group only, but has no field that names one. Declare a "
                   "string field with `group`.",
                   type->name);
}

baton_result bt_layout_compile(const baton_allocator *allocator, const baton_schema *schema,
                               bt_layout *layout) {
    *layout = (bt_layout){
        .types = bt_allocate(allocator, schema->types.count, sizeof(bt_type)),
        .type_by_id = bt_allocate(allocator, schema->types.count + 1, sizeof(bt_type *)),
        .field_by_id = bt_allocate(allocator, schema->fields.count + 1, sizeof(bt_field *))};
    if (!layout->types || !layout->type_by_id || !layout->field_by_id) return BATON_ERROR_MEMORY;
    layout->type_count = (uint32_t)schema->types.count;
    layout->field_count = (uint32_t)schema->fields.count;
    layout->game_field_count = layout->field_count - BT_OWN_FIELDS;
    layout->own = layout->field_by_id + layout->field_count + 1 - BT_OWN_FIELDS;

    for (baton_type id = 1; id <= layout->type_count; id++) {
        const bt_type_declaration *declared = bt_schema_type(schema, id);
        uint32_t rank = rank_of_type(schema, declared);
        bt_type *type = &layout->types[rank];
        *type = (bt_type){.id = id,
                          .rank = rank,
                          .name = declared->name,
                          .record = id <= BATON_TYPE_PLAYER,
                          .own = declared->own,
                          .parts = (const void *)declared->parts.data,
                          .always_relevant = declared->config.always_relevant != 0,
                          .group_only = declared->config.audience == BATON_AUDIENCE_GROUP,
                          .range = declared->config.range,
                          .priority = declared->config.priority,
                          .send_rate_hz = declared->config.send_rate_hz,
                          .mode = declared->config.mode,
                          .lifetime = declared->config.lifetime,
                          .on_leave = declared->config.on_leave};
        layout->type_by_id[id] = type;
        layout->modes |= 1U << type->mode;
        BT_TRY(compile_fields(allocator, schema, layout, type));
        layout->game_field_count -= type->last_input != NULL;
        BT_TRY(bt_quads_compile(allocator, type));
    }
    return bt_input_compile(allocator, schema, &layout->input);
}

void bt_layout_free(const baton_allocator *allocator, bt_layout *layout) {
    for (uint32_t rank = 0; rank < layout->type_count; rank++) {
        bt_type *type = &layout->types[rank];
        for (uint32_t i = 0; i < type->field_count; i++)
            bt_free(allocator, type->fields[i].members);
        bt_free(allocator, type->fields);
        bt_free(allocator, type->defaults);
        bt_free(allocator, type->quads);
    }
    bt_free(allocator, layout->input.fields);
    bt_free(allocator, layout->types);
    bt_free(allocator, layout->type_by_id);
    bt_free(allocator, layout->field_by_id);
}
