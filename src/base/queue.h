/* A first-in, first-out queue of records of any size, in one block that is reused, so that steady
 * traffic allocates nothing. All zero is empty. Its owner bounds it, by `count` or `bytes`. */
#ifndef BT_BASE_QUEUE_H
#define BT_BASE_QUEUE_H

#include <baton/core.h>

typedef struct bt_queue {
    uint8_t *block;
    size_t start, bytes, capacity;
    size_t count;
} bt_queue;

/* Where a queue ends, for bt_queue_rewind. */
typedef struct bt_queue_mark {
    size_t bytes, count;
} bt_queue_mark;

void bt_queue_free(const baton_allocator *allocator, bt_queue *queue);

/* Appends a record for the caller to fill, aligned for 64-bit members, or returns NULL. A push
 * may move every record. */
void *bt_queue_push(const baton_allocator *allocator, bt_queue *queue, size_t length);
/* The oldest record, and the one after `record`; or NULL. */
void *bt_queue_first(const bt_queue *queue);
void *bt_queue_next(const bt_queue *queue, const void *record);
size_t bt_queue_length_of(const void *record);
/* Removes the oldest record, whose bytes stay as they are until the next push. */
void bt_queue_pop(bt_queue *queue);

static inline bt_queue_mark bt_queue_end(const bt_queue *queue) {
    return (bt_queue_mark){queue->bytes, queue->count};
}

/* Takes back what was pushed since the mark. Nothing may have been popped meanwhile. */
static inline void bt_queue_rewind(bt_queue *queue, bt_queue_mark mark) {
    queue->bytes = mark.bytes;
    queue->count = mark.count;
}

static inline void bt_queue_clear(bt_queue *queue) {
    bt_queue_rewind(queue, (bt_queue_mark){0});
}

#endif
