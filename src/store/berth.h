/* The copy of a world that this machine has open, and the writing of a batch to it. Each call
 * blocks, and uses no allocator, so that a worker can make it. */
#ifndef BT_STORE_BERTH_H
#define BT_STORE_BERTH_H

#include "store/batch.h"
#include "store/worker.h"

/* Another copy that was in the way. */
typedef struct bt_other_copy {
    baton_copy_relation relation; /* 0 for none. */
    char text[BT_MAX_REPORT_BYTES + 1];
} bt_other_copy;

typedef struct bt_berth {
    baton_store_provider provider;
    void *world; /* NULL if none is open. */
    bt_stored_name name;
    uint64_t tenure;         /* For which it is the right copy; 0 for none. */
    uint32_t backup_version; /* Nonzero: it is in that older version, and has yet to be copied. */
    bt_stored_name outgrown; /* A copy from the time adrift, to delete after the next write. */
    bt_other_copy other;     /* For the game's thread to take. */
} bt_berth;

baton_result bt_berth_open(bt_berth *berth, const char *name, baton_store_access access,
                           uint64_t fence);
void bt_berth_close(bt_berth *berth);
/* Sets `other` if a side that was adrift played on from the open copy, whose head this is. */
void bt_berth_look_beside(bt_berth *berth, const bt_head *ours);
/* Finds the batch its place, writes it, and reads back its leavers. Errors: the provider's. */
baton_result bt_berth_write(bt_berth *berth, bt_batch *batch);

#endif
