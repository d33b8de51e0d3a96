/* Each link's last five minutes. They are kept with no browser open, so that one opened after
 * something went wrong still shows it. */
#ifndef BT_INSPECT_LINK_CHARTS_H
#define BT_INSPECT_LINK_CHARTS_H

#include "inspect/json.h"

#include <baton/members.h>

enum {
    BT_CHART_STEP_US = 500000,
    BT_CHART_LENGTH = 600,
    BT_MAX_CHARTS = 2 * BATON_MAX_PLAYERS /* Those of members who have gone included. */
};

typedef struct bt_link_charts {
    struct bt_link_chart *charts[BT_MAX_CHARTS];
    size_t count;
    baton_member after; /* The last whose turn it was. */
    size_t place;       /* Where the next one's chart is likely to be. */
    uint64_t step;      /* Of the newest sample, from 1. */
} bt_link_charts;

/* Takes samples if any are due: fewer, and half as often, while no one is connected. */
void bt_link_charts_sample(bt_link_charts *charts, const baton_session *session, uint64_t now_us,
                           bool is_visited);
void bt_link_charts_clear(bt_link_charts *charts);

/* The members who have gone, but still have a chart. */
json_t *bt_link_charts_list_gone(const bt_link_charts *charts, const baton_session *session);
/* That member's samples from after `after_us`, each as [time in microseconds, round trip and jitter
 * likewise, loss in millionths, bytes a second sent and received]. */
json_t *bt_link_charts_report(const bt_link_charts *charts, baton_member member, uint64_t after_us);

#endif
