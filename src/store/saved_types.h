/* Which rows of a session's world are saved, and which of their fields: what the game calls
 * permanent, and the part of the books that says whose the records are and where the party is. */
#ifndef BT_STORE_SAVED_TYPES_H
#define BT_STORE_SAVED_TYPES_H

#include "session/books.h"
#include "world/rows.h"

typedef struct bt_saved_type {
    const bt_type *type; /* NULL if its rows are not saved. */
    uint64_t fields;
    bt_span name;
    uint8_t name_bytes[BATON_MAX_FIELDS]; /* Of each field, by rank. */
} bt_saved_type;

/* One for each type, by rank; or NULL for no memory. */
bt_saved_type *bt_saved_types_make(const baton_allocator *allocator, const bt_books *books);

static inline bt_span bt_saved_field_name(const bt_saved_type *saved, const bt_field *field) {
    return (bt_span){(const uint8_t *)field->name, saved->name_bytes[field->rank]};
}

#endif
