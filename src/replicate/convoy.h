/* A sender's convoy: the entities that it has been sending in every frame, with nothing to say but
 * their motion.
 *
 * The track of such a rider is its values at the three newest frames that were committed, and those
 * are in the past that all senders share. So a rider has no entry, its own track is left to go
 * stale, and a commit passes it by. When it drops out, all that was left undone for it is done.
 * Nothing on the wire tells a rider from any other update. */
#ifndef BT_REPLICATE_CONVOY_H
#define BT_REPLICATE_CONVOY_H

#include "replicate/interest.h"
#include "replicate/platoon.h"

typedef struct bt_milestone {
    uint64_t number, round, tick, revision;
} bt_milestone;

enum {
    BT_MILESTONES = 3
};

/* Set the first three, and leave the rest zero. */
typedef struct bt_convoy {
    bt_interest *interest;
    bt_baseline *baseline;
    const bt_queue *in_doubt;

    bt_platoons platoons;
    size_t rider_count;
    uint64_t round;                        /* The past's, when it last advanced. */
    bt_milestone committed[BT_MILESTONES]; /* The newest frames, newest first. */
    uint64_t unrationed_from;              /* The frames from this one held nothing back. */
    bt_queue owed; /* For those that dropped out: their entries in the frames that are in doubt. */
} bt_convoy;

void bt_convoy_free(bt_convoy *convoy);

/* Follows the interest into a round: riders drop out, and pending watches join. Errors: MEMORY;
 * STALE, if it has missed so many rounds that the past is gone. */
baton_result bt_convoy_advance(bt_convoy *convoy, bt_sort_items *scratch);
/* For a frame that is to be rationed: every rider becomes a pending watch. Errors: MEMORY. */
baton_result bt_convoy_disband(bt_convoy *convoy);
/* Commits a frame to the baseline and the watches. Errors: MEMORY. */
baton_result bt_convoy_commit(bt_convoy *convoy, const bt_outcome *outcome);

/* That of every rider. */
bt_timing bt_convoy_timing(const bt_convoy *convoy);

#endif
