/* The lock is never held during a write, so the game's thread never waits on the disk for it. */
#include "store/scribe.h"

#include <stdio.h>

static void write_batch(bt_scribe *scribe, bt_batch *batch) {
    scribe->result = bt_berth_write(&scribe->berth, batch);
    (void)snprintf(scribe->failure, sizeof scribe->failure, "%s",
                   scribe->result == BATON_OK ? "" : baton_error_text());
}

static void run(void *context) {
    bt_scribe *scribe = context;
    while (scribe->batch || !scribe->stopping) {
        bt_batch *batch = scribe->batch;
        if (!batch) {
            bt_thread_sleep(scribe->thread, UINT64_MAX);
            continue;
        }
        bt_thread_unlock(scribe->thread);
        write_batch(scribe, batch);
        bt_thread_lock(scribe->thread);
        scribe->batch = NULL;
        bt_thread_wake(scribe->thread);
    }
}

baton_result bt_scribe_start(bt_scribe *scribe, const baton_allocator *allocator) {
    return bt_thread_start(allocator, run, scribe, &scribe->thread);
}

void bt_scribe_stop(bt_scribe *scribe, const baton_allocator *allocator) {
    if (scribe->thread) {
        bt_thread_lock(scribe->thread);
        scribe->stopping = true;
        bt_thread_wake(scribe->thread);
        bt_thread_unlock(scribe->thread);
        bt_thread_join(allocator, scribe->thread);
    }
    bt_berth_close(&scribe->berth);
}

void bt_scribe_give(bt_scribe *scribe, bt_batch *batch) {
    scribe->busy = true;
    if (!scribe->thread) {
        write_batch(scribe, batch);
        return;
    }
    bt_thread_lock(scribe->thread);
    scribe->batch = batch;
    bt_thread_wake(scribe->thread);
    bt_thread_unlock(scribe->thread);
}

bool bt_scribe_collect(bt_scribe *scribe, bool wait) {
    if (!scribe->busy) return false;
    scribe->busy = false;
    if (!scribe->thread) return true;
    bt_thread_lock(scribe->thread);
    while (wait && scribe->batch) bt_thread_sleep(scribe->thread, UINT64_MAX);
    scribe->busy = scribe->batch != NULL;
    bt_thread_unlock(scribe->thread);
    return !scribe->busy;
}

void bt_scribe_pause(bt_scribe *scribe, uint64_t span_us) {
    bt_thread_lock(scribe->thread);
    bt_thread_sleep(scribe->thread, span_us);
    bt_thread_unlock(scribe->thread);
}
