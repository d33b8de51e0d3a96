/* Two stations of one stack on a simulated network, with a link between them. Each runs a frame
 * every millisecond, as a program that waits on its socket would. */
#ifndef BENCH_DUO_H
#define BENCH_DUO_H

#include "stack.h"

#include <baton/sim.h>

/* The caller sets the receiver's `on_message` and `context`. */
typedef struct duo {
    baton_sim *sim;
    station sender, receiver; /* On machines 1 and 2. */
} duo;

/* 50 ms and `loss` each way, at 50 Mbit/s. It returns once both ends have opened. */
void duo_open(duo *self, const stack *kind, double loss, uint64_t seed);
void duo_close(duo *self);
/* A further station, on a new machine. The caller runs its frames, and removes it first. */
baton_machine duo_add_station(const duo *self, station *made, const stack *kind);
void duo_remove_station(station *self);
/* Both frames, and then a millisecond. */
void duo_step(duo *self);
/* UDP payload, both ways. */
uint64_t duo_bytes_sent(const duo *self);

#endif
