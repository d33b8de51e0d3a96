/* Subsets: some of the numbers below a `universe` that both ends know. All of them, or none, cost
 * a bit or two, and nearly all cost as little as nearly none. */
#ifndef BT_REPLICATE_SUBSET_H
#define BT_REPLICATE_SUBSET_H

#include "base/bits.h"

/* The members rise. `scratch` has room for as many. */
void bt_write_subset(bt_bit_writer *writer, const uint32_t *members, size_t count, size_t universe,
                     uint32_t *scratch);

/* The indices of the masks that have this bit, which `count` do. `scratch` has room for them all.
 */
void bt_write_subset_with(bt_bit_writer *writer, const uint64_t *masks, unsigned bit, size_t count,
                          size_t universe, uint32_t *scratch);
/* Fills `to` with the numbers that are in just one of the two, and returns how many they are. */
size_t bt_subset_difference(const uint32_t *first, size_t first_count, const uint32_t *second,
                            size_t second_count, uint32_t *to);

/* A subset is read in two steps, so that the caller can make room. */
size_t bt_read_subset_count(bt_bit_reader *reader, size_t universe);
/* `members` has room for the whole universe, or for twice `count` if that is less. Even after a
 * failure they rise, and are below `universe`. */
void bt_read_subset(bt_bit_reader *reader, uint32_t *members, size_t count, size_t universe);

#endif
