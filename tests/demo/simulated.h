/* The demo's story on the simulator, with a machine for each actor. */
#ifndef TESTS_DEMO_SIMULATED_H
#define TESTS_DEMO_SIMULATED_H

#include <baton/sim.h>

#include "demo/director.h"

/* Returns once the story is over. What happened is then in the director's tally. */
void simulate(director *show, const baton_conditions *conditions);

/* A small crowd that lasts the story at 30 Hz. The caller frees it. */
trace small_crowd(uint64_t seed);

/* Fails the test, and prints the figures, unless the run kept every promise. */
void assert_passes(const director *show);

#endif
