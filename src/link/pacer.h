/* Spreads packets over time, by a credit that grows at the pace and that each packet spends. */
#ifndef BT_LINK_PACER_H
#define BT_LINK_PACER_H

#include <baton/core.h>

typedef struct bt_pacer {
    int64_t credit_bytes;
    uint64_t credited_us;
} bt_pacer;

/* Credit is saved up to `burst_bytes`, or to what was earned since the last call. */
void bt_pacer_earn(bt_pacer *pacer, uint64_t bytes_per_s, size_t burst_bytes, uint64_t now_us);
/* What cannot wait may overspend, and the debt is forgiven past a few packets. */
void bt_pacer_spend(bt_pacer *pacer, size_t bytes);
/* When another packet may go; 0 for now. */
uint64_t bt_pacer_clear_us(const bt_pacer *pacer, uint64_t bytes_per_s);

#endif
