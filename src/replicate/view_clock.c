/* Drawing needs a state from the moment that it passes the one before. So each arrival shows the
 * lag that would have been enough, with the send interval, jitter and loss all in it. Only recent
 * states count, which also follows a clock that drifts. */
#include "replicate/view_clock.h"

#include "base/numbers.h"

#include <math.h>

enum {
    OUTLIERS = 2,      /* Of the recent states, this many may come too late. */
    LONGEST_GAP = 3,   /* In intervals. Past this the host most likely had nothing to send. */
    PROMPT_STATES = 8, /* A delay is counted from the quickest of this many. */
    MOST_JITTER_US = 250000,
    RESEAT_US = 250000,
    /* Drawn time runs slow, or fast, by no more than one part in so many. */
    SLOWING = 10,
    HURRYING = 25
};

static double lag_of(const bt_view_clock *clock, double tick, uint64_t now_us) {
    return (double)(now_us - clock->first_us) -
           ((tick - (double)clock->first_tick) * clock->tick_us);
}

static double tick_at(const bt_view_clock *clock, double lag_us, uint64_t now_us) {
    return (double)clock->first_tick +
           (((double)(now_us - clock->first_us) - lag_us) / clock->tick_us);
}

static double slewed_lag_us(const bt_view_clock *clock, uint64_t now_us) {
    double elapsed_us = (double)(now_us - clock->lag_at_us);
    return fmax(clock->lag_us - (elapsed_us / HURRYING),
                fmin(clock->wanted_lag_us, clock->lag_us + (elapsed_us / SLOWING)));
}

static double least_lag_of_last(const bt_view_clock *clock, size_t count) {
    double least_us = INFINITY;
    for (size_t back = 1; back <= BT_MIN(count, clock->states); back++) {
        least_us = fmin(least_us, clock->came_lags_us[(clock->states - back) % BT_CLOCK_STATES]);
    }
    return least_us;
}

static double enough_lag_us(const bt_view_clock *clock) {
    size_t count = BT_MIN(clock->states, (size_t)BT_CLOCK_STATES);
    double highest_us[OUTLIERS + 1];
    for (size_t rank = 0; rank <= OUTLIERS; rank++) highest_us[rank] = -INFINITY;
    for (const double *needed = clock->needed_lags_us; needed < clock->needed_lags_us + count;
         needed++) {
        double lag_us = *needed;
        for (size_t rank = 0; rank <= OUTLIERS; rank++) {
            double lower_us = BT_MIN(lag_us, highest_us[rank]);
            highest_us[rank] = BT_MAX(lag_us, highest_us[rank]);
            lag_us = lower_us;
        }
    }
    return highest_us[BT_MIN(count / PROMPT_STATES, (size_t)OUTLIERS)];
}

static void record(bt_view_clock *clock, uint64_t tick, double gap_ticks, uint64_t now_us) {
    size_t at = clock->states++ % BT_CLOCK_STATES;
    double interval_us = clock->interval_ticks * clock->tick_us;
    clock->newest_tick = tick;
    clock->came_lags_us[at] = lag_of(clock, (double)tick, now_us);
    clock->needed_lags_us[at] = lag_of(clock, (double)tick - gap_ticks, now_us);
    clock->least_lag_us = least_lag_of_last(clock, BT_CLOCK_STATES);
    double most_us = least_lag_of_last(clock, PROMPT_STATES) + interval_us + MOST_JITTER_US;
    clock->wanted_lag_us = fmin(enough_lag_us(clock), most_us);
    clock->lag_at_us = now_us;
}

void bt_view_clock_start(bt_view_clock *clock, uint64_t tick_rate_hz, uint64_t state_rate_hz,
                         uint64_t tick, uint64_t now_us) {
    *clock = (bt_view_clock){.tick_us = 1e6 / (double)tick_rate_hz,
                             .interval_ticks = ceil((double)tick_rate_hz / (double)state_rate_hz),
                             .first_tick = tick,
                             .first_us = now_us};
    record(clock, tick, clock->interval_ticks, now_us);
    clock->lag_us = clock->wanted_lag_us;
}

void bt_view_clock_note(bt_view_clock *clock, uint64_t tick, uint64_t now_us) {
    if (tick <= clock->newest_tick) return;
    double gap_ticks = (double)(tick - clock->newest_tick);
    if (gap_ticks > LONGEST_GAP * clock->interval_ticks) gap_ticks = clock->interval_ticks;
    clock->lag_us = slewed_lag_us(clock, now_us);
    record(clock, tick, gap_ticks, now_us);
    if (fabs(clock->wanted_lag_us - clock->lag_us) > RESEAT_US)
        clock->lag_us = clock->wanted_lag_us;
    /* A host that stood still has shifted all its later ticks. */
    double prompt_us = least_lag_of_last(clock, PROMPT_STATES);
    if (prompt_us - clock->least_lag_us > RESEAT_US) clock->least_lag_us = prompt_us;
}

double bt_view_clock_drawn_tick(const bt_view_clock *clock, uint64_t now_us) {
    return tick_at(clock, slewed_lag_us(clock, now_us), now_us);
}

double bt_view_clock_arriving_tick(const bt_view_clock *clock, uint64_t now_us) {
    return tick_at(clock, clock->least_lag_us, now_us);
}
