/* Entities that follow a motion, at 1 cm, and checking that another machine has them so. */
#ifndef BENCH_MOVERS_H
#define BENCH_MOVERS_H

#include "motion.h"

typedef struct movers {
    const motion *moves;
    baton_schema *schema;
    baton_type type;
    baton_field position, yaw;
    baton_entity *entities; /* For each thing in the motion. */
    size_t *present;        /* How many there were, for each frame played. */
    size_t played;          /* Frames. */
} movers;

movers movers_create(const motion *moves);
void movers_destroy(movers *cast);

/* On the host. */
void movers_play_next(movers *cast, baton_world *world);
/* Whether `world` shows a frame that has been played, to within the fields' rounding. */
bool movers_match(const movers *cast, const baton_world *world, size_t index);

#endif
