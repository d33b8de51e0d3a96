/* Columns: runs of alike numbers, each run in whichever code is shortest for it. Both ends know a
 * column's length beforehand. */
#ifndef BT_REPLICATE_COLUMN_H
#define BT_REPLICATE_COLUMN_H

#include "base/bits.h"
#include "world/quads.h"

void bt_write_column(bt_bit_writer *writer, const uint32_t *values, size_t count);
/* Fills all of `values`, even if the reader fails. */
void bt_read_column(bt_bit_reader *reader, uint32_t *values, size_t count);

enum {
    BT_SYMBOL_LARGE = 63, /* Below this, a symbol is its value. */
    BT_SYMBOL_ABSENT
};

/* For each lane of a quad, all that its code depends on unless it is large. */
typedef struct bt_symbols {
    uint8_t lanes[BT_QUAD_LANES];
} bt_symbols;

/* One lane of `span` quads, in `count` of which it is not absent. */
typedef struct bt_lane_column {
    const bt_symbols *symbols;
    const bt_quad *values;
    size_t lane, span, count;
} bt_lane_column;

/* The same bits as bt_write_column gives for those values. `scratch` has room for `span`. */
void bt_write_lane_column(bt_bit_writer *writer, const bt_lane_column *column, uint32_t *scratch);

static inline bt_symbols bt_symbols_of(const bt_quad_form *form, uint64_t fields, bt_quad values) {
    BT_VECTOR_LOOP
    for (size_t i = 0; i < BT_QUAD_LANES; i++) {
        uint32_t capped = values.lanes[i] > BT_SYMBOL_LARGE ? BT_SYMBOL_LARGE : values.lanes[i];
        values.lanes[i] = bt_quad_has(form, i, fields) ? capped : BT_SYMBOL_ABSENT;
    }
    bt_symbols symbols;
    for (size_t i = 0; i < BT_QUAD_LANES; i++) symbols.lanes[i] = (uint8_t)values.lanes[i];
    return symbols;
}

/* One value in the code that a dense column uses. It suits values near 2 to the `order`. */
void bt_write_rice(bt_bit_writer *writer, uint32_t value, unsigned order);
uint32_t bt_read_rice(bt_bit_reader *reader, unsigned order);

#endif
