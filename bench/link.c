/* The link by itself, beside ENet. */
#include "link.h"

#include "benchmarks.h"
#include "results.h"
#include "stack.h"

#include <stdio.h>

bool bench_link(void) {
    results_print_heading();
    if (!enet_stack()) results_print_skipped("ENet", "this build was made without libenet-dev");
    bool met = bench_link_cpu();
    met &= bench_link_loss();
    met &= bench_link_congestion();
    met &= bench_link_idle();
    met &= bench_link_flood();
    putchar('\n');
    return met;
}
