/* How this machine comes to save a world: by making it, loading it, or inheriting it. */
#include "base/error.h"
#include "base/log.h"
#include "session/courier.h"
#include "session/state.h"
#include "store/load.h"
#include "store/store_state.h"
#include "store/stored_record.h"

#include <baton/fields.h>

#include <inttypes.h>
#include <stdio.h>

/* Leaves the head in the books, for whoever hosts next. */
static baton_result publish(baton_store *store) {
    const bt_books *books = &store->session->books;
    baton_entity record = bt_books_record(books);
    bt_writer head = bt_writer_growing(&store->allocator);
    bt_head_write(&head, &store->head);
    baton_result result =
        head.failed ? BATON_ERROR_MEMORY
                    : baton_set_bytes(books->world, record, books->fields[BT_RECORD_SAVE_HEAD],
                                      head.data, head.length);
    bt_writer_free(&head);
    BT_TRY(result);
    return bt_books_set_text(books, record, BT_RECORD_SAVE_NAME, store->tenure.world);
}

static baton_result read_world(baton_store *store) {
    const baton_store_config *config = &store->config;
    bt_berth *berth = &store->berth;
    if (store->head.version > config->version) {
        return BT_FAIL(BATON_ERROR_TOO_NEW,
                       "it was saved by version %" PRIu32 " of the game, and this is %" PRIu32 ".",
                       store->head.version, config->version);
    }
    bt_load load = {.session = store->session,
                    .tracker = &store->tracker,
                    .strangers = &store->strangers,
                    .head = &store->head,
                    .migrations = config->migrations,
                    .migration_count = config->migration_count,
                    .threaded = !config->no_thread};
    while (load.migration_count && load.migrations->version <= store->head.version) {
        load.migrations++;
        load.migration_count--;
    }
    BT_TRY(bt_load_world(&load, &berth->provider, berth->world));
    bt_berth_look_beside(berth, &store->head);
    store->loaded_version = store->head.version;
    store->saved_us = store->now_us;
    if (store->head.version < config->version) {
        berth->backup_version = store->head.version;
        store->tracker.level = false;
    }
    for (size_t i = 0; i < store->strangers.count; i++) {
        bt_log(&store->logger, BATON_LOG_WARNING, "store",
               "world \"%s\" has \"%s\", which this build does not save; it is kept as it is",
               berth->name, store->strangers.items[i].path);
    }
    return BATON_OK;
}

static baton_result open_world(baton_store *store) {
    bt_berth *berth = &store->berth;
    bt_head *head = &store->head;
    bool must_exist = store->config.must_exist;
    BT_TRY(bt_berth_open(berth, store->tenure.world,
                         must_exist ? BATON_STORE_WRITE : BATON_STORE_CREATE, 0));
    baton_result result = bt_head_fetch(&berth->provider, berth->world, head);
    if (result == BATON_ERROR_NOT_FOUND && !must_exist) {
        *head = (bt_head){.world_id = bt_draw_id(store->session)};
    } else {
        BT_TRY(result);
        BT_TRY(read_world(store));
    }
    bt_head_begin_chapter(head, store->session->proof.line.side, head->moment);
    head->sessions++;
    head->version = store->config.version;
    return BATON_OK;
}

baton_result bt_save_load(baton_store *store, uint32_t *version) {
    if (!store->tenure.world[0]) return BATON_OK;
    baton_result result = bt_shelf_explain(open_world(store), store->tenure.world);
    if (result != BATON_OK) {
        bt_berth_close(&store->berth);
        return result;
    }
    store->saving = store->urgent = true;
    store->keeper.kept_tick = 0;
    store->berth.tenure = ++store->tenure.number;
    memcpy(store->copy, store->berth.name, sizeof store->copy);
    *version = store->loaded_version;
    bt_log(&store->logger, BATON_LOG_INFO, "store", "%s world \"%s\"", *version ? "loaded" : "made",
           store->tenure.world);
    return BATON_OK;
}

/* The name came from another machine, and is about to name a file. */
static bool inherit(baton_store *store) {
    const bt_books *books = &store->session->books;
    baton_entity record = bt_books_record(books);
    const char *name = bt_books_text(books, record, BT_RECORD_SAVE_NAME);
    bt_span head = bt_books_bytes(books, record, BT_RECORD_SAVE_HEAD);
    if (!*name || baton_check_world_name(name) != BATON_OK ||
        bt_head_read(&(baton_store_record){BT_HEAD_ID, head.data, head.length}, &store->head) !=
            BATON_OK) {
        return false;
    }
    (void)snprintf(store->tenure.world, sizeof store->tenure.world, "%s", name);
    store->head.revision = bt_record_number(books, BT_RECORD_SAVE_REVISION);
    store->captured_tick = store->keeper.kept_tick = 0;
    return true;
}

/* Nothing is known of what the new place holds, so the whole world goes there, at once. */
static void begin_tenure(baton_store *store, bool adrift, uint64_t parted_tick) {
    const bt_line *line = &store->session->proof.line;
    if (bt_head_side(&store->head) != line->side) {
        bt_head_begin_chapter(&store->head, line->side, (bt_moment){line->epoch, parted_tick});
        store->published = false;
    }
    store->saving = store->urgent = true;
    store->adrift = adrift;
    store->tenure.number++;
    store->tenure.apart =
        adrift || (store->berth.provider.shared && line->lineage != line->session_id);
    store->tracker.level = false;
    store->captured_tick = 0;
    bt_batch_clear(store->waiting);
}

bool bt_save_hold_tenure(baton_store *store) {
    const baton_session *session = store->session;
    const bt_line *line = &session->proof.line;
    bool adrift = bt_line_is_adrift(line) || bt_host_outcome(session) != BATON_OUTCOME_CONFIRMED;
    if (!store->saving) {
        if (!inherit(store)) return false;
        begin_tenure(store, adrift, session->host->start_tick);
    } else if (adrift != store->adrift || bt_head_side(&store->head) != line->side) {
        begin_tenure(store, adrift, bt_host_last_tick(session));
    }
    store->published = store->published || publish(store) == BATON_OK;
    return true;
}
