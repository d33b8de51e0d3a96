/* A convoy's riders of one type, kept in the order of their places in the baseline. */
#ifndef BT_REPLICATE_PLATOON_H
#define BT_REPLICATE_PLATOON_H

#include "replicate/sort.h"
#include "replicate/watches.h"

typedef struct bt_rider {
    uint32_t place, watch;
    uint32_t digest, snapshot; /* As of the convoy's round. */
    uint32_t since_number;     /* The low bits of the first frame that it rode in. */
} bt_rider;

typedef struct bt_platoon {
    const bt_type *type;
    uint64_t visible;       /* The fields that the viewer is sent. */
    uint64_t likely_fields; /* Those that the next frame is likely to have. */
    BT_ARRAY(bt_rider) riders;
    size_t in_order; /* Any after these have only just joined. */
} bt_platoon;

/* By rank. All zero is none. */
typedef BT_ARRAY(bt_platoon) bt_platoons;

void bt_platoons_free(const baton_allocator *allocator, bt_platoons *platoons);
/* Makes one if there is none, which may move the others. NULL if memory ran out. */
bt_platoon *bt_platoon_for(bt_platoons *platoons, const bt_watches *watches, const bt_type *type);

/* Follows the riders that commits have moved to other places. Errors: MEMORY. */
baton_result bt_platoon_relocate(bt_platoon *platoon, const bt_watches *watches,
                                 bt_baseline *baseline, bt_sort_items *scratch);
/* Errors: MEMORY. */
baton_result bt_platoon_put_in_order(const baton_allocator *allocator, bt_platoon *platoon,
                                     bt_sort_items *scratch);

#endif
