/* One transaction's worth of records, and where they are to go. The game's thread fills it and owns
 * its memory; between handing it to the scribe and having it back, it does not touch it. */
#ifndef BT_STORE_BATCH_H
#define BT_STORE_BATCH_H

#include "base/memory.h"
#include "store/head.h"
#include "store/shelf.h"

typedef BT_ARRAY(baton_player) bt_players;

/* A stretch for which this machine saves one world to one place. */
typedef struct bt_save_tenure {
    uint64_t number;
    char world[BATON_MAX_WORLD_NAME_BYTES + 1];
    bool apart; /* It may not replace what has the world's name. */
} bt_save_tenure;

typedef struct bt_batch {
    bool open;    /* It has yet to be written. */
    bool cleared; /* It need not wait for its tick to be confirmed. */
    bool whole;   /* It replaces all that is there. */
    bool last;    /* The world is closed after it. */
    bt_save_tenure tenure;
    uint64_t captured_us;
    uint64_t fence; /* It rises with each load, and with each election on its side. */
    bt_head head;
    bt_writer bytes;                      /* Of the records, one after another. */
    BT_ARRAY(baton_store_record) records; /* Their `data` is set by bt_batch_sort. */
    bool sorted;
    bt_players leavers; /* Whose records are to be read back. */
} bt_batch;

/* Makes it empty and not open, and keeps the memory. */
void bt_batch_clear(bt_batch *batch);
void bt_batch_free(bt_batch *batch);

/* Adds the record whose bytes were written from `start` on; with no bytes, a deletion. If memory
 * runs out, `bytes.failed` is set. */
void bt_batch_add(bt_batch *batch, uint64_t id, size_t start);
/* Readies it for a provider, in the order of ids. Nothing can be added after this. */
void bt_batch_sort(bt_batch *batch);

#endif
