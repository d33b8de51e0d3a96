/* Each pit stop has two levers. One saves the raft as a blueprint, and the other rebuilds it. */
#ifndef RAFT_LEVERS_H
#define RAFT_LEVERS_H

#include "raft/game/game.h"

typedef enum lever {
    SAVE_LEVER,
    REBUILD_LEVER,
    LEVERS
} lever;

enum {
    BASE_PRICE = 20,
    PART_PRICE = 5
};

/* In the pit stop that is nearest to `x`. */
cpVect lever_position(const game *self, lever which, double x);
cpVect slipway_position(const game *self, double x);

/* It comes from the world alone, so every machine shows the same. 0 if nothing is saved. */
int64_t levers_price(const game *self);
/* On the host. Returns NULL, or why not. */
const char *levers_serve(game *self, baton_player player, lever which);

#endif
