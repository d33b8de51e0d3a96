/* Bools, numbers, strings and plain lists are JSON's own. Any other kind is {"KIND": value}. */
#include "cli/json_values.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char no_memory[] = "does not fit in memory";

static bool read_digits(const json_t *json, int64_t *number) {
    const char *text = json_string_value(json);
    if (!text) return false;
    const char *digits = text + (*text == '-');
    errno = 0;
    *number = strtoll(text, NULL, 10);
    return *digits && !digits[strspn(digits, "0123456789")] && !errno;
}

const char *bt_json_id(const json_t *json, uint64_t *id) {
    int64_t number = json_integer_value(json);
    bool sound = json_is_integer(json) ? number <= INT64_C(1) << 53 : read_digits(json, &number);
    *id = (uint64_t)number;
    return sound && number >= 0 ? NULL : "is no id; write its digits in quotes";
}

const char *bt_json_unhex(json_t *string) {
    const char *text = json_string_value(string);
    size_t length = json_string_length(string);
    if (!text || length % 2 || strspn(text, "0123456789abcdefABCDEF") != length) {
        return "must be pairs of hexadecimal digits, in quotes";
    }
    uint8_t *bytes = malloc(length / 2 + 1);
    if (!bytes) return no_memory;
    for (size_t i = 0; i < length / 2; i++) {
        bytes[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    }
    int failed = json_string_setn_nocheck(string, (const char *)bytes, length / 2);
    free(bytes);
    return failed ? no_memory : NULL;
}

static const char *read_text(const json_t *json, baton_value *value) {
    if (!json_is_string(json)) return "must be in quotes";
    if (json_string_length(json) > BATON_MAX_CEILING_BYTES) return "is longer than 16 MiB";
    value->as.data = json_string_value(json);
    value->length = (uint32_t)json_string_length(json);
    return NULL;
}

static const char *read_parts(const json_t *json, baton_value *value, size_t count) {
    bool sound = json_array_size(json) == count;
    for (size_t i = 0; sound && i < count; i++) {
        sound = json_is_number(json_array_get(json, i));
        value->as.numbers[i] = json_number_value(json_array_get(json, i));
    }
    return sound ? NULL : "must have two numbers for a vec2, three for a vec3 or four for a quat";
}

static const char *read_tagged(const char *tag, json_t *json, baton_value *value) {
    for (int kind = BATON_KIND_INT; kind <= BATON_KIND_PLAYER; kind++) {
        if (strcmp(tag, baton_kind_name((baton_kind)kind)) == 0) value->kind = (baton_kind)kind;
    }
    switch (value->kind) {
    case BATON_KIND_INT:
        return read_digits(json, &value->as.integer) ? NULL : "must be a 64-bit int, in quotes";
    case BATON_KIND_VEC2: return read_parts(json, value, 2);
    case BATON_KIND_VEC3: return read_parts(json, value, 3);
    case BATON_KIND_QUAT: return read_parts(json, value, 4);
    case BATON_KIND_FLOAT:
    case BATON_KIND_ANGLE:
        value->as.numbers[0] = json_number_value(json);
        return json_is_number(json) ? NULL : "must be a number";
    case BATON_KIND_ENUM:
    case BATON_KIND_STRING: return read_text(json, value);
    case BATON_KIND_BYTES: {
        const char *fault = bt_json_unhex(json);
        return fault ? fault : read_text(json, value);
    }
    case BATON_KIND_ENTITY:
    case BATON_KIND_PLAYER: return bt_json_id(json, &value->as.id);
    default: return "names no kind; write, for instance, {\"vec3\": [1, 2, 3]}";
    }
}

static const char *read_value(json_t *json, baton_value *value) {
    if (json_is_boolean(json)) {
        *value = (baton_value){BATON_KIND_BOOL, .as.integer = json_is_true(json)};
    } else if (json_is_integer(json)) {
        *value = (baton_value){BATON_KIND_INT, .as.integer = json_integer_value(json)};
    } else if (json_is_real(json)) {
        *value = (baton_value){BATON_KIND_FLOAT, .as.numbers = {json_real_value(json)}};
    } else if (json_is_string(json)) {
        return read_tagged("string", json, value);
    } else if (json_object_size(json) == 1) {
        void *only = json_object_iter(json);
        return read_tagged(json_object_iter_key(only), json_object_iter_value(only), value);
    } else {
        return "is not a bool, a number, a string or {\"KIND\": value}";
    }
    return NULL;
}

static const char *read_members(const json_t *json, baton_archived_field *field) {
    size_t count = json ? json_array_size(json) : 1;
    if (count == 0 || count > BATON_MAX_ELEMENT_MEMBERS) return "must name 1 to 16 members";
    const char **names = calloc(count, sizeof *names);
    if (!names) return no_memory;
    field->members = names;
    field->member_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        names[i] = json ? json_string_value(json_array_get(json, i)) : "";
        if (!names[i]) return "has a member whose name is not in quotes";
    }
    return NULL;
}

static const char *read_element(json_t *json, const baton_archived_field *field,
                                baton_value *values) {
    static const char unlike[] = "has an element that does not have just its \"members\"";
    if (field->container == BATON_KIND_MAP) {
        if (json_array_size(json) != 2) return "has an entry that is not [key, element]";
        const char *fault = read_value(json_array_get(json, 0), values++);
        if (fault) return fault;
        json = json_array_get(json, 1);
    }
    if (!field->members[0][0]) return read_value(json, values);
    const char *fault = json_object_size(json) == field->member_count ? NULL : unlike;
    for (size_t i = 0; !fault && i < field->member_count; i++) {
        json_t *member = json_object_get(json, field->members[i]);
        fault = member ? read_value(member, &values[i]) : unlike;
    }
    return fault;
}

const char *bt_json_field(json_t *json, baton_archived_field *field) {
    const json_t *members = json_object_get(json, "members");
    const json_t *map = json_object_get(json, "map");
    const json_t *elements = json_is_array(json) ? json : json_object_get(json, "list");
    if (map) elements = map;
    size_t stride = 1;
    if (elements) {
        if (!json_is_array(elements) || json_object_size(json) > (members ? 2U : 1U)) {
            return "must have an array as its \"list\" or \"map\", and besides only \"members\"";
        }
        field->container = map ? BATON_KIND_MAP : BATON_KIND_LIST;
        const char *fault = read_members(members, field);
        if (fault) return fault;
        stride = (size_t)field->member_count + (map != NULL);
    }
    field->value_count = elements ? json_array_size(elements) * stride : 1;
    baton_value *values = calloc(field->value_count + 1, sizeof *values);
    if (!values) return no_memory;
    field->values = values;
    if (!elements) return read_value(json, values);
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < json_array_size(elements); i++) {
        fault = read_element(json_array_get(elements, i), field, &values[i * stride]);
    }
    return fault;
}

void bt_json_field_free(const baton_archived_field *field) {
    free((void *)field->members);
    free((void *)field->values);
}
