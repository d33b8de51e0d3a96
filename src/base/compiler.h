/* The only place that uses compiler extensions. */
#ifndef BT_BASE_COMPILER_H
#define BT_BASE_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define BT_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define BT_MUST_USE __attribute__((warn_unused_result))
#else
#define BT_PRINTF(format_at, arguments_at)
#define BT_MUST_USE
#endif

/* Has the processor start to fetch bytes that will soon be used. */
static inline void bt_prefetch(const void *start, size_t bytes) {
#if defined(__GNUC__)
    for (size_t at = 0; at < bytes; at += 64) __builtin_prefetch((const char *)start + at, 1);
#else
    (void)start, (void)bytes;
#endif
}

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
