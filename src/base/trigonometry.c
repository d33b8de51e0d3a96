/* Portable trigonometry, from the Taylor series of sin, cos and arctan. */
#include <baton/maths.h>

#include "base/numbers.h"
#include "base/wide.h"

enum {
    LIMBS = 6 /* Of 32 bits, in a reduction. */
};

static const bt_wide quarter_turn = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
/* Below this, the sine, tangent and arcsine of x all round to x. */
static const double negligible = 0x1p-28;

typedef struct reduced_angle {
    unsigned quarters; /* Of a turn, modulo 4. */
    bt_wide rest;      /* Within an eighth of a turn of zero. */
} reduced_angle;

/* The 32 bits of 2 / pi that start `at` bits into the table, whose point comes after 64. */
static uint32_t bits_of_2_over_pi(unsigned at) {
    static const uint32_t words[] = {
        0x00000000, 0x00000000, 0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599,
        0x3C439041, 0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C,
        0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639,
        0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F,
        0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7,
        0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB};
    uint64_t pair = (uint64_t)words[at / 32] << 32 | words[at / 32 + 1];
    return (uint32_t)(pair >> (32 - at % 32));
}

/* Payne and Hanek's reduction, for a finite angle that is not negative. Of angle * 2 / pi it
 * works out two bits before the point and 190 after: the earlier bits of 2 / pi only add whole
 * turns, and the later ones are too small to matter. */
static reduced_angle reduce(double angle) {
    if (angle <= quarter_turn.high / 2) return (reduced_angle){0, bt_wide_of(angle)};
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(angle, &exponent) * 0x1p53);
    unsigned first_bit = (unsigned)(exponent - 53 + 62);

    uint32_t limbs[LIMBS]; /* Most significant first. */
    uint64_t carry = 0;
    for (unsigned i = LIMBS; i-- > 0;) {
        uint64_t factor = bits_of_2_over_pi(first_bit + 32 * i);
        uint64_t low = factor * (uint32_t)mantissa + (uint32_t)carry;
        limbs[i] = (uint32_t)low;
        carry = factor * (mantissa >> 32) + (low >> 32) + (carry >> 32);
    }

    /* Adding half a quarter turn, and taking it from the rest again, rounds to the nearest. */
    uint32_t top = limbs[0] + (UINT32_C(1) << 29);
    double weight = 0x1p-30;
    bt_wide fraction = bt_wide_of((top & 0x3FFFFFFF) * weight - 0.5);
    for (unsigned i = 1; i < LIMBS; i++) {
        weight *= 0x1p-32;
        fraction = bt_wide_add(fraction, bt_wide_of(limbs[i] * weight));
    }
    return (reduced_angle){top >> 30, bt_wide_multiply(fraction, quarter_turn)};
}

/* The sine of `quarters` quarter turns plus `rest`. */
static bt_wide sine_of(unsigned quarters, bt_wide rest) {
    static const double even_factorials[] = {1.0,
                                             2.0,
                                             24.0,
                                             720.0,
                                             40320.0,
                                             3628800.0,
                                             479001600.0,
                                             87178291200.0,
                                             20922789888000.0,
                                             6402373705728000.0,
                                             2432902008176640000.0};
    static const double odd_factorials[] = {1.0,
                                            6.0,
                                            120.0,
                                            5040.0,
                                            362880.0,
                                            39916800.0,
                                            6227020800.0,
                                            1307674368000.0,
                                            355687428096000.0,
                                            121645100408832000.0};
    bt_wide x = bt_wide_negate(bt_wide_multiply(rest, rest));
    bt_wide sine;
    if (quarters & 1) {
        sine = bt_wide_series(x, even_factorials, BT_COUNT_OF(even_factorials), 3);
    } else {
        sine = bt_wide_series(x, odd_factorials, BT_COUNT_OF(odd_factorials), 2);
        sine = bt_wide_multiply(sine, rest);
    }
    return quarters & 2 ? bt_wide_negate(sine) : sine;
}

double baton_sin(double angle) {
    if (!isfinite(angle)) return bt_nan();
    if (fabs(angle) < negligible) return angle;
    reduced_angle reduced = reduce(fabs(angle));
    double sine = sine_of(reduced.quarters, reduced.rest).high;
    return angle < 0 ? -sine : sine;
}

double baton_cos(double angle) {
    if (!isfinite(angle)) return bt_nan();
    reduced_angle reduced = reduce(fabs(angle));
    return sine_of(reduced.quarters + 1, reduced.rest).high;
}

double baton_tan(double angle) {
    if (!isfinite(angle)) return bt_nan();
    if (fabs(angle) < negligible) return angle;
    reduced_angle reduced = reduce(fabs(angle));
    bt_wide tangent = bt_wide_divide(sine_of(reduced.quarters, reduced.rest),
                                     sine_of(reduced.quarters + 1, reduced.rest));
    return angle < 0 ? -tangent.high : tangent.high;
}

/* For t from 0 to 1. Halving the angle twice brings t below 0.2, where the series is short. */
static bt_wide arctangent_of(bt_wide t) {
    static const double odd[] = {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27};
    const bt_wide one = bt_wide_of(1);
    for (int i = 0; i < 2; i++) {
        bt_wide secant = bt_wide_sqrt(bt_wide_add(one, bt_wide_multiply(t, t)));
        t = bt_wide_divide(t, bt_wide_add(one, secant));
    }
    bt_wide x = bt_wide_negate(bt_wide_multiply(t, t));
    bt_wide quarter = bt_wide_multiply(t, bt_wide_series(x, odd, BT_COUNT_OF(odd), 2));
    return (bt_wide){4 * quarter.high, 4 * quarter.low};
}

/* The direction of a point that is not the origin, and has y at least 0. */
static double direction_of(bt_wide y, bt_wide x) {
    bt_wide across = x.high < 0 ? bt_wide_negate(x) : x;
    bt_wide angle = y.high > across.high
                        ? bt_wide_subtract(quarter_turn, arctangent_of(bt_wide_divide(across, y)))
                        : arctangent_of(bt_wide_divide(y, across));
    if (x.high < 0) angle = bt_wide_subtract(bt_wide_add(quarter_turn, quarter_turn), angle);
    return angle.high;
}

/* The square root of 1 - x^2, factored so that nothing cancels near 1. */
static bt_wide other_side_of(double x) {
    return bt_wide_sqrt(bt_wide_multiply(bt_wide_sum_of(1, -x), bt_wide_sum_of(1, x)));
}

double baton_asin(double x) {
    if (isnan(x) || fabs(x) > 1) return bt_nan();
    if (fabs(x) < negligible) return x;
    return copysign(direction_of(bt_wide_of(fabs(x)), other_side_of(x)), x);
}

double baton_acos(double x) {
    if (isnan(x) || fabs(x) > 1) return bt_nan();
    return direction_of(other_side_of(x), bt_wide_of(x));
}

/* For finite y above 0, and finite x that is not 0. */
static double direction_at_any_scale(double y, double x) {
    int y_exponent;
    int x_exponent;
    double y_mantissa = frexp(y, &y_exponent);
    double x_mantissa = frexp(x, &x_exponent);
    int steepness = y_exponent - x_exponent;
    if (steepness > 64) return quarter_turn.high;
    if (steepness < -64) return x > 0 ? y / x : 2 * quarter_turn.high;
    return direction_of(bt_wide_of(ldexp(y_mantissa, steepness)), bt_wide_of(x_mantissa));
}

double baton_atan2(double y, double x) {
    if (isnan(y) || isnan(x)) return bt_nan();
    if (isinf(y) || isinf(x)) {
        y = copysign(isinf(y) ? 1 : 0, y);
        x = copysign(isinf(x) ? 1 : 0, x);
    }
    if (y == 0) return copysign(signbit(x) ? 2 * quarter_turn.high : 0, y);
    return copysign(x == 0 ? quarter_turn.high : direction_at_any_scale(fabs(y), x), y);
}
