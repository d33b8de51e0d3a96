/* What waits when not everything fits, and in what order. */
#include "stream.h"

#include <string.h>

enum {
    UNITS = 300,
    BUDGET_BYTES = 200
};

static void scatter(game *played, const baton_entity *units, size_t count) {
    for (size_t i = 0; i < count; i++) {
        move_to(played->world, units[i], baton_random_unit(&played->random) * 100);
    }
}

static void spawn_units(game *played, baton_entity *units, size_t count) {
    for (size_t i = 0; i < count; i++) units[i] = spawn(played, "unit", 0);
    scatter(played, units, count);
}

static void finish(stream *link, game *played) {
    run(link, played, 100);
    assert_caught_up(link);
    stream_close(link);
    game_end(played);
}

TEST(under_constant_overload_a_join_completes_the_budget_holds_and_nothing_starves) {
    game played = game_start(1);
    baton_entity units[UNITS];
    spawn_units(&played, units, UNITS);
    stream link = {.config = {.world = played.world, .viewer = played.players[0]},
                   .budget_bytes = BUDGET_BYTES,
                   .weather.delay = 3};
    stream_open(&link);
    uint64_t revision = 0;
    for (int tick = 1; tick <= 100; tick++) {
        scatter(&played, units, UNITS);
        run(&link, &played, 1);
        assert_in_range(link.frame.length, 1, BUDGET_BYTES * 3 / 2);
        assert_true(tick < 20 || link.report.complete);
        if (tick < 20 || tick % 5 != 0) continue;
        for (size_t i = 0; i < UNITS; i++) {
            assert_true(baton_changed_since(link.view, units[i], 0, revision));
        }
        revision = baton_world_revision(link.view);
    }
    assert_in_range(link.sent_bytes, 90 * BUDGET_BYTES, 102 * BUDGET_BYTES);
    finish(&link, &played);
}

TEST(despawns_records_and_own_types_never_wait) {
    game played = game_start(1);
    baton_entity units[UNITS];
    spawn_units(&played, units, UNITS);
    stream link = {0};
    stream_join(&link, &played);
    link.budget_bytes = 1;
    scatter(&played, units, UNITS);
    run(&link, &played, 1);

    for (size_t i = 0; i < UNITS; i += 2) assert_ok(baton_despawn(played.world, units[i]));
    set_int(played.world, BATON_SHARED, "money", 12);
    baton_entity mark = spawn(&played, "test.mark", 0);
    baton_entity player = spawn(&played, "player", 0);
    run(&link, &played, 1);
    assert_int_equal(baton_count(link.view, type_named(link.view, "unit")->id), UNITS / 2);
    assert_int_equal(int_of(link.view, BATON_SHARED, "money"), 12);
    assert_non_null(bt_world_row(link.view, mark));
    assert_non_null(bt_world_row(link.view, player));
    run(&link, &played, 1000);
    finish(&link, &played);
}

TEST(an_entity_larger_than_the_budget_goes_once_and_is_paid_for) {
    game played = game_start(1);
    stream link = {.budget_bytes = 100, .weather.delay = 2};
    stream_join(&link, &played);
    run(&link, &played, 5);
    char name[1001] = {0};
    memset(name, 'x', sizeof name - 1);
    baton_entity giant = spawn(&played, "unit", 0);
    set_text(played.world, giant, "name", name);
    run(&link, &played, 1);
    assert_true(link.frame.length > 1000);

    baton_entity latecomer = spawn(&played, "unit", 0);
    link.sent_bytes = 0;
    run(&link, &played, 8);
    assert_true(baton_exists(link.view, giant));
    assert_false(baton_exists(link.view, latecomer));
    run(&link, &played, 8);
    assert_true(baton_exists(link.view, latecomer));
    assert_in_range(link.sent_bytes, 1, 150);
    finish(&link, &played);
}

TEST(an_ever_changing_giant_does_not_keep_arrivals_out) {
    game played = game_start(1);
    baton_entity giant = spawn(&played, "unit", 0);
    stream link = {.budget_bytes = 100};
    stream_join(&link, &played);
    baton_entity units[UNITS];
    spawn_units(&played, units, UNITS);
    char name[1001] = {0};
    for (int tick = 0; tick < 26; tick++) {
        memset(name, 'a' + tick, sizeof name - 1);
        set_text(played.world, giant, "name", name);
        run(&link, &played, 1);
    }
    assert_true(link.report.complete);
    finish(&link, &played);
}

TEST(a_stream_of_the_viewers_own_spawns_does_not_keep_other_arrivals_out) {
    game played = game_start(1);
    stream link = {.budget_bytes = 40};
    stream_join(&link, &played);
    baton_entity units[30];
    spawn_units(&played, units, 30);
    for (int tick = 0; tick < 40; tick++) {
        for (int i = 0; i < 20; i++) spawn_unit_at(&played, played.players[0], i);
        run(&link, &played, 1);
    }
    for (size_t i = 0; i < 30; i++) assert_true(baton_exists(link.view, units[i]));
    assert_true(baton_count(link.view, baton_type_of(link.view, units[0])) > 60);
    link.budget_bytes = 0;
    finish(&link, &played);
}

TEST(a_resumed_stream_starts_with_what_is_owned_moving_or_near_and_does_not_repeat_itself) {
    game played = game_start(1);
    baton_entity avatar = spawn_unit_at(&played, played.players[0], -500);
    baton_entity neighbour = spawn_unit_at(&played, 0, -499);
    baton_entity movers[20];
    spawn_units(&played, movers, 20);
    for (int i = 0; i < 10000; i++)
        spawn_unit_at(&played, 0, baton_random_unit(&played.random) * 99);

    stream link = {.config = {.world = played.world, .viewer = played.players[0], .resumes = true},
                   .budget_bytes = 1000};
    stream_open(&link);
    scatter(&played, movers, 20);
    write_next(&link, &played);
    assert_false(stream_deliver(&link).complete);
    assert_true(baton_exists(link.view, avatar) && baton_exists(link.view, neighbour));

    while (!link.report.complete) {
        uint64_t revision = baton_world_revision(link.view);
        scatter(&played, movers, 20);
        write_next(&link, &played);
        assert_int_equal(link.delivery, BT_DELIVER_RELIABLY);
        bt_frame_report report = stream_deliver(&link);
        assert_int_equal(report.updates, report.arrivals + 20);
        for (size_t i = 0; i < 20; i++) {
            assert_true(baton_changed_since(link.view, movers[i], 0, revision));
        }
    }
    assert_in_range(played.tick, 20, 50);
    finish(&link, &played);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            under_constant_overload_a_join_completes_the_budget_holds_and_nothing_starves),
        cmocka_unit_test(despawns_records_and_own_types_never_wait),
        cmocka_unit_test(an_entity_larger_than_the_budget_goes_once_and_is_paid_for),
        cmocka_unit_test(an_ever_changing_giant_does_not_keep_arrivals_out),
        cmocka_unit_test(a_stream_of_the_viewers_own_spawns_does_not_keep_other_arrivals_out),
        cmocka_unit_test(
            a_resumed_stream_starts_with_what_is_owned_moving_or_near_and_does_not_repeat_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
