/* Two brakes. The window is FAST TCP's (Wei and others, 2006): what the empty path holds at the
 * present rate, and a surplus that waits in the queue. The surplus grows more slowly than the rate,
 * and all senders see one queue, so their rates draw level. A path with too little buffer shows no
 * queue, and there the pace brakes, as in BBR: it keeps to the bandwidth but for a probe. */
#include "link/congestion.h"

#include "base/numbers.h"
#include "link/packet.h"

#include <math.h>

enum {
    US_PER_S = 1000000,
    FIRST_WINDOW_BYTES = 32 * BT_MAX_PACKET_BYTES,
    LEAST_WINDOW_BYTES = 3 * BT_MAX_PACKET_BYTES,
    MOST_WINDOW_BYTES = 1000 * BT_MAX_PACKET_BYTES, /* One ack can report them all. */
    BURST_BYTES = 4 * BT_MAX_PACKET_BYTES,
    LEAST_OFFERED_RATE = 6 * 1024, /* Less would split small frames, only to save a few bytes. */
    LEAST_UNTRIED_RATE = 256 * 1024,

    /* The queue that a transfer keeps at 1 MB/s. At a quarter of that rate it is twice as long. */
    QUEUE_US = 28000,
    SLACK_US = 10000,        /* A shorter queue cannot be told from jitter. */
    SEARCH_QUEUE_US = 40000, /* A longer one ends a search. */
    REST_US = 200000,
    REST_INTERVAL_US = 5000000,
    LIMIT_LIFETIME_US = 10000000, /* Untried for this long, a limit is searched for again. */

    /* Gains, in hundredths. */
    SEARCH_GAIN = 289,
    PROBE_GAIN = 150,
    RISE_GAIN = 125, /* A search or a probe goes on while it finds this much more. */
    DRAIN_GAIN = 75,
    REST_GAIN = 50
};

static const struct {
    uint16_t pace_gain;
    uint8_t rounds;
    bt_gait next;
} gaits[] = {
    [BT_SEARCHING] = {SEARCH_GAIN, 3, BT_DRAINING}, [BT_QUEUEING] = {PROBE_GAIN, 3, BT_PROBING},
    [BT_RESTING] = {100, 2, BT_QUEUEING},           [BT_CRUISING] = {100, 5, BT_PROBING},
    [BT_PROBING] = {PROBE_GAIN, 2, BT_DRAINING},    [BT_DRAINING] = {DRAIN_GAIN, 4, BT_CRUISING}};

static uint64_t scaled(uint64_t value, uint64_t gain) {
    return value * gain / 100;
}

static uint64_t bytes_in(uint64_t span_us, uint64_t bytes_per_s) {
    return bytes_per_s * span_us / US_PER_S;
}

/* What the path holds with no queue. */
static uint64_t capacity_of(const bt_pipe *pipe) {
    return bytes_in(bt_pipe_round_us(pipe), pipe->bandwidth);
}

static uint64_t window_of(const bt_congestion *congestion) {
    uint64_t window = congestion->window_bytes;
    if (congestion->gait == BT_RESTING) window = scaled(window, REST_GAIN);
    if (congestion->gait == BT_SEARCHING) {
        window = scaled(capacity_of(&congestion->pipe), SEARCH_GAIN);
        window = BT_MAX(window, (uint64_t)FIRST_WINDOW_BYTES);
    }
    return BT_MAX(BT_MIN(window, (uint64_t)MOST_WINDOW_BYTES), (uint64_t)LEAST_WINDOW_BYTES);
}

static uint64_t capped(const bt_congestion *congestion, uint64_t bytes_per_s) {
    uint64_t cap = congestion->cap_bytes_per_s;
    return cap ? BT_MIN(bytes_per_s, cap) : bytes_per_s;
}

static uint64_t pace_of(const bt_congestion *congestion) {
    uint64_t rate = congestion->pipe.bandwidth;
    if (congestion->gait == BT_SEARCHING) {
        uint64_t round_us = bt_pipe_round_us(&congestion->pipe);
        rate = BT_MAX(rate, (uint64_t)FIRST_WINDOW_BYTES * US_PER_S / round_us);
    }
    return capped(congestion, scaled(rate, gaits[congestion->gait].pace_gain));
}

static void enter(bt_congestion *congestion, bt_gait gait) {
    congestion->gait = gait;
    congestion->rounds = 0;
    congestion->rate_to_beat = scaled(congestion->pipe.bandwidth, RISE_GAIN);
}

void bt_congestion_restart(bt_congestion *congestion, uint64_t round_trip_us) {
    *congestion = (bt_congestion){.pipe = congestion->pipe,
                                  .pacer.credit_bytes = FIRST_WINDOW_BYTES,
                                  .cap_bytes_per_s = congestion->cap_bytes_per_s};
    bt_pipe_restart(&congestion->pipe, round_trip_us);
}

void bt_congestion_set_cap(bt_congestion *congestion, uint64_t bytes_per_s) {
    congestion->cap_bytes_per_s = bytes_per_s;
}

void bt_congestion_begin_flush(bt_congestion *congestion, uint64_t now_us) {
    bool searching = congestion->gait == BT_SEARCHING;
    if (!searching && now_us - congestion->tried_us > LIMIT_LIFETIME_US) {
        enter(congestion, BT_SEARCHING);
    }
    size_t burst_bytes = searching ? FIRST_WINDOW_BYTES : BURST_BYTES;
    /* Most links send little, and need not have their pace worked out. */
    if (searching && congestion->pacer.credit_bytes == FIRST_WINDOW_BYTES) {
        congestion->pacer.credited_us = now_us;
        return;
    }
    bt_pacer_earn(&congestion->pacer, pace_of(congestion), burst_bytes, now_us);
}

void bt_congestion_end_flush(bt_congestion *congestion, bool backlogged) {
    congestion->backlogged = backlogged;
}

uint64_t bt_congestion_clear_us(const bt_congestion *congestion, size_t in_flight_bytes) {
    if (in_flight_bytes >= window_of(congestion)) return UINT64_MAX;
    return bt_pacer_clear_us(&congestion->pacer, pace_of(congestion));
}

/* State goes stale in a queue, so a link with no transfer keeps half as long a one. */
static uint64_t surplus_of(const bt_pipe *pipe, uint64_t rate, bool backlogged) {
    double megabytes_per_s = (double)BT_MAX(rate, pipe->bandwidth) / 1e6;
    uint64_t queue_us = (uint64_t)(QUEUE_US / sqrt(megabytes_per_s));
    return bytes_in(backlogged ? queue_us : queue_us / 2, rate);
}

/* In one round the window falls all the way to what is wanted, or rises half the way. */
static void steer(bt_congestion *congestion, const bt_delivery_report *report) {
    const bt_pipe *pipe = &congestion->pipe;
    uint64_t window = window_of(congestion);
    uint64_t round_us = bt_pipe_round_us(pipe);
    uint64_t trip_us = BT_MAX(bt_pipe_latest_trip_us(pipe), 1);
    uint64_t surplus =
        surplus_of(pipe, window * US_PER_S / BT_MAX(trip_us, round_us), report->backlogged);
    uint64_t wanted = BT_MIN(window * round_us / trip_us, scaled(window, RISE_GAIN));
    if (congestion->gait == BT_PROBING) wanted = scaled(window, PROBE_GAIN);
    wanted += surplus;

    uint64_t acked = BT_MIN(report->bytes, window);
    if (wanted < window) {
        window -= (window - wanted) * acked / window;
    } else {
        window += (wanted - window) * acked / window / 2;
    }
    congestion->window_bytes = BT_MIN(window, 2 * capacity_of(pipe) + surplus);
}

static void end_round(bt_congestion *congestion, uint64_t now_us) {
    bt_pipe *pipe = &congestion->pipe;
    bt_gait gait = congestion->gait;
    bool pressed = congestion->pressed;
    congestion->pressed = false;
    if (gait == BT_SEARCHING && !pressed) return;

    congestion->rounds++;
    bool seeking = gait == BT_SEARCHING || gait == BT_PROBING;
    if (seeking && pipe->bandwidth >= congestion->rate_to_beat) enter(congestion, gait);
    if (pressed && gait != BT_RESTING) bt_pipe_age(pipe);

    /* A standing queue would in time pass for the path's own delay. When one sender rests, those
     * beside it time the path too. */
    uint64_t since_rest_us = now_us - congestion->rested_us;
    if (gait != BT_SEARCHING && since_rest_us > REST_INTERVAL_US &&
        now_us - pipe->empty_at_us > REST_INTERVAL_US) {
        congestion->rested_us = now_us;
        enter(congestion, BT_RESTING);
    } else if (congestion->rounds >= gaits[gait].rounds && since_rest_us >= REST_US) {
        enter(congestion, gaits[gait].next);
    }
}

/* Unreliable messages never wait, so that too many were sent shows only in what became of them. */
static bool is_overfull(const bt_pipe *pipe, const bt_delivery_report *report) {
    if (report->in_flight_bytes <= LEAST_WINDOW_BYTES) return false;
    if (report->loss > 1.0 / 3) return true;
    uint64_t held = bytes_in(bt_pipe_round_us(pipe) + SLACK_US, pipe->latest_rate);
    return bt_pipe_queue_us(pipe) > SLACK_US && report->in_flight_bytes - LEAST_WINDOW_BYTES > held;
}

void bt_congestion_acked(bt_congestion *congestion, const bt_delivery_report *report,
                         uint64_t now_us) {
    bt_pipe *pipe = &congestion->pipe;
    bool round_ended = bt_pipe_note_delivery(pipe, report->bytes, report->then, now_us);
    bool overfull = is_overfull(pipe, report);
    congestion->pressed |= report->backlogged || overfull;
    if (congestion->gait == BT_SEARCHING && !congestion->pressed) return;
    if (congestion->pressed || pipe->latest_rate > pipe->bandwidth / 2) {
        congestion->tried_us = now_us;
    }

    if (congestion->gait == BT_SEARCHING) {
        congestion->window_bytes = scaled(capacity_of(pipe), RISE_GAIN);
    } else if (congestion->gait != BT_RESTING) {
        steer(congestion, report);
    }
    if (round_ended) end_round(congestion, now_us);

    uint64_t queue_us = bt_pipe_queue_us(pipe);
    if (congestion->gait == BT_SEARCHING) {
        if (overfull && queue_us > SEARCH_QUEUE_US) enter(congestion, BT_QUEUEING);
    } else if (congestion->gait != BT_RESTING && queue_us > SLACK_US) {
        enter(congestion, BT_QUEUEING);
    } else if (congestion->gait == BT_DRAINING && report->in_flight_bytes <= capacity_of(pipe)) {
        enter(congestion, BT_CRUISING);
    }
}

uint64_t bt_congestion_rate_bytes_per_s(const bt_congestion *congestion, size_t in_flight_bytes) {
    const bt_pipe *pipe = &congestion->pipe;
    uint64_t window = window_of(congestion);
    uint64_t rate = BT_MAX(2 * pipe->bandwidth, (uint64_t)LEAST_UNTRIED_RATE);
    if (congestion->gait != BT_SEARCHING) {
        uint64_t pace = pace_of(congestion);
        rate = window * US_PER_S / (bt_pipe_round_us(pipe) + bt_pipe_queue_us(pipe));
        rate = BT_MIN(rate, pace);
    }
    /* From one window in flight to two, the rate falls to nothing. */
    uint64_t room = 2 * window - BT_MIN(BT_MAX(in_flight_bytes, window), 2 * window);
    return capped(congestion, BT_MAX(rate * room / window, (uint64_t)LEAST_OFFERED_RATE));
}
