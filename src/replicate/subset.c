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

#include <string.h>

enum {
    SHORT_LIST = 6
};

static bool lists_the_rest(size_t count, size_t universe) {
    return count > universe / 2;
}

static unsigned even_order(size_t listed, size_t universe) {
    return bt_bit_width((universe - listed) / (listed + 1) / 2);
}

/* Returns how many are listed after it. */
static size_t write_prefix(bt_bit_writer *writer, size_t count, size_t universe) {
    if (count == universe || count == 0) {
        if (universe > 0) bt_write_code(writer, count ? 1 : 2, count ? 1 : 2);
        return 0;
    }
    bool inverted = lists_the_rest(count, universe);
    bt_write_code(writer, inverted ? 4 : 0, 3);
    return inverted ? universe - count : count;
}

/* `gaps` may be `list` itself. */
static void write_list(bt_bit_writer *writer, const uint32_t *list, size_t listed, size_t universe,
                       uint32_t *gaps) {
    for (size_t i = listed - 1; i > 0; i--) gaps[i] = list[i] - list[i - 1] - 1;
    gaps[0] = list[0];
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
    size_t listed = write_prefix(writer, count, universe);
    if (listed == 0) return;
    bool inverted = lists_the_rest(count, universe);
    if (inverted) complement(members, count, universe, scratch);
    write_list(writer, inverted ? scratch : members, listed, universe, scratch);
}

void bt_write_subset_with(bt_bit_writer *writer, const uint64_t *masks, unsigned bit, size_t count,
                          size_t universe, uint32_t *scratch) {
    size_t listed = write_prefix(writer, count, universe);
    if (listed == 0) return;
    const uint64_t inverted = lists_the_rest(count, universe);
    for (size_t i = 0, at = 0; i < universe; i++) {
        scratch[at] = (uint32_t)i;
        at += ((masks[i] >> bit) & 1) ^ inverted;
    }
    write_list(writer, scratch, listed, universe, scratch);
}

size_t bt_subset_difference(const uint32_t *first, size_t first_count, const uint32_t *second,
                            size_t second_count, uint32_t *to) {
    if (first_count == second_count && memcmp(first, second, first_count * sizeof *first) == 0)
        return 0;
    const uint32_t *first_end = first + first_count;
    const uint32_t *second_end = second + second_count;
    size_t count = 0;
    while (first < first_end && second < second_end) {
        if (*first == *second) {
            first++;
            second++;
        } else {
            to[count++] = *first < *second ? *first++ : *second++;
        }
    }
    while (first < first_end) to[count++] = *first++;
    while (second < second_end) to[count++] = *second++;
    return count;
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
