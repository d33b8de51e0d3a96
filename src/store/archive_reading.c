/* An archive's head and records, laid out for a caller. A history is the head's own record, and
 * then the digest of the world that it heads. */
#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"
#include "store/archive.h"
#include "store/stored_record.h"
#include "world/ids.h"

baton_result baton_archive_get_head(baton_archive *archive, baton_archive_head *head) {
    BT_TRY(bt_archive_require_finished(archive));
    const bt_batch *batch = &archive->batch;
    uint64_t digest = bt_archive_head_share(&batch->head);
    for (size_t i = 1; i < batch->records.count; i++) {
        digest +=
            bt_archive_record_share(batch->records.items[i].data, batch->records.items[i].length);
    }
    bt_writer_reset(&archive->text);
    bt_head_write(&archive->text, &batch->head);
    bt_write_u64(&archive->text, digest);
    if (archive->text.failed) return BATON_ERROR_MEMORY;
    baton_archive_head ours = {.clock_us = batch->head.clock_us,
                               .version = batch->head.version,
                               .history = archive->text.data,
                               .history_length = archive->text.length};
    return bt_sized_write(head, &ours, sizeof ours, "baton_archive_head");
}

/* The room is there, so earlier names stay where they are. NULL if it is not printable. */
static const char *terminate(baton_archive *archive, bt_span name) {
    size_t start = archive->text.length;
    bt_write_bytes(&archive->text, name.data, name.length);
    bt_write_u8(&archive->text, 0);
    return bt_is_printable(name.data, name.length) ? (char *)archive->text.data + start : NULL;
}

static baton_result read_members(baton_archive *archive, bt_reader *reader,
                                 baton_archived_field *field) {
    bt_stored_container stored;
    bt_stored_container_read(reader, &stored);
    field->container = stored.kind;
    field->member_count = (uint32_t)stored.member_count;
    field->value_count = stored.length * (stored.member_count + (stored.kind == BATON_KIND_MAP));
    for (size_t i = 0; i < stored.member_count; i++) {
        const char *name = terminate(archive, stored.members[i]);
        if (!name) return BATON_ERROR_DATA;
        if (!BT_PUSH(&archive->allocator, archive->members, name)) return BATON_ERROR_MEMORY;
    }
    return BATON_OK;
}

static baton_result read_field(baton_archive *archive, bt_span name, bt_reader *reader) {
    baton_archived_field field = {.name = terminate(archive, name), .value_count = 1};
    if (!field.name) return BATON_ERROR_DATA;
    if (bt_stored_container_is_next(reader)) BT_TRY(read_members(archive, reader, &field));
    for (size_t i = 0; i < field.value_count; i++) {
        baton_value value;
        bt_scalar_read(reader, &value);
        if (!BT_PUSH(&archive->allocator, archive->values, value)) return BATON_ERROR_MEMORY;
    }
    return BT_PUSH(&archive->allocator, archive->fields, field) ? BATON_OK : BATON_ERROR_MEMORY;
}

/* The arrays move as they grow, so the fields are pointed into them last. */
static baton_result read_fields(baton_archive *archive, bt_span bytes) {
    archive->fields.count = archive->members.count = archive->values.count = 0;
    bt_reader reader = bt_reader_over(bytes.data, bytes.length);
    for (bt_span name; bt_stored_next_field(&reader, &name);) {
        BT_TRY(read_field(archive, name, &reader));
    }
    size_t members = 0;
    size_t values = 0;
    for (size_t i = 0; i < archive->fields.count; i++) {
        baton_archived_field *field = &archive->fields.items[i];
        if (field->member_count) field->members = archive->members.items + members;
        if (field->value_count) field->values = archive->values.items + values;
        members += field->member_count;
        values += field->value_count;
    }
    return BATON_OK;
}

static baton_result lay_out(baton_archive *archive, const baton_store_record *raw,
                            baton_archived_record *record) {
    bt_stored_record stored;
    BT_TRY(bt_stored_record_read(raw, &stored));
    /* A name's terminator takes no more than its length did. */
    bt_writer_reset(&archive->text);
    if (!bt_write_space(&archive->text, raw->length)) return BATON_ERROR_MEMORY;
    bt_writer_reset(&archive->text);
    *record = (baton_archived_record){.id = stored.id,
                                      .owner = stored.owner,
                                      .revision = stored.revision,
                                      .type = terminate(archive, stored.type),
                                      .tombstone = stored.tombstone};
    if (!record->type) return BATON_ERROR_DATA;
    if (bt_id_is_authored(stored.id)) {
        record->level = terminate(archive, stored.level);
        record->key = terminate(archive, stored.key);
        if (!record->level || !record->key) return BATON_ERROR_DATA;
    }
    BT_TRY(read_fields(archive, stored.fields));
    record->fields = archive->fields.items;
    record->field_count = archive->fields.count;
    return BATON_OK;
}

baton_result baton_archive_describe_record(baton_archive *archive, size_t index,
                                           baton_archived_record *record) {
    BT_TRY(bt_archive_require_finished(archive));
    size_t count = archive->batch.records.count - 1;
    if (index >= count) return BT_FAIL(BATON_ERROR_NOT_FOUND, "it has %zu records.", count);
    const baton_store_record *raw = &archive->batch.records.items[index + 1];
    baton_archived_record ours;
    baton_result result = lay_out(archive, raw, &ours);
    if (result == BATON_ERROR_DATA) {
        return bt_stored_record_damaged(raw->id, "has a name that is not printable");
    }
    BT_TRY(result);
    return bt_sized_write(record, &ours, sizeof ours, "baton_archived_record");
}
