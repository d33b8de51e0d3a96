/* A Chipmunk body for each island, on every machine. Only the host's are dynamic; the others follow
 * the world, and serve to find what is underfoot or within reach.
 *
 * The world has the motion, and the bodies borrow it for one step at a time. So velocities are put
 * by whenever the bodies turn kinematic, and a new host goes on from them like any other tick. */
#ifndef RAFT_PHYSICS_H
#define RAFT_PHYSICS_H

#include "raft/game/game.h"

void physics_open(game *self);
void physics_close(game *self);

void physics_build(game *self, baton_entity root);
void physics_hinge(game *self, baton_entity one, baton_entity other);
void physics_remove(game *self, baton_entity root);

void physics_set_live(game *self, bool live);
/* On the host it also steps, and leaves what has struck a rock in `hits`. */
void physics_tick(game *self);

/* The nearest part within that distance of a point, among LOOSE, HULL or both; or 0. */
baton_entity physics_part_near(const game *self, cpVect point, double distance, unsigned among);

#endif
