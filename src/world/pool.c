/* Small blocks are all kept, so the pool is bounded by the world's peak. Of large ones a few are.
 */
#include "world/pool.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum {
    SMALLEST_POWER = 4,
    LARGE_POWER = 17,
    LARGE_SPARES = 4
};

static unsigned power_of(size_t bytes) {
    unsigned power = bytes > 1U << SMALLEST_POWER ? bt_bit_width(bytes - 1) : SMALLEST_POWER;
    BT_ASSERT(power < BT_POOL_SIZES);
    return power;
}

static void *take_spare(bt_pool *pool, unsigned power) {
    void *block = pool->spare[power];
    memcpy(&pool->spare[power], block, sizeof(void *));
    pool->spare_count[power]--;
    return block;
}

void bt_pool_free(bt_pool *pool) {
    for (unsigned power = 0; power < BT_POOL_SIZES; power++) {
        while (pool->spare[power]) bt_free(pool->allocator, take_spare(pool, power));
    }
}

size_t bt_pool_block_bytes(size_t bytes) {
    uint64_t block_bytes = UINT64_C(1) << power_of(bytes);
    return block_bytes > SIZE_MAX ? SIZE_MAX : (size_t)block_bytes;
}

void *bt_pool_take(bt_pool *pool, size_t bytes) {
    unsigned power = power_of(bytes);
    if (pool->spare[power]) return take_spare(pool, power);
    return bt_resize(pool->allocator, NULL, 1, bt_pool_block_bytes(bytes));
}

void bt_pool_give(bt_pool *pool, void *block, size_t bytes) {
    if (!block) return;
    unsigned power = power_of(bytes);
    if (power >= LARGE_POWER && pool->spare_count[power] == LARGE_SPARES) {
        bt_free(pool->allocator, block);
        return;
    }
    memcpy(block, &pool->spare[power], sizeof(void *));
    pool->spare[power] = block;
    pool->spare_count[power]++;
}

/* Before each block that is lent. */
typedef struct loan {
    _Alignas(16) size_t bytes;
} loan;

static void *resize_loan(void *pool, void *block, size_t bytes) {
    loan *old = block ? (loan *)block - 1 : NULL;
    if (bytes > SIZE_MAX / 4) return NULL;
    if (old && bytes && sizeof *old + bytes <= old->bytes) return block;
    loan *made = bytes ? bt_pool_take(pool, sizeof *made + bytes) : NULL;
    if (bytes && !made) return NULL;
    if (made) made->bytes = bt_pool_block_bytes(sizeof *made + bytes);
    if (made && old) memcpy(made + 1, block, old->bytes - sizeof *old);
    if (old) bt_pool_give(pool, old, old->bytes);
    return made ? made + 1 : NULL;
}

baton_allocator bt_pool_allocator(bt_pool *pool) {
    return (baton_allocator){pool, resize_loan};
}
