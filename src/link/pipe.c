/* The bandwidth and the empty round trip are filtered as in BBR (Cardwell and others, 2016). */
#include "link/pipe.h"

#include "base/numbers.h"

enum {
    US_PER_S = 1000000,
    LEAST_RATE = 4 * 1024,
    PERIOD_US = 10000000,
    USUAL_FRAME_US = 16000,
    GAP_STEP_US = 100,
    EMPTY_MARGIN_US = 2000
};

void bt_pipe_restart(bt_pipe *pipe, uint64_t round_trip_us) {
    *pipe = (bt_pipe){.delivered = pipe->delivered,
                      .bandwidth = LEAST_RATE,
                      .ack_gap_us = USUAL_FRAME_US,
                      .empty_trips_us = {round_trip_us, UINT64_MAX}};
}

bt_delivered bt_pipe_mark(bt_pipe *pipe, bool idle, uint64_t now_us) {
    /* Time with nothing to deliver must not count against the path. */
    if (idle && now_us - pipe->delivered.at_us > BT_LONGEST_FRAME_US)
        pipe->delivered.at_us = now_us;
    return pipe->delivered;
}

static uint64_t empty_trip_us_of(const bt_pipe *pipe) {
    return BT_MIN(pipe->empty_trips_us[0], pipe->empty_trips_us[1]);
}

void bt_pipe_note_round_trip(bt_pipe *pipe, uint64_t sample_us, uint64_t now_us) {
    if (now_us >= pipe->period_end_us) {
        /* The first sample replaces the guess. */
        pipe->empty_trips_us[1] = pipe->period_end_us ? pipe->empty_trips_us[0] : sample_us;
        pipe->empty_trips_us[0] = sample_us;
        pipe->period_end_us = now_us + PERIOD_US;
    }
    pipe->empty_trips_us[0] = BT_MIN(pipe->empty_trips_us[0], sample_us);
    if (sample_us <= empty_trip_us_of(pipe) + EMPTY_MARGIN_US) pipe->empty_at_us = now_us;
    pipe->trip_at = (pipe->trip_at + 1) % BT_RECENT_TRIPS;
    pipe->recent_trips_us[pipe->trip_at] = sample_us;
}

bool bt_pipe_note_delivery(bt_pipe *pipe, size_t bytes, bt_delivered then, uint64_t now_us) {
    uint64_t gap_us = BT_MIN(now_us - pipe->delivered.at_us, (uint64_t)BT_LONGEST_FRAME_US);
    /* Longer gaps are mostly the path's doing, so the estimate is slow to follow them. */
    if (gap_us) pipe->ack_gap_us = BT_MIN(gap_us, pipe->ack_gap_us * 33 / 32 + GAP_STEP_US);
    pipe->delivered = (bt_delivered){pipe->delivered.bytes + bytes, now_us};

    uint64_t interval_us = BT_MAX(now_us - then.at_us, (uint64_t)BT_SHORTEST_ROUND_US);
    pipe->latest_rate = (pipe->delivered.bytes - then.bytes) * US_PER_S / interval_us;
    pipe->rates[pipe->rate_at] = BT_MAX(pipe->rates[pipe->rate_at], pipe->latest_rate);
    pipe->bandwidth = BT_MAX(pipe->bandwidth, pipe->latest_rate);

    if (then.bytes < pipe->round_end_bytes) return false;
    pipe->round_end_bytes = pipe->delivered.bytes;
    return true;
}

void bt_pipe_age(bt_pipe *pipe) {
    pipe->rate_at = (pipe->rate_at + 1) % BT_RATE_ROUNDS;
    pipe->rates[pipe->rate_at] = 0;
    pipe->bandwidth = LEAST_RATE;
    for (size_t i = 0; i < BT_RATE_ROUNDS; i++)
        pipe->bandwidth = BT_MAX(pipe->bandwidth, pipe->rates[i]);
}

uint64_t bt_pipe_round_us(const bt_pipe *pipe) {
    return BT_MAX(empty_trip_us_of(pipe) + pipe->ack_gap_us, (uint64_t)BT_SHORTEST_ROUND_US);
}

uint64_t bt_pipe_latest_trip_us(const bt_pipe *pipe) {
    return pipe->recent_trips_us[pipe->trip_at];
}

/* The least of a few trips, since a queue delays them all and jitter only some. */
uint64_t bt_pipe_queue_us(const bt_pipe *pipe) {
    uint64_t trip_us = UINT64_MAX;
    for (size_t i = 0; i < BT_RECENT_TRIPS; i++)
        trip_us = BT_MIN(trip_us, pipe->recent_trips_us[i]);
    uint64_t round_us = bt_pipe_round_us(pipe);
    return BT_MAX(trip_us, round_us) - round_us;
}
