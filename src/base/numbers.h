/* Small integer helpers that C lacks. */
#ifndef BT_BASE_NUMBERS_H
#define BT_BASE_NUMBERS_H

#include <stdint.h>

#define BT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define BT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BT_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Folds the sign into the lowest bit, so that small values of either sign stay small. */
static inline uint64_t bt_zigzag(int64_t value) {
    return ((uint64_t)value << 1) ^ (value < 0 ? UINT64_MAX : 0);
}

static inline int64_t bt_unzigzag(uint64_t value) {
    return (int64_t)((value >> 1) ^ (0 - (value & 1)));
}

/* The same on 32 bits, which are read as a signed number. */
static inline uint32_t bt_zigzag32(uint32_t value) {
    return (value << 1) ^ (0U - (value >> 31));
}

static inline uint32_t bt_unzigzag32(uint32_t value) {
    return (value >> 1) ^ (0U - (value & 1));
}

/* The finaliser of SplitMix64: a one-to-one map in which each bit in stirs every bit out. */
static inline uint64_t bt_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94D049BB133111EB);
    return value ^ (value >> 31);
}

/* The counter nearest to `expected` whose lowest `bits` bits (below 64) are `truncated`. */
static inline uint64_t bt_expand_counter(uint64_t truncated, unsigned bits, uint64_t expected) {
    uint64_t span = (uint64_t)1 << bits;
    uint64_t ahead = (truncated - expected) & (span - 1);
    uint64_t behind = span - ahead;
    return ahead > span / 2 && behind <= expected ? expected - behind : expected + ahead;
}

#endif
