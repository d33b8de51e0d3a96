/* Sharing out a budget that is too small for all that is pending. */
#ifndef BT_REPLICATE_RATIONING_H
#define BT_REPLICATE_RATIONING_H

#include "replicate/selection.h"

enum {
    BT_HEADER_BITS = 48 /* An estimate. */
};

/* Whether it goes whatever the budget. */
static inline bool bt_watch_is_urgent(bt_audience audience, const bt_watch *watch) {
    return audience.mirror || !bt_type_is_ordinary(watch->row->type) || watch->handed_over ||
           watch->regrouped || watch->state == BT_WATCH_LEAVING;
}

/* `offered` are as many watches as the draft's `order` counts, and are in either of its halves.
 * Leaves those that are to go in that order, and puts the rest back among the pending.
 * Errors: MEMORY. */
baton_result bt_ration(bt_selection *selection, bt_draft *draft, const bt_sort_item *offered,
                       int64_t budget_bits);

#endif
