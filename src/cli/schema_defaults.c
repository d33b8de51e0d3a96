/* Values are written as a script would declare them; bytes in hexadecimal. */
#include "cli/schema_defaults.h"

#include <baton/containers.h>

#include <stdio.h>

static json_t *numbers_of(const baton_value *value, size_t count) {
    json_t *numbers = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(numbers, json_real(value->as.numbers[i]));
    }
    return numbers;
}

static json_t *hexadecimal_of(const baton_value *value) {
    json_malloc_t allocate = NULL;
    json_free_t release = NULL;
    json_get_alloc_funcs(&allocate, &release);
    const uint8_t *bytes = value->as.data;
    char *digits = allocate(2 * (size_t)value->length + 1);
    for (size_t i = 0; i < value->length; i++) snprintf(digits + 2 * i, 3, "%02x", bytes[i]);
    json_t *text = json_stringn(digits, 2 * (size_t)value->length);
    release(digits);
    return text;
}

json_t *bt_json_of_value(const baton_field_config *field, const baton_value *value) {
    switch (field->kind) {
    case BATON_KIND_BOOL: return json_boolean(value->as.integer);
    case BATON_KIND_INT: return json_integer(value->as.integer);
    case BATON_KIND_FLOAT:
    case BATON_KIND_ANGLE: return json_real(value->as.numbers[0]);
    case BATON_KIND_VEC2: return numbers_of(value, 2);
    case BATON_KIND_VEC3: return numbers_of(value, 3);
    case BATON_KIND_QUAT: return numbers_of(value, 4);
    case BATON_KIND_ENUM: return json_string(field->enum_names[value->as.integer]);
    case BATON_KIND_STRING: return json_stringn(value->length ? value->as.data : "", value->length);
    case BATON_KIND_BYTES: return hexadecimal_of(value);
    default: return json_null();
    }
}

static json_t *element_of(const baton_schema *schema, baton_field id, const baton_value *values) {
    json_t *record = json_object();
    for (uint32_t i = 0; i < baton_schema_member_count(schema, id); i++) {
        baton_field_config member = {.size = sizeof member};
        (void)baton_schema_describe_member(schema, id, i, &member);
        if (!member.name || !member.name[0]) {
            json_decref(record);
            return bt_json_of_value(&member, values);
        }
        json_object_set_new(record, member.name, bt_json_of_value(&member, &values[i]));
    }
    return record;
}

json_t *bt_json_of_elements(const baton_schema *schema, const baton_world *world,
                            baton_entity fresh, baton_field id) {
    baton_field_config field = {.size = sizeof field};
    (void)baton_schema_describe_field(schema, id, &field);
    size_t count = baton_schema_member_count(schema, id);
    size_t length = 0;
    (void)baton_length(world, fresh, id, &length);

    json_t *elements = field.key ? json_object() : json_array();
    for (size_t i = 0; i < length; i++) {
        baton_value values[BATON_MAX_ELEMENT_MEMBERS];
        baton_value key;
        if (!field.key && baton_list_get(world, fresh, id, i, values, count) == BATON_OK) {
            json_array_append_new(elements, element_of(schema, id, values));
        } else if (baton_map_key_at(world, fresh, id, i, &key) == BATON_OK &&
                   baton_map_get(world, fresh, id, &key, values, count) == BATON_OK) {
            char digits[24];
            snprintf(digits, sizeof digits, "%lld", (long long)key.as.integer);
            json_object_set_new(elements, key.kind == BATON_KIND_STRING ? key.as.data : digits,
                                element_of(schema, id, values));
        }
    }
    return elements;
}
