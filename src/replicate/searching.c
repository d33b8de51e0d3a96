/* A search lists the lines of cells that it must read, sorts out any that it has twice, and then
 * measures each distance without a branch. */
#include "replicate/searching.h"

#include "base/error.h"
#include "base/numbers.h"

enum {
    PREFETCHED_ITEMS = 64
};

/* Leaves in `runs` a key and an index for each of what the viewpoints' boxes give, by rising key.
 */
static const bt_sort_item *sort_runs(const bt_interest *interest, bt_search_space *space) {
    if (!BT_RESERVE(interest->watches->allocator, space->runs, (2 * space->runs.count) + 1)) {
        return NULL;
    }
    return bt_sort(space->runs.items, space->runs.count);
}

static bool add_run(const bt_interest *interest, bt_search_space *space, size_t key, size_t index) {
    return BT_PUSH(interest->watches->allocator, space->runs, ((bt_sort_item){key, index}));
}

typedef bool line_reader(const bt_interest *interest, const bt_layer *layer, bt_search_space *space,
                         bt_cell_place first, uint32_t last);

/* Offers each line of cells within `reach` of a viewpoint, in cells whose sides are 2 to the
 * `cell_bits` of the grid's. NULL if memory ran out. */
static inline const bt_sort_item *read_lines(const bt_interest *interest, const bt_layer *layer,
                                             bt_search_space *space, double reach,
                                             unsigned cell_bits, line_reader *read) {
    space->runs.count = space->finds.count = 0;
    for (size_t i = 0; i < interest->viewpoints.all.count; i++) {
        bt_cell_box box =
            bt_grid_box(&layer->grid, &interest->viewpoints.all.items[i].point, reach);
        if (box.low.parts[0] > box.high.parts[0]) continue;
        box = (bt_cell_box){bt_coarser(box.low, cell_bits), bt_coarser(box.high, cell_bits)};
        bt_cell_place at = box.low;
        for (; at.parts[2] <= box.high.parts[2]; at.parts[2]++) {
            for (at.parts[1] = box.low.parts[1]; at.parts[1] <= box.high.parts[1]; at.parts[1]++) {
                if (!read(interest, layer, space, at, box.high.parts[0])) return NULL;
            }
        }
    }
    return sort_runs(interest, space);
}

/* A run is where some notes start, and where they end. */
static bool read_notes(const bt_interest *interest, const bt_layer *layer, bt_search_space *space,
                       bt_cell_place first, uint32_t last) {
    bt_note_run runs[2];
    bt_pigeonholes_find(&layer->notes, bt_line_of_cell(first), first.parts[0], last, runs);
    return add_run(interest, space, runs[0].start, runs[0].end) &&
           (runs[1].end == 0 || add_run(interest, space, runs[1].start, runs[1].end));
}

/* `only` is the one viewpoint, or NULL if there are more. */
static BT_ALWAYS_INLINE bt_find *sift(const bt_note *note, const bt_note *end,
                                      const bt_viewpoints *viewpoints, const bt_point *only,
                                      double reach_squared, bt_find *find) {
    for (; note < end; note++) {
        double squared = only ? bt_distance_squared(only, &note->point)
                              : bt_viewpoints_search(viewpoints, &note->point);
        find->found = note;
        find->distance_squared = squared;
        find += squared <= reach_squared;
    }
    return find;
}

baton_result bt_search_notes(const bt_interest *interest, const bt_layer *layer, double reach,
                             bt_search_space *space) {
    const bt_sort_item *runs =
        read_lines(interest, layer, space, reach, BT_NOTE_CELL_BITS, read_notes);
    if (!runs ||
        !BT_RESERVE(interest->watches->allocator, space->finds, layer->notes.sorted.count)) {
        return BATON_ERROR_MEMORY;
    }
    const bt_viewpoints *viewpoints = &interest->viewpoints;
    const bt_note *notes = layer->notes.sorted.items;
    bt_find *find = space->finds.items;
    for (size_t i = 0, done = 0; i < space->runs.count; i++) {
        const bt_note *start = notes + BT_MAX(done, runs[i].key);
        const bt_note *end = notes + runs[i].index;
        const bt_point only = viewpoints->all.items[0].point;
        find = viewpoints->all.count == 1 ? sift(start, end, NULL, &only, reach * reach, find)
                                          : sift(start, end, viewpoints, NULL, reach * reach, find);
        done = BT_MAX(done, runs[i].index);
    }
    space->finds.count = (size_t)(find - space->finds.items);
    return BATON_OK;
}

/* A run's key is a cell's index. */
static bool read_cells(const bt_interest *interest, const bt_layer *layer, bt_search_space *space,
                       bt_cell_place first, uint32_t last) {
    for (; first.parts[0] <= last; first.parts[0]++) {
        const uint32_t *cell = bt_grid_find(&layer->grid, first);
        if (cell && !add_run(interest, space, *cell, 0)) return false;
    }
    return true;
}

/* `only` is the one viewpoint, or NULL if there are more. */
static BT_ALWAYS_INLINE bt_find *sift_cell(const bt_interest *interest, const bt_grid_cell *cell,
                                           const bt_point *only, double inner_squared,
                                           double outer_squared, bt_find *find) {
    const bt_subject *subjects = interest->survey->subjects.items;
    for (const bt_grid_item *item = cell->items; item < cell->items + cell->count; item++) {
        double squared = only ? bt_distance_squared(only, &item->point)
                              : bt_viewpoints_search(&interest->viewpoints, &item->point);
        find->found = &subjects[item->slot];
        find += (squared >= inner_squared) & (squared <= outer_squared);
    }
    return find;
}

baton_result bt_search_subjects(const bt_interest *interest, const bt_layer *layer, double inner,
                                double outer, bt_search_space *space) {
    const bt_sort_item *runs = read_lines(interest, layer, space, outer, 0, read_cells);
    if (!runs) return BATON_ERROR_MEMORY;
    for (size_t i = 0; i < space->runs.count; i++) {
        if (i + 1 < space->runs.count) {
            const bt_grid_cell *next = &layer->grid.cells.items[runs[i + 1].key];
            bt_prefetch(next->items, BT_MIN(next->count, PREFETCHED_ITEMS) * sizeof *next->items);
        }
        if (i > 0 && runs[i].key == runs[i - 1].key) continue;
        const bt_grid_cell cell = layer->grid.cells.items[runs[i].key];
        if (!BT_RESERVE(interest->watches->allocator, space->finds,
                        space->finds.count + cell.count)) {
            return BATON_ERROR_MEMORY;
        }
        const bt_point only = interest->viewpoints.all.items[0].point;
        bt_find *find = space->finds.items + space->finds.count;
        find = interest->viewpoints.all.count == 1
                   ? sift_cell(interest, &cell, &only, inner * inner, outer * outer, find)
                   : sift_cell(interest, &cell, NULL, inner * inner, outer * outer, find);
        space->finds.count = (size_t)(find - space->finds.items);
    }
    return BATON_OK;
}
