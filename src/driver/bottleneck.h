/* The two simulated links that have a capacity: a fixed rate, and a recording.
 *
 * Each is first in, first out behind a drop-tail queue, so the time at which a datagram will have
 * crossed is known when it is offered, and the queue need hold nothing. An empty queue takes any
 * datagram. Times must not fall from one offer to the next. */
#ifndef BT_DRIVER_BOTTLENECK_H
#define BT_DRIVER_BOTTLENECK_H

#include <baton/sim.h>

/* All zero is idle. */
typedef struct bt_rate_link {
    double idle_at_us; /* Fractional, or rounding would slow a fast link down. */
} bt_rate_link;

/* Moves `time_us` on to when the datagram has crossed, or is false if the queue is full. */
bool bt_rate_link_cross(bt_rate_link *link, const baton_conditions *conditions, uint32_t length,
                        uint64_t *time_us);

/* All zero is no recording, and no limit. */
typedef struct bt_trace_link {
    uint32_t *times_ms;
    size_t count;
    uint64_t offset_us;  /* Added to the true time, modulo 2^64, it gives the recording's. */
    uint64_t used_bytes; /* Of all the capacity since the recording's start, taken or missed. */
    uint32_t queue_bytes;
} bt_trace_link;

/* Replaces the recording; NULL removes it and frees its memory. Errors: ARGUMENT, MEMORY. */
baton_result bt_trace_link_set(const baton_allocator *allocator, bt_trace_link *link,
                               const baton_capacity_trace *trace, uint64_t now_us);
/* As bt_rate_link_cross. */
bool bt_trace_link_cross(bt_trace_link *link, uint32_t length, uint64_t *time_us);

#endif
