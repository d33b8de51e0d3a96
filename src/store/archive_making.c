/* An archive from a caller's records. Each is checked before any of it is written. */
#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "base/text.h"
#include "store/archive.h"
#include "store/stored_record.h"
#include "world/ids.h"

#include <baton/levels.h>

#include <inttypes.h>
#include <time.h>

#define SESSION_RECORD "baton.record"

enum {
    DIGEST_BYTES = 8
};

static baton_result take_head(baton_archive *archive, const baton_archive_head *given) {
    bt_head *head = &archive->batch.head;
    if (given->version == 0 || given->clock_us > INT64_MAX / 2) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a world's version must be at least 1, and its clock below 2^62.");
    }
    archive->has_history = given->history && given->history_length;
    if (archive->has_history) {
        bt_reader reader = bt_reader_over(given->history, given->history_length);
        bt_span raw = bt_read_span(&reader, reader.left - BT_MIN(reader.left, DIGEST_BYTES));
        archive->history_digest = bt_read_u64(&reader);
        baton_result result =
            bt_head_read(&(baton_store_record){BT_HEAD_ID, raw.data, raw.length}, head);
        if (result == BATON_ERROR_TOO_NEW) return result;
        if (result != BATON_OK) {
            return BT_FAIL(result,
                           "the history is damaged. Put it back as it was, or leave it out.");
        }
    }
    head->version = given->version;
    head->clock_us = given->clock_us;
    head->next_serial = BT_MAX(head->next_serial, 1);
    archive->digest = bt_archive_head_share(head);
    return BATON_OK;
}

baton_result baton_archive_begin(const baton_allocator *allocator, const baton_archive_head *head,
                                 baton_archive **archive) {
    BT_REQUIRE(archive);
    *archive = NULL;
    baton_archive_head given;
    BT_TRY(bt_sized_read(&given, sizeof given, head, "baton_archive_head"));
    BT_TRY(bt_archive_create(allocator, archive));
    baton_result result = take_head(*archive, &given);
    if (result != BATON_OK) {
        baton_archive_destroy(*archive);
        *archive = NULL;
    }
    return result;
}

static baton_result check_name(const char *name, size_t least, size_t most, const char *what) {
    size_t length = name ? strlen(name) : 0;
    if (name && length >= least && length <= most && bt_is_printable(name, length)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT, "%s must be %zu to %zu bytes of printable UTF-8.", what,
                   least, most);
}

/* NULL if nothing is wrong with it. */
static const char *fault_of_value(const baton_value *value) {
    switch (value->kind) {
    case BATON_KIND_ENUM:
    case BATON_KIND_STRING:
    case BATON_KIND_BYTES:
        if (value->length > BATON_MAX_CEILING_BYTES) return "has a value of more than 16 MiB";
        return value->length && !value->as.data ? "has a length but no data" : NULL;
    case BATON_KIND_ENTITY:
    case BATON_KIND_PLAYER: return value->as.id > INT64_MAX ? "has an id of 2^63 or more" : NULL;
    default:
        if (value->kind >= BATON_KIND_BOOL && value->kind <= BATON_KIND_QUAT) return NULL;
        return "has a value of no known kind";
    }
}

static size_t stride_of(const baton_archived_field *field) {
    return (size_t)field->member_count + (field->container == BATON_KIND_MAP);
}

static const char *fault_of_shape(const baton_archived_field *field) {
    if (field->value_count && !field->values) return "has a count but no values";
    if (!field->container) return field->value_count == 1 ? NULL : "must have one value";
    if (field->container != BATON_KIND_LIST && field->container != BATON_KIND_MAP) {
        return "is neither a list nor a map";
    }
    if (!field->members || !field->member_count ||
        field->member_count > BATON_MAX_ELEMENT_MEMBERS) {
        return "must have 1 to 16 members";
    }
    return field->value_count % stride_of(field) != 0 ? "has part of an element" : NULL;
}

static baton_result check_field(const baton_archived_field *field) {
    BT_TRY(check_name(field->name, 1, BT_MAX_STORED_FIELD_NAME_BYTES, "a field's name"));
    const char *fault = fault_of_shape(field);
    for (size_t i = 0; !fault && i < field->value_count; i++) {
        fault = fault_of_value(&field->values[i]);
    }
    if (fault) return BT_FAIL(BATON_ERROR_ARGUMENT, "field \"%s\" %s.", field->name, fault);
    for (size_t i = 0; field->container && i < field->member_count; i++) {
        BT_TRY(check_name(field->members[i], 0, BATON_MAX_NAME_BYTES, "a member's name"));
    }
    return BATON_OK;
}

static baton_result settle_authored_id(baton_archived_record *record) {
    if (!record->level) record->level = "";
    BT_TRY(check_name(record->level, 0, BATON_MAX_AUTHORED_NAME_BYTES, "a level's name"));
    BT_TRY(check_name(record->key, 1, BATON_MAX_AUTHORED_NAME_BYTES, "a key"));
    baton_entity id = baton_authored_id(record->level, record->key);
    if (record->id && record->id != id) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "its level and key make its id %" PRIu64 ". Use that, or leave the id out.",
                       id);
    }
    record->id = id;
    return BATON_OK;
}

static baton_result settle_id(const bt_head *head, baton_archived_record *record) {
    if (record->key) return settle_authored_id(record);
    if (record->level || record->tombstone) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "only a record with a key has a level or a tombstone.");
    }
    bool shared = strcmp(record->type, "shared") == 0;
    if (!record->id) record->id = shared ? BATON_SHARED : bt_id_of(head->next_serial, 0);
    if (shared ? record->id == BATON_SHARED
               : bt_id_is_minted(record->id) && !bt_id_is_authored(record->id)) {
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "a \"%s\" cannot have the id %" PRIu64 ". Leave it out, and it gets one.",
                   record->type, record->id);
}

static baton_result check_record(const bt_head *head, baton_archived_record *record) {
    BT_TRY(check_name(record->type, 1, BATON_MAX_NAME_BYTES, "a type's name"));
    BT_TRY(settle_id(head, record));
    if (record->owner > INT64_MAX) return BT_FAIL(BATON_ERROR_ARGUMENT, "its owner is no id.");
    if (record->field_count) BT_REQUIRE(record->fields);
    for (size_t i = 0; i < record->field_count; i++) BT_TRY(check_field(&record->fields[i]));
    return BATON_OK;
}

static void write_field(bt_writer *bytes, const baton_archived_field *field) {
    bt_write_text(bytes, field->name);
    if (field->container) {
        bt_stored_container stored = {.kind = field->container,
                                      .member_count = field->member_count,
                                      .length = field->value_count / stride_of(field)};
        for (size_t i = 0; i < stored.member_count; i++) {
            stored.members[i] = bt_span_of_text(field->members[i]);
        }
        bt_stored_container_write(bytes, &stored);
    }
    for (size_t i = 0; i < field->value_count; i++) bt_scalar_write(bytes, &field->values[i]);
}

static void reserve_id(bt_head *head, uint64_t id) {
    if (!bt_id_is_authored(id)) head->next_serial = BT_MAX(head->next_serial, bt_id_serial(id) + 1);
}

/* With no history, only a reference tells of an entity that has gone, and it must stay gone. */
static void reserve_references(bt_head *head, const baton_archived_record *record) {
    reserve_id(head, record->owner);
    for (size_t i = 0; i < record->field_count; i++) {
        for (size_t j = 0; j < record->fields[i].value_count; j++) {
            const baton_value *value = &record->fields[i].values[j];
            bool refers = value->kind == BATON_KIND_ENTITY || value->kind == BATON_KIND_PLAYER;
            if (refers) reserve_id(head, value->as.id);
        }
    }
}

static baton_result require_open(const baton_archive *archive) {
    BT_REQUIRE(archive);
    if (!archive->batch.sorted) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STATE, "the archive takes no more records. Begin another.");
}

baton_result baton_archive_add(baton_archive *archive, const baton_archived_record *record) {
    baton_archived_record given;
    BT_TRY(require_open(archive));
    BT_TRY(bt_sized_read(&given, sizeof given, record, "baton_archived_record"));
    bt_batch *batch = &archive->batch;
    BT_TRY(check_record(&batch->head, &given));
    bt_stored_record stored = {.id = given.id,
                               .revision = given.revision,
                               .tombstone = given.tombstone,
                               .type = bt_span_of_text(given.type),
                               .level = bt_span_of_text(given.level ? given.level : ""),
                               .key = bt_span_of_text(given.key ? given.key : ""),
                               .owner = given.owner};
    size_t start = bt_stored_record_begin(&batch->bytes, &stored);
    for (size_t i = 0; i < given.field_count; i++) write_field(&batch->bytes, &given.fields[i]);
    bt_stored_record_end(&batch->bytes, start, given.id);
    bt_batch_add(batch, given.id, start);
    if (batch->bytes.failed) return BATON_ERROR_MEMORY;

    archive->digest +=
        bt_archive_record_share(batch->bytes.data + start, batch->bytes.length - start);
    archive->session_records += strcmp(given.type, SESSION_RECORD) == 0;
    reserve_id(&batch->head, given.id);
    if (!archive->has_history) reserve_references(&batch->head, &given);
    return BATON_OK;
}

/* An edited world is a chapter of its own, so that no heir's copy replaces it as the same. */
static void settle_head(baton_archive *archive) {
    bt_head *head = &archive->batch.head;
    head->records = archive->batch.records.count;
    if (archive->has_history && archive->digest == archive->history_digest) return;
    head->saved_unix_s = (uint64_t)time(NULL);
    if (!archive->has_history) head->world_id = bt_mix(archive->digest + head->saved_unix_s);
    bt_head_begin_chapter(head, bt_mix(archive->digest), head->moment);
}

baton_result baton_archive_finish(baton_archive *archive) {
    BT_TRY(require_open(archive));
    bt_batch *batch = &archive->batch;
    settle_head(archive);
    size_t start = batch->bytes.length;
    bt_head_write(&batch->bytes, &batch->head);
    bt_batch_add(batch, BT_HEAD_ID, start);
    if (batch->bytes.failed) return BATON_ERROR_MEMORY;
    bt_batch_sort(batch);
    for (size_t i = 1; i < batch->records.count; i++) {
        if (batch->records.items[i].id != batch->records.items[i - 1].id) continue;
        return BT_FAIL(BATON_ERROR_DATA,
                       "two records have the id %" PRIu64 ". Leave it out of a copy, which then "
                       "gets a new one.",
                       batch->records.items[i].id);
    }
    if (archive->session_records != 1) {
        return BT_FAIL(BATON_ERROR_DATA,
                       "a world needs one record of the type \"" SESSION_RECORD
                       "\", and this has %zu.",
                       archive->session_records);
    }
    archive->finished = true;
    return BATON_OK;
}
