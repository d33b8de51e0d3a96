/* One entity as it is stored, with its type and fields by name. docs/protocol/saves.md has the
 * layout. */
#ifndef BT_STORE_STORED_RECORD_H
#define BT_STORE_STORED_RECORD_H

#include "store/stored_value.h"

#include <baton/store_provider.h>
#include <baton/world.h>

enum {
    BT_MAX_STORED_FIELD_NAME_BYTES = BATON_MAX_NAME_BYTES + 1 /* A kept original's ends in '~'. */
};

typedef struct bt_stored_record {
    baton_entity id;
    uint64_t revision; /* Of the write that stored it. */
    bool tombstone;    /* An authored entity that was despawned. */
    bt_span type;
    bt_span level, key; /* Only with an authored id. */
    baton_player owner;
    bt_span fields; /* Each is a blob of its name, and a stored value. */
} bt_stored_record;

/* Writes all but `fields`, and returns where the record starts. The caller writes those, and ends
 * it. */
size_t bt_stored_record_begin(bt_writer *writer, const bt_stored_record *record);
void bt_stored_record_end(bt_writer *writer, size_t start, uint64_t id);

/* Checks the checksum, the format, the id and that there is a type, and borrows from the bytes. The
 * fields are left for the caller to walk. Errors: DATA, TOO_NEW. */
baton_result bt_stored_record_read(const baton_store_record *raw, bt_stored_record *record);
/* For the head too: checks the checksum and the format, and reads what lies between them. */
baton_result bt_stored_envelope_open(const baton_store_record *raw, bt_reader *reader);
size_t bt_stored_envelope_begin(bt_writer *writer);

/* Takes the next field's name, and leaves the reader at its value. False after the last, and once
 * the reader has failed. */
static inline bool bt_stored_next_field(bt_reader *fields, bt_span *name) {
    if (fields->left == 0) return false;
    size_t length = bt_read_u8(fields); /* A varint of one byte. */
    if (length > BT_MAX_STORED_FIELD_NAME_BYTES) bt_reader_fail(fields);
    *name = bt_read_span(fields, length);
    return !fields->failed;
}

/* Sets the error text, and is BATON_ERROR_DATA. */
baton_result bt_stored_record_damaged(uint64_t id, const char *what);

#endif
