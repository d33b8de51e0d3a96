/* The parts of a store. A batch is captured at a tick's end into `waiting`, stays there until that
 * tick is confirmed and the scribe is free, and is then `writing` until a write of it succeeds.
 * While `waiting` is taken nothing more is captured, and changes stay in the world's revisions. So
 * a store holds two batches at most, however long the disk fails. */
#ifndef BT_STORE_STORE_STATE_H
#define BT_STORE_STORE_STATE_H

#include "session/keeper.h"
#include "store/berth.h"
#include "store/strangers.h"
#include "store/tracker.h"

/* What the game has yet to be told. */
typedef struct bt_save_news {
    bool saved, failed;
    bt_other_copy other;
    bt_players leavers;
} bt_save_news;

struct baton_store {
    bt_keeper keeper;
    baton_allocator allocator;
    baton_logger logger;
    baton_store_config config; /* With its defaults filled in. Its `world` is the tenure's. */
    baton_session *session;    /* NULL before it is attached, and after. */
    bool used, halted;
    bool lost_last;          /* Memory ran out as the last tick was captured. */
    bool withheld_last;      /* It was not confirmed, and the provider is shared. */
    bool may_have_successor; /* As of the end of its last tenure. */
    uint64_t now_us;

    bool saving; /* There is a tenure, which these are of: */
    bt_save_tenure tenure;
    bt_head head;
    bool adrift;
    bool published; /* The books have the name and the head. */
    bt_tracker tracker;

    bool urgent;
    uint64_t due_us, play_due_us, captured_tick, seats_revision;
    bt_players leavers; /* Since the last capture. */

    bt_batch batches[2];
    bt_batch *waiting, *writing;
    bt_worker scribe;
    bt_berth berth;       /* The scribe's while it is busy, as `writing` is. */
    baton_result failure; /* Of the last write. */
    char failure_text[BT_MAX_REPORT_BYTES + 1];
    uint64_t failing_since_us, retry_us;

    bt_stored_name copy;
    uint64_t saved_us, saved_tick, writes, records_written;
    uint32_t loaded_version;
    bt_strangers strangers;
    bt_save_news news;
};

/* The session's hooks, and what they share, by the file that has each. */

/* tenure.c */
baton_result bt_save_load(baton_store *store, uint32_t *version);
/* On the host: begins a tenure if the last no longer fits. False if the world is not saved. */
bool bt_save_hold_tenure(baton_store *store);

/* capture.c */
void bt_save_end_tick(baton_store *store);
void bt_save_part(baton_store *store, bt_parting parting);
/* For a host's session that is destroyed. It may be halfway through a tick, so none is captured. */
void bt_save_abandon(baton_store *store);
/* For a provider that has lost writes: the next capture is of the whole world. */
void bt_save_start_over(baton_store *store);
/* Captures the world between frames, if no one else can have a say in it. Errors: MEMORY. */
baton_result bt_save_capture_alone(baton_store *store);

/* delivery.c */
/* Whether the batch may be written. */
bool bt_save_is_confirmed(const baton_store *store, const bt_batch *batch);
void bt_save_step(baton_store *store);
bool bt_save_take_event(baton_store *store, baton_event *event);

#endif
