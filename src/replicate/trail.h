/* The recent values of one field, and the value between and beyond them. */
#ifndef BT_REPLICATE_TRAIL_H
#define BT_REPLICATE_TRAIL_H

#include <baton/schema.h>

enum {
    BT_TRAIL_STOPS = 12,
    BT_MAX_PARTS = 4
};

/* The parts that a kind lacks are zero. */
typedef struct bt_parts {
    double of[BT_MAX_PARTS];
} bt_parts;

typedef struct bt_stop {
    double tick;
    bt_parts parts;
    bool jump; /* It was not reached by moving. */
} bt_stop;

typedef struct bt_trail {
    baton_kind kind;
    uint32_t count;
    bt_stop stops[BT_TRAIL_STOPS]; /* Oldest first. */
} bt_trail;

void bt_trail_start(bt_trail *trail, baton_kind kind, double tick, const bt_parts *parts);
/* Adds a stop later than the rest. Those from `needed_tick` on are kept, or thinned out. */
void bt_trail_add(bt_trail *trail, bt_stop stop, double needed_tick);

static inline const bt_stop *bt_trail_last(const bt_trail *trail) {
    return &trail->stops[trail->count - 1];
}

/* Past the last stop, it goes on at its last speed for `reach_ticks`, and in as long again comes
 * back. The result is not yet wrapped or of length 1. */
bt_parts bt_trail_at(const bt_trail *trail, double tick, double reach_ticks);

/* The same angle or rotation as `parts`, written so that a straight line from `near` to it is the
 * short way round. */
bt_parts bt_parts_near(baton_kind kind, const bt_parts *parts, const bt_parts *near);
bt_parts bt_parts_plus(const bt_parts *parts, double share, const bt_parts *more);
baton_value bt_parts_value(baton_kind kind, const bt_parts *parts);

#endif
