/* Playing a recording into the world. Nothing about it is kept outside the world, so whoever is
 * host can play the next frame. */
#ifndef DEMO_PLAYBACK_H
#define DEMO_PLAYBACK_H

#include "demo/game.h"
#include "trace/trace.h"

/* Takes the walkers from the frame before `index` to the frame at it. */
baton_result playback_play(const game *rules, const trace *crowd, size_t index);

typedef struct frame_match {
    size_t walkers; /* In the world. */
    size_t strays;  /* Walkers with no row, or one that is taken, and rows with no walker. */
    double worst_m; /* The farthest that a walker is from its row. */
} frame_match;

baton_result playback_compare(const game *rules, trace_frame frame, frame_match *match);

#endif
