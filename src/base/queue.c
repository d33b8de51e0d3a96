/* Each record is its length in eight bytes, then its bytes, padded to a multiple of eight. */
#include "base/queue.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum {
    PREFIX_BYTES = sizeof(uint64_t)
};

static size_t stride_of(size_t length) {
    return PREFIX_BYTES + (length + PREFIX_BYTES - 1) / PREFIX_BYTES * PREFIX_BYTES;
}

void bt_queue_free(const baton_allocator *allocator, bt_queue *queue) {
    bt_free(allocator, queue->block);
    *queue = (bt_queue){0};
}

void *bt_queue_push(const baton_allocator *allocator, bt_queue *queue, size_t length) {
    if (length > SIZE_MAX / 4) {
        bt_set_error_text("out of memory for a record of %zu bytes.", length);
        return NULL;
    }
    size_t stride = stride_of(length);
    /* Moving back only once as much was popped as is left keeps a push's cost constant. */
    if (queue->start > 0 && queue->start >= queue->bytes) {
        memmove(queue->block, queue->block + queue->start, queue->bytes);
        queue->start = 0;
    }
    size_t end = queue->start + queue->bytes;
    if (end + stride > queue->capacity &&
        !bt_grow(allocator, &queue->block, &queue->capacity, end + stride, 1)) {
        return NULL;
    }
    uint64_t prefix = length;
    memcpy(queue->block + end, &prefix, PREFIX_BYTES);
    queue->bytes += stride;
    queue->count++;
    return queue->block + end + PREFIX_BYTES;
}

void *bt_queue_first(const bt_queue *queue) {
    return queue->count ? queue->block + queue->start + PREFIX_BYTES : NULL;
}

void *bt_queue_next(const bt_queue *queue, const void *record) {
    size_t at = (size_t)((const uint8_t *)record - queue->block);
    at += stride_of(bt_queue_length_of(record));
    return at - PREFIX_BYTES < queue->start + queue->bytes ? queue->block + at : NULL;
}

size_t bt_queue_length_of(const void *record) {
    uint64_t prefix;
    memcpy(&prefix, (const uint8_t *)record - PREFIX_BYTES, PREFIX_BYTES);
    return (size_t)prefix;
}

void bt_queue_pop(bt_queue *queue) {
    BT_ASSERT(queue->count > 0);
    size_t stride = stride_of(bt_queue_length_of(bt_queue_first(queue)));
    queue->start += stride;
    queue->bytes -= stride;
    queue->count--;
}
