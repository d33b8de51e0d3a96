/* A cell that empties keeps its memory for the next that is needed. */
#include "replicate/grid.h"

#include "base/error.h"
#include "base/numbers.h"

static uint64_t key_of(bt_cell_place place) {
    return 1 + (place.parts[0] | (uint64_t)place.parts[1] << 21 | (uint64_t)place.parts[2] << 42);
}

bt_grid bt_grid_of(const baton_allocator *allocator, double cell_side) {
    return (bt_grid){.allocator = allocator,
                     .cells_per_unit = 1 / cell_side,
                     .bounds.low = {{UINT32_MAX, UINT32_MAX, UINT32_MAX}}};
}

void bt_grid_free(bt_grid *grid) {
    for (size_t i = 0; i < grid->cells.count; i++) {
        bt_free(grid->allocator, grid->cells.items[i].items);
    }
    bt_free(grid->allocator, grid->cells.items);
    bt_free(grid->allocator, grid->spare_cells.items);
    bt_id_map_free(grid->allocator, &grid->cell_of_key);
}

const uint32_t *bt_grid_find(const bt_grid *grid, bt_cell_place place) {
    return bt_id_map_find(&grid->cell_of_key, key_of(place));
}

static bool open_cell(bt_grid *grid, bt_cell_place place) {
    bt_indices *spare = &grid->spare_cells;
    if (spare->count == 0) {
        if (!BT_RESERVE(grid->allocator, *spare, grid->cells.count + 1) ||
            !BT_PUSH(grid->allocator, grid->cells, (bt_grid_cell){0})) {
            return false;
        }
        spare->items[spare->count++] = (uint32_t)grid->cells.count - 1;
    }
    for (size_t axis = 0; axis < BT_AXES; axis++) {
        uint32_t *low = &grid->bounds.low.parts[axis];
        uint32_t *high = &grid->bounds.high.parts[axis];
        *low = BT_MIN(*low, place.parts[axis]);
        *high = BT_MAX(*high, place.parts[axis]);
    }
    return bt_id_map_put(grid->allocator, &grid->cell_of_key, key_of(place),
                         spare->items[--spare->count]);
}

bool bt_grid_add(bt_grid *grid, const bt_grid_item *item, uint32_t *at) {
    bt_cell_place place = bt_grid_place(grid, &item->point);
    if (!bt_grid_find(grid, place) && !open_cell(grid, place)) return false;
    bt_grid_cell *cell = &grid->cells.items[*bt_grid_find(grid, place)];
    *at = (uint32_t)cell->count;
    return BT_PUSH(grid->allocator, *cell, *item);
}

uint32_t bt_grid_remove(bt_grid *grid, const bt_point *point, uint32_t at) {
    bt_cell_place place = bt_grid_place(grid, point);
    const uint32_t *index = bt_grid_find(grid, place);
    BT_ASSERT(index);
    bt_grid_cell *cell = &grid->cells.items[*index];
    cell->items[at] = cell->items[--cell->count];
    if (cell->count == 0) {
        grid->spare_cells.items[grid->spare_cells.count++] = *index;
        bt_id_map_remove(&grid->cell_of_key, key_of(place));
    }
    return cell->items[at].slot;
}

bool bt_grid_shift(bt_grid *grid, const bt_point *from, const bt_point *to, uint32_t at) {
    bt_cell_place place = bt_grid_place(grid, from);
    if (key_of(place) != key_of(bt_grid_place(grid, to))) return false;
    grid->cells.items[*bt_grid_find(grid, place)].items[at].point = *to;
    return true;
}

bt_cell_box bt_grid_box(const bt_grid *grid, const bt_point *centre, double reach) {
    bt_cell_box box;
    for (size_t axis = 0; axis < BT_AXES; axis++) {
        uint32_t low = bt_grid_along(grid, centre->parts[axis] - reach);
        uint32_t high = bt_grid_along(grid, centre->parts[axis] + reach);
        box.low.parts[axis] = BT_MAX(low, grid->bounds.low.parts[axis]);
        box.high.parts[axis] = BT_MIN(high, grid->bounds.high.parts[axis]);
    }
    return box;
}
