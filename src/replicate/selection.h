/* Choosing what goes into a frame, within a budget. */
#ifndef BT_REPLICATE_SELECTION_H
#define BT_REPLICATE_SELECTION_H

#include "replicate/draft.h"

/* Arrivals and updates each have their own, which keeps either from starving the other. */
typedef struct bt_account {
    int64_t bits; /* Below zero is an overdraft, which later frames repay. */
    double clock; /* It follows the turns that are served. */
    size_t waiting;
} bt_account;

typedef struct bt_selection {
    bt_watches *watches;
    const bt_interest *interest;
    const bt_baseline *baseline;
    bt_convoy *convoy;
    bt_tuning *tunings; /* By field id. */
    bool opens;         /* The frame is its stream's first. */
    bool resumes;       /* The viewer has most of the world already, from an earlier host. */
    uint64_t last_tick; /* Of the frame before. */

    bt_account arrivals, updates;
    BT_ARRAY(uint64_t) queued_ticks; /* By watch, for those that have a turn: when they got it. */
    /* A frame that held arrivals back, some of which still wait. The tick is 0 if there is none. */
    uint64_t backlog_number, backlog_tick;
    bool own_arrived_last; /* The newest arrival to be served from the queue was the viewer's. */
    /* Of the frame in hand: what both may spend, and the estimates of what never waits and of the
     * rest. */
    int64_t share_bits, urgent_bits, optional_bits;
} bt_selection;

/* Whether an arrival was due by the frame that the backlog dates from. */
static inline bool bt_backlog_has(const bt_selection *selection, const bt_watch *arrival) {
    return (uint32_t)selection->backlog_number - arrival->since_number <= INT32_MAX;
}

/* Fills the draft's frame, whose header has its number and tick, and sets `complete` and `current`.
 * The watches have observed the world as it is. Errors: MEMORY. */
baton_result bt_selection_fill(bt_selection *selection, bt_draft *draft, size_t budget_bytes);
/* Whether a type with a rate of its own may go in the frame of `tick`, after that of `last_tick`.
 */
bool bt_type_is_due(const bt_selection *selection, const bt_type *type, uint64_t last_tick,
                    uint64_t tick);
/* Corrects the accounts, which were charged estimates, by the frame's real size. */
void bt_selection_settle(bt_selection *selection, size_t frame_bytes);

#endif
