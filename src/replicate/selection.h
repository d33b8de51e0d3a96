/* Choosing what goes into a frame, within a budget. */
#ifndef BT_REPLICATE_SELECTION_H
#define BT_REPLICATE_SELECTION_H

#include "replicate/sort.h"
#include "replicate/watches.h"

typedef struct bt_selection {
    const baton_allocator *allocator;
    bt_watches *watches;
    const bt_baseline *baseline;
    bt_frame *frame;
    bt_tuning *tunings;        /* By field id. */
    BT_ARRAY(bt_entry) chosen; /* In the order of choosing. */
    BT_ARRAY(bt_sort_item) order;
    bt_writer values; /* The bytes of the chosen fields that are not motion. */
    /* What arrivals and updates may yet spend. Below zero is an overdraft, which later frames
     * repay. Separate accounts keep either from starving the other. */
    int64_t arrival_bits, update_bits;
    /* Of the frame in hand: what both may spend, and the estimates of what never waits and of the
     * rest. */
    int64_t share_bits, urgent_bits, optional_bits;
} bt_selection;

/* Whatever the result, the selection is then fit for bt_selection_free. */
baton_result bt_selection_start(bt_selection *selection, bt_watches *watches,
                                const bt_baseline *baseline, bt_frame *frame);
void bt_selection_free(bt_selection *selection);
/* Gives back the memory that the largest frame so far took. */
void bt_selection_shrink(bt_selection *selection);

/* Fills the frame, whose header has its number and tick, and sets `complete` and `current`. The
 * watches have observed the world as it is. Errors: MEMORY. */
baton_result bt_selection_fill(bt_selection *selection, size_t budget_bytes);
/* Corrects the accounts, which were charged estimates, by the frame's real size. */
void bt_selection_settle(bt_selection *selection, size_t frame_bytes);

#endif
