/* A link first searches, nearly trebling its rate each round until the rate stops rising. It then
 * cruises: one round in eight probes for more, and the next drains the queue that this built. */
#include "link/congestion.h"

#include "base/numbers.h"
#include "link/packet.h"

enum {
    US_PER_S = 1000000,
    FIRST_WINDOW_BYTES = 32 * BT_MAX_PACKET_BYTES,
    LEAST_WINDOW_BYTES = 8 * BT_MAX_PACKET_BYTES,
    MOST_WINDOW_BYTES = 1000 * BT_MAX_PACKET_BYTES, /* One ack can report them all. */
    LEAST_RATE = 8 * 1024,
    LEAST_UNTRIED_RATE = 256 * 1024,
    SHORTEST_ROUND_US = 1000,
    LONGEST_FRAME_US = 64000,
    MODEL_LIFETIME_US = 5000000, /* With no backlog for this long, the search starts again. */

    /* Gains, in hundredths. */
    SEARCH_GAIN = 289,
    PROBE_GAIN = 125,
    DRAIN_GAIN = 75,
    WINDOW_GAIN = 200,

    PROBE_PHASE = 0,
    DRAIN_PHASE = 1,
    PHASES = 8,
    PLATEAU_ROUNDS = 3,
    MOST_DRAIN_ROUNDS = 4
};

static uint64_t bandwidth_of(const bt_congestion *congestion) {
    uint64_t best = LEAST_RATE;
    for (size_t i = 0; i < BT_RATE_ROUNDS; i++) best = BT_MAX(best, congestion->rates[i]);
    return best;
}

static uint64_t round_us_of(const bt_congestion *congestion) {
    uint64_t round_us = congestion->least_round_trip_us + congestion->ack_gap_us;
    return BT_MAX(round_us, (uint64_t)SHORTEST_ROUND_US);
}

/* What the path holds with no queue. */
static uint64_t pipe_bytes_of(const bt_congestion *congestion) {
    return bandwidth_of(congestion) * round_us_of(congestion) / US_PER_S;
}

static uint64_t window_bytes_of(const bt_congestion *congestion) {
    uint64_t gain = congestion->cruising ? WINDOW_GAIN : SEARCH_GAIN;
    uint64_t least = congestion->cruising ? LEAST_WINDOW_BYTES : FIRST_WINDOW_BYTES;
    uint64_t window = pipe_bytes_of(congestion) * gain / 100;
    return BT_MAX(least, BT_MIN(window, (uint64_t)MOST_WINDOW_BYTES));
}

static uint64_t free_pace_of(const bt_congestion *congestion) {
    uint64_t bandwidth = bandwidth_of(congestion);
    if (!congestion->cruising) {
        uint64_t first = (uint64_t)FIRST_WINDOW_BYTES * US_PER_S / round_us_of(congestion);
        return BT_MAX(bandwidth, first) * SEARCH_GAIN / 100;
    }
    if (congestion->phase == PROBE_PHASE) return bandwidth * PROBE_GAIN / 100;
    if (congestion->phase == DRAIN_PHASE) return bandwidth * DRAIN_GAIN / 100;
    return bandwidth;
}

static uint64_t capped(const bt_congestion *congestion, uint64_t bytes_per_s) {
    uint64_t cap = congestion->cap_bytes_per_s;
    return cap ? BT_MIN(bytes_per_s, cap) : bytes_per_s;
}

static uint64_t pace_of(const bt_congestion *congestion) {
    return capped(congestion, free_pace_of(congestion));
}

static void enter_phase(bt_congestion *congestion, unsigned phase) {
    congestion->phase = phase % PHASES;
    congestion->rounds_in_phase = 0;
}

static void search_again(bt_congestion *congestion) {
    congestion->cruising = false;
    congestion->plateau_rate = 0;
    congestion->rounds_in_phase = 0;
}

void bt_congestion_restart(bt_congestion *congestion, uint64_t round_trip_us) {
    *congestion = (bt_congestion){.delivered = congestion->delivered,
                                  .least_round_trip_us = round_trip_us,
                                  .credit_bytes = FIRST_WINDOW_BYTES,
                                  .cap_bytes_per_s = congestion->cap_bytes_per_s};
}

void bt_congestion_set_cap(bt_congestion *congestion, uint64_t bytes_per_s) {
    congestion->cap_bytes_per_s = bytes_per_s;
}

void bt_congestion_begin_flush(bt_congestion *congestion, uint64_t now_us) {
    if (congestion->cruising && now_us - congestion->backlogged_us > MODEL_LIFETIME_US) {
        search_again(congestion);
    }
    /* A whole frame's worth may go at once, since nothing can be sent between frames. */
    uint64_t elapsed_us = BT_MIN(now_us - congestion->credited_us, (uint64_t)LONGEST_FRAME_US);
    int64_t earned = (int64_t)(pace_of(congestion) * elapsed_us / US_PER_S);
    int64_t most = BT_MAX(earned, (int64_t)FIRST_WINDOW_BYTES);
    if (earned == 0) return;
    congestion->credit_bytes = BT_MIN(congestion->credit_bytes + earned, most);
    congestion->credited_us = now_us;
}

bt_delivery bt_congestion_sent(bt_congestion *congestion, size_t bytes, size_t in_flight_bytes,
                               uint64_t now_us) {
    int64_t left = congestion->credit_bytes - (int64_t)bytes;
    congestion->credit_bytes = BT_MAX(left, -(int64_t)LEAST_WINDOW_BYTES);
    /* Time with nothing to deliver must not count against the path. */
    if (in_flight_bytes == 0 && now_us - congestion->delivered.at_us > LONGEST_FRAME_US) {
        congestion->delivered.at_us = now_us;
    }
    return congestion->delivered;
}

void bt_congestion_end_flush(bt_congestion *congestion, bool backlogged, uint64_t now_us) {
    congestion->backlogged = backlogged;
    if (backlogged) congestion->backlogged_us = now_us;
}

uint64_t bt_congestion_clear_us(const bt_congestion *congestion, size_t in_flight_bytes) {
    if (in_flight_bytes >= window_bytes_of(congestion)) return UINT64_MAX;
    if (congestion->credit_bytes > 0) return 0;
    uint64_t owed = (uint64_t)(BT_MAX_PACKET_BYTES - congestion->credit_bytes);
    uint64_t wait_us = owed * US_PER_S / pace_of(congestion);
    wait_us = BT_MIN(wait_us, (uint64_t)LONGEST_FRAME_US);
    return congestion->credited_us + BT_MAX(wait_us, (uint64_t)SHORTEST_ROUND_US);
}

static void end_round(bt_congestion *congestion) {
    uint64_t bandwidth = bandwidth_of(congestion);
    congestion->rate_at = (congestion->rate_at + 1) % BT_RATE_ROUNDS;
    congestion->rates[congestion->rate_at] = 0;
    congestion->rounds_in_phase++;

    if (congestion->cruising) {
        if (congestion->phase != DRAIN_PHASE || congestion->rounds_in_phase >= MOST_DRAIN_ROUNDS) {
            enter_phase(congestion, congestion->phase + 1);
        }
    } else if (bandwidth >= congestion->plateau_rate) {
        congestion->plateau_rate = bandwidth * PROBE_GAIN / 100;
        congestion->rounds_in_phase = 0;
    } else if (congestion->rounds_in_phase >= PLATEAU_ROUNDS) {
        congestion->cruising = true;
        enter_phase(congestion, DRAIN_PHASE);
    }
}

void bt_congestion_acked(bt_congestion *congestion, const bt_delivery_report *report,
                         uint64_t now_us) {
    uint64_t gap_us = BT_MIN(now_us - congestion->delivered.at_us, (uint64_t)LONGEST_FRAME_US);
    if (gap_us) congestion->ack_gap_us = BT_MAX(gap_us, congestion->ack_gap_us * 7 / 8);
    congestion->least_round_trip_us = report->least_round_trip_us;
    congestion->delivered.bytes += report->bytes;
    congestion->delivered.at_us = now_us;

    /* Only rounds with a backlog show the path's limit, so only they age the model. */
    if (report->backlogged && report->then.bytes >= congestion->round_end_bytes) {
        congestion->round_end_bytes = congestion->delivered.bytes;
        end_round(congestion);
    }
    uint64_t interval_us = BT_MAX(now_us - report->then.at_us, (uint64_t)SHORTEST_ROUND_US);
    uint64_t rate = (congestion->delivered.bytes - report->then.bytes) * US_PER_S / interval_us;
    congestion->rates[congestion->rate_at] = BT_MAX(congestion->rates[congestion->rate_at], rate);

    if (congestion->cruising && congestion->phase == DRAIN_PHASE &&
        report->in_flight_bytes <= pipe_bytes_of(congestion)) {
        enter_phase(congestion, DRAIN_PHASE + 1);
    }
}

uint64_t bt_congestion_rate_bytes_per_s(const bt_congestion *congestion) {
    uint64_t bandwidth = bandwidth_of(congestion);
    uint64_t untried = BT_MAX(2 * bandwidth, (uint64_t)LEAST_UNTRIED_RATE);
    return capped(congestion, congestion->cruising ? bandwidth : untried);
}
