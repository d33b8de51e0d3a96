/* A whole frame's worth may go at once, since nothing can be sent between frames. */
#include "link/pacer.h"

#include "base/numbers.h"
#include "link/packet.h"
#include "link/pipe.h"

enum {
    US_PER_S = 1000000,
    MOST_DEBT_BYTES = 8 * BT_MAX_PACKET_BYTES
};

void bt_pacer_earn(bt_pacer *pacer, uint64_t bytes_per_s, size_t burst_bytes, uint64_t now_us) {
    uint64_t elapsed_us = BT_MIN(now_us - pacer->credited_us, (uint64_t)BT_LONGEST_FRAME_US);
    int64_t earned = (int64_t)(bytes_per_s * elapsed_us / US_PER_S);
    if (earned == 0) return;
    int64_t most = BT_MAX(earned, (int64_t)burst_bytes);
    pacer->credit_bytes = BT_MIN(pacer->credit_bytes + earned, most);
    pacer->credited_us = now_us;
}

void bt_pacer_spend(bt_pacer *pacer, size_t bytes) {
    pacer->credit_bytes = BT_MAX(pacer->credit_bytes - (int64_t)bytes, -(int64_t)MOST_DEBT_BYTES);
}

uint64_t bt_pacer_clear_us(const bt_pacer *pacer, uint64_t bytes_per_s) {
    if (pacer->credit_bytes > 0) return 0;
    uint64_t owed = (uint64_t)(BT_MAX_PACKET_BYTES - pacer->credit_bytes);
    uint64_t wait_us = BT_MIN(owed * US_PER_S / bytes_per_s, (uint64_t)BT_LONGEST_FRAME_US);
    return pacer->credited_us + BT_MAX(wait_us, (uint64_t)BT_SHORTEST_ROUND_US);
}
