/* A long sort merges the runs that are already in order, in pairs, until one is left. */
#include "replicate/sort.h"

enum {
    MOST_INSERTED = 96
};

static void insert_each(bt_sort_item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (items[i - 1].key <= items[i].key) continue;
        bt_sort_item next = items[i];
        bt_sort_item *at = &items[i];
        for (; at > items && at[-1].key > next.key; at--) *at = at[-1];
        *at = next;
    }
}

static size_t end_of_run(const bt_sort_item *items, size_t start, size_t count) {
    if (start == count) return count;
    size_t end = start + 1;
    while (end < count && items[end - 1].key <= items[end].key) end++;
    return end;
}

static void merge(const bt_sort_item *from, bt_sort_item *to, size_t start, size_t middle,
                  size_t end) {
    size_t left = start;
    size_t right = middle;
    for (size_t at = start; at < end; at++) {
        bool take_left = right == end || (left < middle && from[left].key <= from[right].key);
        to[at] = from[take_left ? left++ : right++];
    }
}

const bt_sort_item *bt_sort(bt_sort_item *items, size_t count) {
    if (count <= MOST_INSERTED) {
        insert_each(items, count);
        return items;
    }
    bt_sort_item *from = items;
    bt_sort_item *to = items + count;
    while (end_of_run(from, 0, count) < count) {
        for (size_t start = 0; start < count;) {
            size_t middle = end_of_run(from, start, count);
            size_t end = end_of_run(from, middle, count);
            merge(from, to, start, middle, end);
            start = end;
        }
        bt_sort_item *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

static void sift_down(bt_sort_items *heap, size_t at) {
    bt_sort_item *items = heap->items;
    bt_sort_item sinking = items[at];
    for (size_t child = (2 * at) + 1; child < heap->count; child = (2 * at) + 1) {
        child += child + 1 < heap->count && items[child + 1].key < items[child].key;
        if (sinking.key <= items[child].key) break;
        items[at] = items[child];
        at = child;
    }
    items[at] = sinking;
}

void bt_heap_make(bt_sort_items *heap) {
    for (size_t at = heap->count / 2; at-- > 0;) sift_down(heap, at);
}

void bt_heap_pop(bt_sort_items *heap) {
    heap->items[0] = heap->items[--heap->count];
    sift_down(heap, 0);
}
