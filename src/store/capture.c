/* When the world is captured: at intervals, and at once for a commit, a join, a logout, a boundary
 * and a parting. */
#include "base/error.h"
#include "session/handover.h"
#include "session/seats.h"
#include "session/state.h"
#include "store/store_state.h"
#include "world/receiving.h"

#include <baton/flow.h>

#include <time.h>

static void add_leaver(baton_store *store, bt_players *leavers, baton_player player) {
    for (size_t i = 0; i < leavers->count; i++) {
        if (leavers->items[i] == player) return;
    }
    if (!BT_PUSH(&store->allocator, *leavers, player)) store->session->short_of_memory = true;
}

static void note_seats(baton_store *store) {
    const bt_books *books = &store->session->books;
    const bt_field *present =
        bt_world_layout(books->world)->field_by_id[books->fields[BT_SEAT_PRESENT]];
    uint64_t since = store->seats_revision;
    store->seats_revision = bt_world_type_revision(books->world, present->type->id);
    if (store->seats_revision <= since) return;
    store->urgent = true;
    for (const bt_row *seat = bt_world_first_row(books->world, present->type); seat;
         seat = seat->next) {
        bool left = bt_field_revision(seat, present) > BT_MAX(since, seat->spawned) &&
                    bt_field_is_default(seat, present);
        baton_player player = left ? bt_seat_player(books, seat->id) : 0;
        if (player) add_leaver(store, &store->leavers, player);
    }
}

static bool has_new_commit(const baton_store *store) {
    if (store->session->host->reply_commit_tick > store->captured_tick) return true;
    const bt_receipts *receipts = &store->session->receipts;
    for (size_t i = 0; i < receipts->count; i++) {
        const bt_receipt *receipt = &receipts->items[i];
        if (receipt->kind == BT_RECEIPT_COMMIT && !receipt->outcome &&
            receipt->tick > store->captured_tick) {
            return true;
        }
    }
    return false;
}

static void stamp(baton_store *store) {
    const baton_session *session = store->session;
    bt_head *head = &store->head;
    head->revision++;
    head->clock_us = baton_clock_us(session);
    head->next_serial = bt_world_next_serial(session->world);
    head->saved_unix_s = (uint64_t)time(NULL);
    head->lineage = session->proof.line.lineage;
    head->moment = (bt_moment){session->proof.line.epoch, bt_host_last_tick(session)};
    bt_record_set_number(&session->books, BT_RECORD_SAVE_REVISION, head->revision);
}

/* Time played decides whose seat is kept, and a player may never leave but by a shutdown. */
static void count_play(baton_store *store) {
    if (store->now_us < store->play_due_us) return;
    store->play_due_us = store->now_us + (uint64_t)store->config.interval_ms * 1000;
    bt_seats_count_play(store->session);
}

/* Adds to what is waiting, if anything is. */
static baton_result capture(baton_store *store) {
    bt_batch *batch = store->waiting;
    if (!store->tracker.level) bt_batch_clear(batch);
    count_play(store);
    stamp(store);
    batch->tenure = store->tenure;
    batch->head = store->head;
    batch->fence = (uint64_t)store->head.sessions << 32 |
                   (store->session->proof.line.revision.round & UINT32_MAX);
    for (size_t i = 0; i < store->leavers.count; i++) {
        add_leaver(store, &batch->leavers, store->leavers.items[i]);
    }
    bt_tracker_capture(&store->tracker, batch);
    batch->head.records = store->tracker.records;
    size_t start = batch->bytes.length;
    bt_head_write(&batch->bytes, &batch->head);
    bt_batch_add(batch, BT_HEAD_ID, start);
    if (batch->bytes.failed) {
        bt_batch_clear(batch);
        store->tracker.level = false;
        store->urgent = store->session->short_of_memory = true;
        return BATON_ERROR_MEMORY;
    }
    batch->open = true;
    batch->cleared = store->urgent = false;
    batch->captured_us = store->now_us;
    store->leavers.count = 0;
    store->captured_tick = batch->head.moment.tick;
    store->due_us = store->now_us + (uint64_t)store->config.interval_ms * 1000;
    return BATON_OK;
}

/* False if nothing may be captured. Until its first host has heard that the world is new, or of an
 * earlier version, a world that was saved would never be set up or brought up to date. */
static bool take_stock(baton_store *store) {
    if (store->halted || !bt_save_hold_tenure(store)) return false;
    bt_tracker_note_despawns(&store->tracker);
    note_seats(store);
    return store->session->news.visits != 0 || store->loaded_version == store->config.version;
}

void bt_save_end_tick(baton_store *store) {
    if (!take_stock(store)) return;
    const baton_session *session = store->session;
    const bt_host *host = session->host;
    store->urgent = store->urgent || has_new_commit(store) ||
                    bt_handover_needs_last_save(session) ||
                    host->boundary_tick == session->ticker.tick || store->now_us >= store->due_us;
    /* A join or a leaving is saved only together with what the game did about it. */
    bool told = bt_roster_is_current(&session->news.roster, &session->books) && !host->leaver;
    /* After a hand-over's last tick, a commit would have no other to be captured in. */
    bool room = !store->waiting->open || host->handover.stage == BT_HANDOVER_LAST_TICK;
    if (store->urgent && told && room) (void)capture(store);
}

void bt_save_start_over(baton_store *store) {
    if (!store->saving || store->waiting->whole || store->writing->whole) return;
    for (const bt_batch *batch = store->batches; batch < store->batches + 2; batch++) {
        for (size_t i = 0; i < batch->leavers.count; i++) {
            add_leaver(store, &store->leavers, batch->leavers.items[i]);
        }
    }
    bt_batch_clear(store->waiting);
    store->tracker.level = false;
    store->urgent = true;
}

/* Before the first tick no line is agreed, but no one has a mirror either. */
static bool has_no_heirs(const baton_session *session) {
    return session->ticker.tick == 0 ||
           !bt_lineup_needs_majority(&session->host->lineup, &session->proof.line);
}

static bool leaves_no_heirs(const baton_session *session) {
    return has_no_heirs(session) ||
           !bt_lineup_may_be_succeeded(&session->host->lineup, &session->proof.line,
                                       &session->goodbyes);
}

baton_result bt_save_capture_alone(baton_store *store) {
    const baton_session *session = store->session;
    if (!session || !session->host || session->ticker.running || session->host->handling.member ||
        !has_no_heirs(session)) {
        return BATON_OK;
    }
    bt_world_keep_groups(session->world);
    if (!take_stock(store)) return BATON_OK;
    BT_TRY(capture(store));
    store->waiting->cleared = true;
    return BATON_OK;
}

/* A host that leaves while heirs may go on from an earlier tick still keeps what its player saw.
 * That is a chapter of its own, so no one takes it for an older copy of theirs. */
static void capture_last(baton_store *store, bt_parting parting) {
    const baton_session *session = store->session;
    const bt_host *host = session->host;
    uint64_t confirmed_tick = host->lineup.confirmed_tick;
    bool passed_on =
        parting == BT_PARTING_HANDED_OVER || (host->handover.stage == BT_HANDOVER_ABDICATED &&
                                              confirmed_tick >= bt_host_last_tick(session));
    bool contested = !passed_on && !leaves_no_heirs(session);
    store->withheld_last = contested && store->berth.provider.shared;
    if (store->withheld_last) return;
    if (contested && !store->tenure.apart) {
        bt_head_begin_chapter(&store->head, session->proof.line.term,
                              (bt_moment){session->proof.line.epoch, confirmed_tick});
    }
    if (capture(store) == BATON_OK) {
        store->waiting->cleared = true;
    } else {
        store->lost_last = true;
    }
}

static void end_tenure(baton_store *store, bool may_have_successor) {
    bt_batch *batch = store->waiting;
    if (!store->saving) return;
    if (!bt_save_is_confirmed(store, batch)) bt_batch_clear(batch);
    batch->open = batch->cleared = batch->last = true;
    store->may_have_successor = may_have_successor;
    store->saving = store->published = false;
    store->leavers.count = 0;
    store->keeper.kept_tick = UINT64_MAX;
}

void bt_save_part(baton_store *store, bt_parting parting) {
    const baton_session *session = store->session;
    if (parting != BT_PARTING_DEPOSED && !session->ticker.running && take_stock(store)) {
        capture_last(store, parting);
    }
    end_tenure(store, parting != BT_PARTING_LEFT || !leaves_no_heirs(session));
}

void bt_save_abandon(baton_store *store) {
    end_tenure(store, !leaves_no_heirs(store->session));
}
