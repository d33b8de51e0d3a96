/* The lock is never held during a job, so the game's thread never waits on the disk for it. */
#include "store/worker.h"

#include <stdio.h>

static void do_job(bt_worker *worker, bt_job job, void *context) {
    worker->result = job(context);
    (void)snprintf(worker->failure, sizeof worker->failure, "%s",
                   worker->result == BATON_OK ? "" : baton_error_text());
}

static void run(void *context) {
    bt_worker *worker = context;
    while (worker->job || !worker->stopping) {
        bt_job job = worker->job;
        if (!job) {
            bt_thread_sleep(worker->thread, UINT64_MAX);
            continue;
        }
        bt_thread_unlock(worker->thread);
        do_job(worker, job, worker->context);
        bt_thread_lock(worker->thread);
        worker->job = NULL;
        bt_thread_wake(worker->thread);
    }
}

baton_result bt_worker_start(bt_worker *worker, const baton_allocator *allocator) {
    return bt_thread_start(allocator, run, worker, &worker->thread);
}

void bt_worker_stop(bt_worker *worker, const baton_allocator *allocator) {
    if (!worker->thread) return;
    bt_thread_lock(worker->thread);
    worker->stopping = true;
    bt_thread_wake(worker->thread);
    bt_thread_unlock(worker->thread);
    bt_thread_join(allocator, worker->thread);
    worker->thread = NULL;
}

void bt_worker_give(bt_worker *worker, bt_job job, void *context) {
    worker->busy = true;
    if (!worker->thread) {
        do_job(worker, job, context);
        return;
    }
    bt_thread_lock(worker->thread);
    worker->job = job;
    worker->context = context;
    bt_thread_wake(worker->thread);
    bt_thread_unlock(worker->thread);
}

bool bt_worker_collect(bt_worker *worker, bool wait) {
    if (!worker->busy) return false;
    worker->busy = false;
    if (!worker->thread) return true;
    bt_thread_lock(worker->thread);
    while (wait && worker->job) bt_thread_sleep(worker->thread, UINT64_MAX);
    worker->busy = worker->job != NULL;
    bt_thread_unlock(worker->thread);
    return !worker->busy;
}

void bt_worker_pause(bt_worker *worker, uint64_t span_us) {
    bt_thread_lock(worker->thread);
    bt_thread_sleep(worker->thread, span_us);
    bt_thread_unlock(worker->thread);
}
