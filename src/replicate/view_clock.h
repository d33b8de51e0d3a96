/* The host's ticks on this machine's clock: which is running now, and which is to be drawn. Drawing
 * stays just far enough behind that the state after the drawn moment has nearly always come. */
#ifndef BT_REPLICATE_VIEW_CLOCK_H
#define BT_REPLICATE_VIEW_CLOCK_H

#include <baton/core.h>

enum {
    BT_CLOCK_STATES = 128
};

/* A lag is a time on this clock, less a tick's time as counted from the first state's. */
typedef struct bt_view_clock {
    double tick_us, interval_ticks; /* One tick, and the usual step from a state to the next. */
    uint64_t first_tick, first_us;
    uint64_t newest_tick;
    /* For each recent state: its lag as it came, and that of the state before it at that time. */
    double came_lags_us[BT_CLOCK_STATES], needed_lags_us[BT_CLOCK_STATES];
    size_t states;
    double least_lag_us, wanted_lag_us;
    double lag_us; /* Of drawing, at `lag_at_us`. From there it slews to what is wanted. */
    uint64_t lag_at_us;
} bt_view_clock;

/* At the first state from a host. */
void bt_view_clock_start(bt_view_clock *clock, uint64_t tick_rate_hz, uint64_t state_rate_hz,
                         uint64_t tick, uint64_t now_us);
void bt_view_clock_note(bt_view_clock *clock, uint64_t tick, uint64_t now_us);

double bt_view_clock_drawn_tick(const bt_view_clock *clock, uint64_t now_us);
/* The tick whose state would arrive now by the quickest way. */
double bt_view_clock_arriving_tick(const bt_view_clock *clock, uint64_t now_us);

#endif
