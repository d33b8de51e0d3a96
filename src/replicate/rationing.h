/* Sharing out a budget that is too small for all that is pending. */
#ifndef BT_REPLICATE_RATIONING_H
#define BT_REPLICATE_RATIONING_H

#include "replicate/selection.h"

/* Whether it is a part that the viewer may have, but joined as it no longer is. Such changes go in
 * one frame, so that no viewer has half of an edit. */
static inline bool bt_watch_is_rejoined(const bt_watch *watch) {
    const bt_row *row = watch->row;
    if (!row->type->structure || !bt_watch_in_view(watch)) return false;
    if (watch->state == BT_WATCH_ARRIVING) return watch->told;
    return bt_row_changes(row, watch->revision) & row->type->structure;
}

/* Whether the viewer has it in a group that it has left. Were the viewer to join that one, it would
 * take the group's fields, which it was never sent, for readable. */
static inline bool bt_watch_has_old_group(bt_audience audience, const bt_watch *watch) {
    const bt_row *row = watch->row;
    const bt_type *type = row->type;
    /* One that is arriving may be there already, by a frame that is yet to be acknowledged. */
    return type->for_group && type->group && bt_watch_in_view(watch) && watch->revision &&
           (bt_visible_fields(audience, type, row->owner) & bt_field_bit(type->group)) &&
           bt_field_revision(row, type->group) > watch->revision;
}

enum {
    BT_HEADER_BITS = 48 /* An estimate. */
};

/* Whether it goes whatever the budget. */
static inline bool bt_watch_is_urgent(bt_audience audience, const bt_watch *watch) {
    return audience.mirror || !bt_type_is_ordinary(watch->row->type) || watch->handed_over ||
           watch->regrouped || watch->state == BT_WATCH_LEAVING || bt_watch_is_rejoined(watch) ||
           bt_watch_has_old_group(audience, watch);
}

/* `offered` are as many watches as the draft's `order` counts, and are in either of its halves.
 * Leaves those that are to go in that order, and puts the rest back among the pending.
 * Errors: MEMORY. */
baton_result bt_ration(bt_selection *selection, bt_draft *draft, const bt_sort_item *offered,
                       int64_t budget_bits);

#endif
