#ifndef TESTS_SWARM_FAULTS_H
#define TESTS_SWARM_FAULTS_H

#include "swarm.h"

/* Starts and ends the faults that are due. */
/* Picks the kinds that this seed uses. */
void faults_choose(swarm *self);
void faults_step(swarm *self);
void faults_end(swarm *self);
/* A live machine whose game is running, or NULL. */
peer *pick_running(swarm *self, bool host);

#endif
