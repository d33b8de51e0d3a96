/* Declaring the fields of a player's input, and reading them back. */
#include "base/error.h"
#include "base/sized.h"
#include "world/input.h"
#include "world/purpose.h"
#include "world/schema.h"

#include <inttypes.h>
#include <string.h>

#define REFUSE(...) BT_FAIL(BATON_ERROR_SCHEMA, __VA_ARGS__)

static baton_result check_config(const baton_schema *schema, const baton_field_config *config) {
    BT_TRY(bt_name_check(config->name));
    for (uint32_t i = 0; i < schema->input_count; i++) {
        if (strcmp(schema->inputs[i]->name, config->name) == 0)
            return REFUSE("is already declared. Choose another name.");
    }
    if (bt_kind_is_text(config->kind) || bt_kind_is_container(config->kind)) {
        return REFUSE("is of kind %s, which has no fixed size. Send that in a request.",
                      baton_kind_name(config->kind));
    }
    if (config->audience || config->writer || config->lifetime || bt_purpose_of(config)) {
        return REFUSE("has an option that only an entity's field can have. Keep to its range, "
                      "precision, bits, values and default.");
    }
    if (schema->input_count < BATON_MAX_FIELDS) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT, "would pass the limit of %d fields. Merge some.",
                   BATON_MAX_FIELDS);
}

static baton_result check_size(const baton_schema *schema, const bt_declaration *added) {
    uint32_t bits = bt_input_field_bits(&added->shape);
    for (uint32_t i = 0; i < schema->input_count; i++)
        bits += bt_input_field_bits(&schema->inputs[i]->shape);
    if (bits <= 8 * BATON_MAX_INPUT_BYTES) return BATON_OK;
    return BT_FAIL(BATON_ERROR_LIMIT,
                   "would make the input %" PRIu32 " bytes; the limit is %d. Give its numbers a "
                   "range and a precision.",
                   (bits + 7) / 8, BATON_MAX_INPUT_BYTES);
}

baton_result bt_schema_append_input(baton_schema *schema, const baton_field_config *config) {
    bt_declaration *added = NULL;
    baton_result result = bt_declaration_create(&schema->allocator, *config, &added);
    if (result == BATON_OK) result = check_size(schema, added);
    if (result != BATON_OK) {
        bt_declaration_destroy(&schema->allocator, added);
        return result;
    }
    uint8_t *order = schema->input_at_rank;
    uint32_t rank = schema->input_count;
    for (; rank > 0 && strcmp(schema->inputs[order[rank - 1]]->name, added->name) > 0; rank--)
        order[rank] = order[rank - 1];
    order[rank] = (uint8_t)schema->input_count;
    schema->inputs[schema->input_count++] = added;
    return BATON_OK;
}

baton_result baton_schema_add_input(baton_schema *schema, const baton_field_config *config,
                                    baton_input *input) {
    BT_REQUIRE(schema);
    baton_field_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_field_config"));
    baton_result result = check_config(schema, &given);
    if (result == BATON_OK) result = bt_schema_append_input(schema, &given);
    if (result != BATON_OK) {
        return BT_FAIL(result, "input \"%.80s\" %s", given.name ? given.name : "",
                       baton_error_text());
    }
    if (input) *input = schema->input_count;
    return BATON_OK;
}

uint32_t baton_schema_input_count(const baton_schema *schema) {
    return schema ? schema->input_count : 0;
}

baton_result baton_schema_describe_input(const baton_schema *schema, baton_input input,
                                         baton_field_config *description) {
    BT_REQUIRE(schema);
    if (input == 0 || input > schema->input_count) {
        return BT_FAIL(
            BATON_ERROR_NOT_FOUND,
            "the schema has no input %" PRIu32 ". Use an id from baton_schema_add_input.", input);
    }
    const baton_field_config *config = &schema->inputs[input - 1]->config;
    return bt_sized_write(description, config, sizeof *config, "baton_field_config");
}
