/* The second before this one counts for the part of it that is less than a second ago. */
#include "link/meter.h"

enum {
    US_PER_S = 1000000
};

static bt_meter brought_to(const bt_meter *meter, uint64_t now_us) {
    uint64_t second = now_us / US_PER_S;
    if (second == meter->second) return *meter;
    return (bt_meter){second, {0, second == meter->second + 1 ? meter->bytes[0] : 0}};
}

void bt_meter_add(bt_meter *meter, size_t bytes, uint64_t now_us) {
    *meter = brought_to(meter, now_us);
    meter->bytes[0] += (uint32_t)bytes;
}

uint64_t bt_meter_bytes_per_s(const bt_meter *meter, uint64_t now_us) {
    bt_meter now = brought_to(meter, now_us);
    return now.bytes[0] + now.bytes[1] * (US_PER_S - now_us % US_PER_S) / US_PER_S;
}
