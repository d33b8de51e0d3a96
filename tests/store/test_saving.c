/* One machine's saves: what goes in them, and when. */
#include "homestead.h"
#include "support/counting_allocator.h"

#include <sched.h>
#include <stdlib.h>

static settler *alone(uint64_t seed) {
    homestead *home = homestead_open(seed);
    settle_party(home, 1);
    return home->settlers;
}

static void crash_and_load(settler *self) {
    assert_ok(start_hosting(self));
    pass_ms(self->home, 50);
    assert_int_equal(self->events[BATON_EVENT_LOADED], 1);
    assert_int_equal(self->events[BATON_EVENT_CREATED], 0);
}

static size_t length_of(const settler *self, baton_entity chest) {
    size_t length;
    assert_ok(baton_length(world_at(self), chest, self->home->items, &length));
    return length;
}

TEST(random_play_comes_back_as_it_was_committed) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        settler *ann = alone(seed);
        for (int round = 0; round < 12; round++) {
            for (int i = 0; i < 40; i++) {
                stir(ann);
                if (i % 8 == 0) pass_ms(ann->home, 16);
            }
            assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
            assert_ok(baton_check_saved_world(&ann->cellar.provider, "home"));
            if (round % 3) continue;
            uint64_t checksum = baton_world_checksum(world_at(ann));
            stir(ann);
            crash_and_load(ann);
            assert_int_equal(baton_world_checksum(world_at(ann)), checksum);
        }
        homestead_close(ann->home);
    }
}

TEST(only_what_is_permanent_and_changed_is_written_every_thirty_seconds) {
    settler *ann = alone(1);
    homestead *home = ann->home;
    baton_entity chests[50];
    baton_entity mule;
    for (size_t i = 0; i < 50; i++)
        assert_ok(baton_spawn(world_at(ann), home->chest, 0, &chests[i]));
    commit(ann);
    size_t writes = ann->cellar.writes;
    set_int_at(ann, chests[7], home->coins, 3);
    assert_ok(baton_spawn(world_at(ann), home->mule, 0, &mule));
    assert_ok(baton_despawn(world_at(ann), mule));
    assert_ok(baton_spawn(world_at(ann), home->mule, 0, &mule));
    pass_ms(home, 29000);
    assert_int_equal(ann->cellar.writes, writes);
    assert_in_range(saving_at(ann).age_us, 29000000, 29100000);
    pass_ms(home, 1100);
    assert_int_equal(ann->cellar.writes, writes + 1);
    assert_int_equal(ann->cellar.last_count, 3); /* With the head, and the time played. */

    crash_and_load(ann);
    assert_int_equal(int_at(ann, chests[7], home->coins), 3);
    assert_int_equal(baton_count(world_at(ann), home->mule), 0);
    baton_entity newest;
    assert_ok(baton_spawn(world_at(ann), home->chest, 0, &newest));
    assert_true(newest >> 24 > mule >> 24);
    homestead_close(home);
}

TEST(ticks_go_on_during_a_write_and_the_commits_made_meanwhile_share_the_next) {
    homestead *home = homestead_open(1);
    settler *ann = add_settler(home);
    ann->store_config.no_thread = 0;
    assert_ok(start_hosting(ann));
    assert_int_equal(pthread_mutex_lock(&ann->cellar.gate), 0);
    for (int day = 1; day <= 20; day++) {
        set_int_at(ann, BATON_SHARED, home->days, day);
        assert_ok(baton_commit(ann->session, NULL));
        pass_ms(home, 50);
    }
    assert_true(ann->events[BATON_EVENT_TICK] > 50);
    assert_int_equal(ann->events[BATON_EVENT_REPLY], 0);
    assert_int_equal(pthread_mutex_unlock(&ann->cellar.gate), 0);
    for (; ann->events[BATON_EVENT_REPLY] < 20; (void)sched_yield()) pass_ms(home, 16);
    assert_in_range(saving_at(ann).writes, 2, 4);

    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, BATON_SHARED, home->days), 20);
    homestead_close(home);
}

TEST(a_threaded_load_takes_many_records_and_one_larger_than_its_trays) {
    enum {
        LARGE = 300000
    };
    settler *ann = alone(1);
    homestead *home = ann->home;
    baton_entity chest = 0;
    for (size_t i = 0; i < 9000; i++) assert_ok(baton_spawn(world_at(ann), home->chest, 0, &chest));
    void *scroll = calloc(1, LARGE);
    assert_ok(baton_set_bytes(world_at(ann), chest, home->scroll, scroll, LARGE));
    free(scroll);
    uint64_t checksum = baton_world_checksum(world_at(ann));
    assert_ok(quit(ann));
    ann->store_config.no_thread = 0;
    assert_ok(start_hosting(ann));
    assert_int_equal(baton_world_checksum(world_at(ann)), checksum);

    ann->cellar.read_failure = BATON_ERROR_UNAVAILABLE;
    assert_fails(start_hosting(ann), BATON_ERROR_UNAVAILABLE, "flooded");
    cellar_put(cellar_find(&ann->cellar, "home"), &(baton_store_record){chest, "junk", 4});
    assert_fails(start_hosting(ann), BATON_ERROR_DATA, "cut short");
    homestead_close(home);
}

TEST(authored_things_are_saved_only_as_differences_and_tombstones) {
    settler *ann = alone(1);
    homestead *home = ann->home;
    baton_entity full = baton_authored_id("", "full");
    baton_entity old = baton_authored_id("", "old");
    baton_entity plain = baton_authored_id("", "plain");
    baton_entity deep = baton_authored_id("cave", "deep");
    assert_ok(baton_clear(world_at(ann), full, home->items));
    assert_ok(baton_despawn(world_at(ann), old));
    set_int_at(ann, plain, home->coins, 6);
    commit(ann);
    const cellar_world *saved = cellar_find(&ann->cellar, "home");
    assert_in_range(cellar_record(saved, full)->length, 1, 40);
    assert_non_null(cellar_record(saved, plain));
    set_int_at(ann, plain, home->coins, 5);
    commit(ann);
    assert_null(cellar_record(saved, plain));
    crash_and_load(ann);
    assert_false(baton_exists(world_at(ann), deep));

    assert_ok(baton_travel(ann->session, "cave"));
    pass_ms(home, 100); /* A boundary saves at once. */
    crash_and_load(ann);
    assert_string_equal(baton_scene(ann->session), "cave");
    assert_int_equal(int_at(ann, deep, home->coins), 5);
    assert_ok(baton_travel(ann->session, ""));
    pass_ms(home, 100);
    assert_int_equal(length_of(ann, full), 0);
    assert_int_equal(length_of(ann, plain), 2);
    assert_int_equal(int_at(ann, full, home->coins), 5);
    assert_false(baton_exists(world_at(ann), old));
    homestead_close(home);
}

TEST(what_an_unsaved_thing_carries_is_saved_where_it_is) {
    settler *ann = alone(1);
    homestead *home = ann->home;
    baton_entity mule;
    baton_entity chest;
    assert_ok(baton_spawn(world_at(ann), home->mule, 0, &mule));
    assert_ok(baton_spawn(world_at(ann), home->chest, 0, &chest));
    assert_ok(baton_set_id(world_at(ann), chest, home->carrier, mule));
    assert_ok(baton_set_vec3(world_at(ann), chest, home->position, &(baton_vec3){0, 1, 0}));
    commit(ann);
    assert_ok(baton_set_vec3(world_at(ann), mule, home->mule_position, &(baton_vec3){40, 0, 0}));
    commit(ann);
    assert_int_equal(baton_parent_of(world_at(ann), chest), mule);

    crash_and_load(ann);
    baton_vec3 at;
    assert_ok(baton_get_vec3(world_at(ann), chest, home->position, &at));
    assert_true(at.x == 40 && at.y == 1);
    assert_int_equal(baton_parent_of(world_at(ann), chest), 0);
    homestead_close(home);
}

TEST(timers_count_only_the_time_that_the_world_is_up) {
    settler *ann = alone(1);
    assert_ok(baton_set_timer(ann->session, "rot", 5000000));
    pass_ms(ann->home, 2000);
    assert_ok(quit(ann));
    baton_sim_advance(ann->home->sim, UINT64_C(86400000000));
    ann->config.tick_rate_hz = 50;
    crash_and_load(ann);
    pass_ms(ann->home, 2800);
    assert_int_equal(ann->events[BATON_EVENT_TIMER], 0);
    pass_ms(ann->home, 300);
    assert_int_equal(ann->events[BATON_EVENT_TIMER], 1);
    homestead_close(ann->home);
}

TEST(a_world_whose_host_never_heard_that_it_was_new_is_new_again) {
    homestead *home = homestead_open(1);
    settler *ann = add_settler(home);
    assert_ok(start_hosting(ann));
    assert_ok(baton_store_flush(ann->store));
    assert_ok(start_hosting(ann));
    pass_ms(home, 50);
    assert_int_equal(ann->events[BATON_EVENT_CREATED], 1);
    homestead_close(home);
}

TEST(what_is_written_to_a_loaded_world_before_its_first_frame_is_saved_by_a_flush_or_a_quit) {
    settler *ann = alone(1);
    baton_field days = ann->home->days;
    assert_ok(quit(ann));
    assert_ok(start_hosting(ann));
    set_int_at(ann, BATON_SHARED, days, 1);
    assert_ok(baton_store_flush(ann->store));
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, BATON_SHARED, days), 1);

    set_int_at(ann, BATON_SHARED, days, 2);
    assert_ok(quit(ann));
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, BATON_SHARED, days), 2);
    homestead_close(ann->home);
}

TEST(a_world_whose_host_never_heard_of_its_old_version_is_migrated_again) {
    settler *ann = alone(1);
    assert_ok(quit(ann));
    ann->store_config.version = 2;
    assert_ok(start_hosting(ann));
    assert_ok(baton_store_flush(ann->store));
    assert_ok(start_hosting(ann));
    assert_int_equal(saving_at(ann).loaded_version, 1);
    homestead_close(ann->home);
}

TEST(a_halted_store_keeps_its_last_whole_tick) {
    settler *ann = alone(1);
    set_int_at(ann, BATON_SHARED, ann->home->days, 1);
    commit(ann);
    baton_store_halt(ann->store);
    set_int_at(ann, BATON_SHARED, ann->home->days, 2);
    assert_ok(quit(ann));
    crash_and_load(ann);
    assert_int_equal(int_at(ann, BATON_SHARED, ann->home->days), 1);
    homestead_close(ann->home);
}

TEST(each_of_a_stores_allocations_may_be_refused) {
    settler *ann = alone(3);
    homestead *home = ann->home;
    counting_allocator counter;
    bool reached = true;
    for (size_t refused = 1; reached; refused++) {
        counting_allocator_start(&counter);
        counter.refuse_at = refused;
        ann->store_config.allocator = &counter.allocator;
        baton_result result = start_hosting(ann);
        assert_true(result == BATON_OK || result == BATON_ERROR_MEMORY);
        for (int i = 0; result == BATON_OK && i < 20; i++) stir(ann);
        if (result == BATON_OK) assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
        uint64_t checksum = baton_world_checksum(world_at(ann));
        kill_settler(ann);
        assert_int_equal(counter.live, 0);
        reached = counter.calls >= refused;
        ann->store_config.allocator = NULL;
        crash_and_load(ann);
        if (checksum) assert_int_equal(baton_world_checksum(world_at(ann)), checksum);
    }
    homestead_close(home);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_play_comes_back_as_it_was_committed),
        cmocka_unit_test(only_what_is_permanent_and_changed_is_written_every_thirty_seconds),
        cmocka_unit_test(ticks_go_on_during_a_write_and_the_commits_made_meanwhile_share_the_next),
        cmocka_unit_test(a_threaded_load_takes_many_records_and_one_larger_than_its_trays),
        cmocka_unit_test(authored_things_are_saved_only_as_differences_and_tombstones),
        cmocka_unit_test(what_an_unsaved_thing_carries_is_saved_where_it_is),
        cmocka_unit_test(timers_count_only_the_time_that_the_world_is_up),
        cmocka_unit_test(a_world_whose_host_never_heard_that_it_was_new_is_new_again),
        cmocka_unit_test(a_halted_store_keeps_its_last_whole_tick),
        cmocka_unit_test(each_of_a_stores_allocations_may_be_refused),
        cmocka_unit_test(
            what_is_written_to_a_loaded_world_before_its_first_frame_is_saved_by_a_flush_or_a_quit),
        cmocka_unit_test(a_world_whose_host_never_heard_of_its_old_version_is_migrated_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
