/* Walking, which the owner predicts. On a raft a walker is attached to its root, and both its place
 * and its input are relative to that. So the two ends agree, however late the raft's motion comes.
 */
#ifndef RAFT_WALKER_H
#define RAFT_WALKER_H

#include "raft/game/game.h"

#define BREATH_S 6.0

void walker_give_input(game *self);
void walker_step(game *self, baton_entity walker);
/* How long it has been in deep water. */
double walker_breath_spent(const game *self, baton_entity walker);
/* Host only. It stands on the raft if there is one, and otherwise in the pit stop. */
void walker_set_down(game *self, baton_entity walker);

#endif
