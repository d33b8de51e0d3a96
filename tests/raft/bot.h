/* A player that does only what a person could. In the first run it helps to build a raft of 64
 * parts with two paddles, saves it, and once the crew is full swims out to drown. In the next it
 * has the raft rebuilt, boards it and rows out. */
#ifndef TESTS_RAFT_BOT_H
#define TESTS_RAFT_BOT_H

#include "raft/game/game.h"

enum {
    BOT_RAFT_PARTS = 64,
    BOT_PADDLES = 2
};

typedef struct sighting {
    uint64_t run;
    baton_entity raft;
    size_t crew, parts, paddles, riders;
    double x, speed;
    int64_t money, price;
} sighting;

sighting bot_look(game *self);
/* Before each frame. */
void bot_play(game *self);

#endif
