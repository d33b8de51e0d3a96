/* The words over the scene. */
#ifndef RAFT_HUD_H
#define RAFT_HUD_H

#include "raft/game/game.h"
#include "raft/window/paint.h"

/* All zero at first. */
typedef struct hud {
    unsigned notices;
    double notice_until_s;
} hud;

void draw_hud(hud *self, const canvas *view, const game *play);

#endif
