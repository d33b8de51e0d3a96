/* What the host does in each tick. It looks at the world for what is due, and remembers nothing, so
 * it does the right thing on a new host, in a new run and for a new player alike. */
#ifndef RAFT_RULES_H
#define RAFT_RULES_H

#include "raft/game/game.h"

void rules_tick(game *self);

#endif
