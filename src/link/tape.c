/* The tape's block. */
#include "link/tape.h"

#include "base/memory.h"
#include "base/numbers.h"
#include "base/writer.h"

#include <string.h>

enum {
    SPARSE_RATIO = 8 /* Steady use leaves a block at most three times its peak. */
};

static void move_to_front(bt_tape *tape) {
    memmove(tape->block, bt_tape_at(tape, tape->first), bt_tape_count(tape) * tape->item_bytes);
    tape->start = 0;
}

void bt_tape_free(const baton_allocator *allocator, bt_tape *tape) {
    bt_free(allocator, tape->block);
    *tape = bt_tape_of(tape->item_bytes, tape->end);
}

bool bt_tape_reserve(const baton_allocator *allocator, bt_tape *tape, size_t count) {
    size_t held = bt_tape_count(tape);
    if (count <= tape->capacity - tape->start - held) return true;
    /* Moving back only once as much was dropped as is left keeps the cost of an add constant. */
    if (tape->start > 0 && tape->start >= held) move_to_front(tape);
    size_t used = tape->start + held;
    if (count <= tape->capacity - used) return true;
    size_t wanted = used + BT_MIN(count, SIZE_MAX - used);
    return bt_grow(allocator, &tape->block, &tape->capacity, wanted, tape->item_bytes);
}

void *bt_tape_add(const baton_allocator *allocator, bt_tape *tape, size_t count) {
    if (!bt_tape_reserve(allocator, tape, count)) return NULL;
    tape->end += count;
    tape->peak = BT_MAX(tape->peak, bt_tape_count(tape));
    return bt_tape_at(tape, tape->end - count);
}

bool bt_tape_add_blob(const baton_allocator *allocator, bt_tape *tape, bt_span data) {
    size_t length = bt_varint_bytes(data.length) + data.length;
    uint8_t *space = bt_tape_add(allocator, tape, length);
    if (!space) return false;
    bt_writer writer = bt_writer_over(space, length);
    bt_write_blob(&writer, data.data, data.length);
    return true;
}

void bt_tape_drop_before(bt_tape *tape, uint64_t position) {
    if (position >= tape->end) {
        tape->first = tape->end = position;
        tape->start = 0;
    } else if (position > tape->first) {
        tape->start += (size_t)(position - tape->first);
        tape->first = position;
    }
}

void bt_tape_trim(const baton_allocator *allocator, bt_tape *tape, size_t keep_bytes) {
    size_t peak = tape->peak;
    tape->peak = bt_tape_count(tape);
    if (tape->capacity * tape->item_bytes <= keep_bytes || peak > tape->capacity / SPARSE_RATIO) {
        return;
    }
    if (peak == 0) {
        bt_tape_free(allocator, tape);
        return;
    }
    move_to_front(tape);
    uint8_t *smaller = bt_resize(allocator, tape->block, 3 * peak, tape->item_bytes);
    if (!smaller) return;
    tape->block = smaller;
    tape->capacity = 3 * peak;
}
