/* A token bucket: so many of something a second, and a second's worth at once. */
#ifndef BT_SESSION_ALLOWANCE_H
#define BT_SESSION_ALLOWANCE_H

#include "base/numbers.h"

#include <stdbool.h>

/* All zero is full. */
typedef struct bt_allowance {
    uint64_t full_at_us;
} bt_allowance;

static inline bool bt_allowance_take(bt_allowance *allowance, uint64_t per_s, uint64_t now_us) {
    uint64_t full_at_us = BT_MAX(allowance->full_at_us, now_us) + 1000000 / per_s;
    if (full_at_us - now_us > 1000000) return false;
    allowance->full_at_us = full_at_us;
    return true;
}

#endif
