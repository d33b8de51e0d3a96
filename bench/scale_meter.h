/* What one session takes: its memory, and its time once it has the machine to itself.
 *
 * Viewers that run in the host's process would sweep its data out of the cache, as real ones do
 * not. So all that the host's transport gives it is recorded, and played back to a second host. */
#ifndef BENCH_SCALE_METER_H
#define BENCH_SCALE_METER_H

#include <baton/transport.h>

typedef struct meter meter;

typedef struct meter_reading {
    double processor_ms, wall_ms; /* The processor time is this thread's. */
} meter_reading;

/* Replaces `transport` with one that records it, and closes it. */
meter *meter_create(baton_transport **transport);
void meter_destroy(meter *gauge);
/* A transport that gives again what was recorded, and sends nothing. The caller closes it. */
baton_transport *meter_play_back(meter *gauge);

/* Several threads may use it at once. */
const baton_allocator *meter_allocator(const meter *gauge);
double meter_peak_mib(const meter *gauge);
/* A hash of every datagram sent since the recording, or the playing back, began. */
uint64_t meter_digest(const meter *gauge);

meter_reading meter_read(void);

#endif
