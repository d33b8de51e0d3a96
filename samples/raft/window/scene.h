/* The game as it is seen: from drawn poses, which move smoothly whatever the network does. */
#ifndef RAFT_SCENE_H
#define RAFT_SCENE_H

#include "raft/game/game.h"
#include "raft/window/paint.h"

place place_drawn(const game *play, baton_entity entity);
/* It moves the camera too. */
void draw_scene(canvas *view, const game *play, double elapsed_s);

#endif
