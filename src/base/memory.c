/* The default allocator, and sizes checked for overflow. */
#include "base/memory.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

static void *resize_with_libc(void *context, void *block, size_t bytes) {
    (void)context;
    if (bytes) return realloc(block, bytes);
    free(block);
    return NULL;
}

baton_allocator bt_allocator_or_default(const baton_allocator *allocator) {
    if (allocator && allocator->resize) return *allocator;
    return (baton_allocator){.resize = resize_with_libc};
}

void *bt_resize(const baton_allocator *allocator, void *block, size_t count, size_t item_bytes) {
    void *resized = NULL;
    if (item_bytes == 0 || count <= SIZE_MAX / item_bytes) {
        resized = allocator->resize(allocator->context, block, BT_MAX(count * item_bytes, 1));
    }
    if (!resized) bt_set_error_text("out of memory for %zu items of %zu bytes.", count, item_bytes);
    return resized;
}

void *bt_allocate(const baton_allocator *allocator, size_t count, size_t item_bytes) {
    void *block = bt_resize(allocator, NULL, count, item_bytes);
    if (block) memset(block, 0, count * item_bytes);
    return block;
}

void bt_free(const baton_allocator *allocator, void *block) {
    if (block) allocator->resize(allocator->context, block, 0);
}

bool bt_grow(const baton_allocator *allocator, void *items, size_t *capacity, size_t wanted,
             size_t item_bytes) {
    size_t grown = BT_MAX(wanted, *capacity + *capacity / 2 + 4);
    void *block;
    memcpy(&block, items, sizeof block);
    block = bt_resize(allocator, block, grown, item_bytes);
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
