/* A record at a time, and a field on each line, so that two exports can be compared with diff. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/world_json.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Many tools hold every number in a double, and would round a larger one. */
#define LARGEST_EXACT_INT (INT64_C(1) << 53)

typedef struct printer {
    FILE *stream;
    bool failed; /* Something had no form in JSON. */
} printer;

static void print_text(printer *out, const char *text, size_t length) {
    json_t *string = json_stringn(length ? text : "", length);
    bool plain = string && bt_is_inert(json_string_value(string)) && !memchr(text, 0, length);
    size_t flags = JSON_ENCODE_ANY | (plain ? 0 : JSON_ENSURE_ASCII);
    if (!string || (json_dumpf(string, out->stream, flags) != 0 && !ferror(out->stream))) {
        out->failed = true;
    }
    json_decref(string);
}

static void print_name(printer *out, const char *before, const char *name, const char *after) {
    fputs(before, out->stream);
    print_text(out, name, strlen(name));
    fputs(after, out->stream);
}

static void print_hex(const printer *out, const uint8_t *bytes, size_t length) {
    putc('"', out->stream);
    for (size_t i = 0; i < length; i++) fprintf(out->stream, "%02x", bytes[i]);
    putc('"', out->stream);
}

/* In the fewest digits that read back as the same number. */
static void print_number(printer *out, double number) {
    char text[32] = "";
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    out->failed |= !isfinite(number);
    fprintf(out->stream, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void print_parts(printer *out, const baton_value *value, int count) {
    for (int i = 0; i < count; i++) {
        fputs(i ? ", " : "[", out->stream);
        print_number(out, value->as.numbers[i]);
    }
    putc(']', out->stream);
}

static void print_tagged(printer *out, const baton_value *value) {
    fprintf(out->stream, "{\"%s\": ", baton_kind_name(value->kind));
    switch (value->kind) {
    case BATON_KIND_INT: fprintf(out->stream, "\"%" PRId64 "\"", value->as.integer); break;
    case BATON_KIND_VEC2: print_parts(out, value, 2); break;
    case BATON_KIND_VEC3: print_parts(out, value, 3); break;
    case BATON_KIND_QUAT: print_parts(out, value, 4); break;
    case BATON_KIND_ANGLE: print_number(out, value->as.numbers[0]); break;
    case BATON_KIND_ENUM: print_text(out, value->as.data, value->length); break;
    case BATON_KIND_BYTES: print_hex(out, value->as.data, value->length); break;
    default: fprintf(out->stream, "\"%" PRIu64 "\"", value->as.id); break;
    }
    putc('}', out->stream);
}

static void print_value(printer *out, const baton_value *value) {
    if (value->kind == BATON_KIND_BOOL) {
        fputs(value->as.integer ? "true" : "false", out->stream);
    } else if (value->kind == BATON_KIND_INT && value->as.integer >= -LARGEST_EXACT_INT &&
               value->as.integer <= LARGEST_EXACT_INT) {
        fprintf(out->stream, "%" PRId64, value->as.integer);
    } else if (value->kind == BATON_KIND_FLOAT) {
        print_number(out, value->as.numbers[0]);
    } else if (value->kind == BATON_KIND_STRING) {
        print_text(out, value->as.data, value->length);
    } else {
        print_tagged(out, value);
    }
}

static bool has_records(const baton_archived_field *field) {
    return field->member_count > 1 || field->members[0][0];
}

static void print_element(printer *out, const baton_archived_field *field,
                          const baton_value *members) {
    if (!has_records(field)) {
        print_value(out, members);
        return;
    }
    for (size_t i = 0; i < field->member_count; i++) {
        print_name(out, i ? ", " : "{", field->members[i], ": ");
        print_value(out, &members[i]);
    }
    putc('}', out->stream);
}

static void print_container(printer *out, const baton_archived_field *field) {
    bool map = field->container == BATON_KIND_MAP;
    bool bare = !map && !has_records(field);
    if (!bare) fprintf(out->stream, "{\"%s\": ", baton_kind_name(field->container));
    putc('[', out->stream);
    for (size_t at = 0; at < field->value_count; at += field->member_count + map) {
        if (at) fputs(", ", out->stream);
        if (map) {
            putc('[', out->stream);
            print_value(out, &field->values[at]);
            fputs(", ", out->stream);
        }
        print_element(out, field, &field->values[at + map]);
        if (map) putc(']', out->stream);
    }
    putc(']', out->stream);
    for (size_t i = 0; has_records(field) && i < field->member_count; i++) {
        print_name(out, i ? ", " : ", \"members\": [", field->members[i],
                   i + 1 == field->member_count ? "]" : "");
    }
    if (!bare) putc('}', out->stream);
}

static void print_record(printer *out, const baton_archived_record *record) {
    print_name(out, "    {\"type\": ", record->type, "");
    fprintf(out->stream, ", \"id\": \"%" PRIu64 "\"", record->id);
    if (record->key) {
        print_name(out, ", \"level\": ", record->level, "");
        print_name(out, ", \"key\": ", record->key, "");
    }
    if (record->tombstone) fputs(", \"tombstone\": true", out->stream);
    if (record->owner) fprintf(out->stream, ", \"owner\": \"%" PRIu64 "\"", record->owner);
    fprintf(out->stream, ", \"revision\": %" PRIu64 ", \"fields\": {", record->revision);
    for (size_t i = 0; i < record->field_count; i++) {
        const baton_archived_field *field = &record->fields[i];
        print_name(out, i ? ",\n      " : "\n      ", field->name, ": ");
        if (field->container) {
            print_container(out, field);
        } else {
            print_value(out, field->values);
        }
    }
    fputs(record->field_count ? "\n    }}" : "}}", out->stream);
}

int bt_world_export(baton_archive *archive, FILE *stream) {
    printer out = {stream, false};
    baton_archive_head head = {.size = sizeof head};
    if (baton_archive_get_head(archive, &head) != BATON_OK) {
        return bt_fail("%s", baton_error_text());
    }
    fprintf(stream,
            "{\n  \"batonWorld\": %d,\n  \"version\": %" PRIu32 ",\n  \"clockUs\": %" PRIu64
            ",\n  \"history\": ",
            BT_WORLD_JSON_VERSION, head.version, head.clock_us);
    print_hex(&out, head.history, head.history_length);
    fputs(",\n  \"records\": [", stream);
    for (size_t i = 0;; i++) {
        baton_archived_record record = {.size = sizeof record};
        baton_result result = baton_archive_describe_record(archive, i, &record);
        if (result == BATON_ERROR_NOT_FOUND) break;
        if (result != BATON_OK) return bt_fail("%s", baton_error_text());
        fputs(i ? ",\n" : "\n", stream);
        print_record(&out, &record);
        if (out.failed) {
            return bt_fail("record %" PRIu64 " has a value that JSON cannot hold.", record.id);
        }
    }
    fputs("\n  ]\n}\n", stream);
    return BT_EXIT_SUCCESS;
}
