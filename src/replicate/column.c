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
    ORDERS_TRIED = 3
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

static unsigned rice_bits(uint64_t value, unsigned order) {
    uint64_t quotient = value >> order;
    if (quotient < UNARY_QUOTIENTS) return (unsigned)quotient + 1 + order;
    return UNARY_QUOTIENTS + (2 * bt_bit_width(quotient - UNARY_QUOTIENTS + 1)) - 1 + order;
}

void bt_write_rice(bt_bit_writer *writer, uint64_t value, unsigned order) {
    uint64_t quotient = value >> order;
    if (quotient < UNARY_QUOTIENTS) {
        bt_write_bits(writer, (uint64_t)1 << quotient, (unsigned)quotient + 1);
    } else {
        uint64_t excess = quotient - UNARY_QUOTIENTS + 1;
        unsigned width = bt_bit_width(excess / 2);
        bt_write_unary(writer, UNARY_QUOTIENTS + width);
        bt_write_bits(writer, excess, width);
    }
    bt_write_bits(writer, value, order);
}

uint64_t bt_read_rice(bt_bit_reader *reader, unsigned order) {
    uint64_t quotient = bt_read_unary(reader, UNARY_QUOTIENTS + 63);
    if (quotient >= UNARY_QUOTIENTS) {
        unsigned width = (unsigned)quotient - UNARY_QUOTIENTS;
        quotient = (((uint64_t)1 << width) | bt_read_bits(reader, width)) + UNARY_QUOTIENTS - 1;
    }
    return (quotient << order) | bt_read_bits(reader, order);
}

/* What some values would cost in each of a few neighbouring orders. */
typedef struct trial {
    unsigned lowest_order;
    uint64_t bits[ORDERS_TRIED];
} trial;

/* The best order lies close to the values' mean width, which outliers barely move. */
static trial trial_near(uint64_t width_sum, size_t count) {
    unsigned middle = (unsigned)BT_MAX(width_sum / count, 1);
    trial started = {.lowest_order = BT_MIN(middle, MAX_ORDER - 1) - 1};
    for (unsigned i = 0; i < ORDERS_TRIED; i++) {
        started.bits[i] = order_bits(started.lowest_order + i);
    }
    return started;
}

static void try_value(trial *tried, uint64_t value) {
    for (unsigned i = 0; i < ORDERS_TRIED; i++) {
        tried->bits[i] += rice_bits(value, tried->lowest_order + i);
    }
}

/* Adds the best order's cost to `bits`. */
static unsigned best_order(const trial *tried, uint64_t *bits) {
    unsigned best = 0;
    for (unsigned i = 1; i < ORDERS_TRIED; i++) {
        if (tried->bits[i] < tried->bits[best]) best = i;
    }
    *bits += tried->bits[best];
    return tried->lowest_order + best;
}

typedef struct plan {
    uint64_t bits;
    unsigned order, gap_order;
} plan;

static plan plan_dense(const uint64_t *values, size_t count, uint64_t width_sum) {
    trial tried = trial_near(width_sum, count);
    for (size_t i = 0; i < count; i++) try_value(&tried, values[i]);
    plan dense = {0};
    dense.order = best_order(&tried, &dense.bits);
    return dense;
}

static plan plan_sparse(const uint64_t *values, size_t count, uint64_t width_sum, size_t nonzero) {
    trial sizes = trial_near(width_sum - (nonzero / 2), nonzero);
    trial gaps = trial_near(bt_bit_width(count / nonzero / 2), 1);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (values[i] == 0) continue;
        try_value(&gaps, i - next);
        try_value(&sizes, values[i] - 1);
        next = i + 1;
    }
    plan sparse = {.bits = bt_number_bits(nonzero - 1)};
    sparse.gap_order = best_order(&gaps, &sparse.bits);
    sparse.order = best_order(&sizes, &sparse.bits);
    return sparse;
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

    size_t nonzero = 0;
    uint64_t width_sum = 0;
    for (size_t i = 0; i < count; i++) {
        nonzero += values[i] != 0;
        width_sum += bt_bit_width(values[i]);
    }
    bt_write_bit(writer, nonzero > 0);
    if (nonzero == 0) return;

    plan dense = plan_dense(values, count, width_sum);
    plan sparse = {.bits = UINT64_MAX};
    if (nonzero <= count - (count / 3)) sparse = plan_sparse(values, count, width_sum, nonzero);
    bt_write_bit(writer, sparse.bits < dense.bits);
    if (sparse.bits < dense.bits) {
        write_sparse(writer, values, count, nonzero, &sparse);
        return;
    }
    write_order(writer, dense.order);
    for (size_t i = 0; i < count; i++) bt_write_rice(writer, values[i], dense.order);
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
