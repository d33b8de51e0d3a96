/* The parts of the link's benchmark. Each prints its rows, and is false if it missed a target. */
#ifndef BENCH_LINK_H
#define BENCH_LINK_H

#include <stdbool.h>

bool bench_link_cpu(void);
bool bench_link_loss(void);
bool bench_link_congestion(void);
bool bench_link_idle(void);
bool bench_link_flood(void);

#endif
