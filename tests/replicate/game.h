/* A small game with a field of every kind, audience and writer, and random play of it. */
#ifndef TESTS_REPLICATE_GAME_H
#define TESTS_REPLICATE_GAME_H

#include "support/check.h"
#include "world/hosting.h"
#include "world/rows.h"

#include <baton/containers.h>
#include <baton/fields.h>
#include <baton/maths.h>

enum {
    PLAYERS = 3
};

typedef struct game {
    baton_world *world; /* The host's. */
    baton_player players[PLAYERS];
    baton_random random;
    uint64_t tick, term;
} game;

game game_start(uint64_t seed);
void game_end(game *played);
/* An empty world for `viewer`, or for a mirror. If `reversed`, so are its declarations. */
baton_world *viewer_world(baton_player viewer, bool reversed, const baton_allocator *allocator);

const bt_type *type_named(const baton_world *world, const char *name);
baton_field field_of(const baton_world *world, baton_entity entity, const char *name);

/* These fail the test if the world refuses. */
baton_entity spawn(game *played, const char *type, baton_player owner);
baton_entity spawn_unit_at(game *played, baton_player owner, double x);
void move_to(baton_world *world, baton_entity unit, double x);
double x_of(const baton_world *world, baton_entity unit);
void set_int(baton_world *world, baton_entity entity, const char *field, int64_t value);
int64_t int_of(const baton_world *world, baton_entity entity, const char *field);
void set_text(baton_world *world, baton_entity entity, const char *field, const char *text);
const char *text_of(const baton_world *world, baton_entity entity, const char *field);

bool one_in(baton_random *random, uint64_t count);
/* A tick's worth of moves, writes, spawns, despawns, changes of owner and undone groups. */
void play_at_random(game *played);
/* Far less happens, but nearly every unit keeps moving, in fields that are hidden too. */
void play_steadily(game *played);
/* Writes an owner-written field of something that `viewer` owns, if there is any. */
void write_as_owner(baton_world *world, baton_player viewer, baton_random *random);

#endif
