/* A value as it is stored. It says what kind it is, and depends on no schema: an enum is its name,
 * and a number is not in steps of a precision. docs/protocol/saves.md has the layouts. */
#ifndef BT_STORE_STORED_VALUE_H
#define BT_STORE_STORED_VALUE_H

#include "base/reader.h"
#include "base/spans.h"
#include "base/writer.h"

#include <baton/schema.h>

#include <string.h>

/* A scalar is any value but a list or map. An enum's `data` and `length` are its name. */
void bt_scalar_write(bt_writer *writer, const baton_value *value);
/* Text borrows from the reader's bytes, and has no terminator. */
void bt_scalar_read(bt_reader *reader, baton_value *value);

/* What comes before a list's or map's elements. Each element is then a map's key and a scalar for
 * each member. */
typedef struct bt_stored_container {
    baton_kind kind;
    size_t member_count;
    bt_span members[BATON_MAX_ELEMENT_MEMBERS]; /* Their names; that of a plain element is empty. */
    size_t length;
} bt_stored_container;

void bt_stored_container_write(bt_writer *writer, const bt_stored_container *container);
void bt_stored_container_read(bt_reader *reader, bt_stored_container *container);

static inline bool bt_stored_container_is_next(const bt_reader *reader) {
    return reader->left && (*reader->at == BATON_KIND_LIST || *reader->at == BATON_KIND_MAP);
}

/* Reads past a value of any kind, and gives its bytes. */
bt_span bt_stored_value_take(bt_reader *reader);

#endif
