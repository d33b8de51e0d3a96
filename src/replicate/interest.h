/* Interest: which entities one viewer is told of, kept up to date from the survey's notes. */
#ifndef BT_REPLICATE_INTEREST_H
#define BT_REPLICATE_INTEREST_H

#include "replicate/sort.h"
#include "replicate/viewpoints.h"
#include "replicate/watches.h"

enum {
    BT_GUESS_BITS = 11
};

/* Something at rest that the viewer's own moves may bring into view, or take out of it. */
typedef struct bt_borderline {
    double due; /* The odometer's reading at which that could first be so. */
    uint32_t slot;
    bool inside;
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
    /* By a hash of the id: a guess at its watch, which spares a search of memory that is cold. */
    uint32_t guesses[1 << BT_GUESS_BITS];
} bt_search_space;

void bt_interest_free(bt_interest *interest);

/* Brings the watches up to the survey's round. Errors: MEMORY. */
baton_result bt_interest_observe(bt_interest *interest, bt_search_space *space);

#endif
