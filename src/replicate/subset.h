/* Subsets: some of the numbers below a `universe` that both ends know. All of them, or none, cost
 * a bit or two, and nearly all cost as little as nearly none. */
#ifndef BT_REPLICATE_SUBSET_H
#define BT_REPLICATE_SUBSET_H

#include "base/bits.h"

/* In both directions `members` has room for the whole universe, or for twice `count` if that is
 * less. They rise, and writing spoils them. */
void bt_write_subset(bt_bit_writer *writer, uint64_t *members, size_t count, size_t universe);

/* A subset is read in two steps, so that the caller can make room. */
size_t bt_read_subset_count(bt_bit_reader *reader, size_t universe);
/* Even after a failure the members rise, and are below `universe`. */
void bt_read_subset(bt_bit_reader *reader, uint64_t *members, size_t count, size_t universe);

#endif
