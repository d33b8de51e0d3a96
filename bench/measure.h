/* Timing a thread, and summing up samples. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stddef.h>

/* The processor time that this thread has used, in the kernel too. */
double thread_cpu_us(void);
/* The least sample that `share` of them do not exceed. It sorts them. */
double quantile(double *samples, size_t count, double share);

#endif
