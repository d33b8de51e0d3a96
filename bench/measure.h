/* Timing a thread, weighing memory, and summing up samples. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <baton/core.h>

/* The processor time that this thread has used, in the kernel too. */
double thread_cpu_us(void);
/* Keeps `*total` at the bytes that are out. */
baton_allocator weighing_allocator(size_t *total);
/* The least sample that `share` of them do not exceed. It sorts them. */
double quantile(double *samples, size_t count, double share);

#endif
