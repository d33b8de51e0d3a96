/* Those that are out of order are always at the end: they have joined, or had the last places. */
#include "replicate/platoon.h"

#include "base/error.h"

#include <string.h>

void bt_platoons_free(const baton_allocator *allocator, bt_platoons *platoons) {
    for (size_t i = 0; i < platoons->count; i++)
        bt_free(allocator, platoons->items[i].riders.items);
    bt_free(allocator, platoons->items);
}

bt_platoon *bt_platoon_for(bt_platoons *platoons, const bt_watches *watches, const bt_type *type) {
    size_t at = 0;
    while (at < platoons->count && platoons->items[at].type->rank < type->rank) at++;
    if (at < platoons->count && platoons->items[at].type == type) return &platoons->items[at];
    if (!BT_RESERVE(watches->allocator, *platoons, platoons->count + 1)) return NULL;
    bt_platoon *made = &platoons->items[at];
    memmove(made + 1, made, (platoons->count++ - at) * sizeof *made);
    *made = (bt_platoon){.type = type, .visible = bt_visible_fields(watches->audience, type, 0)};
    return made;
}

baton_result bt_platoon_relocate(bt_platoon *platoon, const bt_watches *watches,
                                 bt_baseline *baseline, bt_sort_items *scratch) {
    bt_table *table = &baseline->tables[platoon->type->rank];
    bt_rider *riders = platoon->riders.items;
    while (platoon->in_order > 0 && riders[platoon->in_order - 1].place >= table->unmoved) {
        bt_rider *rider = &riders[--platoon->in_order];
        bool found = bt_baseline_find(baseline, platoon->type, watches->all.items[rider->watch].id,
                                      &rider->place);
        BT_ASSERT(found);
    }
    table->unmoved = UINT32_MAX;
    return bt_platoon_put_in_order(watches->allocator, platoon, scratch);
}

baton_result bt_platoon_put_in_order(const baton_allocator *allocator, bt_platoon *platoon,
                                     bt_sort_items *scratch) {
    size_t count = platoon->riders.count;
    size_t placed = platoon->in_order;
    size_t strays = count - placed;
    if (strays == 0) return BATON_OK;
    if (!BT_RESERVE(allocator, platoon->riders, count + strays) ||
        !BT_RESERVE(allocator, *scratch, 2 * strays)) {
        return BATON_ERROR_MEMORY;
    }
    bt_rider *riders = platoon->riders.items;
    memcpy(riders + count, riders + placed, strays * sizeof *riders);
    for (size_t i = 0; i < strays; i++) {
        scratch->items[i] = (bt_sort_item){riders[count + i].place, count + i};
    }
    const bt_sort_item *sorted = bt_sort(scratch->items, strays);
    for (size_t at = count; strays > 0;) {
        bool takes_placed = placed > 0 && riders[placed - 1].place > sorted[strays - 1].key;
        riders[--at] = riders[takes_placed ? --placed : sorted[--strays].index];
    }
    platoon->in_order = count;
    return BATON_OK;
}
