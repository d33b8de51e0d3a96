/* A section's updates, side by side in the order of their places, with the errors of their
 * predictions: those that have entries, and the convoy's riders. */
#ifndef BT_REPLICATE_UPDATES_H
#define BT_REPLICATE_UPDATES_H

#include "replicate/convoy.h"
#include "replicate/forecasts.h"

/* With an allocator, and otherwise all zero, it is empty. Its memory is used again. */
typedef struct bt_updates {
    const baton_allocator *allocator;
    size_t count;
    /* Each has `count`. A source is an index among the entries, or after them among the riders. */
    uint32_t *places, *sources;
    BT_ARRAY(uint64_t) fields;
    /* `count` for each of the type's quads. */
    BT_ARRAY(bt_symbols) symbols;
    BT_ARRAY(bt_quad) errors;

    BT_ARRAY(uint32_t) numbers;
    bt_forecasts forecasts;
} bt_updates;

/* What they are made from. */
typedef struct bt_update_sources {
    const bt_type *type;
    const bt_frame *frame;
    const bt_entry *entries;
    size_t entry_count;
    const bt_convoy *convoy;
    const bt_platoon *platoon; /* NULL for none. */
    const bt_tuning *tunings;  /* By field id. */
} bt_update_sources;

void bt_updates_free(bt_updates *updates);
/* Errors: MEMORY. */
baton_result bt_updates_gather(bt_updates *updates, const bt_update_sources *from);
/* `count` of them have the field. */
static inline bt_lane_column bt_updates_column(const bt_updates *updates, size_t lane,
                                               size_t count) {
    size_t first = lane / BT_QUAD_LANES * updates->count;
    return (bt_lane_column){updates->symbols.items + first, updates->errors.items + first,
                            lane % BT_QUAD_LANES, updates->count, count};
}

/* Tries the predictors on the field, with the update that has this source. See bt_tuning_try. */
void bt_updates_try(const bt_update_sources *from, size_t source, bt_tuning *tuning,
                    const bt_field *field, size_t count);

#endif
