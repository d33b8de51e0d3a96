/* Every kind is blended along a straight line. For a rotation that is not quite an even turn, but
 * between two sends the difference is far below what the field's bits can show. */
#include "replicate/trail.h"

#include <math.h>
#include <string.h>

static const double TURN = 6.283185307179586;

static double dot(const bt_parts *a, const bt_parts *b) {
    double sum = 0;
    for (size_t i = 0; i < BT_MAX_PARTS; i++) sum += a->of[i] * b->of[i];
    return sum;
}

bt_parts bt_parts_plus(const bt_parts *parts, double share, const bt_parts *more) {
    bt_parts sum;
    for (size_t i = 0; i < BT_MAX_PARTS; i++) sum.of[i] = parts->of[i] + (share * more->of[i]);
    return sum;
}

bt_parts bt_parts_near(baton_kind kind, const bt_parts *parts, const bt_parts *near) {
    if (kind == BATON_KIND_ANGLE) {
        return (bt_parts){{near->of[0] + remainder(parts->of[0] - near->of[0], TURN)}};
    }
    bool opposite = kind == BATON_KIND_QUAT && dot(parts, near) < 0;
    return opposite ? bt_parts_plus(&(bt_parts){0}, -1, parts) : *parts;
}

baton_value bt_parts_value(baton_kind kind, const bt_parts *parts) {
    bt_parts tidy = *parts;
    if (kind == BATON_KIND_ANGLE) tidy.of[0] = remainder(tidy.of[0], TURN);
    if (kind == BATON_KIND_QUAT) {
        double length = sqrt(dot(parts, parts));
        tidy = length > 0 ? bt_parts_plus(&(bt_parts){0}, 1 / length, parts)
                          : (bt_parts){{0, 0, 0, 1}};
    }
    baton_value value = {.kind = kind};
    memcpy(value.as.numbers, tidy.of, sizeof tidy.of);
    return value;
}

void bt_trail_start(bt_trail *trail, baton_kind kind, double tick, const bt_parts *parts) {
    trail->kind = kind;
    trail->count = 1;
    trail->stops[0] = (bt_stop){tick, *parts, true};
}

/* The oldest if it has been passed, and otherwise the one whose neighbours are closest. */
static size_t least_needed(const bt_trail *trail, double needed_tick) {
    const bt_stop *stops = trail->stops;
    if (stops[1].tick <= needed_tick) return 0;
    size_t chosen = 2;
    for (size_t i = 3; i + 1 < trail->count; i++) {
        double span = stops[i + 1].tick - stops[i - 1].tick;
        if (span < stops[chosen + 1].tick - stops[chosen - 1].tick) chosen = i;
    }
    return chosen;
}

void bt_trail_add(bt_trail *trail, bt_stop stop, double needed_tick) {
    stop.parts = bt_parts_near(trail->kind, &stop.parts, &bt_trail_last(trail)->parts);
    if (trail->count == BT_TRAIL_STOPS) {
        size_t at = least_needed(trail, needed_tick);
        trail->stops[at + 1].jump |= trail->stops[at].jump;
        trail->count--;
        memmove(&trail->stops[at], &trail->stops[at + 1], (trail->count - at) * sizeof stop);
    }
    trail->stops[trail->count++] = stop;
}

static bt_parts along(const bt_stop *from, const bt_stop *to, double tick) {
    bt_parts step = bt_parts_plus(&to->parts, -1, &from->parts);
    return bt_parts_plus(&from->parts, (tick - from->tick) / (to->tick - from->tick), &step);
}

bt_parts bt_trail_at(const bt_trail *trail, double tick, double reach_ticks) {
    const bt_stop *stop = bt_trail_last(trail);
    if (tick >= stop->tick) {
        double beyond = reach_ticks - fabs(tick - stop->tick - reach_ticks);
        return beyond <= 0 || stop->jump ? stop->parts : along(stop - 1, stop, stop->tick + beyond);
    }
    while (stop > trail->stops && stop->tick > tick) stop--;
    return stop->tick > tick || stop[1].jump ? stop->parts : along(stop, stop + 1, tick);
}
