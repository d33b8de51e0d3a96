/* A sender's watches: one for each entity that its viewer has, may have, or should have.
 *
 * A watch with something unacknowledged stands in one of three queues. The rest stand in none, and
 * so cost nothing until their entity changes. */
#ifndef BT_REPLICATE_WATCHES_H
#define BT_REPLICATE_WATCHES_H

#include "replicate/frame_coding.h"
#include "replicate/interest.h"

/* Each is also the index of the watch that is that queue's head and tail. */
typedef enum bt_watch_queue {
    BT_QUEUE_URGENT, /* What never waits. */
    BT_QUEUE_ARRIVALS,
    BT_QUEUE_UPDATES,
    BT_QUEUE_NONE
} bt_watch_queue;

typedef enum bt_watch_state {
    BT_WATCH_ARRIVING, /* Sent whole, until that is acknowledged. */
    BT_WATCH_KNOWN,
    BT_WATCH_LEAVING
} bt_watch_state;

typedef struct bt_watch {
    baton_entity id;
    const bt_type *type;
    const bt_row *row; /* NULL while leaving. */
    uint64_t revision; /* While known: the receiver has every change up to this. */
    /* The first frame written since `state` or `handed_over` was last set. The acknowledgement of
     * an earlier one settles neither. */
    uint64_t since_number;
    uint32_t previous, next; /* In its queue. */
    uint32_t place;          /* Where it last was in the baseline. */
    bt_watch_state state;
    bt_watch_queue queue;
    bool told;        /* Some frame has carried it. */
    bool owned;       /* By the viewer, when last observed. */
    bool handed_over; /* To or from the viewer, who has yet to acknowledge that. */
} bt_watch;

typedef struct bt_watches {
    const baton_allocator *allocator;
    baton_world *world;
    bt_audience audience;
    bt_interest interest;
    BT_ARRAY(bt_watch) all;
    bt_id_map indices;
    uint32_t first_free; /* Chained by `next`; 0 for none. */
    uint64_t revision;   /* The world's, when last observed. */
    bool observed;
} bt_watches;

/* Whatever the result, the watches are then fit for bt_watches_free. */
baton_result bt_watches_start(bt_watches *watches, const baton_allocator *allocator,
                              baton_world *world, bt_audience audience, double radius);
void bt_watches_free(bt_watches *watches);

/* Catches up with the world, before frame `next_number` is written. Errors: MEMORY. */
baton_result bt_watches_observe(bt_watches *watches, uint64_t next_number);
/* The receiver has this frame, or is sure to get it. */
void bt_watches_commit(bt_watches *watches, const bt_outcome *outcome);
bool bt_watches_in_view(const bt_watches *watches, baton_entity id);

/* Takes a watch out of its queue. */
void bt_watches_rest(bt_watches *watches, uint32_t index);
/* Makes this watch the first of its queue, and puts those that were before it last. */
void bt_watches_rotate(bt_watches *watches, uint32_t index);

#endif
