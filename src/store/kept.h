/* What a load found and this build does not recognise: whole records, and fields of records that it
 * does know. They are kept in the books, so that they reach every heir and every later save. */
#ifndef BT_STORE_KEPT_H
#define BT_STORE_KEPT_H

#include "base/writer.h"
#include "session/books.h"

typedef struct bt_kept {
    baton_entity id;
    bool whole; /* The bytes are a stored record; otherwise they are some of one's fields. */
    bt_span bytes;
} bt_kept;

/* A load gathers them here, since the books' record may come last. */
void bt_kept_note(bt_writer *notes, const bt_kept *kept);
/* Errors: LIMIT, MEMORY. */
baton_result bt_kept_enter(const bt_books *books, const bt_writer *notes);

size_t bt_kept_count(const bt_books *books);
/* The bytes live until the world changes. */
bt_kept bt_kept_at(const bt_books *books, size_t index);
/* Empty if the entity has none. */
bt_span bt_kept_fields(const bt_books *books, baton_entity id);
/* For an entity that has gone. */
void bt_kept_forget(const bt_books *books, baton_entity id);

#endif
