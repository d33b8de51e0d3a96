/* Made-up movement on a plane, at 20 Hz. In each tick a wanderer has a 5% chance to want a new
 * direction, at 3 m/s, and its velocity moves a fifteenth of the way to the wanted one. */
#ifndef BENCH_WANDER_H
#define BENCH_WANDER_H

#include <baton/fields.h>
#include <baton/maths.h>

enum {
    WANDER_RATE_HZ = 20,
    WANDER_YAW_BITS = 10
};

typedef struct wanderer {
    baton_vec2 position, velocity, wanted;
} wanderer;

/* Somewhere in a square of this side, and already at full speed. */
wanderer wanderer_start(baton_random *random, double side_m);
void wanderer_step(wanderer *one, baton_random *random);
/* It faces the way that it moves. */
double wanderer_yaw(const wanderer *one);

#endif
