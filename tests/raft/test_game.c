/* Raft's rules, on the simulator at a 100 ms round trip and 5% loss. */
#include "cli/scratch.h"
#include "raft/game/choice.h"
#include "raft/game/walker.h"

static catalogue parts;

typedef struct outing {
    baton_sim *sim;
    schema ids;
    baton_transport *transports[2];
    wardrobe hats[2];
    game *host, *guest;
} outing;

static void pass(const outing *self, int ticks) {
    for (int i = 0; i < 2 * ticks; i++) {
        game_frame(i % 2 ? self->guest : self->host);
        baton_sim_advance(self->sim, 8333 + (uint64_t)(i % 2));
    }
}

static void set_out(outing *self) {
    problem why;
    assert_true(catalogue_read(RAFT_CATALOGUE, &parts, &why));
    self->ids = schema_declare(&parts);
    assert_ok(
        baton_sim_create(&(baton_sim_config){sizeof(baton_sim_config), .seed = 1}, &self->sim));
    baton_conditions rough = {.size = sizeof rough, .delay_us = 50000, .loss = 0.05};
    assert_ok(baton_sim_set_conditions(self->sim, BATON_ANY_MACHINE, BATON_ANY_MACHINE, &rough));
    char address[BATON_ADDRESS_TEXT_BYTES];
    for (size_t i = 0; i < 2; i++) {
        baton_machine machine;
        baton_session *session;
        assert_ok(baton_sim_add_machine(self->sim, &machine));
        assert_ok(baton_sim_open(self->sim, machine, 7777, &self->transports[i]));
        baton_session_config config = game_config(&self->ids, i ? "Guest" : "Host");
        config.transport = self->transports[i];
        assert_ok(i ? baton_join(&config, address, &session) : baton_host(&config, &session));
        baton_sim_address_text(self->sim, machine, 7777, address, sizeof address);
        self->hats[i] = hats_open(i ? "guest" : NULL);
        *(i ? &self->guest : &self->host) = game_open(session, &parts, &self->ids, &self->hats[i]);
    }
    pass(self, 120);
}

static void go_home(outing *self) {
    game_close(self->host);
    game_close(self->guest);
    for (size_t i = 0; i < 2; i++) {
        hats_close(&self->hats[i]);
        baton_transport_close(self->transports[i]);
    }
    baton_sim_destroy(self->sim);
    baton_schema_destroy(self->ids.all);
}

static baton_entity guests_walker(const outing *self) {
    return walker_of(self->host, baton_me(self->guest->session));
}

/* Five by five, about that point, with both aboard. */
static baton_entity launch(const outing *self, cpVect at, cpVect velocity, double spin) {
    baton_world *world = self->host->world;
    baton_entity deck[25];
    for (size_t i = 0; i < 25; i++) {
        assert_ok(baton_spawn_part(world, "plank", NULL, &deck[i]));
        baton_edit west = {BATON_EDIT_WELD, 1, 3, .a = i % 5 ? deck[i - 1] : 0, .b = deck[i]};
        baton_edit south = {BATON_EDIT_WELD, 2, 4, .a = i >= 5 ? deck[i - 5] : 0, .b = deck[i]};
        if (west.a) assert_ok(baton_edit_parts(world, &west, 1));
        if (south.a) assert_ok(baton_edit_parts(world, &south, 1));
    }
    baton_motion motion = {*deck,
                           pose_of((place){cpvsub(at, cpv(2, 2)), 0}),
                           {velocity.x, velocity.y, 0},
                           {0, 0, spin}};
    assert_ok(baton_set_motions(world, &motion, 1));
    pass(self, 2);
    walker_set_down(self->host, walker_of(self->host, baton_me(self->host->session)));
    walker_set_down(self->host, guests_walker(self));
    return *deck;
}

static baton_prediction_status prediction_of(const game *play) {
    baton_prediction_status status = {.size = sizeof status};
    assert_ok(baton_get_prediction_status(play->session, 0, &status));
    return status;
}

static void walking_on_a_moving_deck_needs_no_corrections(void **state) {
    (void)state;
    outing trip;
    set_out(&trip);
    baton_entity raft = launch(&trip, cpv(45, river_middle(&trip.host->river, 45)), cpv(2, 0), 1);
    pass(&trip, 40);
    baton_prediction_status before = prediction_of(trip.guest);
    for (int turn = 0; turn < 8; turn++) {
        trip.guest->stick = cpvforangle(2 * turn);
        pass(&trip, 30);
    }
    assert_int_equal(baton_parent_of(trip.host->world, guests_walker(&trip)), raft);
    assert_true(place_now(trip.guest, raft).at.x > 50);
    assert_true(prediction_of(trip.guest).ticks >= before.ticks + 230);
    assert_int_equal(prediction_of(trip.guest).corrections, before.corrections);
    go_home(&trip);
}

static void a_rock_breaks_the_raft(void **state) {
    (void)state;
    outing trip;
    set_out(&trip);
    const rock *stone = trip.host->river.chunks[2].rocks;
    launch(&trip, cpvsub(stone->at, cpv(5, 0)), cpv(4, 0), 0);
    pass(&trip, 90);
    assert_in_range(island_of(trip.guest, team_raft(trip.guest))->info.part_count, 10, 24);
    go_home(&trip);
}

static void the_reach_starts_at_once_and_the_host_hands_the_part_over(void **state) {
    (void)state;
    outing trip;
    set_out(&trip);
    while (!choice_now(trip.guest).loose) {
        trip.guest->stick = cpv(-1, 0);
        pass(&trip, 1);
    }
    trip.guest->stick = cpvzero;
    baton_entity wanted = choice_now(trip.guest).loose;
    choice_use(trip.guest);
    assert_int_equal(trip.guest->reaching_for, wanted);
    assert_int_equal(choice_now(trip.guest).held, 0);
    pass(&trip, 40);
    assert_int_equal(choice_now(trip.guest).held, wanted);
    hands_grab(trip.host, wanted);
    pass(&trip, 40);
    assert_string_equal(trip.host->notice, "Someone was quicker");

    assert_ok(baton_kick(trip.host->session, baton_me(trip.guest->session), "Home time"));
    pass(&trip, 40);
    assert_true(is_loose(trip.host, wanted));
    go_home(&trip);
}

static void set_team(const outing *self, baton_field field, int64_t value) {
    assert_ok(baton_set_int(self->host->world, BATON_SHARED, field, value));
}

static void save_raft(const outing *self, baton_entity raft) {
    uint8_t bytes[1024];
    size_t length;
    baton_world *world = self->host->world;
    assert_ok(baton_capture_blueprint(world, raft, bytes, sizeof bytes, &length, NULL));
    assert_ok(baton_set_bytes(world, BATON_SHARED, self->ids.blueprint, bytes, length));
    for (baton_entity part = 0; (part = baton_next(world, self->ids.part, part));)
        assert_ok(baton_despawn(world, part));
}

static void walk_to_the_rebuild_lever(const outing *self) {
    while (choice_now(self->guest).lever != REBUILD_LEVER) {
        cpVect at = place_now(self->host, guests_walker(self)).at;
        self->guest->stick =
            cpvnormalize(cpvsub(lever_position(self->guest, REBUILD_LEVER, at.x), at));
        pass(self, 1);
    }
    self->guest->stick = cpvzero;
}

static void a_rebuild_in_a_full_river_costs_nothing(void **state) {
    (void)state;
    outing trip;
    set_out(&trip);
    save_raft(&trip, launch(&trip, cpv(14, 0), cpvzero, 0));
    walk_to_the_rebuild_lever(&trip);
    for (int i = 0; i < MAX_PARTS - 24; i++) {
        baton_pose pose = pose_of((place){cpv(2 + (2 * (i % 50)), 30 + (i / 50.0)), 0});
        assert_ok(baton_spawn_part(trip.host->world, "oar", &pose, NULL));
    }
    choice_use(trip.guest);
    pass(&trip, 30);
    assert_string_equal(trip.guest->notice, "The river is too full");
    assert_int_equal(team_int(trip.host, trip.ids.money), 200);
    assert_int_equal(trip.host->island_count, MAX_PARTS - 24);
    go_home(&trip);
}

static void of_two_at_one_berth_the_second_keeps_its_part(void **state) {
    (void)state;
    outing trip;
    set_out(&trip);
    baton_entity raft = launch(&trip, cpv(14, 0), cpvzero, 0);
    game *both[] = {trip.host, trip.guest};
    baton_entity planks[2];
    for (size_t i = 0; i < 2; i++) {
        baton_pose pose = pose_of((place){cpv(13 + (2 * (double)i), -3.2), 0});
        assert_ok(baton_spawn_part(trip.host->world, "plank", &pose, &planks[i]));
        hands_grab(both[i], planks[i]);
    }
    pass(&trip, 40);
    berth spot = {baton_next(trip.host->world, trip.ids.part, raft), 4};
    for (size_t i = 0; i < 2; i++) hands_fit(both[i], spot);
    pass(&trip, 40);
    assert_int_equal(baton_root_of(trip.guest->world, planks[0]), raft);
    assert_string_equal(trip.guest->notice, "That place is taken");
    assert_int_equal(choice_now(trip.guest).held, planks[1]);
    go_home(&trip);
}

static void a_team_that_has_lost_its_raft_can_rebuild_wherever_that_was(void **state) {
    (void)state;
    for (int metres = 40; metres < 130; metres += 30) {
        outing trip;
        set_out(&trip);
        save_raft(&trip, launch(&trip, cpv(14, 0), cpvzero, 0));
        set_team(&trip, trip.ids.metres, metres);
        assert_ok(baton_despawn(trip.host->world, guests_walker(&trip)));
        pass(&trip, 30);
        walk_to_the_rebuild_lever(&trip);
        choice_use(trip.guest);
        pass(&trip, 40);
        assert_int_equal(baton_island_parts(trip.host->world, team_raft(trip.host), NULL, 0), 25);
        go_home(&trip);
    }
}

static void the_crew_of_a_raft_that_is_behind_the_furthest_can_walk(void **state) {
    (void)state;
    outing trip;
    set_out(&trip);
    launch(&trip, cpv(14, 0), cpvzero, 0);
    set_team(&trip, trip.ids.metres, 60);
    pass(&trip, 30);
    cpVect from = place_now(trip.host, guests_walker(&trip)).at;
    trip.guest->stick = cpv(1, 0);
    pass(&trip, 60);
    assert_true(place_now(trip.host, guests_walker(&trip)).at.x > from.x + 2);
    go_home(&trip);
}

static void a_hat_is_announced_once_and_kept(void **state) {
    (void)state;
    for (int visit = 0; visit < 2; visit++) {
        outing trip;
        set_out(&trip);
        assert_int_equal(trip.hats[1].worn, visit ? STRAW_HAT : NO_HAT);
        unsigned notices = trip.guest->notices;
        assert_ok(baton_tally(trip.host->session, "metres", 150));
        pass(&trip, 90);
        assert_int_equal(trip.guest->notices - notices, !visit);
        int64_t seen;
        assert_ok(
            baton_get_int(trip.host->world, baton_me(trip.guest->session), trip.ids.hat, &seen));
        assert_int_equal(seen, STRAW_HAT);
        go_home(&trip);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(walking_on_a_moving_deck_needs_no_corrections),
        scratch_test(a_rock_breaks_the_raft),
        scratch_test(the_reach_starts_at_once_and_the_host_hands_the_part_over),
        scratch_test(a_team_that_has_lost_its_raft_can_rebuild_wherever_that_was),
        scratch_test(the_crew_of_a_raft_that_is_behind_the_furthest_can_walk),
        scratch_test(a_rebuild_in_a_full_river_costs_nothing),
        scratch_test(of_two_at_one_berth_the_second_keeps_its_part),
        scratch_test(a_hat_is_announced_once_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
