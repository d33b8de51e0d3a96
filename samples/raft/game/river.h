/* The river is a function of the run's seed, so none of it is sent. Each machine streams in the
 * chunks around the raft. */
#ifndef RAFT_RIVER_H
#define RAFT_RIVER_H

#include "raft/game/plane.h"

enum {
    CHUNK_METRES = 32,
    CHUNKS_BEHIND = 2,
    CHUNKS_KEPT = 6,
    CHUNKS_A_STOP =
        6, /* The first of each so many is a pit stop: calm, and shallow enough to wade. */
    MAX_ROCKS = 6,
    BANK_SEGMENTS = 16
};

/* What a shape is, for Chipmunk's filters and collision handlers. */
enum {
    SHORE = 1,
    ROCK = 2,
    LOOSE = 4,
    HULL = 8
};

typedef struct rock {
    cpVect at;
    double radius;
} rock;

typedef struct chunk {
    int index;
    cpBody *body; /* NULL until it is in. */
    rock rocks[MAX_ROCKS];
    size_t rock_count;
} chunk;

typedef struct river {
    uint64_t seed;
    chunk chunks[CHUNKS_KEPT];
} river;

double river_middle(const river *self, double x);
double river_half_width(const river *self, double x);
/* 1 in a pit stop, and 0 in the open river. */
double river_calm(double x);
cpVect river_current(const river *self, double x);
/* The nearest point that is this far inside the banks. */
cpVect river_confine(const river *self, cpVect point, double margin);

static inline bool river_is_shallow(double x) {
    return river_calm(x) > 0.5;
}

/* The pit stop that is nearest, from 0; and a point that far down it and from its middle. */
int river_stop_near(double x);
cpVect river_in_stop(const river *self, int stop, double along, double across);

/* Brings in at most one chunk of those around `x`, and is true once all are in. */
bool river_stream(river *self, cpSpace *space, uint64_t seed, double x);
void river_clear(river *self);

/* With its shapes and constraints. */
void destroy_body(cpBody *body);

#endif
