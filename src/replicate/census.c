/* Ids go as runs of keys, in which those that one host minted in a row are neighbours.
 * docs/protocol/replication.md has the layout. */
#include "replicate/census.h"

#include "base/numbers.h"
#include "world/ids.h"

static uint64_t key_of(baton_entity id) {
    return (bt_id_term(id) * BT_SERIAL_LIMIT) + bt_id_serial(id);
}

static bool starts_run(const bt_sort_item *sorted, size_t at) {
    return at == 0 || sorted[at].key != sorted[at - 1].key + 1;
}

void bt_census_write(bt_sort_items *ids, bt_writer *writer) {
    for (size_t i = 0; i < ids->count; i++) ids->items[i].key = key_of(ids->items[i].key);
    const bt_sort_item *sorted = bt_sort(ids->items, ids->count);
    size_t runs = 0;
    for (size_t i = 0; i < ids->count; i++) runs += starts_run(sorted, i);
    bt_write_varint(writer, runs);

    for (size_t at = 0, end; at < ids->count; at = end) {
        end = at + 1;
        while (end < ids->count && !starts_run(sorted, end)) end++;
        uint64_t gap = sorted[at].key - (at ? sorted[at - 1].key + 1 : 0);
        bool several = end - at > 1;
        bt_write_varint(writer, (2 * gap) + several);
        if (several) bt_write_varint(writer, end - at - 2);
    }
}

baton_result bt_census_read(const baton_allocator *allocator, bt_census *census, size_t most_runs,
                            bt_reader *reader) {
    census->count = 0;
    size_t runs = (size_t)bt_read_at_most(reader, BT_MIN(most_runs, reader->left));
    if (!BT_RESERVE(allocator, *census, runs)) return BATON_ERROR_MEMORY;
    for (uint64_t next = 0; census->count < runs && !reader->failed;) {
        uint64_t code = bt_read_varint(reader);
        uint64_t first = next + (code / 2);
        uint64_t last = code % 2 ? first + 1 + bt_read_at_most(reader, UINT32_MAX) : first;
        if (first > INT64_MAX || last > INT64_MAX) bt_reader_fail(reader);
        census->items[census->count++] = (bt_census_run){first, last};
        next = last + 1;
    }
    return BATON_OK;
}

bool bt_census_has(const bt_census *census, baton_entity id) {
    uint64_t key = key_of(id);
    size_t low = 0;
    for (size_t high = census->count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (census->items[middle].last < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < census->count && census->items[low].first <= key;
}
