#include "arena.h"

#include "play/state.h"
#include "session/state.h"
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

typedef baton_field_config field;

static baton_type add_type(baton_schema *schema, const char *name, baton_mode mode) {
    baton_type_config config = {
        .size = sizeof config, .name = name, .lifetime = BATON_LIFETIME_SESSION, .mode = mode};
    baton_type type;
    assert_ok(baton_schema_add_type(schema, &config, &type));
    return type;
}

static baton_field add_field(baton_schema *schema, baton_type type, field config) {
    config.size = sizeof config;
    if (!config.kind) config.kind = BATON_KIND_INT;
    baton_field added;
    assert_ok(baton_schema_add_field(schema, type, &config, &added));
    return added;
}

arena *arena_open(baton_schema *schema, uint64_t seed) {
    arena *self = calloc(1, sizeof *self);
    assert_non_null(self);
    baton_random_seed(&self->random, seed + 1);
    self->config = (baton_play_config){.size = sizeof self->config, .rewind = true};
    self->runner = add_type(schema, "Runner", BATON_MODE_PREDICTED);
    self->dart = add_type(schema, "Dart", BATON_MODE_PREDICTED);
    self->fighter = add_type(schema, "Fighter", BATON_MODE_ROLLBACK);
    self->spark = add_type(schema, "Spark", BATON_MODE_ROLLBACK);
    self->tally = add_type(schema, "Tally", BATON_MODE_ROLLBACK);
    field at = {.name = "at", .kind = BATON_KIND_VEC2, .precision = 0.01, .position = true};
    self->runner_at = add_field(schema, self->runner, at);
    self->runner_steps = add_field(schema, self->runner, (field){.name = "steps"});
    self->runner_pad = add_field(schema, self->runner, (field){.name = "pad", .controller = true});
    self->dart_at = add_field(schema, self->dart, at);
    self->dart_age = add_field(schema, self->dart, (field){.name = "age"});
    self->fighter_x = add_field(schema, self->fighter, (field){.name = "x"});
    self->fighter_health = add_field(schema, self->fighter, (field){.name = "health"});
    self->fighter_moves =
        add_field(schema, self->fighter,
                  (field){.name = "moves", .kind = BATON_KIND_LIST, .of = BATON_KIND_INT});
    self->spark_x = add_field(schema, self->spark, (field){.name = "x"});
    self->tally_sum = add_field(schema, self->tally, (field){.name = "sum"});
    field move = {sizeof move, "move", BATON_KIND_INT, .int_min = -1, .int_max = 1};
    field fire = {sizeof fire, "fire", .kind = BATON_KIND_BOOL};
    assert_ok(baton_schema_add_input(schema, &move, &self->move));
    assert_ok(baton_schema_add_input(schema, &fire, &self->fire));
    return self;
}

void arena_attach(const arena *self, arena_view *view, baton_session *session) {
    if (!view->attached)
        view->attached = baton_attach_play(session, &self->config) != BATON_ERROR_MEMORY;
}

void steer(const arena *self, baton_session *session, uint32_t controller, int move, bool fire) {
    assert_ok(baton_set_input(session, controller, self->move,
                              &(baton_value){BATON_KIND_INT, .as.integer = move}));
    assert_ok(baton_set_input(session, controller, self->fire,
                              &(baton_value){BATON_KIND_BOOL, .as.integer = fire}));
}

baton_entity owned_by(baton_session *session, baton_type type, baton_player player) {
    baton_world *world = baton_session_world(session);
    baton_entity each = 0;
    while ((each = baton_next(world, type, each)) && baton_owner_of(world, each) != player) {
    }
    return each;
}

int64_t int_of(baton_session *session, baton_entity entity, baton_field which) {
    int64_t value;
    assert_ok(baton_get_int(baton_session_world(session), entity, which, &value));
    return value;
}

baton_match_status match_of(const baton_session *session) {
    baton_match_status status = {.size = sizeof status};
    baton_result result = baton_get_match_status(session, &status);
    /* A process attaches play in its first frame. */
    if (result != BATON_ERROR_STATE) assert_ok(result);
    return status;
}

typedef struct step {
    baton_session *session;
    baton_world *world;
    baton_entity entity;
    baton_player owner;
    baton_step_info info;
    int64_t move, fire;
} step;

/* A write may fail only for want of memory, which some tests arrange. */
static bool done(baton_result result) {
    if (result != BATON_ERROR_MEMORY) assert_ok(result);
    return result == BATON_OK;
}

static int64_t add(const step *now, baton_entity entity, baton_field which, int64_t amount) {
    int64_t value = int_of(now->session, entity, which) + amount;
    done(baton_set_int(now->world, entity, which, value));
    return value;
}

static baton_vec2 slide(const step *now, baton_field which, double x, double y) {
    baton_vec2 at;
    assert_ok(baton_get_vec2(now->world, now->entity, which, &at));
    at = (baton_vec2){at.x + x, at.y + y};
    done(baton_set_vec2(now->world, now->entity, which, &at));
    return at;
}

static void step_runner(const arena *self, arena_view *view, const step *now) {
    baton_vec2 at = slide(now, self->runner_at, (double)now->move * 0.1, 0);
    add(now, now->entity, self->runner_steps, now->move != 0);
    baton_entity dart;
    if (!now->fire || !done(baton_spawn(now->world, self->dart, now->owner, &dart))) return;
    done(baton_set_vec2(now->world, dart, self->dart_at, &at));
    view->darts_thrown += !now->info.again && now->owner == baton_me(now->session);
}

static void step_dart(const arena *self, const step *now) {
    slide(now, self->dart_at, 0, 0.5);
    if (add(now, now->entity, self->dart_age, 1) == DART_TICKS)
        done(baton_despawn(now->world, now->entity));
}

static void step_fighter(const arena *self, const step *now) {
    int64_t x = add(now, now->entity, self->fighter_x, now->move);
    baton_entity spark;
    if (!now->fire || !done(baton_spawn(now->world, self->spark, now->owner, &spark))) return;
    done(baton_set_int(now->world, spark, self->spark_x, x));
    size_t length;
    assert_ok(baton_length(now->world, now->entity, self->fighter_moves, &length));
    if (length == 4) done(baton_list_remove(now->world, now->entity, self->fighter_moves, 0));
    done(baton_list_insert(now->world, now->entity, self->fighter_moves, length - (length == 4),
                           &(baton_value){BATON_KIND_INT, .as.integer = x}, 1));
}

static void step_spark(const arena *self, const step *now) {
    baton_random random;
    baton_random_seed(&random, now->info.seed);
    add(now, now->entity, self->spark_x, 1);
    if (baton_random_below(&random, 6)) return;
    baton_entity victim = baton_next(now->world, self->fighter, 0);
    if (victim) add(now, victim, self->fighter_health, -1);
    done(baton_despawn(now->world, now->entity));
}

static void step_tally(const arena *self, arena_view *view, const step *now) {
    const baton_field fields[] = {self->fighter_x, self->fighter_health, self->spark_x};
    uint64_t sum = (uint64_t)int_of(now->session, now->entity, self->tally_sum);
    for (size_t i = 0; i < 3; i++) {
        baton_type type = i < 2 ? self->fighter : self->spark;
        for (baton_entity each = 0; (each = baton_next(now->world, type, each));) {
            sum = (sum * 31 + each + (uint64_t)int_of(now->session, each, fields[i])) % 1000000007;
        }
    }
    done(baton_set_int(now->world, now->entity, self->tally_sum, (int64_t)sum));
    view->sums[now->info.number % ARENA_TICKS] = (arena_sum){now->info.seed, (int64_t)sum};
}

static void run_step(const arena *self, arena_view *view, baton_session *session,
                     const baton_event *event) {
    step now = {session, baton_session_world(session), event->entity, event->player,
                .info = {.size = sizeof now.info}};
    baton_value value;
    assert_ok(baton_describe_step(session, &now.info));
    assert_ok(baton_get_input(session, self->move, &value));
    now.move = value.as.integer;
    assert_ok(baton_get_input(session, self->fire, &value));
    now.fire = value.as.integer;
    ++*(now.info.again ? &view->replayed_steps : &view->first_steps);
    if (event->type == self->runner) step_runner(self, view, &now);
    if (event->type == self->dart) step_dart(self, &now);
    if (event->type == self->fighter) step_fighter(self, &now);
    if (event->type == self->spark) step_spark(self, &now);
    if (event->type == self->tally) step_tally(self, view, &now);
}

/* However often steps are run again, an entity comes once, and goes once after that. */
static void watch_entity(const arena *self, arena_view *view, const baton_event *event) {
    if (event->type < self->runner || event->type > self->tally) return;
    size_t place = 0;
    while (place < view->entity_count && view->entities[place] != event->entity) place++;
    assert_int_equal(place == view->entity_count, event->kind == BATON_EVENT_SPAWNED);
    assert_true(place < ARENA_MAX_SEEN);
    if (event->kind == BATON_EVENT_SPAWNED) {
        view->entities[view->entity_count++] = event->entity;
        view->darts_spawned += event->type == self->dart;
    } else {
        view->entities[place] = view->entities[--view->entity_count];
    }
}

static void equip(const arena *self, baton_session *session, baton_player player) {
    baton_world *world = baton_session_world(session);
    if (self->runners) done(baton_spawn(world, self->runner, player, NULL));
    if (!self->fighters) return;
    if (!baton_count(world, self->tally)) done(baton_spawn(world, self->tally, 0, NULL));
    done(baton_spawn(world, self->fighter, player, NULL));
}

static void mash(arena *self, baton_session *session, uint32_t controller) {
    bool fires = baton_random_below(&self->random, 25) == 0;
    assert_ok(baton_set_input(session, controller, self->fire,
                              &(baton_value){BATON_KIND_BOOL, .as.integer = fires}));
    if (baton_random_below(&self->random, 8) == 0)
        steer(self, session, controller, (int)baton_random_below(&self->random, 3) - 1, fires);
}

void arena_play(arena *self, arena_view *view, baton_session *session, const baton_event *event) {
    switch (event->kind) {
    case BATON_EVENT_STEP: run_step(self, view, session, event); break;
    case BATON_EVENT_SPAWNED:
    case BATON_EVENT_DESPAWNED: watch_entity(self, view, event); break;
    case BATON_EVENT_INPUT:
        if (!self->scripted) mash(self, session, (uint32_t)event->number);
        break;
    case BATON_EVENT_PLAYER_JOINED:
        if (baton_is_host(session)) equip(self, session, event->player);
        break;
    case BATON_EVENT_MATCH_STARTED: view->compared_tick = event->number; break;
    case BATON_EVENT_DESYNC:
    case BATON_EVENT_AUDIT:
        (void)snprintf(view->verdict, sizeof view->verdict, "%s", event->text);
        if (!self->may_differ) fail_msg("%s", event->text);
        view->blamed = event->player;
        view->blamed_tick = event->number;
        break;
    default: break;
    }
}

void arena_compare(arena *self, arena_view *view, const baton_session *session) {
    baton_match_status status = match_of(session);
    /* It did not run the ticks before a state that it was sent. */
    if (status.running && view->compared_tick < session->play->match->origin)
        view->compared_tick = session->play->match->origin;
    while (status.running && !self->may_differ && !self->split &&
           view->compared_tick < status.confirmed_tick) {
        arena_sum *here = &view->sums[++view->compared_tick % ARENA_TICKS];
        arena_sum *agreed = &self->agreed[view->compared_tick % ARENA_TICKS];
        if (here->seed && agreed->seed == here->seed) {
            if (here->sum != agreed->sum)
                fail_msg("machines differ on tick %d", (int)view->compared_tick);
            self->comparisons++;
        } else if (here->seed) {
            *agreed = *here;
        }
    }
}
