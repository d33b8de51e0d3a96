/* The parts of an archive. Once it is finished its batch is sorted, and so starts with the head. */
#ifndef BT_STORE_ARCHIVE_H
#define BT_STORE_ARCHIVE_H

#include "store/batch.h"

#include <baton/archive.h>

struct baton_archive {
    baton_allocator allocator;
    bt_batch batch;
    bool finished;

    /* While it is being made. */
    bool has_history;
    uint64_t history_digest, digest;
    size_t session_records;

    /* What the last call gave out. */
    bt_writer text;
    BT_ARRAY(baton_archived_field) fields;
    BT_ARRAY(const char *) members;
    BT_ARRAY(baton_value) values;
};

/* Errors: MEMORY. */
baton_result bt_archive_create(const baton_allocator *allocator, baton_archive **archive);
/* Errors: ARGUMENT, STATE. */
baton_result bt_archive_require_finished(const baton_archive *archive);

/* A digest is the sum of the head's share and each record's. It tells whether a world was edited.
 */
uint64_t bt_archive_head_share(const bt_head *head);
uint64_t bt_archive_record_share(const void *data, size_t length);

#endif
