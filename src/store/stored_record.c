/* The checksum is seeded with the id, so a record that is filed under another id fails it too. */
#include "store/stored_record.h"

#include "base/error.h"
#include "world/ids.h"

#include <baton/levels.h>

#include <inttypes.h>
#include <xxhash.h>

enum {
    FORMAT = 1,
    CHECKSUM_BYTES = 8
};

size_t bt_stored_envelope_begin(bt_writer *writer) {
    size_t start = writer->length;
    bt_write_u8(writer, FORMAT);
    return start;
}

size_t bt_stored_record_begin(bt_writer *writer, const bt_stored_record *record) {
    size_t start = bt_stored_envelope_begin(writer);
    bt_write_varint(writer, record->revision);
    bt_write_blob(writer, record->type.data, record->type.length);
    if (bt_id_is_authored(record->id)) {
        bt_write_blob(writer, record->level.data, record->level.length);
        bt_write_blob(writer, record->key.data, record->key.length);
        bt_write_u8(writer, record->tombstone);
    }
    bt_write_id(writer, record->owner);
    return start;
}

void bt_stored_record_end(bt_writer *writer, size_t start, uint64_t id) {
    if (writer->failed) return;
    bt_write_u64(writer, XXH3_64bits_withSeed(writer->data + start, writer->length - start, id));
}

baton_result bt_stored_record_damaged(uint64_t id, const char *what) {
    return BT_FAIL(BATON_ERROR_DATA, "record %" PRIu64 " %s.", id, what);
}

baton_result bt_stored_envelope_open(const baton_store_record *raw, bt_reader *reader) {
    if (raw->length <= CHECKSUM_BYTES) return bt_stored_record_damaged(raw->id, "is cut short");
    size_t summed = raw->length - CHECKSUM_BYTES;
    bt_reader sum = bt_reader_over((const uint8_t *)raw->data + summed, CHECKSUM_BYTES);
    if (bt_read_u64(&sum) != XXH3_64bits_withSeed(raw->data, summed, raw->id)) {
        return bt_stored_record_damaged(raw->id, "fails its checksum");
    }
    *reader = bt_reader_over(raw->data, summed);
    unsigned format = bt_read_u8(reader);
    if (format == FORMAT) return BATON_OK;
    if (format < FORMAT) return bt_stored_record_damaged(raw->id, "has no known format");
    return BT_FAIL(BATON_ERROR_TOO_NEW, "its records have format %u, and this library reads %d.",
                   format, FORMAT);
}

baton_result bt_stored_record_read(const baton_store_record *raw, bt_stored_record *record) {
    bt_reader reader;
    BT_TRY(bt_stored_envelope_open(raw, &reader));
    if (raw->id != BATON_SHARED && !bt_id_is_minted(raw->id)) {
        return bt_stored_record_damaged(raw->id, "has an id that no entity can have");
    }
    *record = (bt_stored_record){.id = raw->id, .revision = bt_read_varint(&reader)};
    record->type = bt_read_blob(&reader, BATON_MAX_NAME_BYTES);
    if (bt_id_is_authored(raw->id)) {
        record->level = bt_read_blob(&reader, BATON_MAX_AUTHORED_NAME_BYTES);
        record->key = bt_read_blob(&reader, BATON_MAX_AUTHORED_NAME_BYTES);
        record->tombstone = bt_read_bool(&reader);
    }
    record->owner = bt_read_id(&reader);
    record->fields = bt_read_rest(&reader);
    if (reader.failed) return bt_stored_record_damaged(raw->id, "is malformed");
    return record->type.length ? BATON_OK : bt_stored_record_damaged(raw->id, "has no type");
}
