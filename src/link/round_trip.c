/* The smoothing is that of RFC 6298. */
#include "link/round_trip.h"

#include "base/numbers.h"

enum {
    LEAST_MARGIN_US = 5000,
    LONGEST_STEP_US = 100000
};

void bt_round_trip_start(bt_round_trip *trip, uint64_t guess_us) {
    *trip = (bt_round_trip){.smoothed_us = guess_us, .deviation_us = guess_us / 8};
}

void bt_round_trip_sample(bt_round_trip *trip, uint64_t sample_us) {
    if (!trip->measured) {
        bt_round_trip_start(trip, sample_us);
        trip->measured = true;
    }

    /* One sample that spans a stall at either end says little about the path. */
    uint64_t smoothed_us = trip->smoothed_us;
    sample_us = BT_MIN(sample_us, 2 * smoothed_us + LONGEST_STEP_US);
    uint64_t error_us = BT_MAX(sample_us, smoothed_us) - BT_MIN(sample_us, smoothed_us);
    trip->deviation_us = (3 * trip->deviation_us + error_us) / 4;
    trip->smoothed_us = (7 * smoothed_us + sample_us) / 8;
}

void bt_round_trip_note_ack_delay(bt_round_trip *trip, uint64_t delay_us) {
    trip->ack_delay_us = BT_MAX(delay_us, trip->ack_delay_us * 15 / 16);
}

uint64_t bt_round_trip_overdue_us(const bt_round_trip *trip) {
    return trip->smoothed_us + 2 * trip->deviation_us + LEAST_MARGIN_US + trip->ack_delay_us;
}
