/* A provider's read on a thread of its own, so that a load decodes one stretch of records while the
 * next is fetched. */
#ifndef BT_STORE_READ_AHEAD_H
#define BT_STORE_READ_AHEAD_H

#include <baton/store_provider.h>

/* Memory from the reading's allocator, for the reader to touch. The first touch of fresh memory is
 * a large part of what a load costs, and the reader has time to spare. */
typedef struct bt_blank {
    uint8_t *block; /* NULL for none. */
    size_t bytes;
    const void *purpose;
} bt_blank;

typedef struct bt_reading {
    const baton_allocator *allocator;
    const baton_store_provider *provider;
    void *world;
    uint64_t first, last;
    bool threaded;
    /* On the caller's thread. `blank` is one that an earlier call left there, now touched, to take
     * and perhaps to replace. Any result but BATON_OK ends the reading with it. */
    baton_result (*visit)(void *context, const baton_store_record *records, size_t count,
                          bt_blank *blank);
    void *context;
} bt_reading;

/* Errors: MEMORY, SYSTEM, the provider's and the visitor's. */
baton_result bt_read_ahead(const bt_reading *reading);

#endif
