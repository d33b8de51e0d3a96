/* Rollback matches. The arena fails any test in which two machines differ on a confirmed tick. */
#include "games.h"

TEST(players_agree_on_every_tick) {
    static const size_t sizes[] = {2, 3, 8};
    for (size_t i = 0; i < 3; i++) {
        party *all = fighters(sizes[i], (network){i, sizes[i] == 2 ? 50 : 30, 0.05});
        assert_match_goes_on(all, sizes[i] == 8 ? 3000 : 8000);
        baton_match_status status = match_of(all->peers[1].session);
        assert_int_equal(status.player_count, sizes[i]);
        assert_true(status.playing);
        assert_in_range(status.max_depth, 0, BATON_MAX_GUESSED_TICKS + 4);
        assert_true(match_of(all->peers->session).checked_tick + 90 > status.tick);
        assert_true(int_of(all->peers->session, fighter_of(all->peers, all->peers),
                           all->arena->fighter_health) < 0);
        party_destroy(all);
    }
}

TEST(a_match_passes_the_width_of_its_ticks_on_the_wire) {
    party *all = fighters(2, (network){1, 35, 0.05});
    run_until(all, match_of(all->peers[1].session).confirmed_tick > 1000, 20000);
    assert_match_goes_on(all, 1500);
    for (size_t i = 0; i < 2; i++) assert_int_equal(all->peers[i].events[BATON_EVENT_DESYNC], 0);
    party_destroy(all);
}

static party *duel_with_delay(uint32_t input_delay, network conditions) {
    party *all = arena_party(conditions);
    all->arena->fighters = true;
    all->arena->config.input_delay = input_delay;
    party_fill(all, 2);
    begin_match(all);
    return all;
}

TEST(the_input_delay_is_derived_or_set_and_then_fixed) {
    static const uint32_t cases[][3] = {
        {0, 20, 3}, {0, 40, 4}, {0, 150, 6}, {2, 50, 2}, {BATON_NO_INPUT_DELAY, 50, 0}};
    for (size_t i = 0; i < 5; i++) {
        party *all = duel_with_delay(cases[i][0], (network){i, cases[i][1], 0});
        set_network(all, 5, 0);
        run_for_ms(all, 500);
        assert_in_range(match_of(all->peers[1].session).input_delay, cases[i][2],
                        cases[i][2] + (cases[i][0] == 0 && cases[i][2] < 6));
        party_destroy(all);
    }
}

TEST(wrong_guesses_are_run_again_and_reported) {
    party *all = duel_with_delay(BATON_NO_INPUT_DELAY, rough(1));
    assert_match_goes_on(all, 6000);
    for (const peer *each = all->peers; each < all->peers + 2; each++) {
        baton_match_status status = match_of(each->session);
        assert_true(status.rollbacks > 20);
        assert_true(status.mean_depth > 2 && status.mean_depth < 6);
        assert_in_range(status.last_depth, 1, status.max_depth);
        assert_true(status.guessed_share > 0.9);
        assert_in_range(status.players[0].input_tick, status.tick - 8, status.tick + 1);
    }
    party_destroy(all);
}

TEST(clocks_stay_level_though_they_drift) {
    party *all = duel_with_delay(1, (network){2, 40, 0});
    assert_ok(baton_sim_set_drift(all->sim, all->peers[1].machine, 20000));
    run_for_ms(all, 2000);
    for (int i = 0; i < 40; i++) {
        run_for_ms(all, 250);
        uint64_t tick = match_of(all->peers->session).tick;
        assert_in_range(match_of(all->peers[1].session).tick, tick - 2, tick + 2);
    }
    party_destroy(all);
}

TEST(past_eight_guesses_the_match_stalls_and_says_for_whom) {
    party *all = fighters(3, (network){3, 20, 0});
    const peer *slow = &all->peers[2];
    run_for_ms(all, 1000);
    assert_ok(baton_sim_pause(all->sim, slow->machine));
    run_for_ms(all, 500);
    for (const peer *each = all->peers; each < slow; each++) {
        baton_match_status status = match_of(each->session);
        assert_true(status.stalled);
        assert_int_equal(status.awaited, player_of(slow));
        assert_int_equal(status.tick, status.players[2].input_tick + BATON_MAX_GUESSED_TICKS);
    }
    assert_ok(baton_sim_resume(all->sim, slow->machine));
    run_for_ms(all, 500);
    assert_int_equal(all->peers->events[BATON_EVENT_UNSTALLED],
                     all->peers->events[BATON_EVENT_STALLED]);
    assert_match_goes_on(all, 1500);
    party_destroy(all);
}

TEST(a_player_joins_in_mid_match) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        party *all = fighters(2, rough(10 + seed));
        run_for_ms(all, 2000);
        peer *late = party_add(all);
        join(late, all->peers);
        run_until(all, match_of(late->session).playing, 5000);
        run_for_ms(all, 1000);
        assert_match_goes_on(all, 3000);
        assert_int_equal(match_of(all->peers[1].session).player_count, 3);
        all->arena->scripted = true;
        steer(all->arena, late->session, 1, 1, false);
        int64_t x =
            int_of(all->peers->session, fighter_of(all->peers, late), all->arena->fighter_x);
        run_for_ms(all, 1000);
        assert_true(int_of(all->peers->session, fighter_of(all->peers, late),
                           all->arena->fighter_x) > x + 30);
        party_destroy(all);
    }
}

TEST(a_spectator_never_guesses_and_holds_no_one_up) {
    party *all = fighters(2, rough(14));
    all->arena->fighters = false;
    peer *watcher = party_add(all);
    watcher->config.kind = BATON_MEMBER_GUEST;
    join(watcher, all->peers);
    run_until(all, match_of(watcher->session).tick > 0, 5000);
    assert_match_goes_on(all, 3000);
    baton_match_status status = match_of(watcher->session);
    assert_false(status.playing);
    assert_int_equal(status.rollbacks, 0);
    assert_ok(baton_sim_pause(all->sim, watcher->machine));
    uint64_t tick = match_of(all->peers->session).tick;
    run_for_ms(all, 700);
    assert_true(match_of(all->peers->session).tick > tick + 35);
    assert_ok(baton_sim_resume(all->sim, watcher->machine));
    assert_match_goes_on(all, 2000);
    party_destroy(all);
}

/* The leaver's link is faster than the others', as fast, or slower. */
TEST(all_agree_on_the_tick_at_which_a_player_left) {
    for (uint32_t i = 0; i < 6; i++) {
        party *all = fighters(4, (network){20 + i, 35, 0.05});
        peer *leaver = &all->peers[3];
        baton_conditions link = {.size = sizeof link, .delay_us = i % 3 * 35000 + 1000};
        assert_ok(baton_sim_set_conditions(all->sim, leaver->machine, all->peers->machine, &link));
        run_for_ms(all, 700);
        if (i < 3) {
            assert_ok(baton_leave(leaver->session));
        } else {
            crash(leaver);
        }
        run_until(all, match_of(all->peers[1].session).player_count == 3, 12000);
        run_for_ms(all, 500);
        assert_match_goes_on(all, 1500);
        assert_int_equal(baton_count(world_of(&all->peers[2]), all->arena->fighter), 3);
        party_destroy(all);
    }
}

TEST(a_match_outlives_its_host) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        party *all = fighters(seed % 2 ? 5 : 3, (network){30 + seed, 40, 0.05});
        run_for_ms(all, 1000 + 37 * seed);
        uint64_t confirmed = match_of(all->peers->session).confirmed_tick;
        assert_true(confirmed > 30);
        for (uint64_t deaths = 0; deaths <= seed % 2; deaths++) {
            crash(host_of(all));
            run_until(all, is_in_order(all), 10000);
            run_until(all, match_of(host_of(all)->session).player_count == all->count - deaths - 1,
                      12000);
            run_for_ms(all, 700);
            assert_match_goes_on(all, 1500);
        }
        assert_true(match_of(host_of(all)->session).confirmed_tick > confirmed);
        assert_int_equal(host_of(all)->events[BATON_EVENT_MATCH_STARTED], 1);
        assert_int_equal(host_of(all)->events[BATON_EVENT_MATCH_ENDED], 0);
        party_destroy(all);
    }
}

TEST(a_match_outlives_a_handover) {
    party *all = fighters(2, rough(38));
    run_for_ms(all, 1000);
    assert_ok(baton_hand_over(all->peers->session, player_of(&all->peers[1]), NULL));
    run_until(all, host_of(all) == &all->peers[1] && is_in_order(all), 5000);
    run_for_ms(all, 1500);
    assert_match_goes_on(all, 2000);
    assert_true(match_of(all->peers->session).playing);
    party_destroy(all);
}

/* The last spark is in no tick and no mirror: only the old host's world has it. The ballast keeps
 * the successor's state from arriving before it dies. */
TEST(a_host_that_returns_forgets_what_it_did_while_handing_over) {
    static uint8_t ballast[2][100000];
    party *all = arena_party((network){39, 50, 0});
    all->arena->fighters = true;
    all->arena->config.input_delay = BATON_MAX_INPUT_DELAY;
    party_fill(all, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_ok(baton_register_state(all->peers[i].session, BATON_MODE_ROLLBACK, "ballast",
                                       ballast[i], sizeof ballast[i]));
    }
    begin_match(all);
    run_for_ms(all, 4000);

    peer *first = &all->peers[0];
    peer *second = &all->peers[1];
    assert_ok(baton_hand_over(first->session, player_of(second), NULL));
    baton_entity spark = 0;
    for (int frames = 0; frames < 60 && baton_is_host(first->session); frames++) {
        assert_ok(baton_spawn(world_of(first), all->arena->spark, 0, &spark));
        run_for_ms(all, 16);
    }
    assert_true(baton_is_host(second->session));
    crash(second);
    run_until(all, baton_is_host(first->session), 10000);
    assert_false(baton_exists(world_of(first), spark));
    run_for_ms(all, 1500);
    assert_true(match_of(first->session).running);
    party_destroy(all);
}

TEST(a_dedicated_server_referees) {
    party *all = arena_party((network){40, 30, 0.05});
    all->arena->fighters = true;
    peer *server = party_add(all);
    server->config.kind = BATON_MEMBER_SERVER;
    host(server);
    party_fill(all, 3);
    begin_match(all);
    assert_match_goes_on(all, 4000);
    baton_match_status status = match_of(server->session);
    assert_false(status.playing);
    assert_int_equal(status.player_count, 2);
    assert_int_equal(status.rollbacks, 0);
    assert_true(status.checked_tick > 150);
    party_destroy(all);
}

TEST(what_the_host_does_between_steps_is_done_everywhere) {
    party *all = fighters(3, rough(41));
    const arena *game = all->arena;
    baton_entity fighter = fighter_of(all->peers, &all->peers[2]);
    assert_int_equal(baton_set_int(world_of(&all->peers[2]), fighter, game->fighter_health, 1),
                     BATON_ERROR_DENIED);
    for (int64_t health = 1000; health <= 20000; health += 1000) {
        assert_ok(baton_set_int(world_of(all->peers), fighter, game->fighter_health, health));
        assert_ok(baton_spawn(world_of(all->peers), game->spark, 0, NULL));
        run_for_ms(all, 45);
    }
    assert_match_goes_on(all, 1500);
    assert_int_equal(int_of(all->peers[1].session, fighter, game->fighter_health), 20000);
    party_destroy(all);
}

TEST(a_match_ends_in_one_state_and_another_begins) {
    party *all = fighters(3, rough(42));
    run_for_ms(all, 1500);
    assert_fails(baton_start_match(all->peers->session), BATON_ERROR_STATE, "End it first");
    assert_int_equal(baton_end_match(all->peers[1].session), BATON_ERROR_DENIED);
    assert_ok(baton_end_match(all->peers->session));
    run_for_ms(all, 600);
    join(party_add(all), all->peers);
    run_until(all, is_in_order(all), 5000);
    run_for_ms(all, 600);
    baton_entity tally = baton_next(world_of(all->peers), all->arena->tally, 0);
    for (const peer *each = all->peers; each < all->peers + 4; each++) {
        assert_false(match_of(each->session).running);
        assert_int_equal(baton_count(world_of(each), all->arena->fighter), 4);
        assert_int_equal(int_of(each->session, tally, all->arena->tally_sum),
                         int_of(all->peers->session, tally, all->arena->tally_sum));
    }
    begin_match(all);
    run_for_ms(all, 600);
    assert_match_goes_on(all, 2000);
    assert_int_equal(all->peers[1].events[BATON_EVENT_MATCH_STARTED], 2);
    party_destroy(all);
}

static bool count_ticks(peer *self, const baton_event *event) {
    uint64_t *counts = self->party->context;
    if (event->kind != BATON_EVENT_STEP || event->type != self->party->arena->tally) return false;
    assert_int_equal(++counts[self - self->party->peers], event->number);
    return false;
}

TEST(registered_state_is_rolled_back_and_sent_to_joiners) {
    party *all = arena_party(rough(43));
    uint64_t counts[4] = {0};
    all->arena->fighters = true;
    all->arena->config.input_delay = 1;
    all->context = counts;
    party_fill(all, 2);
    for (size_t i = 0; i < 4; i++) {
        peer *each = i < 2 ? &all->peers[i] : party_add(all);
        if (i >= 2) join(each, all->peers);
        arena_attach(all->arena, each->played, each->session);
        assert_ok(baton_register_state(each->session, BATON_MODE_ROLLBACK,
                                       i < 3 ? "count" : "cuont", &counts[i], sizeof *counts));
        each->hook = count_ticks;
        if (i == 1) begin_match(all);
        run_for_ms(all, 2000);
    }
    assert_true(counts[2] > 300);
    assert_contains(all->peers[3].last_reason, "no state \"cuont\"");
    assert_true(all->peers[3].over);
    party_destroy(all);
}

enum {
    SLAB_BYTES = 1 << 20,
    SLABS = 17
};

/* Two fighters, whose game also has a rollback type that can be large. */
static party *masons(baton_type *slab, baton_field *carving) {
    party *all = arena_party((network){44, 10, 0});
    baton_type_config type = {sizeof type, "Slab", .mode = BATON_MODE_ROLLBACK};
    baton_field_config field = {sizeof field, "carving", BATON_KIND_BYTES, .max_bytes = SLAB_BYTES};
    assert_ok(baton_schema_add_type(all->market.schema, &type, slab));
    assert_ok(baton_schema_add_field(all->market.schema, *slab, &field, carving));
    all->arena->fighters = true;
    party_fill(all, 2);
    return all;
}

static void carve_too_much(baton_world *world, baton_type slab, baton_field carving) {
    static const uint8_t bytes[SLAB_BYTES];
    for (int i = 0; i < SLABS; i++) {
        baton_entity made;
        assert_ok(baton_spawn(world, slab, 0, &made));
        assert_ok(baton_set_bytes(world, made, carving, bytes, sizeof bytes));
    }
}

TEST(an_edit_past_16_mib_is_logged_and_undone_and_the_match_goes_on) {
    baton_type slab;
    baton_field carving;
    party *all = masons(&slab, &carving);
    begin_match(all);
    carve_too_much(world_of(all->peers), slab, carving);
    assert_match_goes_on(all, 1000);
    assert_contains(all->peers->log, "past 16 MiB");
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(baton_count(world_of(&all->peers[i]), slab), 0);
        assert_int_equal(all->peers[i].events[BATON_EVENT_DESYNC], 0);
    }
    party_destroy(all);
}

TEST(a_state_past_16_mib_between_matches_is_logged_and_a_match_starts_once_it_shrinks) {
    baton_type slab;
    baton_field carving;
    party *all = masons(&slab, &carving);
    baton_world *world = world_of(all->peers);
    carve_too_much(world, slab, carving);
    run_for_ms(all, 200);
    assert_int_equal(occurrences(all->peers->log, "past 16 MiB"), 1);
    assert_int_equal(baton_count(world_of(all->peers + 1), slab), 0);
    for (baton_entity each = 0; (each = baton_next(world, slab, each));) {
        assert_ok(baton_set_bytes(world, each, carving, "small", 5));
    }
    begin_match(all);
    assert_match_goes_on(all, 1000);
    assert_int_equal(baton_count(world_of(all->peers + 1), slab), SLABS);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(players_agree_on_every_tick),
        cmocka_unit_test(a_match_passes_the_width_of_its_ticks_on_the_wire),
        cmocka_unit_test(the_input_delay_is_derived_or_set_and_then_fixed),
        cmocka_unit_test(wrong_guesses_are_run_again_and_reported),
        cmocka_unit_test(clocks_stay_level_though_they_drift),
        cmocka_unit_test(past_eight_guesses_the_match_stalls_and_says_for_whom),
        cmocka_unit_test(a_player_joins_in_mid_match),
        cmocka_unit_test(a_spectator_never_guesses_and_holds_no_one_up),
        cmocka_unit_test(all_agree_on_the_tick_at_which_a_player_left),
        cmocka_unit_test(a_match_outlives_its_host),
        cmocka_unit_test(a_match_outlives_a_handover),
        cmocka_unit_test(a_host_that_returns_forgets_what_it_did_while_handing_over),
        cmocka_unit_test(a_dedicated_server_referees),
        cmocka_unit_test(what_the_host_does_between_steps_is_done_everywhere),
        cmocka_unit_test(a_match_ends_in_one_state_and_another_begins),
        cmocka_unit_test(registered_state_is_rolled_back_and_sent_to_joiners),
        cmocka_unit_test(an_edit_past_16_mib_is_logged_and_undone_and_the_match_goes_on),
        cmocka_unit_test(
            a_state_past_16_mib_between_matches_is_logged_and_a_match_starts_once_it_shrinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
