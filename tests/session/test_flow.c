/* Runs and scenes: what is cleared, in what order, and when the members see it. */
#include "fair.h"

typedef struct props {
    baton_entity crate, relic, tool;
} props;

/* Something of each lifetime, which everyone has seen. */
static props set_the_stage(party *all) {
    const wares *kinds = wares_of(all);
    peer *leader = host_of(all);
    baton_world *world = world_of(leader);
    run_until(all, baton_count(world, all->market.crate) > 0, 2000);
    all->market.still = true;
    props made = {baton_next(world, all->market.crate, 0), spawn(leader, kinds->relic, 0),
                  spawn(leader, kinds->tool, 0)};
    assert_ok(baton_set_int(world, BATON_SHARED, kinds->weather, 1));
    assert_ok(baton_set_int(world, BATON_SHARED, all->market.score, 2));
    assert_ok(baton_set_int(world, player_of(leader), all->market.colour, 3));
    assert_ok(baton_set_int(world, BATON_SHARED, kinds->fame, 4));
    run_for_ms(all, 600);
    clear_diaries(all);
    return made;
}

/* `ended` is the longest lifetime that has ended since the stage was set, if any. */
static void assert_stage(party *all, const props *made, baton_lifetime ended) {
    assert_views_agree(all);
    for_each_live(each, all) {
        bool scene = ended < BATON_LIFETIME_SCENE;
        bool run = ended < BATON_LIFETIME_RUN;
        assert_int_equal(baton_exists(world_of(each), made->crate), scene);
        assert_int_equal(read_int(each, BATON_SHARED, wares_of(all)->weather), scene);
        assert_int_equal(baton_exists(world_of(each), made->relic), run);
        assert_int_equal(read_int(each, BATON_SHARED, all->market.score), run ? 2 : 0);
        assert_true(baton_exists(world_of(each), made->tool));
        assert_int_equal(
            read_int(each, baton_next(world_of(each), BATON_TYPE_PLAYER, 0), all->market.colour),
            3);
        assert_int_equal(read_int(each, BATON_SHARED, wares_of(all)->fame), 4);
    }
}

TEST(a_travel_clears_the_scene_and_a_new_run_clears_the_run) {
    party *all = fair_of(3, rough(1));
    props made = set_the_stage(all);
    assert_ok(baton_travel(host_of(all)->session, "harbour"));
    run_for_ms(all, 1000);
    assert_stage(all, &made, BATON_LIFETIME_SCENE);
    assert_ok(baton_new_run(host_of(all)->session));
    run_for_ms(all, 1000);
    assert_stage(all, &made, BATON_LIFETIME_RUN);

    assert_story(&all->peers[0], "clearing scene clearing run");
    assert_story(&all->peers[2], "scene run");
    assert_int_equal(nth_note(all->peers, BATON_EVENT_CLEARING, 0)->event.number,
                     BATON_LIFETIME_SCENE);
    assert_int_equal(nth_note(all->peers, BATON_EVENT_CLEARING, 1)->event.number,
                     BATON_LIFETIME_RUN);
    for_each_live(each, all) {
        assert_string_equal(last_note(each, BATON_EVENT_SCENE)->text, "harbour");
        assert_int_equal(last_note(each, BATON_EVENT_RUN)->event.number, 2);
    }
    fair_close(all);
}

TEST(neither_a_takeover_nor_a_late_join_is_a_boundary) {
    party *all = fair_of(3, rough(2));
    assert_ok(baton_new_run(host_of(all)->session));
    assert_ok(baton_travel(host_of(all)->session, "harbour"));
    run_for_ms(all, 1000);
    assert_story(&all->peers[0], "clearing run scene");
    props made = set_the_stage(all);
    lose_host(all);
    latecomer(all);

    assert_stage(all, &made, BATON_LIFETIME_DEFAULT);
    for_each_live(each, all) {
        assert_int_equal(count_notes(each, BATON_EVENT_RUN), 0);
        assert_int_equal(count_notes(each, BATON_EVENT_SCENE), 0);
        assert_int_equal(status_of(each).run, 2);
        assert_string_equal(baton_scene(each->session), "harbour");
    }
    fair_close(all);
}

/* The host banks the weather as a scene ends, and puts a boat in each new one. */
static bool bank_and_furnish(peer *self, const baton_event *event) {
    const wares *kinds = wares_of(self->party);
    if (event->kind == BATON_EVENT_CLEARING) {
        int64_t weather = read_int(self, BATON_SHARED, kinds->weather);
        assert_ok(baton_set_int(world_of(self), BATON_SHARED, kinds->fame, 100 + weather));
    }
    if (event->kind == BATON_EVENT_SCENE && baton_is_host(self->session)) {
        spawn(self, kinds->boat, 0);
    }
    return false;
}

TEST(every_machine_sees_the_old_scene_go_then_the_boundary_then_the_new_scene) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        party *all = fair_of(4, rough(seed));
        props made = set_the_stage(all);
        fair_play(all, bank_and_furnish);
        assert_ok(baton_travel(host_of(all)->session, "harbour"));
        run_for_ms(all, 1000);

        for_each_live(each, all) {
            const note *boundary = last_note(each, BATON_EVENT_SCENE);
            assert_non_null(entity_note(each, BATON_EVENT_DESPAWNED, made.crate));
            assert_true(last_note(each, BATON_EVENT_DESPAWNED) < boundary);
            assert_true(boundary < nth_note(each, BATON_EVENT_SPAWNED, 0));
            assert_int_equal(read_int(each, BATON_SHARED, wares_of(all)->fame), 101);
        }
        fair_close(all);
    }
}

TEST(despawns_and_boundaries_in_quick_succession_leave_no_orphans) {
    party *all = fair_of(4, rough(3));
    peer *leader = host_of(all);
    baton_type stone = wares_of(all)->stone;
    set_network(all, 50, 0.2);
    for (size_t round = 0; round < 30; round++) {
        for (size_t i = 0; i < 200; i++) spawn(leader, stone, 0);
        run_for_ms(all, 20 * (round % 8));
        assert_ok(baton_despawn(world_of(leader), baton_next(world_of(leader), stone, 0)));
        assert_ok(round % 2 ? baton_new_run(leader->session) : baton_travel(leader->session, "on"));
        run_for_ms(all, 20);
    }
    set_network(all, 50, 0.05);
    assert_views_agree(all);
    for_each_live(each, all) {
        size_t left = each->events[BATON_EVENT_SPAWNED] - each->events[BATON_EVENT_DESPAWNED];
        assert_int_equal(baton_count(world_of(each), stone), 0);
        assert_int_equal(left, 5 + baton_count(world_of(each), all->market.crate));
        assert_int_equal(status_of(each).run, 16);
    }
    fair_close(all);
}

TEST(members_see_a_boundary_only_once_it_is_confirmed) {
    party *all = fair_of(4, rough(4));
    props made = set_the_stage(all);
    peer *member = commoner_of(all);
    assert_ok(baton_sim_cut(all->sim, heir_of(all, 1)->machine, host_of(all)->machine));
    assert_ok(baton_new_run(host_of(all)->session));
    run_for_ms(all, 900);
    assert_story(host_of(all), "clearing run");
    assert_story(member, "");
    assert_story(heir_of(all, 0), "");
    assert_true(baton_exists(world_of(member), made.relic));

    baton_sim_heal(all->sim);
    run_until(all, member->events[BATON_EVENT_RUN], 1000);
    assert_stage(all, &made, BATON_LIFETIME_RUN);
    fair_close(all);
}

TEST(a_travel_happens_once_or_not_at_all_whenever_the_host_dies) {
    size_t travelled = 0;
    for (uint64_t delay_ms = 0; delay_ms <= 240; delay_ms += 16) {
        party *all = fair_of(4, rough(delay_ms));
        props made = set_the_stage(all);
        assert_ok(baton_travel(host_of(all)->session, "harbour"));
        run_for_ms(all, delay_ms);
        bool there = *baton_scene(lose_host(all)->session) != '\0';

        assert_stage(all, &made, there ? BATON_LIFETIME_SCENE : BATON_LIFETIME_DEFAULT);
        for_each_live(each, all) {
            assert_int_equal(count_notes(each, BATON_EVENT_SCENE), there);
            assert_string_equal(baton_scene(each->session), there ? "harbour" : "");
        }
        travelled += there;
        fair_close(all);
    }
    assert_in_range(travelled, 8, 15);
}

TEST(a_joiner_that_arrives_during_a_travel_ends_in_the_new_scene) {
    for (uint64_t delay_ms = 300; delay_ms <= 800; delay_ms += 100) {
        party *all = fair_of(2, rough(delay_ms));
        props made = set_the_stage(all);
        peer *joiner = fair_add(all, BATON_MEMBER_PLAYER);
        join(joiner, host_of(all));
        run_for_ms(all, delay_ms);
        assert_ok(baton_travel(host_of(all)->session, "harbour"));
        await_order(all);
        assert_stage(all, &made, BATON_LIFETIME_SCENE);
        assert_string_equal(baton_scene(joiner->session), "harbour");
        fair_close(all);
    }
}

TEST(a_travel_asked_for_just_before_a_hand_over_is_not_lost) {
    party *all = fair_of(3, rough(5));
    props made = set_the_stage(all);
    assert_ok(baton_travel(host_of(all)->session, "harbour"));
    leave(host_of(all));
    await_order(all);
    assert_stage(all, &made, BATON_LIFETIME_SCENE);
    fair_close(all);
}

TEST(a_wrong_call_on_the_flow_says_what_is_wrong) {
    party *all = fair_of(2, rough(6));
    baton_session *leader = all->peers[0].session;
    baton_session *member = all->peers[1].session;
    char scene[BATON_MAX_SCENE_BYTES + 2] = "";
    for (size_t i = 0; i < sizeof scene - 1; i++) scene[i] = 's';
    assert_fails(baton_new_run(member), BATON_ERROR_DENIED, "only the host may start a new run");
    assert_fails(baton_travel(member, "harbour"), BATON_ERROR_DENIED, "only the host may travel");
    assert_fails(baton_travel(leader, scene), BATON_ERROR_LIMIT, "its limit is 255");
    assert_fails(baton_travel(leader, "a\tb"), BATON_ERROR_ARGUMENT, "control characters");
    run_for_ms(all, 500);
    for_each_live(each, all) assert_story(each, "");
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_travel_clears_the_scene_and_a_new_run_clears_the_run),
        cmocka_unit_test(neither_a_takeover_nor_a_late_join_is_a_boundary),
        cmocka_unit_test(every_machine_sees_the_old_scene_go_then_the_boundary_then_the_new_scene),
        cmocka_unit_test(despawns_and_boundaries_in_quick_succession_leave_no_orphans),
        cmocka_unit_test(members_see_a_boundary_only_once_it_is_confirmed),
        cmocka_unit_test(a_travel_happens_once_or_not_at_all_whenever_the_host_dies),
        cmocka_unit_test(a_joiner_that_arrives_during_a_travel_ends_in_the_new_scene),
        cmocka_unit_test(a_travel_asked_for_just_before_a_hand_over_is_not_lost),
        cmocka_unit_test(a_wrong_call_on_the_flow_says_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
