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
    SHORT_ORDERS = 3, /* Orders below this take two bits, and the rest eight. */
    MAX_ORDER = 63,
    ORDERS_TRIED = 3,
    SMALL_QUOTIENTS = 32,
    MAX_PLANNED = 8192, /* A longer column is judged by its start, */
    COST_BITS = 21      /* so that its cost in one order fits in this many bits. */
};

static unsigned order_bits(unsigned order) {
    return order < SHORT_ORDERS ? 2 : 8;
}

static void write_order(bt_bit_writer *writer, unsigned order) {
    bt_write_bits(writer, BT_MIN(order, SHORT_ORDERS), 2);
    if (order >= SHORT_ORDERS) bt_write_bits(writer, order, 6);
}

static unsigned read_order(bt_bit_reader *reader) {
    uint64_t order = bt_read_bits(reader, 2);
    return (unsigned)(order < SHORT_ORDERS ? order : bt_read_bits(reader, 6));
}

static unsigned quotient_bits(uint64_t quotient) {
    if (quotient < UNARY_QUOTIENTS) return (unsigned)quotient + 1;
    return UNARY_QUOTIENTS + (2 * bt_bit_width(quotient - UNARY_QUOTIENTS + 1)) - 1;
}

/* Nearly every quotient is small, and as good as random. So their codes come from tables, which
 * spare the processor a branch that it could not predict. */
#define EXCESS(q) ((q) < UNARY_QUOTIENTS ? 1 : (q)-UNARY_QUOTIENTS + 1)
#define WIDTH(q) ((EXCESS(q) > 1) + (EXCESS(q) > 3) + (EXCESS(q) > 7) + (EXCESS(q) > 15))
#define ZEROS(q) (BT_MIN(q, UNARY_QUOTIENTS) + WIDTH(q))
#define BITS(q) (ZEROS(q) + 1 + WIDTH(q))
#define CODE(q)                                                                                    \
    { (((EXCESS(q) - (1 << WIDTH(q))) * 2) + 1) << ZEROS(q), BITS(q) }
#define COSTS(q) PACKED(BITS(q), BITS((q) / 2), BITS((q) / 4))
#define PACKED(a, b, c)                                                                            \
    ((uint64_t)(a) | (uint64_t)(b) << COST_BITS | (uint64_t)(c) << (2 * COST_BITS))
#define FOUR(of, q) of(q), of((q) + 1), of((q) + 2), of((q) + 3)
#define SIXTEEN(of, q) FOUR(of, q), FOUR(of, (q) + 4), FOUR(of, (q) + 8), FOUR(of, (q) + 12)

static const struct {
    uint16_t code, bits;
} small_codes[SMALL_QUOTIENTS] = {SIXTEEN(CODE, 0), SIXTEEN(CODE, 16)};
/* The bits of a quotient, of half of it and of a quarter, side by side. */
static const uint64_t small_costs[SMALL_QUOTIENTS] = {SIXTEEN(COSTS, 0), SIXTEEN(COSTS, 16)};

void bt_write_rice(bt_bit_writer *writer, uint64_t value, unsigned order) {
    uint64_t quotient = value >> order;
    if (quotient < SMALL_QUOTIENTS) {
        bt_write_bits(writer, small_codes[quotient].code, small_codes[quotient].bits);
    } else {
        uint64_t excess = quotient - UNARY_QUOTIENTS + 1;
        unsigned width = bt_bit_width(excess / 2);
        bt_write_unary(writer, UNARY_QUOTIENTS + width);
        bt_write_bits(writer, excess, width);
    }
    bt_write_bits(writer, value, order);
}

/* Codes are gathered in a register, and handed on several at a time. */
static BT_ALWAYS_INLINE void write_dense(bt_bit_writer *writer, const uint64_t *values,
                                         size_t count, unsigned order) {
    const uint64_t low = bt_low_bits(UINT64_MAX, order);
    for (size_t i = 0; i < count;) {
        uint64_t gathered = 0;
        unsigned bits = 0;
        for (; i < count && bits + order <= 64 - BITS(SMALL_QUOTIENTS - 1); i++) {
            uint64_t quotient = values[i] >> order;
            if (quotient >= SMALL_QUOTIENTS) break;
            unsigned length = small_codes[quotient].bits;
            gathered |= (small_codes[quotient].code | (values[i] & low) << length) << bits;
            bits += length + order;
        }
        bt_write_bits(writer, gathered, bits);
        if (bits == 0) bt_write_rice(writer, values[i++], order);
    }
}

uint64_t bt_read_rice(bt_bit_reader *reader, unsigned order) {
    uint64_t quotient = bt_read_unary(reader, UNARY_QUOTIENTS + 63);
    if (quotient >= UNARY_QUOTIENTS) {
        unsigned width = (unsigned)quotient - UNARY_QUOTIENTS;
        quotient = (((uint64_t)1 << width) | bt_read_bits(reader, width)) + UNARY_QUOTIENTS - 1;
    }
    return (quotient << order) | bt_read_bits(reader, order);
}

/* What the quotients of some values would cost in each of three neighbouring orders. */
typedef struct trial {
    unsigned lowest_order;
    uint64_t costs; /* Packed. */
} trial;

/* The best order lies close to the values' mean width, which outliers barely move. */
static trial trial_near(uint64_t width_sum, size_t count) {
    unsigned middle = (unsigned)BT_MAX(width_sum / count, 1);
    return (trial){.lowest_order = BT_MIN(middle, MAX_ORDER - 1) - 1};
}

static inline void try_value(trial *tried, uint64_t value) {
    uint64_t quotient = value >> tried->lowest_order;
    tried->costs += quotient < SMALL_QUOTIENTS
                        ? small_costs[quotient]
                        : PACKED(quotient_bits(quotient), quotient_bits(quotient / 2),
                                 quotient_bits(quotient / 4));
}

/* Adds the best order's cost, for the `count` values that were tried, to `bits`. */
static unsigned best_order(trial tried, size_t count, uint64_t *bits) {
    unsigned best = 0;
    uint64_t least = UINT64_MAX;
    for (unsigned i = 0; i < ORDERS_TRIED; i++) {
        unsigned order = tried.lowest_order + i;
        uint64_t cost = bt_low_bits(tried.costs >> (i * COST_BITS), COST_BITS) + (count * order) +
                        order_bits(order);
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

static plan plan_dense(const uint64_t *values, census all) {
    size_t planned = BT_MIN(all.count, MAX_PLANNED);
    trial tried = trial_near(all.width_sum, all.count);
    for (const uint64_t *value = values; value < values + planned; value++) {
        try_value(&tried, *value);
    }
    plan dense = {0};
    dense.order = best_order(tried, planned, &dense.bits);
    return dense;
}

static plan plan_sparse(const uint64_t *values, census all) {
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

static void write_sparse(bt_bit_writer *writer, const uint64_t *values, size_t count,
                         size_t nonzero, const plan *sparse) {
    bt_write_number(writer, nonzero - 1);
    write_order(writer, sparse->gap_order);
    write_order(writer, sparse->order);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (values[i] == 0) continue;
        bt_write_rice(writer, i - next, sparse->gap_order);
        bt_write_rice(writer, values[i] - 1, sparse->order);
        next = i + 1;
    }
}

static void read_sparse(bt_bit_reader *reader, uint64_t *values, size_t count) {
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

void bt_write_column(bt_bit_writer *writer, const uint64_t *values, size_t count) {
    if (count == 1) bt_write_number(writer, values[0]);
    if (count <= 1) return;

    census all = {.count = count};
    uint64_t sum = 0;
    uint64_t any = 0;
    /* Plain enough for a compiler to use vector instructions. */
    for (size_t i = 0; i < count; i++) {
        all.nonzero += (values[i] | (0 - values[i])) >> 63;
        sum += values[i];
        any |= values[i];
    }
    bt_write_bit(writer, any != 0);
    if (any == 0) return;
    if (any <= UINT32_MAX && 2 * sum <= 3 * count && 3 * all.nonzero > count) {
        /* Small, and not rare: there is no need to try the other codes. */
        bt_write_bit(writer, false);
        write_order(writer, 0);
        write_dense(writer, values, count, 0);
        return;
    }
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
    write_dense(writer, values, count, dense.order);
}

void bt_read_column(bt_bit_reader *reader, uint64_t *values, size_t count) {
    if (count == 1) values[0] = bt_read_number(reader, UINT64_MAX);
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
