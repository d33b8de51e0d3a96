/* The benchmarks. Each prints its table, and is false if it missed a target. */
#ifndef BENCH_BENCHMARKS_H
#define BENCH_BENCHMARKS_H

#include <stdbool.h>

bool bench_assembly(void);
bool bench_bytes(void);
bool bench_columns(void);
bool bench_drawn(void);
bool bench_link(void);
bool bench_rollback(void);
bool bench_save(void);
bool bench_scale(void);
bool bench_relay(void);
bool bench_takeover(void);
bool bench_transfer(void);

#endif
