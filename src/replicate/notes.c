/* A counting sort, into about twice as many buckets as there are notes. */
#include "replicate/notes.h"

#include "base/numbers.h"

#include <string.h>

void bt_pigeonholes_free(const baton_allocator *allocator, bt_pigeonholes *holes) {
    bt_free(allocator, holes->posted.items);
    bt_free(allocator, holes->sorted.items);
    bt_free(allocator, holes->starts.items);
    *holes = (bt_pigeonholes){0};
}

static uint32_t bucket_of(unsigned bits, uint32_t line, uint32_t along) {
    return ((line >> (32 - bits)) + along) & ((1U << bits) - 1);
}

bool bt_pigeonholes_sort(const baton_allocator *allocator, bt_pigeonholes *holes) {
    const bt_note *posted = holes->posted.items;
    size_t count = holes->posted.count;
    unsigned bits = holes->bucket_bits = bt_bit_width(count) + 1;
    size_t buckets = (size_t)1 << bits;
    if (!BT_RESERVE(allocator, holes->sorted, count) ||
        !BT_RESERVE(allocator, holes->starts, buckets + 1)) {
        return false;
    }
    uint32_t *starts = holes->starts.items;
    memset(starts, 0, (buckets + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) starts[bucket_of(bits, posted[i].line, posted[i].along)]++;
    for (uint32_t bucket = 0, end = 0; bucket <= buckets; bucket++) {
        starts[bucket] = end += starts[bucket];
    }
    for (size_t i = 0; i < count; i++) {
        holes->sorted.items[--starts[bucket_of(bits, posted[i].line, posted[i].along)]] = posted[i];
    }
    holes->sorted.count = count;
    holes->posted.count = 0;
    return true;
}

void bt_pigeonholes_find(const bt_pigeonholes *holes, uint32_t line, uint32_t first, uint32_t last,
                         bt_note_run runs[2]) {
    const uint32_t *starts = holes->starts.items;
    uint32_t buckets = 1U << holes->bucket_bits;
    uint32_t start = bucket_of(holes->bucket_bits, line, first);
    uint32_t end = start + BT_MIN(last - first + 1, buckets);
    runs[0] = (bt_note_run){starts[start], starts[BT_MIN(end, buckets)]};
    runs[1] = (bt_note_run){0, end > buckets ? starts[end - buckets] : 0};
}
