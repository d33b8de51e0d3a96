/* The memory in which frames are drafted. Senders that run one after another share one, which so
 * stays in the cache. */
#ifndef BT_REPLICATE_DRAFT_H
#define BT_REPLICATE_DRAFT_H

#include "base/writer.h"
#include "replicate/frame_write.h"

typedef struct bt_draft {
    const baton_allocator *allocator;
    bt_search_space search;
    bt_sort_items arrivals, updates; /* Watches that compete for the budget, by their turns. */
    bt_sort_items order;             /* Those that are chosen, by where they go in the frame. */
    bt_frame frame;
    bt_writer values; /* The bytes of the frame's fields that are not motion. */
    bt_frame_space coding;
} bt_draft;

/* Gives back the memory that the largest frame so far took. */
void bt_draft_shrink(bt_draft *draft);

#endif
