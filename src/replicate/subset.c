/* A subset of an empty universe takes no bits. Any other is one of:
 *
 *     1       all
 *     0 1     none
 *     0 0 0   at most half: how many, less one, as a number; then a list of them
 *     0 0 1   more than half: the same for those that are left out
 *
 * A list gives how many numbers are passed over before each that it names. A long one is a column.
 * A short one could not pay for a column's mode, and takes the Rice order of an even spread. */
#include "replicate/subset.h"

#include "base/compiler.h"
#include "replicate/column.h"

enum {
    SHORT_LIST = 6
};

static bool lists_the_rest(size_t count, size_t universe) {
    return count > universe / 2;
}

static unsigned even_order(size_t listed, size_t universe) {
    return bt_bit_width((universe - listed) / (listed + 1) / 2);
}

static void write_gaps(bt_bit_writer *writer, const uint32_t *gaps, size_t listed,
                       size_t universe) {
    bt_write_number(writer, listed - 1);
    if (listed > SHORT_LIST) {
        bt_write_column(writer, gaps, listed);
        return;
    }
    unsigned order = even_order(listed, universe);
    for (size_t i = 0; i < listed; i++) bt_write_rice(writer, gaps[i], order);
}

static void read_gaps(bt_bit_reader *reader, uint32_t *gaps, size_t listed, size_t universe) {
    if (listed > SHORT_LIST) {
        bt_read_column(reader, gaps, listed);
        return;
    }
    unsigned order = even_order(listed, universe);
    for (size_t i = 0; i < listed; i++) gaps[i] = bt_read_rice(reader, order);
}

/* Fills `to` with the numbers that are not in `from`. Which those are is as good as random, so
 * nothing branches on it. */
static void complement(const uint32_t *from, size_t count, size_t universe, uint32_t *to) {
    const uint32_t *from_end = from + count;
    const uint32_t *to_end = to + (universe - count);
    uint32_t number = 0;
    for (; from < from_end && to < to_end; number++) {
        size_t is_member = *from == number;
        *to = number;
        from += is_member;
        to += 1 - is_member;
    }
    while (to < to_end) *to++ = number++;
}

void bt_write_subset(bt_bit_writer *writer, const uint32_t *members, size_t count, size_t universe,
                     uint32_t *scratch) {
    if (universe > 0) bt_write_bit(writer, count == universe);
    if (count == universe) return;
    bt_write_bit(writer, count == 0);
    if (count == 0) return;

    bool inverted = lists_the_rest(count, universe);
    bt_write_bit(writer, inverted);
    size_t listed = inverted ? universe - count : count;
    if (inverted) complement(members, count, universe, scratch);
    const uint32_t *list = inverted ? scratch : members;
    for (size_t i = listed - 1; i > 0; i--) scratch[i] = list[i] - list[i - 1] - 1;
    scratch[0] = list[0];
    write_gaps(writer, scratch, listed, universe);
}

size_t bt_read_subset_count(bt_bit_reader *reader, size_t universe) {
    if (universe == 0 || bt_read_bit(reader)) return universe;
    if (bt_read_bit(reader)) return 0;
    bool inverted = bt_read_bit(reader);
    size_t listed = (size_t)bt_read_number(reader, universe - 1) + 1;
    size_t count = inverted ? universe - listed : listed;
    if (inverted != lists_the_rest(count, universe)) bt_fail_bits(reader);
    return bt_bits_failed(reader) ? 0 : count;
}

void bt_read_subset(bt_bit_reader *reader, uint32_t *members, size_t count, size_t universe) {
    if (count == 0) return;
    bool inverted = lists_the_rest(count, universe);
    uint32_t *list = inverted ? members + count : members;
    size_t listed = inverted ? universe - count : count;
    read_gaps(reader, list, listed, universe);
    for (uint32_t i = 0, next = 0; i < listed; i++) {
        if (list[i] > universe - next - (listed - i)) {
            bt_fail_bits(reader);
            list[i] = 0;
        }
        list[i] += next;
        next = list[i] + 1;
    }
    if (inverted) complement(list, listed, universe, members);
}
