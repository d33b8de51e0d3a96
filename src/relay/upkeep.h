/* What a relay does by the clock: caps, expiry and counts. */
#ifndef BT_RELAY_UPKEEP_H
#define BT_RELAY_UPKEEP_H

#include <baton/relay.h>

enum {
    BT_UPKEEP_INTERVAL_US = 500000,
    /* A visitor's messages may cost this much a second, and that much in a burst. One costs its
     * length and BT_MESSAGE_EFFORT, which bounds the signatures that it can have checked. */
    BT_EFFORT_PER_S = 64 * 1024,
    BT_MOST_EFFORT = 1024 * 1024,
    BT_MESSAGE_EFFORT = 128
};

void bt_relay_upkeep(baton_relay *relay);

#endif
