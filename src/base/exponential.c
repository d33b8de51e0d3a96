/* Portable exp, logarithms and pow, from the Taylor series of exp and of artanh. */
#include <baton/maths.h>

#include "base/numbers.h"
#include "base/wide.h"

static const bt_wide log_of_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const bt_wide log_of_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};
/* Past this, either way, exp is infinite or zero. */
static const double largest_exponent = 750;

/* In two steps, so that neither factor overflows, and only the second step rounds. */
static double times_power_of_2(double value, int power) {
    int half = power / 2;
    return value * ldexp(1, half) * ldexp(1, power - half);
}

/* e^x = 2^k e^r, where r = x - k log 2 is within 0.35 of zero. */
static double exp_of(bt_wide x) {
    static const double factorials[] = {1.0,
                                        1.0,
                                        2.0,
                                        6.0,
                                        24.0,
                                        120.0,
                                        720.0,
                                        5040.0,
                                        40320.0,
                                        362880.0,
                                        3628800.0,
                                        39916800.0,
                                        479001600.0,
                                        6227020800.0,
                                        87178291200.0,
                                        1307674368000.0,
                                        20922789888000.0};
    if (fabs(x.high) > largest_exponent) return x.high > 0 ? INFINITY : 0;
    double k = floor(x.high / log_of_2.high + 0.5);
    bt_wide r = bt_wide_subtract(x, bt_wide_multiply(bt_wide_of(k), log_of_2));
    bt_wide power = bt_wide_series(r, factorials, BT_COUNT_OF(factorials), 4);
    return times_power_of_2(power.high, (int)k);
}

/* For finite x above 0. log x = k log 2 + 2 artanh s, where x = 2^k m, and s = (m - 1) / (m + 1)
 * is within 0.18 of zero. It is good to 70 bits, because pow magnifies its error 750 times. */
static bt_wide log_of(double x) {
    static const double odd[] = {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29};
    int k;
    double m = frexp(x, &k);
    if (m * m < 0.5) {
        m *= 2;
        k--;
    }
    bt_wide s = bt_wide_divide(bt_wide_of(m - 1), bt_wide_sum_of(m, 1));
    bt_wide series = bt_wide_series(bt_wide_multiply(s, s), odd, BT_COUNT_OF(odd), 4);
    return bt_wide_add(bt_wide_multiply(bt_wide_of(k), log_of_2),
                       bt_wide_multiply(bt_wide_add(s, s), series));
}

double baton_exp(double x) {
    return isnan(x) ? bt_nan() : exp_of(bt_wide_of(x));
}

static double log_in_base(double x, bt_wide log_of_base) {
    if (isnan(x) || x < 0) return bt_nan();
    if (x == 0) return -INFINITY;
    if (isinf(x)) return x;
    return bt_wide_divide(log_of(x), log_of_base).high;
}

double baton_log(double x) {
    return log_in_base(x, bt_wide_of(1));
}

double baton_log2(double x) {
    return log_in_base(x, log_of_2);
}

double baton_log10(double x) {
    return log_in_base(x, log_of_10);
}

/* `base` is not negative, `exponent` is not 0, and neither is NaN. */
static double magnitude_of_power(double base, double exponent) {
    if (base == 1) return 1;
    double extreme = (base > 1) == (exponent > 0) ? INFINITY : 0;
    if (base == 0 || isinf(base)) return extreme;
    bt_wide logarithm = log_of(base);
    if (fabs(logarithm.high * exponent) > largest_exponent) return extreme;
    /* Each of these is one IEEE operation, which users expect to match to the bit. */
    if (exponent == 2) return base * base;
    if (exponent == 0.5) return sqrt(base);
    if (exponent == -1) return 1 / base;
    return exp_of(bt_wide_multiply(logarithm, bt_wide_of(exponent)));
}

double baton_pow(double base, double exponent) {
    if (exponent == 0 || base == 1) return 1;
    if (isnan(base) || isnan(exponent)) return bt_nan();
    bool is_whole = floor(exponent) == exponent;
    if (base < 0 && isfinite(base) && !is_whole) return bt_nan();
    bool is_odd = is_whole && floor(exponent / 2) != exponent / 2;
    double magnitude = magnitude_of_power(fabs(base), exponent);
    return is_odd ? copysign(magnitude, base) : magnitude;
}
