/* Blocks in sizes that are powers of two, kept for reuse once given back, so that strings and
 * containers that change every tick allocate nothing. */
#ifndef BT_WORLD_POOL_H
#define BT_WORLD_POOL_H

#include <baton/core.h>

enum {
    BT_POOL_SIZES = 40
};

/* Zero but for its allocator is empty. */
typedef struct bt_pool {
    const baton_allocator *allocator;
    void *spare[BT_POOL_SIZES]; /* Chained through their first bytes. */
    size_t spare_count[BT_POOL_SIZES];
} bt_pool;

void bt_pool_free(bt_pool *pool);
/* The size of the block that a request for `bytes` gets. */
size_t bt_pool_block_bytes(size_t bytes);
/* Not zeroed. NULL if memory ran out. */
void *bt_pool_take(bt_pool *pool, size_t bytes);
/* `bytes` is what was asked for, or the block's size. NULL is ignored. */
void bt_pool_give(bt_pool *pool, void *block, size_t bytes);
/* For working memory that is taken and freed within one call, and again in the next. */
baton_allocator bt_pool_allocator(bt_pool *pool);

#endif
