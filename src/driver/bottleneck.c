/* A recording is treated as one endless run of bytes, 1,500 to a chance: several small datagrams
 * share a chance, a large one may straddle two, and a chance that finds no datagram is gone. */
#include "driver/bottleneck.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/sized.h"

#include <math.h>
#include <string.h>

enum {
    HEADER_BYTES = 28, /* IPv4 and UDP. */
    CHANCE_BYTES = 1500,
    DEFAULT_TRACE_QUEUE_BYTES = 256 * 1024
};

bool bt_rate_link_cross(bt_rate_link *link, const baton_conditions *conditions, uint32_t length,
                        uint64_t *time_us) {
    if (conditions->bandwidth_bytes_per_s == 0) return true;
    double us_per_byte = 1e6 / conditions->bandwidth_bytes_per_s;
    double now_us = (double)*time_us;
    double done_us = BT_MAX(now_us, link->idle_at_us) + (length + HEADER_BYTES) * us_per_byte;
    if (link->idle_at_us > now_us && done_us - now_us > conditions->queue_bytes * us_per_byte) {
        return false;
    }
    link->idle_at_us = done_us;
    *time_us = (uint64_t)ceil(done_us);
    return true;
}

static baton_result check_times(const baton_capacity_trace *trace) {
    if (!trace->times_ms || trace->count == 0 || trace->times_ms[trace->count - 1] == 0) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a capacity trace must end with a time above 0 ms.");
    }
    for (size_t i = 1; i < trace->count; i++) {
        if (trace->times_ms[i] < trace->times_ms[i - 1]) {
            return BT_FAIL(BATON_ERROR_ARGUMENT,
                           "a capacity trace's times must not fall, but times_ms[%zu] is %lu after "
                           "%lu.",
                           i, (unsigned long)trace->times_ms[i],
                           (unsigned long)trace->times_ms[i - 1]);
        }
    }
    return BATON_OK;
}

baton_result bt_trace_link_set(const baton_allocator *allocator, bt_trace_link *link,
                               const baton_capacity_trace *trace, uint64_t now_us) {
    bt_trace_link made = {0};
    if (trace) {
        baton_capacity_trace given;
        BT_TRY(bt_sized_read(&given, sizeof given, trace, "baton_capacity_trace"));
        BT_TRY(check_times(&given));
        made.times_ms = bt_resize(allocator, NULL, given.count, sizeof *made.times_ms);
        if (!made.times_ms) return BATON_ERROR_MEMORY;
        memcpy(made.times_ms, given.times_ms, given.count * sizeof *made.times_ms);
        made.count = given.count;
        made.offset_us = (uint64_t)given.start_ms * 1000 - now_us;
        made.queue_bytes = given.queue_bytes ? given.queue_bytes : DEFAULT_TRACE_QUEUE_BYTES;
    }
    bt_free(allocator, link->times_ms);
    *link = made;
    return BATON_OK;
}

static uint64_t time_of_chance_ms(const bt_trace_link *link, uint64_t chance) {
    uint64_t period_ms = link->times_ms[link->count - 1];
    return chance / link->count * period_ms + link->times_ms[chance % link->count];
}

static uint64_t first_chance_from(const bt_trace_link *link, uint64_t time_ms) {
    /* A whole number of periods is the end of a lap, whose last chances fall at that very time. */
    uint64_t period_ms = link->times_ms[link->count - 1];
    uint64_t laps = time_ms ? (time_ms - 1) / period_ms : 0;
    uint64_t into_lap_ms = time_ms - laps * period_ms;
    size_t low = 0;
    for (size_t high = link->count - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (link->times_ms[middle] < into_lap_ms) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return laps * link->count + low;
}

bool bt_trace_link_cross(bt_trace_link *link, uint32_t length, uint64_t *time_us) {
    if (link->count == 0) return true;
    uint64_t time_ms = (*time_us + link->offset_us + 999) / 1000;
    uint64_t past_bytes = first_chance_from(link, time_ms) * CHANCE_BYTES;
    uint64_t end_bytes = BT_MAX(past_bytes, link->used_bytes) + length + HEADER_BYTES;
    if (link->used_bytes > past_bytes && end_bytes - past_bytes > link->queue_bytes) return false;
    link->used_bytes = end_bytes;
    *time_us = time_of_chance_ms(link, (end_bytes - 1) / CHANCE_BYTES) * 1000 - link->offset_us;
    return true;
}
