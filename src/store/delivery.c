/* Getting captured batches to the scribe, trying again, and telling the game how it went. */
#include "base/error.h"
#include "base/log.h"
#include "session/state.h"
#include "store/store_state.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    RETRY_US = 500000
};

bool bt_save_is_confirmed(const baton_store *store, const bt_batch *batch) {
    const baton_session *session = store->session;
    if (!batch->open || batch->cleared) return batch->open;
    return session && session->host && bt_head_side(&batch->head) == session->proof.line.side &&
           batch->head.moment.tick <= session->host->lineup.confirmed_tick;
}

static void note_success(baton_store *store, const bt_batch *batch) {
    if (batch->records.count == 0) return;
    if (store->failure) bt_log(&store->logger, BATON_LOG_INFO, "store", "saving works again");
    store->failure = BATON_OK;
    store->failure_text[0] = '\0';
    memcpy(store->copy, store->berth.name, sizeof store->copy);
    store->saved_us = batch->captured_us;
    store->saved_tick = batch->head.moment.tick;
    store->writes++;
    store->records_written += batch->records.count;
    if (store->saving) store->keeper.kept_tick = store->saved_tick;
    store->news.saved = true;
    store->news.failed = false;
    bt_players *leavers = &store->news.leavers;
    for (size_t i = 0; i < batch->leavers.count && leavers->count < BATON_MAX_PLAYERS; i++) {
        if (!BT_PUSH(&store->allocator, *leavers, batch->leavers.items[i])) break;
    }
}

/* A commit that is answered so is not undone: its changes are written once that can be done. */
static void note_failure(baton_store *store, const bt_batch *batch) {
    baton_result result = store->scribe.result;
    (void)snprintf(store->failure_text, sizeof store->failure_text,
                   "world \"%s\" could not be saved: %s", batch->tenure.world,
                   store->scribe.failure);
    if (result != store->failure) {
        bt_log(&store->logger, BATON_LOG_ERROR, "store", "%s", store->failure_text);
        store->news.failed = true;
    }
    if (!store->failure) store->failing_since_us = store->now_us;
    store->failure = result;
    store->retry_us = store->now_us + RETRY_US;
    bool patient =
        result == BATON_ERROR_UNAVAILABLE &&
        store->now_us - store->failing_since_us < (uint64_t)store->config.patience_ms * 1000;
    if (!patient && store->saving && store->session) {
        bt_receipts_close(store->session, BT_RECEIPT_COMMIT, bt_host_last_tick(store->session),
                          BATON_OUTCOME_UNKNOWN,
                          "the world could not be saved, and that will be tried again.");
    }
}

/* False if it was a failure. */
static bool take_result(baton_store *store) {
    const bt_worker *scribe = &store->scribe;
    if (store->berth.other.relation) {
        store->news.other = store->berth.other;
        store->berth.other.relation = 0;
        bt_log(&store->logger, BATON_LOG_WARNING, "store", "%s", store->news.other.text);
    }
    /* Behind the fence is a successor that has all that was confirmed. */
    bool superseded =
        scribe->result == BATON_ERROR_DENIED && !store->saving && store->may_have_successor;
    if (superseded) {
        store->writing->records.count = store->waiting->records.count = 0;
        store->retry_us = 0;
    } else if (scribe->result != BATON_OK) {
        note_failure(store, store->writing);
        if (scribe->result == BATON_ERROR_STATE) bt_save_start_over(store);
        return false;
    } else {
        note_success(store, store->writing);
        bt_batch_clear(store->writing);
    }
    return true;
}

static baton_result write_batch(void *context) {
    baton_store *store = context;
    return bt_berth_write(&store->berth, store->writing);
}

/* False if there is nothing to write yet. A whole world makes a failed batch needless. */
static bool give_next(baton_store *store, bool retry) {
    bt_batch *next = store->waiting;
    if (store->writing->open && !retry) return false;
    if (bt_save_is_confirmed(store, next) && (!store->writing->open || next->whole)) {
        store->waiting = store->writing;
        store->writing = next;
        bt_batch_clear(store->waiting);
    }
    if (store->writing->open) bt_worker_give(&store->scribe, write_batch, store);
    return store->writing->open;
}

void bt_save_step(baton_store *store) {
    const baton_session *session = store->session;
    store->now_us = session->now_us;
    if (!session->host) {
        store->seats_revision = baton_world_revision(session->world);
    }
    if (bt_worker_collect(&store->scribe, false)) take_result(store);
    if (!store->scribe.busy) give_next(store, store->now_us >= store->retry_us);
}

static uint64_t wall_ms(void) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

baton_result baton_store_flush(baton_store *store) {
    BT_REQUIRE(store);
    if (bt_worker_collect(&store->scribe, true)) take_result(store);
    BT_TRY(bt_save_capture_alone(store));
    for (uint64_t began_ms = wall_ms(); give_next(store, true);) {
        if (bt_worker_collect(&store->scribe, true) && take_result(store)) continue;
        if (store->failure != BATON_ERROR_UNAVAILABLE || !store->scribe.thread ||
            wall_ms() - began_ms >= store->config.patience_ms) {
            return BT_FAIL(store->failure, "%s", store->failure_text);
        }
        bt_worker_pause(&store->scribe, RETRY_US);
    }
    if (store->withheld_last) {
        return BT_FAIL(BATON_ERROR_DENIED,
                       "the play since the last save was not saved: the heirs could not be "
                       "reached, and may have gone on with the shared world.");
    }
    if (!store->lost_last) return BATON_OK;
    return BT_FAIL(BATON_ERROR_MEMORY, "memory ran out, so the last of the play was not saved.");
}

bool bt_save_take_event(baton_store *store, baton_event *event) {
    bt_save_news *news = &store->news;
    if (news->other.relation) {
        event->kind = BATON_EVENT_OTHER_COPY;
        event->number = news->other.relation;
        event->text = news->other.text;
        news->other.relation = 0;
    } else if (news->saved) {
        event->kind = BATON_EVENT_SAVED;
        event->number = store->saved_tick;
        news->saved = false;
    } else if (news->leavers.count) {
        event->kind = BATON_EVENT_PLAYER_SAVED;
        event->player = news->leavers.items[--news->leavers.count];
    } else if (news->failed) {
        event->kind = BATON_EVENT_SAVE_FAILED;
        event->number = store->failure;
        event->text = store->failure_text;
        news->failed = false;
    } else {
        return false;
    }
    return true;
}
