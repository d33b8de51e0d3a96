/* A column of one value is a number. A longer one starts with its mode:
 *
 *     0     all zero
 *     1 0   dense: an order, then each value in the Rice code of that order
 *     1 1   sparse: how many are not zero, less one, as a number; two orders; then for each such
 *           value the zeros before it and the value less one, in those two orders
 *
 * The Rice code's quotient is unary up to three and exponential from there, so that one outlier,
 * such as a teleport among steps, costs only twice its width. */
#include "replicate/column.h"

#include "base/compiler.h"
#include "base/numbers.h"

#include <string.h>

enum {
    UNARY_QUOTIENTS = 4,
    SHORT_ORDERS = 3, /* Orders below this take two bits, and the rest seven. */
    MAX_ORDER = 31,
    ORDER_BITS = 5,
    ORDERS_TRIED = 3,
    SYMBOLS = BT_SYMBOL_ABSENT + 1,
    GROUP = 8, /* Codes that are put together before they are written, if they fit in a word. */
    SMALL_ORDERS = 5,
    GLANCED = 64,      /* Values that one word can sum up, */
    COST_BITS = 10,    /* with this many bits for their cost in each order, */
    COUNT_BITS = 7,    /* and this many for each count. */
    MAX_PLANNED = 8192 /* A longer column is judged by its start. */
};

static unsigned order_bits(unsigned order) {
    return order < SHORT_ORDERS ? 2 : 2 + ORDER_BITS;
}

static void write_order(bt_bit_writer *writer, unsigned order) {
    bt_write_bits(writer, BT_MIN(order, SHORT_ORDERS), 2);
    if (order >= SHORT_ORDERS) bt_write_bits(writer, order, ORDER_BITS);
}

static unsigned read_order(bt_bit_reader *reader) {
    uint64_t order = bt_read_bits(reader, 2);
    return (unsigned)(order < SHORT_ORDERS ? order : bt_read_bits(reader, ORDER_BITS));
}

/* Nearly every value is small, and as good as random. So their codes come from tables, which spare
 * the processor a branch that it could not predict. */
#define EXCESS(q) ((q) < UNARY_QUOTIENTS ? 1 : (q)-UNARY_QUOTIENTS + 1)
#define WIDTH(q)                                                                                   \
    (((q) > 4) + ((q) > 6) + ((q) > 10) + ((q) > 18) + ((q) > 34)) /* Of the excess.               \
                                                                    */
#define ZEROS(q) (BT_MIN(q, UNARY_QUOTIENTS) + WIDTH(q))
#define HEAD(q) ((((EXCESS(q) - (1 << WIDTH(q))) * 2) + 1) << ZEROS(q))
#define BITS(v, k) (ZEROS((v) >> (k)) + 1 + WIDTH((v) >> (k)) + (k))
#define CODE(v, k) (HEAD((v) >> (k)) | ((v) - ((v) >> (k) << (k))) << (BITS(v, k) - (k)))
#define COST(v, k) ((uint64_t)BITS(v, k) << (COST_BITS * (k)))
#define COUNTS(v) ((uint64_t)((v) > 0) | (uint64_t)((v) == BT_SYMBOL_LARGE) << COUNT_BITS)
#define LENGTH(v, k) ((v) == BT_SYMBOL_LARGE ? 64 : BITS(v, k))
#define SUMMARY(v, k)                                                                              \
    (COST(v, 0) | COST(v, 1) | COST(v, 2) | COST(v, 3) | COST(v, 4) |                              \
     COUNTS(v) << (COST_BITS * (k)))
#define FOUR(of, v, k) of(v, k), of((v) + 1, k), of((v) + 2, k), of((v) + 3, k)
#define SIXTEEN(of, v, k)                                                                          \
    FOUR(of, v, k), FOUR(of, (v) + 4, k), FOUR(of, (v) + 8, k), FOUR(of, (v) + 12, k)
#define ALL(of, k)                                                                                 \
    { SIXTEEN(of, 0, k), SIXTEEN(of, 16, k), SIXTEEN(of, 32, k), SIXTEEN(of, 48, k) }

/* By order and symbol. An absent one has no bits, and a large one too many for any group. */
static const struct small_code {
    uint64_t codes[SYMBOLS];
    uint8_t bits[SYMBOLS];
} small[SMALL_ORDERS] = {{ALL(CODE, 0), ALL(LENGTH, 0)},
                         {ALL(CODE, 1), ALL(LENGTH, 1)},
                         {ALL(CODE, 2), ALL(LENGTH, 2)},
                         {ALL(CODE, 3), ALL(LENGTH, 3)},
                         {ALL(CODE, 4), ALL(LENGTH, 4)}};
/* Side by side: a symbol's bits in each order, whether it is above zero, and whether it is large.
 */
static const uint64_t summaries[SYMBOLS] = ALL(SUMMARY, SMALL_ORDERS);

static unsigned quotient_bits(uint64_t quotient) {
    if (quotient < BT_SYMBOL_LARGE) return small[0].bits[quotient];
    return UNARY_QUOTIENTS + (2 * bt_bit_width(quotient - UNARY_QUOTIENTS + 1)) - 1;
}

void bt_write_rice(bt_bit_writer *writer, uint32_t value, unsigned order) {
    uint64_t quotient = value >> order;
    if (quotient < BT_SYMBOL_LARGE) {
        unsigned head = small[0].bits[quotient];
        bt_write_code(writer, small[0].codes[quotient] | bt_low_bits(value, order) << head,
                      head + order);
        return;
    }
    uint64_t excess = quotient - UNARY_QUOTIENTS + 1;
    unsigned width = bt_bit_width(excess / 2);
    bt_write_unary(writer, UNARY_QUOTIENTS + width);
    bt_write_bits(writer, excess, width);
    bt_write_bits(writer, value, order);
}

/* A column's values: in an array, or in one lane of some quads. What takes one is compiled for
 * each. */
typedef struct source {
    const uint32_t *values;
    bt_lane_column quads;
    bool in_quads;
    size_t span;
} source;

static BT_ALWAYS_INLINE uint32_t value_at(const source *from, size_t at) {
    return from->in_quads ? from->quads.values[at].lanes[from->quads.lane] : from->values[at];
}

static BT_ALWAYS_INLINE size_t symbol_at(const source *from, size_t at) {
    return from->in_quads ? from->quads.symbols[at].lanes[from->quads.lane]
                          : BT_MIN(from->values[at], BT_SYMBOL_LARGE);
}

static BT_ALWAYS_INLINE void write_group(bt_bit_writer *writer, const source *from, size_t start,
                                         size_t count, unsigned order) {
    const struct small_code *table = &small[order];
    uint64_t codes = 0;
    unsigned length = 0;
    for (size_t i = count; i-- > 0;) {
        size_t symbol = symbol_at(from, start + i);
        codes = (codes << (table->bits[symbol] % 64)) | table->codes[symbol];
        length += table->bits[symbol];
    }
    if (length < 64) {
        bt_write_code(writer, codes, length);
        return;
    }
    for (size_t at = start; at < start + count; at++) {
        size_t symbol = symbol_at(from, at);
        if (symbol == BT_SYMBOL_LARGE) {
            bt_write_rice(writer, value_at(from, at), order);
        } else {
            bt_write_code(writer, table->codes[symbol], table->bits[symbol]);
        }
    }
}

uint32_t bt_read_rice(bt_bit_reader *reader, unsigned order) {
    uint64_t quotient = bt_read_unary(reader, UNARY_QUOTIENTS + 31);
    if (quotient >= UNARY_QUOTIENTS) {
        unsigned width = (unsigned)quotient - UNARY_QUOTIENTS;
        quotient = (((uint64_t)1 << width) | bt_read_bits(reader, width)) + UNARY_QUOTIENTS - 1;
    }
    return (uint32_t)((quotient << order) | bt_read_bits(reader, order));
}

/* What the quotients of some values would cost in each of three neighbouring orders. */
typedef struct trial {
    unsigned lowest_order;
    uint64_t costs[ORDERS_TRIED];
} trial;

/* The best order lies close to the values' mean width, which outliers barely move. */
static trial trial_near(uint64_t width_sum, size_t count) {
    unsigned middle = (unsigned)BT_MAX(width_sum / count, 1);
    return (trial){.lowest_order = BT_MIN(middle, MAX_ORDER - 1) - 1};
}

static inline void try_value(trial *tried, uint64_t value) {
    for (unsigned i = 0; i < ORDERS_TRIED; i++) {
        tried->costs[i] += quotient_bits(value >> (tried->lowest_order + i));
    }
}

/* Adds the best order's cost, for the `count` values that were tried, to `bits`. */
static unsigned best_order(trial tried, size_t count, uint64_t *bits) {
    unsigned best = 0;
    uint64_t least = UINT64_MAX;
    for (unsigned i = 0; i < ORDERS_TRIED; i++) {
        unsigned order = tried.lowest_order + i;
        uint64_t cost = tried.costs[i] + (count * order) + order_bits(order);
        best = cost < least ? order : best;
        least = BT_MIN(cost, least);
    }
    *bits += least;
    return best;
}

typedef struct plan {
    uint64_t bits;
    unsigned order, gap_order;
} plan;

/* Of a column that is not all zero. */
typedef struct census {
    size_t count, nonzero;
    uint64_t width_sum;
} census;

static plan plan_dense(const uint32_t *values, census all) {
    size_t planned = BT_MIN(all.count, MAX_PLANNED);
    trial tried = trial_near(all.width_sum, all.count);
    for (const uint32_t *value = values; value < values + planned; value++) {
        try_value(&tried, *value);
    }
    plan dense = {0};
    dense.order = best_order(tried, planned, &dense.bits);
    return dense;
}

static plan plan_sparse(const uint32_t *values, census all) {
    trial sizes = trial_near(all.width_sum - (all.nonzero / 2), all.nonzero);
    trial gaps = trial_near(bt_bit_width(all.count / all.nonzero / 2), 1);
    size_t tried = 0;
    for (size_t i = 0, next = 0; i < BT_MIN(all.count, MAX_PLANNED); i++) {
        if (values[i] == 0) continue;
        try_value(&gaps, i - next);
        try_value(&sizes, values[i] - 1);
        next = i + 1;
        tried++;
    }
    plan sparse = {.bits = bt_number_bits(all.nonzero - 1)};
    sparse.gap_order = best_order(gaps, tried, &sparse.bits);
    sparse.order = best_order(sizes, tried, &sparse.bits);
    return sparse;
}

/* It takes many zeros, or a fair number of them among large values. */
static bool may_be_sparse(census all) {
    return 3 * all.nonzero <= all.count ||
           (3 * all.nonzero <= 2 * all.count && all.width_sum >= 2 * all.nonzero);
}

static void write_sparse(bt_bit_writer *writer, const uint32_t *values, size_t count,
                         size_t nonzero, const plan *sparse) {
    bt_write_number(writer, nonzero - 1);
    write_order(writer, sparse->gap_order);
    write_order(writer, sparse->order);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (values[i] == 0) continue;
        bt_write_rice(writer, (uint32_t)(i - next), sparse->gap_order);
        bt_write_rice(writer, values[i] - 1, sparse->order);
        next = i + 1;
    }
}

static void read_sparse(bt_bit_reader *reader, uint32_t *values, size_t count) {
    uint64_t nonzero = bt_read_number(reader, count - 1) + 1;
    unsigned gap_order = read_order(reader);
    unsigned order = read_order(reader);
    for (size_t next = 0; nonzero > 0 && !bt_bits_failed(reader); nonzero--) {
        uint64_t gap = bt_read_rice(reader, gap_order);
        if (gap >= count - next) {
            bt_fail_bits(reader);
            return;
        }
        next += (size_t)gap;
        values[next++] = bt_read_rice(reader, order) + 1;
    }
}

/* What one pass over a column can tell. Its costs take each large value for a small one. */
typedef struct glance {
    size_t costs[SMALL_ORDERS];
    size_t nonzero, large;
} glance;

static BT_ALWAYS_INLINE glance glance_at(const source *from) {
    glance seen = {0};
    for (size_t at = 0; at < from->span;) {
        uint64_t sum = 0;
        size_t end = BT_MIN(at + GLANCED, from->span);
        for (; at + GROUP <= end; at += GROUP) {
            for (size_t i = 0; i < GROUP; i++) sum += summaries[symbol_at(from, at + i)];
        }
        for (; at < end; at++) sum += summaries[symbol_at(from, at)];
        for (unsigned order = 0; order < SMALL_ORDERS; order++, sum >>= COST_BITS) {
            seen.costs[order] += bt_low_bits(sum, COST_BITS);
        }
        seen.nonzero += bt_low_bits(sum, COUNT_BITS);
        seen.large += sum >> COUNT_BITS;
    }
    return seen;
}

/* SMALL_ORDERS if it takes a closer look: the values are large, or may be better told sparsely. */
static unsigned plain_order(const glance *seen, size_t count) {
    unsigned best = 0;
    size_t least = SIZE_MAX;
    for (unsigned order = 0; order < SMALL_ORDERS; order++) {
        size_t cost = seen->costs[order] + order_bits(order);
        best = cost < least ? order : best;
        least = BT_MIN(cost, least);
    }
    bool many_zeros = 3 * seen->nonzero <= count ||
                      (2 * seen->nonzero <= count && least >= count + (4 * seen->nonzero));
    return many_zeros || 8 * seen->large > count ? SMALL_ORDERS : best;
}

static void write_planned(bt_bit_writer *writer, const uint32_t *values, census all) {
    size_t count = all.count;
    for (size_t i = 0; i < count; i++) all.width_sum += bt_bit_width(values[i] | 1);
    all.width_sum -= count - all.nonzero;

    plan dense = plan_dense(values, all);
    plan sparse = may_be_sparse(all) ? plan_sparse(values, all) : (plan){.bits = UINT64_MAX};
    bt_write_bit(writer, sparse.bits < dense.bits);
    if (sparse.bits < dense.bits) {
        write_sparse(writer, values, count, all.nonzero, &sparse);
        return;
    }
    write_order(writer, dense.order);
    for (size_t i = 0; i < count; i++) bt_write_rice(writer, values[i], dense.order);
}

/* Writes a column of `count`, which is above 1. Returns 0 once it has; or, if it takes a closer
 * look, how many values are not zero, having written only the bit that says that some are not. */
static BT_ALWAYS_INLINE size_t write_plainly(bt_bit_writer *writer, const source *from,
                                             size_t count) {
    glance seen = glance_at(from);
    bt_write_bit(writer, seen.nonzero > 0);
    if (seen.nonzero == 0) return 0;
    unsigned order = plain_order(&seen, count);
    if (order == SMALL_ORDERS) return seen.nonzero;
    bt_write_bit(writer, false);
    write_order(writer, order);
    size_t at = 0;
    for (; at + GROUP <= from->span; at += GROUP) write_group(writer, from, at, GROUP, order);
    write_group(writer, from, at, from->span - at, order);
    return 0;
}

void bt_write_column(bt_bit_writer *writer, const uint32_t *values, size_t count) {
    if (count == 1) bt_write_number(writer, values[0]);
    if (count <= 1) return;
    size_t nonzero = write_plainly(writer, &(source){.values = values, .span = count}, count);
    if (nonzero) write_planned(writer, values, (census){.count = count, .nonzero = nonzero});
}

void bt_write_lane_column(bt_bit_writer *writer, const bt_lane_column *column, uint32_t *scratch) {
    const source from = {.quads = *column, .in_quads = true, .span = column->span};
    const size_t count = column->count;
    size_t nonzero = count > 1 ? write_plainly(writer, &from, count) : count;
    if (!nonzero) return;
    for (size_t at = 0, taken = 0; at < from.span; at++) {
        scratch[taken] = value_at(&from, at);
        taken += symbol_at(&from, at) != BT_SYMBOL_ABSENT;
    }
    if (count == 1) {
        bt_write_number(writer, scratch[0]);
    } else {
        write_planned(writer, scratch, (census){.count = count, .nonzero = nonzero});
    }
}

void bt_read_column(bt_bit_reader *reader, uint32_t *values, size_t count) {
    if (count == 1) values[0] = (uint32_t)bt_read_number(reader, UINT32_MAX);
    if (count <= 1) return;

    memset(values, 0, count * sizeof *values);
    if (!bt_read_bit(reader)) return;
    if (bt_read_bit(reader)) {
        read_sparse(reader, values, count);
        return;
    }
    unsigned order = read_order(reader);
    for (size_t i = 0; i < count && !bt_bits_failed(reader); i++) {
        values[i] = bt_read_rice(reader, order);
    }
}
