/* A receiver's part in levels: it makes and removes authored entities itself, as the shared record
 * says that their cohorts come and go. */
#ifndef BT_REPLICATE_STAGING_H
#define BT_REPLICATE_STAGING_H

#include "replicate/unsaid.h"

typedef struct bt_staging {
    bt_unsaid unsaid;
    uint64_t *eras; /* By place in the catalogue: the era of its cohort, when last looked at. */
    bool filled;    /* Every unsaid entity is here. */
} bt_staging;

/* Whatever the result, it is then fit for bt_staging_free. The only error of each is MEMORY. */
baton_result bt_staging_start(bt_staging *staging, const baton_allocator *allocator,
                              baton_world *world, bool mirror);
void bt_staging_free(bt_staging *staging);

/* After the cohorts may have changed, and before any of that frame's arrivals: removes the entities
 * of those that have ended or begun again. */
baton_result bt_staging_strike(bt_staging *staging);
/* After a frame: makes the unsaid entities that are missing. */
baton_result bt_staging_fill(bt_staging *staging);
/* For a row that an earlier stream left, and this one has not brought: returns it to its pattern if
 * it is unsaid, and otherwise removes it. */
baton_result bt_staging_settle(const bt_staging *staging, bt_row *row);

#endif
