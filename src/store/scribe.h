/* The worker. It writes one batch at a time, and its berth is the game thread's while it has none.
 */
#ifndef BT_STORE_SCRIBE_H
#define BT_STORE_SCRIBE_H

#include "base/thread.h"
#include "store/berth.h"

typedef struct bt_scribe {
    bt_berth berth;
    bt_thread *thread; /* NULL: a batch is written as it is given. */
    bool busy;         /* The game thread's own: it has given a batch, and not had the result. */

    /* Under the thread's lock. */
    bt_batch *batch; /* NULL once it is done with. */
    bool stopping;
    baton_result result;
    char failure[BT_MAX_REPORT_BYTES + 1];
} bt_scribe;

/* Errors: MEMORY, SYSTEM. */
baton_result bt_scribe_start(bt_scribe *scribe, const baton_allocator *allocator);
/* Waits for the batch that it has, and closes the berth. */
void bt_scribe_stop(bt_scribe *scribe, const baton_allocator *allocator);

void bt_scribe_give(bt_scribe *scribe, bt_batch *batch);
/* True once for each batch, after which `result` and `failure` can be read. */
bool bt_scribe_collect(bt_scribe *scribe, bool wait);
/* Blocks the caller for about that long. The scribe has a thread, and no batch. */
void bt_scribe_pause(bt_scribe *scribe, uint64_t span_us);

#endif
