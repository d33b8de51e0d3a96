/* The water, its banks and its rocks. */
#ifndef RAFT_SCENERY_H
#define RAFT_SCENERY_H

#include "raft/game/river.h"
#include "raft/window/paint.h"

#define GRASS 0x6FA657FF
#define SHADOW 0x06222E45

void draw_scenery(const canvas *view, const river *water);
/* Some river, for behind a menu. */
void draw_backdrop(canvas *view);

#endif
