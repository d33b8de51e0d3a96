/* A cell: one value of any kind but list and map, as the words that its shape calls for.
 *
 * The cell of a string or bytes is a pointer and a length. It borrows the bytes, from a caller, a
 * packet or the schema, until bt_cell_own gives it a copy with a terminator. */
#ifndef BT_WORLD_CELL_H
#define BT_WORLD_CELL_H

#include "base/compiler.h"
#include "base/reader.h"
#include "world/pool.h"
#include "world/shape.h"

/* Errors: ARGUMENT, RANGE, LIMIT. The error text lacks its subject, which the caller puts first. */
baton_result bt_cell_from_value(const bt_shape *shape, const baton_value *value, bt_word *cell);
/* Whether a float, vector, angle or quat may have these parts. Errors: as above. */
baton_result bt_check_parts(const bt_shape *shape, const bt_word *parts);
baton_value bt_cell_value(const bt_shape *shape, const bt_word *cell);
void bt_cell_from_lanes(const bt_shape *shape, const int64_t *lanes, bt_word *cell);
void bt_cell_from_text(bt_span text, bt_word *cell);

static inline bt_span bt_cell_text(const bt_word *cell) {
    return (bt_span){cell[0].text, (uint32_t)cell[1].bits};
}

/* False if memory ran out, and the cell then owns nothing. */
bool bt_cell_own(bt_pool *pool, const bt_shape *shape, bt_word *cell) BT_MUST_USE;
/* Gives back whatever the cell owns. */
void bt_cell_release(bt_pool *pool, const bt_shape *shape, const bt_word *cell);

/* Whether other machines could tell the two apart; and whether even their writer could. */
bool bt_cell_equal(const bt_shape *shape, const bt_word *a, const bt_word *b);
bool bt_cell_identical(const bt_shape *shape, const bt_word *a, const bt_word *b);
/* As memcmp, for the kinds that can be a map's key. */
int bt_cell_order(const bt_shape *shape, const bt_word *a, const bt_word *b);
/* Makes the cell what other machines have. */
void bt_cell_round(const bt_shape *shape, bt_word *cell);

#endif
