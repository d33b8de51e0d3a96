/* Columns: runs of alike numbers, each run in whichever code is shortest for it. Both ends know a
 * column's length beforehand. */
#ifndef BT_REPLICATE_COLUMN_H
#define BT_REPLICATE_COLUMN_H

#include "base/bits.h"

void bt_write_column(bt_bit_writer *writer, const uint64_t *values, size_t count);
/* Fills all of `values`, even if the reader fails. */
void bt_read_column(bt_bit_reader *reader, uint64_t *values, size_t count);

/* A subset is `count` rising numbers below `universe`. All of them, or none, cost a bit or two.
 * Writing spoils `members`. */
void bt_write_subset(bt_bit_writer *writer, uint64_t *members, size_t count, size_t universe);
/* A subset is read in two steps, so that the caller can make room. After a failure the members are
 * still below `universe`. */
size_t bt_read_subset_count(bt_bit_reader *reader, size_t universe);
void bt_read_subset(bt_bit_reader *reader, uint64_t *members, size_t count, size_t universe);

#endif
