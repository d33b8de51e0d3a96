/* Building a schema: types, their fields, and the members of lists and maps. */
#include "world/schema.h"

#include "base/error.h"
#include "base/sized.h"
#include "world/hosting.h"
#include "world/purpose.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define REFUSE(...) BT_FAIL(BATON_ERROR_SCHEMA, __VA_ARGS__)

bt_type_declaration *bt_schema_type(const baton_schema *schema, baton_type type) {
    if (schema && type > 0 && type <= schema->types.count) return schema->types.items[type - 1];
    bt_set_error_text("the schema has no type %" PRIu32 ". Use an id from baton_schema_add_type.",
                      type);
    return NULL;
}

bt_declaration *bt_schema_field(const baton_schema *schema, baton_field field) {
    if (schema && field > 0 && field <= schema->fields.count)
        return schema->fields.items[field - 1];
    bt_set_error_text("the schema has no field %" PRIu32 ". Use an id from baton_schema_add_field.",
                      field);
    return NULL;
}

baton_type bt_schema_type_named(const baton_schema *schema, const char *name) {
    for (size_t i = 0; i < schema->types.count; i++) {
        const bt_type_declaration *type = schema->types.items[i];
        if (strcmp(type->name, name) == 0) return (baton_type)i + 1;
    }
    return 0;
}

baton_field bt_schema_field_named(const baton_schema *schema, const bt_type_declaration *type,
                                  const char *name) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const bt_declaration *field = schema->fields.items[type->fields[i] - 1];
        if (strcmp(field->name, name) == 0) return type->fields[i];
    }
    return 0;
}

static const char *shown(const char *name) {
    return name ? name : "";
}

static baton_result append_type(baton_schema *schema, const baton_type_config *config, bool own,
                                baton_type *type) {
    if (!BT_RESERVE(&schema->allocator, schema->types, schema->types.count + 1)) {
        return BATON_ERROR_MEMORY;
    }
    bt_type_declaration *added = bt_allocate(&schema->allocator, 1, sizeof *added);
    if (!added) return BATON_ERROR_MEMORY;
    memcpy(added->name, config->name, strlen(config->name) + 1);
    added->own = own;
    added->parts = bt_writer_growing(&schema->allocator);
    added->config = (baton_type_config){
        .size = sizeof added->config,
        .name = added->name,
        .lifetime = config->lifetime ? config->lifetime : BATON_LIFETIME_SCENE,
        .on_leave = config->on_leave,
        .always_relevant = config->always_relevant || config->mode == BATON_MODE_ROLLBACK,
        .audience = config->audience,
        .range = config->range + 0.0,
        .priority = config->priority > 0 ? config->priority : 1,
        .send_rate_hz = config->send_rate_hz,
        .mode = config->mode,
    };
    schema->types.items[schema->types.count++] = added;
    if (type) *type = (baton_type)schema->types.count;
    return BATON_OK;
}

static baton_schema *create_empty(const baton_allocator *allocator) {
    baton_allocator chosen = bt_allocator_or_default(allocator);
    baton_schema *schema = bt_allocate(&chosen, 1, sizeof *schema);
    if (schema) schema->allocator = chosen;
    return schema;
}

static baton_result hand_over(baton_schema *made, baton_result result, baton_schema **schema) {
    if (result != BATON_OK) baton_schema_destroy(made);
    *schema = result == BATON_OK ? made : NULL;
    return result;
}

static baton_result append_records(baton_schema *schema) {
    baton_type_config record = {.name = "shared",
                                .lifetime = BATON_LIFETIME_PERMANENT,
                                .on_leave = BATON_ON_LEAVE_KEEP,
                                .always_relevant = 1};
    BT_TRY(append_type(schema, &record, false, NULL));
    record.name = "player";
    return append_type(schema, &record, false, NULL);
}

baton_result baton_schema_create(const baton_allocator *allocator, baton_schema **schema) {
    BT_REQUIRE(schema);
    baton_schema *made = create_empty(allocator);
    return hand_over(made, made ? append_records(made) : BATON_ERROR_MEMORY, schema);
}

void baton_schema_destroy(baton_schema *schema) {
    if (!schema) return;
    for (size_t i = 0; i < schema->fields.count; i++) {
        bt_declaration_destroy(&schema->allocator, schema->fields.items[i]);
    }
    for (size_t i = 0; i < schema->types.count; i++) {
        bt_type_declaration *type = schema->types.items[i];
        bt_writer_free(&type->parts);
        bt_free(&schema->allocator, type);
    }
    for (uint32_t i = 0; i < schema->input_count; i++) {
        bt_declaration_destroy(&schema->allocator, schema->inputs[i]);
    }
    bt_catalogue_free(&schema->allocator, &schema->catalogue);
    bt_writer_free(&schema->patterns);
    bt_free(&schema->allocator, schema->fields.items);
    bt_free(&schema->allocator, schema->types.items);
    bt_free(&schema->allocator, schema);
}

static baton_result check_lifetime(baton_lifetime lifetime) {
    if (lifetime == BATON_LIFETIME_DEFAULT || baton_lifetime_name(lifetime)) return BATON_OK;
    return REFUSE("has lifetime %d. Use a BATON_LIFETIME value.", (int)lifetime);
}

static baton_result check_reach(const baton_type_config *config) {
    if (config->audience != BATON_AUDIENCE_EVERYONE && config->audience != BATON_AUDIENCE_GROUP) {
        return REFUSE("has an audience that only a field can have. Use everyone or group.");
    }
    if (config->always_relevant && (config->audience || config->range != 0)) {
        return REFUSE("is always relevant, so it cannot have a range or be for its group only. "
                      "Keep one of the two.");
    }
    if (!isfinite(config->range) || config->range < 0) {
        return REFUSE("has range %g. Use a distance, or 0 for the session's.", config->range);
    }
    if (config->priority != 0 && !(config->priority >= 1e-3 && config->priority <= 1e3)) {
        return REFUSE("has priority %g. Use 0.001 to 1000.", config->priority);
    }
    return BATON_OK;
}

static baton_result check_type(const baton_schema *schema, const baton_type_config *config) {
    BT_TRY(bt_name_check(config->name));
    BT_TRY(check_lifetime(config->lifetime));
    if (bt_schema_type_named(schema, config->name)) {
        return REFUSE("is already declared. Choose another name.");
    }
    if ((unsigned)config->on_leave > BATON_ON_LEAVE_FREE) {
        return REFUSE("has on_leave %d. Use a BATON_ON_LEAVE value.", (int)config->on_leave);
    }
    BT_TRY(check_reach(config));
    if (!baton_mode_name(config->mode)) {
        return REFUSE("has mode %d. Use a BATON_MODE value.", (int)config->mode);
    }
    if (config->mode == BATON_MODE_ROLLBACK && (config->audience || config->range != 0)) {
        return REFUSE("is a rollback type, which every machine steps, so it cannot have a range or "
                      "be for its group only. Leave those out.");
    }
    if (schema->types.count >= BATON_MAX_TYPES) {
        return BT_FAIL(BATON_ERROR_LIMIT, "would pass the limit of %d types. Merge some.",
                       BATON_MAX_TYPES);
    }
    return BATON_OK;
}

baton_result baton_schema_add_type(baton_schema *schema, const baton_type_config *config,
                                   baton_type *type) {
    BT_REQUIRE(schema);
    baton_type_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_type_config"));
    baton_result result = check_type(schema, &given);
    if (result == BATON_OK) return append_type(schema, &given, false, type);
    return BT_FAIL(result, "type \"%.80s\" %s", shown(given.name), baton_error_text());
}

baton_result bt_schema_add_own_type(baton_schema *schema, const char *name, baton_type *type) {
    BT_ASSERT(strchr(name, '.') && strlen(name) <= BATON_MAX_NAME_BYTES);
    BT_ASSERT(!bt_schema_type_named(schema, name));
    baton_type_config config = {.name = name,
                                .lifetime = BATON_LIFETIME_SESSION,
                                .on_leave = BATON_ON_LEAVE_KEEP,
                                .always_relevant = 1};
    return append_type(schema, &config, true, type);
}

static baton_result append_member(baton_schema *schema, bt_declaration *container,
                                  baton_field_config config) {
    if (bt_kind_is_text(config.kind) && !config.max_bytes) {
        config.max_bytes = container->config.max_bytes;
    }
    BT_TRY(bt_declaration_create(&schema->allocator, config,
                                 &container->members[container->member_count]));
    container->member_count++;
    return BATON_OK;
}

baton_result bt_schema_append_field(baton_schema *schema, baton_type type,
                                    const baton_field_config *config) {
    if (!BT_RESERVE(&schema->allocator, schema->fields, schema->fields.count + 1)) {
        return BT_FAIL(BATON_ERROR_MEMORY, "found no memory.");
    }
    bt_declaration *added = NULL;
    baton_result result = bt_declaration_create(&schema->allocator, *config, &added);
    if (result == BATON_OK && config->of) {
        result = append_member(schema, added, (baton_field_config){.kind = config->of});
    }
    if (result != BATON_OK) {
        bt_declaration_destroy(&schema->allocator, added);
        return result;
    }
    added->type = type;
    schema->fields.items[schema->fields.count++] = added;
    bt_type_declaration *parent = schema->types.items[type - 1];
    parent->fields[parent->field_count++] = (baton_field)schema->fields.count;
    return BATON_OK;
}

void bt_schema_truncate_fields(baton_schema *schema, size_t count) {
    while (schema->fields.count > count) {
        bt_declaration *last = schema->fields.items[--schema->fields.count];
        bt_schema_type(schema, last->type)->field_count--;
        bt_declaration_destroy(&schema->allocator, last);
    }
}

static baton_result check_field(const baton_schema *schema, const bt_type_declaration *type,
                                const baton_field_config *config) {
    BT_TRY(bt_name_check(config->name));
    BT_TRY(check_lifetime(config->lifetime));
    if (bt_schema_field_named(schema, type, config->name)) {
        return REFUSE("is already declared. Choose another name.");
    }
    bool record = type == bt_schema_type(schema, BATON_TYPE_SHARED) ||
                  type == bt_schema_type(schema, BATON_TYPE_PLAYER);
    unsigned most = record ? BATON_MAX_RECORD_FIELDS : BATON_MAX_FIELDS;
    most -= type->config.mode == BATON_MODE_PREDICTED; /* For the number of its last input. */
    if (type->field_count == most) {
        return BT_FAIL(BATON_ERROR_LIMIT, "would pass the limit of %u fields. Split the type.",
                       most);
    }
    if (config->lifetime > type->config.lifetime) {
        return REFUSE("has lifetime %s, but its type has only %s. Lengthen the type's.",
                      baton_lifetime_name(config->lifetime),
                      baton_lifetime_name(type->config.lifetime));
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        BT_TRY(bt_purpose_check_apart(config, &bt_schema_field(schema, type->fields[i])->config));
    }
    if ((config->parent || config->attachment) && !record &&
        config->lifetime != type->config.lifetime) {
        return REFUSE("is a parent, which lives as long as its entity. Leave its lifetime out.");
    }
    if (type->config.mode == BATON_MODE_ROLLBACK && (config->audience || config->writer)) {
        return REFUSE("is of a rollback type, which every machine steps, so it cannot be hidden or "
                      "written by its owner. Move it to another type.");
    }
    return bt_purpose_check(config, record);
}

baton_result baton_schema_add_field(baton_schema *schema, baton_type type,
                                    const baton_field_config *config, baton_field *field) {
    BT_REQUIRE(schema);
    baton_field_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_field_config"));
    const bt_type_declaration *parent = bt_schema_type(schema, type);
    if (!parent) return BATON_ERROR_ARGUMENT;
    if (!given.lifetime) {
        given.lifetime = type <= BATON_TYPE_PLAYER ? BATON_LIFETIME_RUN : parent->config.lifetime;
    }
    baton_result result = check_field(schema, parent, &given);
    if (result == BATON_OK) result = bt_schema_append_field(schema, type, &given);
    if (result != BATON_OK) {
        return BT_FAIL(result, "field \"%s.%.80s\" %s", parent->name, shown(given.name),
                       baton_error_text());
    }
    if (field) *field = (baton_field)schema->fields.count;
    return BATON_OK;
}

static baton_result check_member(const bt_declaration *container,
                                 const baton_field_config *config) {
    bool named = *shown(config->name) != '\0';
    if (named) BT_TRY(bt_name_check(config->name));
    if (!bt_kind_is_container(container->config.kind)) {
        return REFUSE("cannot be added to a field of kind %s. Declare a list or map.",
                      baton_kind_name(container->config.kind));
    }
    if (bt_kind_is_container(config->kind)) {
        return REFUSE("is a list or map, and they do not nest. Use entities for the inner one.");
    }
    if (config->audience || config->writer || config->lifetime || config->position) {
        return REFUSE("sets an audience, writer, lifetime or position. Those are the field's.");
    }
    if (bt_purpose_of(config)) {
        return REFUSE("is marked as a %s. Only a field can be.", bt_purpose_of(config));
    }
    if (container->preset.length) return REFUSE("comes after the default elements. Add it first.");
    for (uint32_t i = 0; i < container->member_count; i++) {
        if (!named || !container->members[i]->name[0]) {
            return REFUSE("cannot join another member unless both are named. Name them, and leave "
                          "the field's `of` zero.");
        }
        if (strcmp(container->members[i]->name, config->name) == 0) {
            return REFUSE("is already declared. Choose another name.");
        }
    }
    if (container->member_count == BATON_MAX_ELEMENT_MEMBERS) {
        return BT_FAIL(BATON_ERROR_LIMIT, "would pass the limit of %d members. Use entities.",
                       BATON_MAX_ELEMENT_MEMBERS);
    }
    return BATON_OK;
}

baton_result baton_schema_add_member(baton_schema *schema, baton_field container,
                                     const baton_field_config *config, uint32_t *member) {
    BT_REQUIRE(schema);
    baton_field_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_field_config"));
    bt_declaration *parent = bt_schema_field(schema, container);
    if (!parent) return BATON_ERROR_ARGUMENT;
    baton_result result = check_member(parent, &given);
    if (result == BATON_OK) result = append_member(schema, parent, given);
    if (result != BATON_OK) {
        const bt_type_declaration *type = schema->types.items[parent->type - 1];
        return BT_FAIL(result, "member \"%.80s\" of field \"%s.%s\" %s", shown(given.name),
                       type->name, parent->name, baton_error_text());
    }
    if (member) *member = parent->member_count - 1;
    return BATON_OK;
}

static baton_result append_copy(baton_schema *schema, baton_type type,
                                const bt_declaration *field) {
    BT_TRY(bt_schema_append_field(schema, type, &field->config));
    bt_declaration *copy = schema->fields.items[schema->fields.count - 1];
    while (copy->member_count < field->member_count) {
        BT_TRY(append_member(schema, copy, field->members[copy->member_count]->config));
    }
    copy->preset = bt_writer_growing(&schema->allocator);
    bt_write_bytes(&copy->preset, field->preset.data, field->preset.length);
    return copy->preset.failed ? BATON_ERROR_MEMORY : BATON_OK;
}

static baton_result append_copies(baton_schema *clone, const baton_schema *schema) {
    for (size_t i = 0; i < schema->types.count; i++) {
        const bt_type_declaration *type = schema->types.items[i];
        BT_TRY(append_type(clone, &type->config, type->own, NULL));
        bt_type_declaration *copy = clone->types.items[i];
        copy->structure = type->structure;
        bt_write_bytes(&copy->parts, type->parts.data, type->parts.length);
        if (copy->parts.failed) return BATON_ERROR_MEMORY;
    }
    for (size_t i = 0; i < schema->fields.count; i++) {
        const bt_declaration *field = schema->fields.items[i];
        BT_TRY(append_copy(clone, field->type, field));
    }
    for (uint32_t i = 0; i < schema->input_count; i++) {
        BT_TRY(bt_schema_append_input(clone, &schema->inputs[i]->config));
    }
    return BATON_OK;
}

static baton_result copy_levels(baton_schema *clone, const baton_schema *schema) {
    clone->patterns = bt_writer_growing(&clone->allocator);
    bt_write_bytes(&clone->patterns, schema->patterns.data, schema->patterns.length);
    if (clone->patterns.failed) return BATON_ERROR_MEMORY;
    return bt_catalogue_copy(&clone->allocator, &clone->catalogue, &schema->catalogue);
}

baton_result bt_schema_of_field(const baton_schema *schema, baton_field field,
                                baton_schema **alone) {
    const bt_declaration *declared = schema->fields.items[field - 1];
    const bt_type_declaration *parent = schema->types.items[declared->type - 1];
    baton_type type = declared->type;
    BT_TRY(baton_schema_create(&schema->allocator, alone));
    baton_result result =
        type > BATON_TYPE_PLAYER ? append_type(*alone, &parent->config, false, &type) : BATON_OK;
    if (result == BATON_OK) result = append_copy(*alone, type, declared);
    return hand_over(*alone, result, alone);
}

baton_result bt_schema_clone_declarations(const baton_schema *schema,
                                          const baton_allocator *allocator, baton_schema **clone) {
    BT_REQUIRE(schema);
    baton_schema *made = create_empty(allocator);
    if (made && append_copies(made, schema) == BATON_OK) return hand_over(made, BATON_OK, clone);
    return hand_over(made, BT_FAIL(BATON_ERROR_MEMORY, "out of memory to copy the schema."), clone);
}

baton_result bt_schema_clone(const baton_schema *schema, const baton_allocator *allocator,
                             baton_schema **clone) {
    BT_TRY(bt_schema_clone_declarations(schema, allocator, clone));
    return hand_over(*clone, copy_levels(*clone, schema), clone);
}
