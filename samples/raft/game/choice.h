/* What the player's two keys would do where they stand. */
#ifndef RAFT_CHOICE_H
#define RAFT_CHOICE_H

#include "raft/game/hands.h"
#include "raft/game/levers.h"

typedef struct choice {
    baton_entity held;
    berth spot;         /* For what is held. */
    baton_entity loose; /* To pick up. */
    baton_entity fixed; /* To detach. */
    lever lever;        /* LEVERS for none. */
} choice;

choice choice_now(const game *self);
void choice_use(game *self);
void choice_undo(game *self);

#endif
