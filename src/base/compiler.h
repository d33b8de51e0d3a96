/* The only place that uses compiler extensions. */
#ifndef BT_BASE_COMPILER_H
#define BT_BASE_COMPILER_H

#include <stdint.h>

#if defined(__GNUC__)
#define BT_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define BT_MUST_USE __attribute__((warn_unused_result))
#else
#define BT_PRINTF(format_at, arguments_at)
#define BT_MUST_USE
#endif

/* How many bits `value` needs; 0 for 0. */
static inline unsigned bt_bit_width(uint64_t value) {
#if defined(__GNUC__)
    return value ? 64U - (unsigned)__builtin_clzll(value) : 0;
#else
    unsigned width = 0;
    for (; value; value >>= 1) width++;
    return width;
#endif
}

/* `value` must not be 0. */
static inline unsigned bt_trailing_zeros(uint64_t value) {
    return bt_bit_width(value & (~value + 1)) - 1;
}

#endif
