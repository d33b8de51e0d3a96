/* Interest: which entities one viewer is told of, kept up to date from the survey's notes. */
#ifndef BT_REPLICATE_INTEREST_H
#define BT_REPLICATE_INTEREST_H

#include "replicate/sort.h"
#include "replicate/viewpoints.h"
#include "replicate/watches.h"

/* Something that may come into view with no note of it, or, if it is at rest, leave. */
typedef struct bt_borderline {
    double due; /* The odometer's reading at which that could first be so. */
    uint32_t slot;
    unsigned anchored : 31; /* Its subject's low bits. A later anchor has a note of its own. */
    bool inside : 1;
} bt_borderline;

typedef struct bt_interest {
    const bt_survey *survey;
    bt_watches *watches;
    const bt_row *record; /* The viewer's, this round; or NULL. */
    bt_viewpoints viewpoints;
    bt_indices polled; /* The watches that are held, and some that were. */
    uint64_t round;    /* The survey's, when last observed. */
    bool had_sight;

    /* The sum of each round's longest move of a viewpoint. Nothing at rest that is not borderline
     * can cross the edge of the view before it reads `sweep_due`. */
    double odometer, sweep_due;
    BT_ARRAY(bt_borderline) borderline;
    size_t most_borderline;
} bt_interest;

/* Something found by a search. */
typedef struct bt_find {
    const void *found;
    double distance_squared;
    uint32_t watch;
} bt_find;

/* Memory that a viewer needs only while it observes. All zero is empty. */
typedef struct bt_search_space {
    BT_ARRAY(bt_find) finds;
    bt_sort_items runs;
} bt_search_space;

void bt_interest_free(bt_interest *interest);

/* Brings the watches up to the survey's round. Errors: MEMORY. */
baton_result bt_interest_observe(bt_interest *interest, bt_search_space *space);

#endif
