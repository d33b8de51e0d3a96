/* A spatial index: cubic cells of one size, of which only those that hold something exist. */
#ifndef BT_REPLICATE_GRID_H
#define BT_REPLICATE_GRID_H

#include "base/id_map.h"
#include "base/memory.h"

enum {
    BT_AXES = 3
};

/* A vec2 has a third part of zero. */
typedef struct bt_point {
    double parts[BT_AXES];
} bt_point;

/* Each part is below 2^21. The outermost cells reach to infinity. */
typedef struct bt_cell_place {
    uint32_t parts[BT_AXES];
} bt_cell_place;

/* Both corners are inside. It is empty if any part of `low` is above that of `high`. */
typedef struct bt_cell_box {
    bt_cell_place low, high;
} bt_cell_box;

typedef BT_ARRAY(uint32_t) bt_indices;

typedef struct bt_grid_item {
    bt_point point;
    uint32_t slot;
} bt_grid_item;

typedef BT_ARRAY(bt_grid_item) bt_grid_cell;

typedef struct bt_grid {
    const baton_allocator *allocator;
    double cells_per_unit;
    bt_cell_box bounds; /* Of every cell that has been used. It keeps a flat world's search flat. */
    BT_ARRAY(bt_grid_cell) cells;
    bt_id_map cell_of_key;
    bt_indices spare_cells; /* With room for them all. */
} bt_grid;

bt_grid bt_grid_of(const baton_allocator *allocator, double cell_side);
void bt_grid_free(bt_grid *grid);

/* Sets `at` to the item's index in its cell. False if memory ran out. */
bool bt_grid_add(bt_grid *grid, const bt_grid_item *item, uint32_t *at) BT_MUST_USE;
/* Returns the slot that was last in the cell, and is now at `at` unless it was the one removed. */
uint32_t bt_grid_remove(bt_grid *grid, const bt_point *point, uint32_t at);
/* False, with nothing changed, if that would take the item to another cell. */
bool bt_grid_shift(bt_grid *grid, const bt_point *from, const bt_point *to, uint32_t at);

/* The cells that may hold something within `reach` of `centre`. */
bt_cell_box bt_grid_box(const bt_grid *grid, const bt_point *centre, double reach);
/* The index in `cells`, or NULL for a cell that is empty. */
const uint32_t *bt_grid_find(const bt_grid *grid, bt_cell_place place);

static inline uint32_t bt_grid_along(const bt_grid *grid, double part) {
    const double middle = 1 << 20;
    double along = (part * grid->cells_per_unit) + middle;
    along = along > 0 ? along : 0;
    return (uint32_t)(along < (2 * middle) - 1 ? along : (2 * middle) - 1);
}

static inline bt_cell_place bt_grid_place(const bt_grid *grid, const bt_point *point) {
    return (bt_cell_place){{bt_grid_along(grid, point->parts[0]),
                            bt_grid_along(grid, point->parts[1]),
                            bt_grid_along(grid, point->parts[2])}};
}

/* Among cells whose sides are 2 to the `bits` times as long. */
static inline bt_cell_place bt_coarser(bt_cell_place place, unsigned bits) {
    return (bt_cell_place){
        {place.parts[0] >> bits, place.parts[1] >> bits, place.parts[2] >> bits}};
}

static inline double bt_distance_squared(const bt_point *from, const bt_point *to) {
    double x = to->parts[0] - from->parts[0];
    double y = to->parts[1] - from->parts[1];
    double z = to->parts[2] - from->parts[2];
    return (x * x) + (y * y) + (z * z);
}

#endif
