/* A simulator with three machines, each with one transport. */
#ifndef TESTS_DRIVER_TRIO_H
#define TESTS_DRIVER_TRIO_H

#include <baton/sim.h>

enum {
    A = 1,
    B = 2,
    C = 3,
    PORT = 7777
};

typedef struct trio {
    baton_sim *sim;
    baton_transport *at[C + 1]; /* By machine. */
} trio;

/* Each of these sets the size of its argument. */
trio trio_from(baton_sim_config config);
trio trio_under(baton_conditions conditions);
/* Checks that the counters account for every datagram. */
void trio_end(trio *net);

void trio_post(trio *net, baton_machine from, baton_machine to, uint32_t count, uint32_t length);
/* Lets time pass, and returns how many datagrams the machine then takes. */
size_t trio_count_after(trio *net, uint64_t elapsed_us, baton_machine machine);
/* Whether one datagram gets through within a second. */
bool trio_reaches(trio *net, baton_machine from, baton_machine to);
baton_sim_counters trio_counters(const trio *net);

#endif
