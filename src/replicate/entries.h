/* Turning a watch into a frame's entry. */
#ifndef BT_REPLICATE_ENTRIES_H
#define BT_REPLICATE_ENTRIES_H

#include "base/error.h"
#include "replicate/selection.h"
#include "world/ids.h"

/* Every field that is coded passes through this mask, so no other can reach the viewer. */
static inline uint64_t bt_watch_audience(bt_audience audience, const bt_watch *watch) {
    const bt_row *row = watch->row;
    return bt_visible_fields(audience, row->type, row->owner) |
           (watch->admitted ? row->type->for_group : 0);
}

/* The fields of which the receiver's copy cannot be built on. After a hand-over, they are those
 * that it may have reset, never had, or written itself. */
static inline uint64_t bt_watch_whole_fields(const bt_watch *watch) {
    const bt_type *type = watch->row->type;
    if (watch->state == BT_WATCH_ARRIVING) return type->all_fields;
    return watch->handed_over ? type->for_owner | type->owner_written : 0;
}

/* What a known watch has yet to have acknowledged. */
static inline uint64_t bt_watch_news(bt_audience audience, const bt_watch *watch) {
    uint64_t changed = bt_row_changes(watch->row, watch->revision);
    if (watch->owned) changed &= ~watch->row->type->owner_written;
    return (changed | bt_watch_whole_fields(watch)) & bt_watch_audience(audience, watch);
}

static inline bool bt_watch_names_owner(const bt_watch *watch) {
    return watch->row->owner_changed > watch->revision || watch->handed_over;
}

/* Whether a watch that is in view has anything to say. */
static inline bool bt_watch_has_news(bt_audience audience, const bt_watch *watch) {
    return watch->state != BT_WATCH_KNOWN || bt_watch_news(audience, watch) ||
           bt_watch_names_owner(watch);
}

/* Appends an entry to the draft's frame for each of these watches that has anything to say, and
 * adds an estimate of their size to `bits`. Their keys are bt_watch_locate's. Errors: MEMORY. */
baton_result bt_add_entries(bt_draft *draft, const bt_selection *selection,
                            const bt_sort_item *chosen, size_t count, int64_t *bits);

/* An estimate of the riders' updates. */
int64_t bt_convoy_bits(const bt_selection *selection);

/* Puts the watch's place right, and returns its key: a frame's entries are in the order of those.
 */
static inline uint64_t bt_watch_locate(bt_watch *watch, const bt_baseline *baseline) {
    const bt_type *type = watch->row->type;
    bt_entry_kind kind = BT_ENTRY_ARRIVAL;
    uint64_t order = bt_id_serial(watch->id);
    if (watch->state != BT_WATCH_ARRIVING) {
        bool placed = bt_baseline_find(baseline, type, watch->id, &watch->place);
        BT_ASSERT(placed || watch->state == BT_WATCH_LEAVING);
        kind = placed ? BT_ENTRY_DEPARTURE : BT_ENTRY_RECALL;
        if (watch->state == BT_WATCH_KNOWN) kind = BT_ENTRY_UPDATE;
        if (placed) order = watch->place;
    }
    return ((((uint64_t)type->rank * BT_ENTRY_KINDS) + kind) * BT_SERIAL_LIMIT) + order;
}

#endif
