/* The table that every benchmark prints: Baton, its target and its peers, side by side. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include <math.h>
#include <stdbool.h>

/* For `at_most`, in a row that only reports. */
#define NO_TARGET INFINITY

typedef struct result {
    const char *workload, *setting;
    double measured, at_most;
    const char *peers; /* NULL where none has a figure. */
} result;

void results_print_heading(void);
/* False if the target is missed. */
bool results_print(const result *row);
void results_print_skipped(const char *workload, const char *reason);

#endif
