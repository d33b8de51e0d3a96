/* The reader fills trays in a ring, and the caller empties them. A record that is larger than a
 * tray is lent instead, while the reader waits. */
#include "store/read_ahead.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/thread.h"

#include <stdio.h>
#include <string.h>

enum {
    TRAYS = 8,
    TRAY_RECORDS = 1024,
    TRAY_BYTES = 96 * 1024,
    SYSTEM_PAGE_BYTES = 4096
};

typedef struct tray {
    size_t count, used;
    bt_blank blank;
    baton_store_record records[TRAY_RECORDS];
    uint8_t bytes[TRAY_BYTES];
} tray;

typedef struct ring {
    const bt_reading *reading;
    tray *filling; /* The reader's own. */
    bt_thread *thread;
    /* Under the thread's lock. */
    size_t filled, emptied;
    bool refused, finished;
    baton_result result;
    char failure[512];
    tray trays[TRAYS];
} ring;

/* Returns once no more than `most_waiting` trays are full. */
static baton_result pass_on(ring *self, size_t most_waiting) {
    const bt_reading *reading = self->reading;
    tray *full = self->filling;
    baton_result result = BATON_OK;
    for (size_t at = 0; full->blank.block && at < full->blank.bytes; at += SYSTEM_PAGE_BYTES) {
        full->blank.block[at] = 0;
    }
    if (reading->threaded) {
        bt_thread_lock(self->thread);
        self->filled++;
        bt_thread_wake(self->thread);
        while (!self->refused && self->filled - self->emptied > most_waiting) {
            bt_thread_sleep(self->thread, UINT64_MAX);
        }
        if (self->refused) result = BATON_ERROR_STATE;
        self->filling = &self->trays[self->filled % TRAYS];
        bt_thread_unlock(self->thread);
    } else {
        result = reading->visit(reading->context, full->records, full->count, &full->blank);
    }
    self->filling->count = self->filling->used = 0;
    return result;
}

static baton_result put(void *context, const baton_store_record *record) {
    ring *self = context;
    if (self->filling->count == TRAY_RECORDS || record->length > TRAY_BYTES - self->filling->used) {
        BT_TRY(pass_on(self, TRAYS - 1));
    }
    tray *open = self->filling;
    baton_store_record *copy = &open->records[open->count++];
    *copy = *record;
    if (record->length > TRAY_BYTES) return pass_on(self, 0);
    if (record->length) copy->data = memcpy(open->bytes + open->used, record->data, record->length);
    open->used += record->length;
    return BATON_OK;
}

static baton_result fill(ring *self) {
    const bt_reading *reading = self->reading;
    BT_TRY(reading->provider->read(reading->world, reading->first, reading->last, put, self));
    return pass_on(self, TRAYS - 1);
}

static void run_reader(void *context) {
    ring *self = context;
    bt_thread_unlock(self->thread);
    baton_result result = fill(self);
    bt_thread_lock(self->thread);
    self->result = result;
    (void)snprintf(self->failure, sizeof self->failure, "%s", baton_error_text());
    self->finished = true;
    bt_thread_wake(self->thread);
}

static baton_result empty(ring *self) {
    baton_result result = BATON_OK;
    bt_thread_lock(self->thread);
    while (result == BATON_OK && (!self->finished || self->emptied < self->filled)) {
        if (self->emptied == self->filled) {
            bt_thread_sleep(self->thread, UINT64_MAX);
            continue;
        }
        tray *full = &self->trays[self->emptied % TRAYS];
        bt_thread_unlock(self->thread);
        result =
            self->reading->visit(self->reading->context, full->records, full->count, &full->blank);
        bt_thread_lock(self->thread);
        self->emptied++;
        self->refused = result != BATON_OK;
        bt_thread_wake(self->thread);
    }
    bt_thread_unlock(self->thread);
    bt_thread_join(self->reading->allocator, self->thread);
    if (result != BATON_OK || self->result == BATON_OK) return result;
    return BT_FAIL(self->result, "%s", self->failure);
}

baton_result bt_read_ahead(const bt_reading *reading) {
    ring *self = bt_allocate(reading->allocator, 1, sizeof *self);
    if (!self) return BATON_ERROR_MEMORY;
    self->reading = reading;
    self->filling = self->trays;
    baton_result result = reading->threaded
                              ? bt_thread_start(reading->allocator, run_reader, self, &self->thread)
                              : fill(self);
    if (result == BATON_OK && reading->threaded) result = empty(self);
    for (size_t i = 0; i < TRAYS; i++) bt_free(reading->allocator, self->trays[i].blank.block);
    bt_free(reading->allocator, self);
    return result;
}
