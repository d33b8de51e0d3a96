/* Columns: runs of alike numbers, each run in whichever code is shortest for it. Both ends know a
 * column's length beforehand. */
#ifndef BT_REPLICATE_COLUMN_H
#define BT_REPLICATE_COLUMN_H

#include "base/bits.h"

void bt_write_column(bt_bit_writer *writer, const uint32_t *values, size_t count);
/* Fills all of `values`, even if the reader fails. */
void bt_read_column(bt_bit_reader *reader, uint32_t *values, size_t count);

/* One value in the code that a dense column uses. It suits values near 2 to the `order`. */
void bt_write_rice(bt_bit_writer *writer, uint32_t value, unsigned order);
uint32_t bt_read_rice(bt_bit_reader *reader, unsigned order);

#endif
