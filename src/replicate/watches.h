/* A sender's watches: one for each entity that its viewer has, may have, or should have.
 *
 * A watch that may have something unacknowledged is pending. The rest cost nothing. */
#ifndef BT_REPLICATE_WATCHES_H
#define BT_REPLICATE_WATCHES_H

#include "replicate/frame_coding.h"
#include "replicate/grid.h"
#include "replicate/unsaid.h"

typedef enum bt_watch_state {
    BT_WATCH_GONE,     /* It is reused once it is no longer pending. */
    BT_WATCH_LEAVING,  /* Its row is good only for its type. */
    BT_WATCH_ARRIVING, /* Sent whole, until that is acknowledged. */
    BT_WATCH_KNOWN
} bt_watch_state;

typedef struct bt_watch {
    baton_entity id;
    const bt_row *row;
    /* While known, the receiver has every change up to this. Otherwise what it may have is no
     * older; 0 if no frame has carried it. */
    uint64_t revision;
    double turn; /* Its place in the queue while it waits for the budget; otherwise 0. */
    /* The low bits of the first frame written since `state` or `handed_over` was last set. The
     * acknowledgement of an earlier one settles neither. */
    uint32_t since_number;
    uint32_t place; /* Where it last was in the baseline. */
    uint32_t slot;  /* The row's. */
    uint8_t state;
    uint8_t unseen_sends; /* In a row, with no line of sight. */
    bool pending : 1;
    bool told : 1;        /* Some frame has carried it. */
    bool owned : 1;       /* By the viewer. */
    bool handed_over : 1; /* To or from the viewer, who has yet to acknowledge that. */
    bool admitted : 1;    /* The viewer is sent its group's fields, */
    bool regrouped : 1;   /* and has yet to acknowledge that this changed. */
    bool by_place : 1;    /* It has no parent, and is in view for being near or in sight. */
    bool held : 1;        /* It is in view wherever it is, so no note may come of its changes. */
    bool polled : 1;      /* It is in the list of those. */
    bool riding : 1;      /* It is in the convoy, and so counts as pending without being listed. */
    bool chosen : 1;      /* For the frame in hand. */
} bt_watch;

typedef struct bt_watches {
    const baton_allocator *allocator;
    bt_audience audience;
    bt_unsaid unsaid;       /* Such entities have no watch. */
    BT_ARRAY(bt_watch) all; /* The first stands for none, and is always gone. */
    bt_id_map indices;
    bt_indices pending;    /* With room for them all. */
    uint32_t first_free;   /* Chained by `place`; 0 for none. */
    uint64_t revision;     /* The world's, when last observed. */
    uint64_t next_number;  /* Of the frame that is written next. */
    bool riders_disturbed; /* Some rider's watch has changed. */
} bt_watches;

/* Whatever the result, the watches are then fit for bt_watches_free. */
baton_result bt_watches_start(bt_watches *watches, const baton_allocator *allocator,
                              baton_world *world, bt_audience audience, uint64_t first_number);
void bt_watches_free(bt_watches *watches);

/* The row is in view, and may have changed. `index` comes in as its watch's, or 0, and goes out as
 * its watch's, or 0 if it goes without saying. Errors: MEMORY. */
baton_result bt_watches_show(bt_watches *watches, const bt_row *row, bool admitted,
                             uint32_t *index);
/* The entity is gone, or out of view. `index` is its watch's, or 0. Errors: MEMORY. */
baton_result bt_watches_hide(bt_watches *watches, baton_entity id, uint32_t index);
/* The receiver has this frame, or is sure to get it. */
void bt_watches_commit(bt_watches *watches, const bt_outcome *outcome);
/* For a watch that the caller has taken out of `pending`. */
void bt_watches_rest(bt_watches *watches, uint32_t index);

/* 0 for none. */
static inline uint32_t bt_watches_find(const bt_watches *watches, baton_entity id) {
    const uint32_t *index = bt_id_map_find(&watches->indices, id);
    return index ? *index : 0;
}

static inline bool bt_watch_in_view(const bt_watch *watch) {
    return watch->state >= BT_WATCH_ARRIVING;
}

static inline void bt_watches_touch(bt_watches *watches, uint32_t index) {
    bt_watch *watch = &watches->all.items[index];
    if (!watch->pending) watches->pending.items[watches->pending.count++] = index;
    watch->pending = true;
}

#endif
