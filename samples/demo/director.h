/* Deciding, from the reports so far, when to start an actor, to kill the host, and to stop. */
#ifndef DEMO_DIRECTOR_H
#define DEMO_DIRECTOR_H

#include "demo/tally.h"

typedef enum cue_kind {
    CUE_WAIT,
    CUE_START, /* The first actor hosts, and the others join the tally's address. */
    CUE_KILL,
    CUE_END
} cue_kind;

typedef struct cue {
    cue_kind kind;
    size_t actor;
} cue;

/* Set `story`, leave the rest zero, and add every report to `run`. */
typedef struct director {
    const script *story;
    tally run;
    int64_t farthest_tick;
    uint64_t advanced_us; /* When the story got that far. */
} director;

/* `now_us` counts from the story's start. The caller carries out the cue at once. */
cue director_cue(director *self, uint64_t now_us);

#endif
