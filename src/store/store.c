/* Making and destroying a store, and what the game can ask of it. */
#include "base/error.h"
#include "base/log.h"
#include "base/sized.h"
#include "session/state.h"
#include "store/kept.h"
#include "store/migration.h"
#include "store/store_state.h"

#include <stdio.h>

enum {
    DEFAULT_INTERVAL_MS = 30000,
    DEFAULT_PATIENCE_MS = 10000
};

static baton_result attach(baton_store *store, baton_session *session) {
    if (store->used) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "this store has had a session. Create another.");
    }
    store->used = true;
    BT_TRY(bt_tracker_start(&store->tracker, &store->allocator, &session->books));
    store->session = session;
    store->logger = session->logger;
    store->now_us = session->now_us;
    return BATON_OK;
}

static void detach(baton_store *store) {
    if (store->session->host) bt_save_abandon(store);
    bt_tracker_free(&store->tracker);
    store->session = NULL;
    store->saving = false;
    store->logger = bt_logger_or_silent(NULL);
}

static baton_result set_up(baton_store *store) {
    baton_store_config *config = &store->config;
    if (!config->version) config->version = 1;
    if (!config->interval_ms) config->interval_ms = DEFAULT_INTERVAL_MS;
    if (!config->patience_ms) config->patience_ms = DEFAULT_PATIENCE_MS;
    BT_TRY(bt_shelf_accept(&store->berth.provider, config->provider));
    BT_TRY(baton_check_migrations(config->migrations, config->migration_count, config->version));
    if (config->world) {
        BT_TRY(baton_check_world_name(config->world));
        (void)snprintf(store->tenure.world, sizeof store->tenure.world, "%s", config->world);
    }
    config->world = store->tenure.world;
    return config->no_thread ? BATON_OK : bt_worker_start(&store->scribe, &store->allocator);
}

baton_result baton_store_create(const baton_store_config *config, baton_store **store) {
    BT_REQUIRE(store);
    *store = NULL;
    baton_store_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_store_config"));
    baton_allocator allocator = bt_allocator_or_default(given.allocator);
    baton_store *made = bt_allocate(&allocator, 1, sizeof *made);
    if (!made) return BATON_ERROR_MEMORY;
    made->keeper = (bt_keeper){.attach = attach,
                               .detach = detach,
                               .load = bt_save_load,
                               .end_tick = bt_save_end_tick,
                               .part = bt_save_part,
                               .step = bt_save_step,
                               .take_event = bt_save_take_event,
                               .kept_tick = UINT64_MAX};
    made->allocator = allocator;
    made->logger = bt_logger_or_silent(NULL);
    made->config = given;
    made->waiting = &made->batches[0];
    made->writing = &made->batches[1];
    made->waiting->bytes = made->writing->bytes = bt_writer_growing(&made->allocator);
    baton_result result = set_up(made);
    if (result == BATON_OK) {
        made->keeper.shared = made->berth.provider.shared != 0;
        *store = made;
    } else {
        baton_store_destroy(made);
    }
    return result;
}

void baton_store_destroy(baton_store *store) {
    if (!store) return;
    if (store->session) store->session->store = NULL;
    bt_worker_stop(&store->scribe, &store->allocator);
    bt_berth_close(&store->berth);
    bt_tracker_free(&store->tracker);
    bt_batch_free(store->waiting);
    bt_batch_free(store->writing);
    bt_free(&store->allocator, store->leavers.items);
    bt_free(&store->allocator, store->news.leavers.items);
    bt_free(&store->allocator, store->strangers.items);
    bt_free(&store->allocator, store);
}

void baton_store_halt(baton_store *store) {
    if (store) store->halted = true;
}

baton_result baton_store_get_status(const baton_store *store, baton_store_status *status) {
    BT_REQUIRE(store);
    baton_store_status ours = {
        .world = store->tenure.number ? store->tenure.world : "",
        .copy = store->copy,
        .failure = store->failure_text,
        .age_us = store->saved_us ? store->now_us - store->saved_us : UINT64_MAX,
        .saved_tick = store->saved_tick,
        .writes = store->writes,
        .records_written = store->records_written,
        .kept_records = store->saving ? bt_kept_count(&store->session->books) : 0,
        .saving = store->saving,
        .loaded_version = store->loaded_version};
    return bt_sized_write(status, &ours, sizeof ours, "baton_store_status");
}

const char *baton_store_unrecognised(const baton_store *store, size_t index) {
    return store && index < store->strangers.count ? store->strangers.items[index].path : NULL;
}
