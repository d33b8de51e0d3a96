/* One machine's part in a game of Raft, without a window. */
#ifndef RAFT_GAME_H
#define RAFT_GAME_H

#include "raft/game/hats.h"
#include "raft/game/river.h"
#include "raft/game/schema.h"

enum {
    MAX_CREW = 4,
    MAX_PARTS = 512,
    MAX_HITS = 8,
    SAYING_BYTES = BATON_MAX_REASON_BYTES + 1
};

#define TICK_S (1.0 / 60)
#define REACH 2.6

/* What Baton has had this machine build. */
typedef struct island {
    baton_entity root;
    baton_island_info info;
    baton_entity *parts;
    cpBody *body; /* NULL while it is carried. */
    /* Of a paddle: the root that it is hinged to, and its angle there when it stands straight out.
     */
    baton_entity hull;
    double rest;
} island;

typedef struct hit {
    cpVect at;
    double speed;
} hit;

typedef struct game {
    const catalogue *parts;
    const schema *ids;
    wardrobe *hats;
    baton_session *session;
    baton_world *world;

    river river;
    cpSpace *space;
    island islands[MAX_PARTS];
    size_t island_count;
    bool live; /* The bodies are dynamic. */
    hit hits[MAX_HITS];
    size_t hit_count;

    /* What the player wants. */
    cpVect stick;
    bool rowing;
    /* What they have asked for, and not yet had an answer to. */
    uint64_t asking;
    baton_entity reaching_for;
    bool welding;

    bool at_gates, joined, holding;
    unsigned settled_ticks;
    char over[SAYING_BYTES]; /* Why the session has ended. */
    char notice[SAYING_BYTES];
    unsigned notices; /* So far. */
} game;

/* For a session of any kind. */
baton_session_config game_config(const schema *ids, const char *name);
/* Takes over the session, which has had no frame yet. The rest is borrowed. */
game *game_open(baton_session *session, const catalogue *parts, const schema *ids, wardrobe *hats);
void game_frame(game *self);
void game_close(game *self);
void game_say(game *self, const char *notice);

/* Small reads. Each gives zero for what is gone. */
int64_t team_int(const game *self, baton_field field);
baton_entity team_raft(const game *self);
size_t shirt_of(const game *self, baton_player player); /* Below MAX_CREW. */
baton_entity walker_of(const game *self, baton_player player);
baton_entity held_by(const game *self, baton_entity walker);
place place_now(const game *self, baton_entity entity);
baton_part_info part_info(const game *self, baton_entity part);
const kind *kind_of(const game *self, baton_entity part);
cpVect size_of(const kind *part);
/* NULL if that is not built. */
island *island_of(game *self, baton_entity part);
/* It is joined to nothing, and no one carries it. */
bool is_loose(const game *self, baton_entity part);

#endif
