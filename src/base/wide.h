/* Numbers of about 106 bits, each the sum of two doubles (Dekker, 1971). The portable maths works
 * in these and rounds once, at the end.
 *
 * Every step is an IEEE operation that has one right answer, so the compiler must not fuse or
 * reorder them. Magnitudes must stay below 2^995. */
#ifndef BT_BASE_WIDE_H
#define BT_BASE_WIDE_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct bt_wide {
    double high; /* The whole value, rounded. */
    double low;  /* What that rounding lost. */
} bt_wide;

/* The one NaN that the portable maths gives. Processors disagree on the sign of their own. */
static inline double bt_nan(void) {
    const uint64_t bits = UINT64_C(0x7FF8000000000000);
    double nan;
    memcpy(&nan, &bits, sizeof nan);
    return nan;
}

static inline bt_wide bt_wide_of(double value) {
    return (bt_wide){value, 0};
}

static inline bt_wide bt_wide_negate(bt_wide a) {
    return (bt_wide){-a.high, -a.low};
}

/* Exact. */
static inline bt_wide bt_wide_sum_of(double a, double b) {
    double sum = a + b;
    double part_of_b = sum - a;
    return (bt_wide){sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

/* The leading 26 bits, so that the product of any two halves is exact. */
static inline double bt_upper_half(double value) {
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

/* Exact. */
static inline bt_wide bt_wide_product_of(double a, double b) {
    double a_upper = bt_upper_half(a);
    double b_upper = bt_upper_half(b);
    double a_lower = a - a_upper;
    double b_lower = b - b_upper;
    double product = a * b;
    double lost = (a_upper * b_upper - product) + a_upper * b_lower + a_lower * b_upper;
    return (bt_wide){product, lost + a_lower * b_lower};
}

static inline bt_wide bt_wide_add(bt_wide a, bt_wide b) {
    bt_wide sum = bt_wide_sum_of(a.high, b.high);
    return bt_wide_sum_of(sum.high, sum.low + (a.low + b.low));
}

static inline bt_wide bt_wide_subtract(bt_wide a, bt_wide b) {
    return bt_wide_add(a, bt_wide_negate(b));
}

static inline bt_wide bt_wide_multiply(bt_wide a, bt_wide b) {
    bt_wide product = bt_wide_product_of(a.high, b.high);
    return bt_wide_sum_of(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline bt_wide bt_wide_divide(bt_wide a, bt_wide b) {
    double quotient = a.high / b.high;
    bt_wide back = bt_wide_product_of(quotient, b.high);
    double remainder = (a.high - back.high) - back.low + (a.low - quotient * b.low);
    return bt_wide_sum_of(quotient, remainder / b.high);
}

/* `a` must not be negative. */
static inline bt_wide bt_wide_sqrt(bt_wide a) {
    if (a.high == 0) return bt_wide_of(0);
    double root = sqrt(a.high);
    bt_wide back = bt_wide_product_of(root, root);
    return bt_wide_sum_of(root, ((a.high - back.high) - back.low + a.low) / (2 * root));
}

/* The sum of x^n / divisors[n]. Only the first `wide_count` terms are large enough to need more
 * than a double. */
static inline bt_wide bt_wide_series(bt_wide x, const double *divisors, size_t count,
                                     size_t wide_count) {
    double tail = 0;
    for (size_t n = count; n > wide_count; n--) tail = tail * x.high + 1 / divisors[n - 1];
    bt_wide sum = bt_wide_of(tail);
    for (size_t n = wide_count; n > 0; n--) {
        bt_wide term = bt_wide_divide(bt_wide_of(1), bt_wide_of(divisors[n - 1]));
        sum = bt_wide_add(term, bt_wide_multiply(sum, x));
    }
    return sum;
}

#endif
