/* Predicted and rollback types, which a party can play beside its market.
 *
 * Each player may have a runner, which is predicted and throws darts, and a fighter, which is
 * rolled back and strikes sparks. A match's tally folds in every fighter and spark at every tick,
 * so machines that agree on it have agreed on everything. */
#ifndef TESTS_SESSION_ARENA_H
#define TESTS_SESSION_ARENA_H

#include <baton/baton.h>

enum {
    ARENA_TICKS = 4096,
    ARENA_MAX_SEEN = 512,
    DART_TICKS = 40
};

typedef struct arena_sum {
    uint64_t seed; /* Of the step, which tells one match from another. */
    int64_t sum;
} arena_sum;

typedef struct arena {
    baton_type runner, dart, fighter, spark, tally;
    baton_field runner_at, runner_steps, runner_pad, dart_at, dart_age;
    baton_field fighter_x, fighter_health, fighter_moves, spark_x, tally_sum;
    baton_input move, fire;
    baton_play_config config;
    bool runners, fighters; /* What the host gives to those who join. */
    bool scripted;          /* The test sets the input. */
    bool split;             /* Sides have played apart, so only verdicts count. */
    bool may_differ;        /* Confirmed ticks are not compared between machines. */
    baton_random random;
    arena_sum agreed[ARENA_TICKS];
    size_t comparisons;
} arena;

/* What one process has seen. */
typedef struct arena_view {
    bool attached;
    baton_entity entities[ARENA_MAX_SEEN];
    size_t entity_count;
    size_t darts_spawned, darts_thrown; /* Events; and first runs of steps that threw one. */
    size_t first_steps, replayed_steps;
    arena_sum sums[ARENA_TICKS];
    uint64_t compared_tick;
    char verdict[256]; /* The last desync or audit. */
    baton_player blamed;
    uint64_t blamed_tick;
} arena_view;

/* Adds its types to the schema. Release it with free. */
arena *arena_open(baton_schema *schema, uint64_t seed);
void arena_attach(const arena *self, arena_view *view, baton_session *session);
void arena_play(arena *self, arena_view *view, baton_session *session, const baton_event *event);
/* Fails the test if a tick that is confirmed here came out otherwise elsewhere. */
void arena_compare(arena *self, arena_view *view, const baton_session *session);

void steer(const arena *self, baton_session *session, uint32_t controller, int move, bool fire);
baton_entity owned_by(baton_session *session, baton_type type, baton_player player);
int64_t int_of(baton_session *session, baton_entity entity, baton_field which);
baton_match_status match_of(const baton_session *session);

#endif
