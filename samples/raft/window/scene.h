/* The game as it is seen: from drawn poses, which move smoothly whatever the network does. */
#ifndef RAFT_SCENE_H
#define RAFT_SCENE_H

#include "raft/game/game.h"
#include "raft/window/paint.h"

/* It moves the camera too. */
void draw_scene(canvas *view, const game *play, double elapsed_s);

#endif
