/* People edit these files, so a key that is not known is an error: it may be a misspelt one. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/json_values.h"
#include "cli/lines.h"
#include "cli/world_json.h"

#include <stdlib.h>
#include <string.h>

#define MAX_FILE_BYTES ((size_t)1 << 30)

typedef struct place {
    const char *path;
    size_t record; /* From 1; 0 for the head. */
} place;

static int refuse(const place *at, const char *name, const char *fault) {
    char record[32] = "";
    if (at->record) snprintf(record, sizeof record, "record %zu: ", at->record);
    if (name) return bt_fail("%s: %s\"%s\" %s.", at->path, record, name, fault);
    return bt_fail("%s: %s%s", at->path, record, fault);
}

static int add_with_fields(const place *at, json_t *json, baton_archived_record *record,
                           baton_archive *archive) {
    baton_archived_field *fields = calloc(json_object_size(json) + 1, sizeof *fields);
    if (!fields) return refuse(at, "fields", "does not fit in memory");
    record->fields = fields;
    int status = BT_EXIT_SUCCESS;
    for (void *each = json_object_iter(json); each && !status;
         each = json_object_iter_next(json, each)) {
        baton_archived_field *field = &fields[record->field_count++];
        field->name = json_object_iter_key(each);
        const char *fault = bt_json_field(json_object_iter_value(each), field);
        if (fault) status = refuse(at, field->name, fault);
    }
    if (!status && baton_archive_add(archive, record) != BATON_OK) {
        status = refuse(at, NULL, baton_error_text());
    }
    for (size_t i = 0; i < record->field_count; i++) bt_json_field_free(&fields[i]);
    free(fields);
    record->fields = NULL;
    return status;
}

static int add_record(const place *at, json_t *json, baton_archive *archive) {
    baton_archived_record record = {.size = sizeof record};
    json_t *id = NULL;
    json_t *owner = NULL;
    json_t *fields = NULL;
    json_int_t revision = 0;
    int tombstone = 0;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{s:s, s?o, s?s, s?s, s?b, s?o, s?I, s?o}",
                       "type", &record.type, "id", &id, "level", &record.level, "key", &record.key,
                       "tombstone", &tombstone, "owner", &owner, "revision", &revision, "fields",
                       &fields) != 0) {
        return refuse(at, NULL, error.text);
    }
    const char *fault;
    if (id && (fault = bt_json_id(id, &record.id))) return refuse(at, "id", fault);
    if (owner && (fault = bt_json_id(owner, &record.owner))) return refuse(at, "owner", fault);
    if (revision < 0) return refuse(at, "revision", "is negative");
    if (fields && !json_is_object(fields)) return refuse(at, "fields", "is not an object");
    record.revision = (uint64_t)revision;
    record.tombstone = (uint32_t)tombstone;
    return add_with_fields(at, fields, &record, archive);
}

static int begin(const place *at, json_t *json, baton_archive **archive) {
    const json_t *mark = json_object_get(json, "batonWorld");
    if (!mark) return refuse(at, NULL, "it is not from `baton world export`.");
    json_int_t format = json_integer_value(mark);
    if (format < 1) return refuse(at, "batonWorld", "must be 1, with no quotes or decimal point");
    if (format > BT_WORLD_JSON_VERSION) {
        return refuse(at, NULL, "it is too new. Import it with a newer baton.");
    }
    json_int_t version = 1;
    json_int_t clock_us = 0;
    json_t *history = NULL;
    json_error_t error;
    if (json_unpack_ex(json, &error, JSON_STRICT, "{s:i, s?I, s?I, s?o, s:[*]}", "batonWorld",
                       &(int){0}, "version", &version, "clockUs", &clock_us, "history", &history,
                       "records") != 0) {
        return refuse(at, NULL, error.text);
    }
    // cppcheck-suppress knownConditionTrueFalse ; jansson has written through the pointer.
    if (version < 1 || version > INT32_MAX) return refuse(at, "version", "is out of range");
    // cppcheck-suppress knownConditionTrueFalse ; likewise.
    if (clock_us < 0) return refuse(at, "clockUs", "is negative");
    const char *fault = history ? bt_json_unhex(history) : NULL;
    if (fault) return refuse(at, "history", fault);
    baton_archive_head head = {.size = sizeof head,
                               .clock_us = (uint64_t)clock_us,
                               .version = (uint32_t)version,
                               .history = json_string_value(history),
                               .history_length = json_string_length(history)};
    if (baton_archive_begin(NULL, &head, archive) == BATON_OK) return BT_EXIT_SUCCESS;
    return refuse(at, NULL, baton_error_text());
}

static int add_records(const char *path, const json_t *records, bool with_ids,
                       baton_archive *archive) {
    int status = BT_EXIT_SUCCESS;
    for (size_t i = 0; !status && i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        bool has_id = json_object_get(record, "id") != NULL;
        if (has_id == with_ids) status = add_record(&(place){path, i + 1}, record, archive);
    }
    return status;
}

/* Records without ids come last, so that none is given the id of one further down. */
static int read_world(const char *path, json_t *json, baton_archive **archive) {
    int status = begin(&(place){path, 0}, json, archive);
    const json_t *records = json_object_get(json, "records");
    if (!status) status = add_records(path, records, true, *archive);
    if (!status) status = add_records(path, records, false, *archive);
    if (status || baton_archive_finish(*archive) == BATON_OK) return status;
    return bt_fail("%s: %s", path, baton_error_text());
}

int bt_world_import(const char *path, baton_archive **archive) {
    static const char mark[] = "\xEF\xBB\xBF";
    *archive = NULL;
    bt_lines file;
    bt_lines_open_large(&file, path, MAX_FILE_BYTES);
    json_t *json = NULL;
    json_error_t error = {0};
    if (file.next) {
        if (strncmp(file.next, mark, strlen(mark)) == 0) file.next += strlen(mark);
        json = json_loadb(file.next, (size_t)(file.end - file.next),
                          JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    }
    int status;
    if (!bt_lines_close(&file)) {
        status = bt_fail("%s", file.problem);
    } else if (!json) {
        status = bt_fail("%s:%d:%d: %s.", path, error.line, error.column, error.text);
    } else {
        status = read_world(path, json, archive);
    }
    json_decref(json);
    return status;
}
