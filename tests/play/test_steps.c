/* What steps may do beyond writing fields: keep registered state, give things away, and spawn up
 * to a limit. And the input that a schema may declare for them. */
#include "games.h"

#include <stdio.h>

enum {
    FAULTY_TICK = 100
};

typedef struct engine {
    uint64_t steps;
    uint8_t tiles[8];
    bool faulty;
} engine;

static engine *engine_of(const peer *self) {
    return (engine *)self->party->context + (self - self->party->peers);
}

static bool run_engine(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_STEP || event->type != self->party->arena->tally) return false;
    engine *own = engine_of(self);
    own->tiles[++own->steps % 4]++;
    if (own->faulty && event->number == FAULTY_TICK) own->tiles[5] = 1;
    return false;
}

static void register_steps(peer *self) {
    uint64_t *steps = &engine_of(self)->steps;
    arena_attach(self->party->arena, self->played, self->session);
    assert_ok(
        baton_register_state(self->session, BATON_MODE_ROLLBACK, "steps", steps, sizeof *steps));
}

static void register_tiles(peer *self, size_t bytes) {
    arena_attach(self->party->arena, self->played, self->session);
    assert_ok(baton_register_state(self->session, BATON_MODE_ROLLBACK, "tiles",
                                   engine_of(self)->tiles, bytes));
}

static peer *newcomer(party *all) {
    peer *added = party_add(all);
    added->hook = run_engine;
    if (all->count == 1) {
        host(added);
    } else {
        join(added, host_of(all));
    }
    return added;
}

/* The second of the three registers its states in the other order. */
static party *match_with_engines(engine *engines, uint64_t seed) {
    party *all = arena_party((network){seed, 40, 0.05});
    all->arena->fighters = true;
    all->context = engines;
    for (int i = 0; i < 3; i++) {
        peer *added = newcomer(all);
        if (i != 1) register_steps(added);
        register_tiles(added, sizeof engines->tiles);
        if (i == 1) register_steps(added);
    }
    party_fill(all, 3);
    begin_match(all);
    return all;
}

TEST(a_desync_in_registered_state_is_traced_to_its_name_and_byte_and_put_right) {
    engine engines[3] = {[2].faulty = true};
    party *all = match_with_engines(engines, 1);
    all->arena->may_differ = true;
    const arena_view *witness = all->peers[1].played;
    run_until(all, witness->blamed == player_of(&all->peers[2]), 5000);
    assert_int_equal(witness->blamed_tick, FAULTY_TICK);
    assert_contains(witness->verdict, "the state \"tiles\" differs at byte 5");
    run_for_ms(all, 3000);
    assert_int_equal(engines[2].tiles[5], 0);
    assert_int_equal(all->peers[1].events[BATON_EVENT_DESYNC], 1);
    party_destroy(all);
}

TEST(a_joiner_whose_registered_state_differs_is_told_how_and_the_match_goes_on) {
    engine engines[5] = {0};
    party *all = match_with_engines(engines, 2);
    peer *lacking = newcomer(all);
    register_steps(lacking);
    peer *narrow = newcomer(all);
    register_steps(narrow);
    register_tiles(narrow, 4);
    run_until(all, lacking->over && narrow->over, 5000);
    assert_contains(lacking->last_reason, "state that this machine has not registered");
    assert_contains(narrow->last_reason, "no state \"tiles\" of 4 bytes");
    run_for_ms(all, 1000);
    assert_match_goes_on(all, 2000);
    party_destroy(all);
}

TEST(state_is_registered_once_within_its_limits_and_before_a_match) {
    static uint8_t bytes[BATON_MAX_STATES + 1];
    party *all = arena_party(rough(3));
    all->arena->fighters = true;
    party_fill(all, 1);
    baton_session *session = all->peers->session;
    const baton_mode mode = BATON_MODE_ROLLBACK;
    assert_fails(baton_register_state(session, BATON_MODE_AUTHORITY, "a", bytes, 1),
                 BATON_ERROR_ARGUMENT, "predicted or the rollback");
    assert_fails(baton_register_state(session, mode, "a", bytes, (16 << 20) + 1), BATON_ERROR_LIMIT,
                 "16 MiB");
    for (int i = 0; i < BATON_MAX_STATES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d", i);
        assert_ok(baton_register_state(session, mode, name, bytes + i, 1));
    }
    uint8_t *spare = bytes + BATON_MAX_STATES;
    assert_fails(baton_register_state(session, mode, "7", spare, 1), BATON_ERROR_ARGUMENT,
                 "\"7\" is registered already");
    assert_fails(baton_register_state(session, mode, "a", spare, 1), BATON_ERROR_LIMIT,
                 "at most 64");
    begin_match(all);
    assert_fails(baton_register_state(session, mode, "a", spare, 1), BATON_ERROR_STATE,
                 "before the match");
    party_destroy(all);
}

/* Whoever fires has the tally, so a guess at input gives it to the wrong player for a while. */
static bool grab_the_tally(peer *self, const baton_event *event) {
    const arena *game = self->party->arena;
    if (event->kind != BATON_EVENT_STEP || event->type != game->fighter) return false;
    baton_value fire;
    assert_ok(baton_get_input(self->session, game->fire, &fire));
    if (!fire.as.integer) return false;
    baton_world *world = world_of(self);
    assert_ok(baton_set_owner(world, baton_next(world, game->tally, 0), event->player));
    assert_fails(baton_set_owner(world, baton_next(world, self->party->market.cart, 0), 0),
                 BATON_ERROR_DENIED, "not rolled back");
    return false;
}

TEST(a_step_gives_an_entity_away_on_every_machine_and_a_wrong_guess_is_undone) {
    party *all = arena_party(rough(4));
    all->arena->fighters = true;
    party_fill(all, 3);
    for (size_t i = 0; i < 3; i++) all->peers[i].hook = grab_the_tally;
    begin_match(all);
    assert_match_goes_on(all, 4000);
    come_to_rest(all);
    for (const peer *taker = all->peers; taker < all->peers + 3; taker++) {
        steer(all->arena, taker->session, 1, 0, true);
        run_for_ms(all, 50);
        come_to_rest(all);
        for (size_t i = 0; i < 3; i++)
            assert_true(owned_by(all->peers[i].session, all->arena->tally, player_of(taker)));
    }
    party_destroy(all);
}

/* Returns how many it could spawn, of at most 300. */
static size_t spawn_many(const peer *self, baton_type type, baton_player owner, const char *words) {
    size_t count = 0;
    baton_result result = BATON_OK;
    while (count < 300 && (result = baton_spawn(world_of(self), type, owner, NULL)) == BATON_OK)
        count++;
    assert_fails(result, BATON_ERROR_LIMIT, words);
    return count;
}

static bool throw_sparks(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_STEP || event->type != self->party->arena->tally ||
        event->number != FAULTY_TICK) {
        return false;
    }
    size_t *spawned = self->party->context;
    spawned[self - self->party->peers] =
        spawn_many(self, self->party->arena->spark, 0, "can spawn 256 entities in a tick");
    return false;
}

TEST(a_match_spawns_256_entities_in_a_tick_and_every_machine_refuses_the_next) {
    size_t spawned[2] = {0};
    party *all = arena_party(rough(5));
    all->arena->fighters = all->arena->scripted = true;
    all->context = spawned;
    party_fill(all, 2);
    all->peers[0].hook = all->peers[1].hook = throw_sparks;
    begin_match(all);
    assert_match_goes_on(all, 4000);
    assert_int_equal(spawned[0], BATON_MAX_SPAWNS_IN_TICK);
    assert_int_equal(spawned[1], BATON_MAX_SPAWNS_IN_TICK);
    party_destroy(all);
}

/* Each press throws 40 darts, in place of the arena's one. */
static bool throw_darts(peer *self, const baton_event *event) {
    const arena *game = self->party->arena;
    if (event->kind != BATON_EVENT_STEP || event->type != game->runner) return false;
    baton_value fire;
    assert_ok(baton_get_input(self->session, game->fire, &fire));
    for (int i = 0; fire.as.integer && i < 40; i++) {
        baton_result result = baton_spawn(world_of(self), game->dart, event->player, NULL);
        if (i < 32 || baton_is_host(self->session)) {
            assert_ok(result);
        } else {
            assert_fails(result, BATON_ERROR_LIMIT, "can predict 32 spawns in a tick");
        }
    }
    return true;
}

TEST(spawns_past_the_32_that_are_predicted_arrive_from_the_host_and_none_shows_twice) {
    party *all = runners(2, rough(6));
    peer *thrower = &all->peers[1];
    come_to_rest(all);
    all->peers[0].hook = thrower->hook = throw_darts;
    size_t before = thrower->played->darts_spawned;
    steer(all->arena, thrower->session, 1, 0, true);
    run_until(all, baton_count(world_of(thrower), all->arena->dart) == 32, 100);
    steer(all->arena, thrower->session, 1, 0, false);
    run_for_ms(all, 2000);
    assert_int_equal(thrower->played->darts_spawned - before, 40);
    assert_int_equal(baton_count(world_of(thrower), all->arena->dart), 0);
    party_destroy(all);
}

static baton_result add_input(baton_schema *schema, const char *name, baton_field_config config) {
    config.size = sizeof config;
    config.name = name;
    return baton_schema_add_input(schema, &config, NULL);
}

TEST(an_input_that_cannot_be_sent_each_tick_is_refused_by_name_and_adds_nothing) {
    typedef baton_field_config field;
    const field exact = {.kind = BATON_KIND_INT};
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    for (char name[] = "a"; name[0] <= 'h'; name[0]++) assert_ok(add_input(schema, name, exact));
    assert_fails(add_input(schema, "a", exact), BATON_ERROR_SCHEMA, "\"a\" is already declared");
    assert_fails(add_input(schema, "chat", (field){.kind = BATON_KIND_STRING}), BATON_ERROR_SCHEMA,
                 "\"chat\" is of kind string");
    assert_fails(
        add_input(schema, "aim", (field){.kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_OWNER}),
        BATON_ERROR_SCHEMA, "only an entity's field can have");
    assert_fails(add_input(schema, "jump", (field){.kind = BATON_KIND_BOOL}), BATON_ERROR_LIMIT,
                 "65 bytes; the limit is 64");

    field described = {.size = sizeof described};
    assert_int_equal(baton_schema_input_count(schema), 8);
    assert_ok(baton_schema_describe_input(schema, 8, &described));
    assert_string_equal(described.name, "h");
    assert_fails(baton_schema_describe_input(schema, 9, &described), BATON_ERROR_NOT_FOUND,
                 "no input 9");
    baton_schema_destroy(schema);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_desync_in_registered_state_is_traced_to_its_name_and_byte_and_put_right),
        cmocka_unit_test(a_joiner_whose_registered_state_differs_is_told_how_and_the_match_goes_on),
        cmocka_unit_test(state_is_registered_once_within_its_limits_and_before_a_match),
        cmocka_unit_test(a_step_gives_an_entity_away_on_every_machine_and_a_wrong_guess_is_undone),
        cmocka_unit_test(a_match_spawns_256_entities_in_a_tick_and_every_machine_refuses_the_next),
        cmocka_unit_test(
            spawns_past_the_32_that_are_predicted_arrive_from_the_host_and_none_shows_twice),
        cmocka_unit_test(
            an_input_that_cannot_be_sent_each_tick_is_refused_by_name_and_adds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
