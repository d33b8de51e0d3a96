/* What is near a limit. A count is near from four fifths of it. A size is near from half, which is
 * where a running game starts to warn. Defaults alone never earn a warning. */
#include "cli/schema_report.h"

#include <stdio.h>
#include <string.h>

typedef struct subject {
    json_t *warnings;
    char name[3 * (BATON_MAX_NAME_BYTES + 1)]; /* Such as Crate.items.count. */
} subject;

static void warn_of_count(const subject *about, const json_t *array, const char *things,
                          size_t limit) {
    size_t count = json_array_size(array);
    if (count * 5 < limit * 4) return;
    json_array_append_new(about->warnings, json_sprintf("%s has %zu %s, and the limit is %zu.",
                                                        about->name, count, things, limit));
}

static void check_value(const subject *about, const json_t *value) {
    warn_of_count(about, json_object_get(value, "values"), "values", BATON_MAX_ENUM_VALUES);
    long long ceiling = bt_json_whole(value, "maxBytes");
    long long bytes = (long long)json_string_length(json_object_get(value, "default"));
    if (strcmp(bt_json_text(value, "kind"), "bytes") == 0) bytes /= 2;
    if (!ceiling || bytes * 2 < ceiling) return;
    json_array_append_new(about->warnings,
                          json_sprintf("%s has a default of %lld bytes, and its ceiling is %lld. "
                                       "Raise its maxBytes.",
                                       about->name, bytes, ceiling));
}

/* Whether one element may fill the container, so that its worst case says nothing. */
static bool has_unbounded_elements(const json_t *field) {
    const char *key = bt_json_text(field, "key");
    if (key && strcmp(key, "string") == 0) return true;
    const json_t *members = json_object_get(field, "of");
    for (size_t i = 0; i < json_array_size(members); i++) {
        long long ceiling = bt_json_whole(json_array_get(members, i), "maxBytes");
        if (ceiling >= bt_json_whole(field, "maxBytes")) return true;
    }
    return false;
}

static void check_capacity(const subject *about, const json_t *field) {
    long long capacity = bt_json_whole(field, "capacity");
    long long ceiling = bt_json_whole(field, "maxBytes");
    long long bytes = bt_json_whole(field, "worstBytes");
    if (!capacity || bytes * 2 < ceiling) return;
    if (has_unbounded_elements(field) && capacity * 2 < ceiling) return;
    json_t *warning =
        bytes > ceiling
            ? json_sprintf("%s may reach its ceiling of %lld bytes before its capacity of %lld. "
                           "Raise its maxBytes, or narrow its elements.",
                           about->name, ceiling, capacity)
            : json_sprintf("%s may take %lld bytes when full, near its ceiling of %lld. Raise its "
                           "maxBytes, or narrow its elements.",
                           about->name, bytes, ceiling);
    json_array_append_new(about->warnings, warning);
}

static void check_field(const subject *about, const json_t *field) {
    check_value(about, field);
    check_capacity(about, field);
    long long ceiling = bt_json_whole(field, "maxBytes");
    if (ceiling * 2 >= BATON_MAX_CEILING_BYTES) {
        json_array_append_new(about->warnings,
                              json_sprintf("%s has a ceiling of %lld bytes, and the limit is %d.",
                                           about->name, ceiling, BATON_MAX_CEILING_BYTES));
    }
    const json_t *members = json_object_get(field, "of");
    warn_of_count(about, members, "fields in an element", BATON_MAX_ELEMENT_MEMBERS);
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        const char *name = bt_json_text(member, "name");
        subject part = {.warnings = about->warnings};
        snprintf(part.name, sizeof part.name, "%s[]%s%s", about->name, name ? "." : "",
                 name ? name : "");
        check_value(&part, member);
    }
}

static void check_type(json_t *warnings, const json_t *type) {
    const char *name = bt_json_text(type, "name");
    const json_t *fields = json_object_get(type, "fields");
    subject about = {.warnings = warnings};
    snprintf(about.name, sizeof about.name, "%s", name);
    warn_of_count(&about, fields, "fields", BATON_MAX_FIELDS);
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        snprintf(about.name, sizeof about.name, "%s.%s", name, bt_json_text(field, "name"));
        check_field(&about, field);
    }
}

json_t *bt_schema_warnings(const json_t *report) {
    const json_t *types = json_object_get(report, "types");
    const subject schema = {json_array(), "The schema"};
    warn_of_count(&schema, types, "types", BATON_MAX_TYPES);
    for (size_t i = 0; i < json_array_size(types); i++) {
        check_type(schema.warnings, json_array_get(types, i));
    }
    return schema.warnings;
}
