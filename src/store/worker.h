/* A thread that does one blocking job at a time. What a job uses is the game thread's again once
 * its result has been collected. All zero is a worker with no thread, which does each job as it is
 * given. */
#ifndef BT_STORE_WORKER_H
#define BT_STORE_WORKER_H

#include "base/thread.h"

enum {
    BT_MAX_REPORT_BYTES = 511
};

typedef baton_result (*bt_job)(void *context);

typedef struct bt_worker {
    bt_thread *thread;
    bool busy; /* The game thread's own: it has given a job, and not had the result. */

    /* Under the thread's lock. */
    bt_job job; /* NULL once it is done. */
    void *context;
    bool stopping;
    baton_result result;
    char failure[BT_MAX_REPORT_BYTES + 1];
} bt_worker;

/* Errors: MEMORY, SYSTEM. */
baton_result bt_worker_start(bt_worker *worker, const baton_allocator *allocator);
/* Waits for the job that it has. */
void bt_worker_stop(bt_worker *worker, const baton_allocator *allocator);

void bt_worker_give(bt_worker *worker, bt_job job, void *context);
/* True once for each job, after which `result` and `failure` can be read. */
bool bt_worker_collect(bt_worker *worker, bool wait);
/* Blocks the caller for about that long. The worker has a thread, and no job. */
void bt_worker_pause(bt_worker *worker, uint64_t span_us);

#endif
