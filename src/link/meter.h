/* Bytes a second, over the last second. */
#ifndef BT_LINK_METER_H
#define BT_LINK_METER_H

#include <baton/core.h>

typedef struct bt_meter {
    uint64_t second;   /* Of the clock, in which `bytes[0]` were counted. */
    uint32_t bytes[2]; /* In that second, and in the one before. */
} bt_meter;

void bt_meter_add(bt_meter *meter, size_t bytes, uint64_t now_us);
uint64_t bt_meter_bytes_per_s(const bt_meter *meter, uint64_t now_us);

#endif
