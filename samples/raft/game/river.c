#include "raft/game/river.h"

static const double STOP_METRES = CHUNK_METRES * CHUNKS_A_STOP;
static const double CURRENT = 2.6;

int river_stop_near(double x) {
    return (int)fmax(0, round((x - (CHUNK_METRES / 2.0)) / STOP_METRES));
}

double river_calm(double x) {
    double outside =
        fabs(x - (river_stop_near(x) * STOP_METRES) - (CHUNK_METRES / 2.0)) - (CHUNK_METRES / 2.0);
    double near = cpfclamp01(1 - (outside / 8));
    return near * near * (3 - (2 * near));
}

static double wave(const river *self, unsigned which, double x, double length) {
    return baton_sin((x / length) + (double)((self->seed >> (8 * which)) & 0xFF));
}

double river_middle(const river *self, double x) {
    double between_stops = baton_sin((x - (CHUNK_METRES / 2.0)) * CP_PI / STOP_METRES);
    return between_stops * between_stops *
           ((7 * wave(self, 0, x, 29)) + (2 * wave(self, 1, x, 13)));
}

double river_half_width(const river *self, double x) {
    return 9.5 + (2 * river_calm(x)) + (0.7 * wave(self, 2, x, 7)) + (0.2 * wave(self, 3, x, 1.7));
}

cpVect river_current(const river *self, double x) {
    cpVect along = cpvnormalize(cpv(2, river_middle(self, x + 1) - river_middle(self, x - 1)));
    return cpvmult(along, CURRENT * (1 - river_calm(x)));
}

cpVect river_confine(const river *self, cpVect point, double margin) {
    double x = fmax(point.x, margin);
    double reach = river_half_width(self, x) - margin;
    double middle = river_middle(self, x);
    return cpv(x, cpfclamp(point.y, middle - reach, middle + reach));
}

cpVect river_in_stop(const river *self, int stop, double along, double across) {
    double x = (stop * STOP_METRES) + along;
    return cpv(x, river_middle(self, x) + across);
}

static void add_shape(cpSpace *space, cpShape *shape, unsigned what) {
    cpShapeSetFilter(shape, cpShapeFilterNew(CP_NO_GROUP, what, CP_ALL_CATEGORIES));
    cpShapeSetCollisionType(shape, what);
    cpShapeSetElasticity(shape, 0.5);
    cpSpaceAddShape(space, shape);
}

static void add_banks(const river *self, cpSpace *space, const chunk *piece) {
    const double thick = 2;
    for (int side = -1; side <= 1; side += 2) {
        cpVect last = cpvzero;
        for (int i = 0; i <= BANK_SEGMENTS; i++) {
            double x = CHUNK_METRES * (piece->index + ((double)i / BANK_SEGMENTS));
            cpVect next =
                cpv(x, river_middle(self, x) + (side * (river_half_width(self, x) + thick)));
            if (i) add_shape(space, cpSegmentShapeNew(piece->body, last, next, thick), SHORE);
            last = next;
        }
    }
    if (piece->index) return;
    add_shape(space, cpSegmentShapeNew(piece->body, cpv(-thick, -20), cpv(-thick, 20), thick),
              SHORE);
}

/* There are none in a pit stop or just below it, and more the further the river goes. */
static void add_rocks(const river *self, cpSpace *space, chunk *piece) {
    if (piece->index % CHUNKS_A_STOP < 2) return;
    baton_random random;
    baton_random_seed(&random, self->seed + (uint64_t)piece->index);
    piece->rock_count = (size_t)fmin(MAX_ROCKS, 2 + (piece->index / 8.0));
    for (size_t i = 0; i < piece->rock_count; i++) {
        double x = CHUNK_METRES *
                   (piece->index +
                    (((double)i + (0.7 * baton_random_unit(&random))) / (double)piece->rock_count));
        double across = ((2 * baton_random_unit(&random)) - 1) * (river_half_width(self, x) - 1);
        rock *next = &piece->rocks[i];
        *next =
            (rock){{x, river_middle(self, x) + across}, 0.6 + (0.7 * baton_random_unit(&random))};
        add_shape(space, cpCircleShapeNew(piece->body, next->radius, next->at), ROCK);
    }
}

bool river_stream(river *self, cpSpace *space, uint64_t seed, double x) {
    if (seed != self->seed) river_clear(self);
    self->seed = seed;
    int first = (int)fmax(0, (x / CHUNK_METRES) - CHUNKS_BEHIND);
    for (int index = first; index < first + CHUNKS_KEPT; index++) {
        chunk *piece = &self->chunks[index % CHUNKS_KEPT];
        if (piece->body && piece->index == index) continue;
        destroy_body(piece->body);
        *piece = (chunk){.index = index, .body = cpSpaceAddBody(space, cpBodyNewStatic())};
        add_banks(self, space, piece);
        add_rocks(self, space, piece);
        return false;
    }
    return true;
}

void river_clear(river *self) {
    for (size_t i = 0; i < CHUNKS_KEPT; i++) destroy_body(self->chunks[i].body);
    *self = (river){0};
}

static void destroy_constraint(cpBody *body, cpConstraint *constraint, void *space) {
    (void)body;
    cpSpaceRemoveConstraint(space, constraint);
    cpConstraintFree(constraint);
}

static void destroy_shape(cpBody *body, cpShape *shape, void *space) {
    (void)body;
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

void destroy_body(cpBody *body) {
    if (!body) return;
    cpSpace *space = cpBodyGetSpace(body);
    cpBodyEachConstraint(body, destroy_constraint, space);
    cpBodyEachShape(body, destroy_shape, space);
    cpSpaceRemoveBody(space, body);
    cpBodyFree(body);
}
