/* Reading a schema back, for tools and bindings. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "world/cell_coding.h"
#include "world/schema.h"

#include <inttypes.h>

uint32_t baton_schema_type_count(const baton_schema *schema) {
    return schema ? (uint32_t)schema->types.count : 0;
}

uint32_t baton_schema_field_count(const baton_schema *schema, baton_type type) {
    const bt_type_declaration *found = bt_schema_type(schema, type);
    return found ? found->field_count : 0;
}

uint32_t baton_schema_member_count(const baton_schema *schema, baton_field container) {
    const bt_declaration *found = bt_schema_field(schema, container);
    return found ? found->member_count : 0;
}

baton_field baton_schema_field_at(const baton_schema *schema, baton_type type, uint32_t index) {
    const bt_type_declaration *found = bt_schema_type(schema, type);
    return found && index < found->field_count ? found->fields[index] : 0;
}

baton_result baton_schema_find_type(const baton_schema *schema, const char *name,
                                    baton_type *type) {
    BT_REQUIRE(schema);
    BT_REQUIRE(name);
    BT_REQUIRE(type);
    *type = bt_schema_type_named(schema, name);
    if (*type) return BATON_OK;
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "the schema has no type \"%.80s\". Declare it first.",
                   name);
}

baton_result baton_schema_find_field(const baton_schema *schema, baton_type type, const char *name,
                                     baton_field *field) {
    BT_REQUIRE(schema);
    BT_REQUIRE(name);
    BT_REQUIRE(field);
    const bt_type_declaration *parent = bt_schema_type(schema, type);
    *field = parent ? bt_schema_field_named(schema, parent, name) : 0;
    if (*field) return BATON_OK;
    if (!parent) return BATON_ERROR_NOT_FOUND;
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "type \"%s\" has no field \"%.80s\". Declare it first.",
                   parent->name, name);
}

baton_result baton_schema_describe_type(const baton_schema *schema, baton_type type,
                                        baton_type_config *description) {
    BT_REQUIRE(schema);
    const bt_type_declaration *found = bt_schema_type(schema, type);
    if (!found) return BATON_ERROR_NOT_FOUND;
    return bt_sized_write(description, &found->config, sizeof found->config, "baton_type_config");
}

static baton_result describe(const bt_declaration *found, baton_field_config *description) {
    return bt_sized_write(description, &found->config, sizeof found->config, "baton_field_config");
}

baton_result baton_schema_describe_field(const baton_schema *schema, baton_field field,
                                         baton_field_config *description) {
    BT_REQUIRE(schema);
    const bt_declaration *found = bt_schema_field(schema, field);
    return found ? describe(found, description) : BATON_ERROR_NOT_FOUND;
}

baton_result baton_schema_describe_member(const baton_schema *schema, baton_field container,
                                          uint32_t member, baton_field_config *description) {
    BT_REQUIRE(schema);
    const bt_declaration *found = bt_schema_field(schema, container);
    if (!found) return BATON_ERROR_NOT_FOUND;
    if (member < found->member_count) return describe(found->members[member], description);
    return BT_FAIL(BATON_ERROR_NOT_FOUND,
                   "field \"%s\" has %" PRIu32 " members, counted from 0, so no member %" PRIu32
                   ".",
                   found->name, found->member_count, member);
}

uint64_t baton_schema_worst_bytes(const baton_schema *schema, baton_field field) {
    const bt_declaration *found = bt_schema_field(schema, field);
    if (!found) return 0;
    const baton_field_config *config = &found->config;
    if (!bt_kind_is_container(config->kind)) return bt_cell_worst_bytes(&found->shape);

    uint64_t count_bytes = bt_varint_bytes(config->capacity);
    uint64_t head_bytes = 2 * count_bytes;
    uint64_t element_bytes = 0;
    if (config->kind == BATON_KIND_MAP) {
        bt_shape key = bt_key_shape(found);
        head_bytes = 1 + count_bytes;
        element_bytes = bt_cell_worst_bytes(&key);
    }
    for (uint32_t i = 0; i < found->member_count; i++) {
        element_bytes += bt_cell_worst_bytes(&found->members[i]->shape);
    }
    return head_bytes + BT_MIN(config->capacity * element_bytes, config->max_bytes);
}
