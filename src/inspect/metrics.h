/* What /metrics says. docs/metrics.md lists it. */
#ifndef BT_INSPECT_METRICS_H
#define BT_INSPECT_METRICS_H

#include "kit/prose.h"

#include <baton/inspector.h>
#include <baton/status.h>

enum {
    BT_GAP_BOUNDS = 10
};

/* A histogram of the time from each tick to the next. */
typedef struct bt_tick_gaps {
    uint64_t counts[BT_GAP_BOUNDS + 1];
    uint64_t sum_us, last_us;
    bool started;
} bt_tick_gaps;

void bt_tick_gaps_note(bt_tick_gaps *gaps, uint64_t now_us);
void bt_write_tick_gaps(bt_prose *out, const bt_tick_gaps *gaps);

void bt_write_metrics(bt_prose *out, const baton_inspector *inspector);
void bt_write_link_metrics(bt_prose *out, const baton_session *session);
void bt_write_relay_metrics(bt_prose *out, const baton_relay *relay);

const char *bt_phase_name(baton_phase phase);

#endif
