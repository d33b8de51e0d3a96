/* A slow frame is not a crash: hitches, declared loads, and waiting for members to regroup. */
#include "fair.h"

static void stall(peer *self, uint64_t ms) {
    assert_ok(baton_sim_stall(self->party->sim, self->machine));
    run_for_ms(self->party, ms);
    assert_ok(baton_sim_resume(self->party->sim, self->machine));
}

static void load(peer *self, uint64_t ms) {
    assert_ok(baton_begin_load(self->session));
    stall(self, ms);
    assert_ok(baton_end_load(self->session));
}

static void hitch(peer *self) {
    stall(self, 5000);
}

static void long_load(peer *self) {
    load(self, 15000);
}

static void assert_no_one_is_dropped_or_deposed(void (*absence)(peer *)) {
    party *all = fair_of(5, rough(1));
    peer *leader = lose_host(all);
    peer *absentees[] = {commoner_of(all), heir_of(all, 0), leader};
    for (size_t i = 0; i < 3; i++) {
        clear_diaries(all);
        size_t order = buy(&all->market, absentees[i]->session);
        absence(absentees[i]);
        run_for_ms(all, 100);
        await_order(all);

        assert_ptr_equal(host_of(all), leader);
        for_each_live(each, all) {
            assert_story(each, absentees[i] == leader && each != leader ? "hold resume" : "");
        }
        assert_int_equal(await_outcome(all, order), BATON_OUTCOME_CONFIRMED);
        assert_views_agree(all);
    }
    fair_close(all);
}

TEST(a_five_second_hitch_needs_no_declaring) {
    assert_no_one_is_dropped_or_deposed(hitch);
}

TEST(a_declared_load_may_take_fifteen_seconds_without_a_call) {
    assert_no_one_is_dropped_or_deposed(long_load);
}

TEST(everyone_may_load_at_once) {
    party *all = fair_of(3, rough(2));
    for_each_live(each, all) {
        assert_ok(baton_begin_load(each->session));
        assert_ok(baton_sim_stall(all->sim, each->machine));
    }
    for_each_live(each, all) {
        run_for_ms(all, 12000);
        assert_ok(baton_sim_resume(all->sim, each->machine));
        assert_ok(baton_end_load(each->session));
    }
    await_order(all);
    assert_story(&all->peers[0], "");
    assert_int_equal(status_of(&all->peers[2]).epoch, 1);
    assert_purchase(&all->peers[2], BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_host_that_hangs_undeclared_is_replaced_when_its_pulse_runs_out) {
    party *all = fair_of(3, rough(3));
    peer *old = host_of(all);
    peer *heir = heir_of(all, 0);
    uint64_t hung_ms = now_ms(all);
    stall(old, 14000);
    assert_in_range(last_note(heir, BATON_EVENT_HOST_CHANGED)->at_ms - hung_ms, 10000, 12500);
    await_order(all);
    assert_ptr_equal(host_of(all), heir);
    fair_close(all);
}

TEST(a_host_that_dies_while_loading_is_replaced_at_once) {
    party *all = fair_of(3, rough(4));
    peer *old = host_of(all);
    peer *heir = heir_of(all, 0);
    assert_ok(baton_begin_load(old->session));
    run_for_ms(all, 3000);
    assert_story(heir, "hold");
    crash(old);
    run_for_ms(all, 2000);
    assert_story(heir, "hold host:$ left:$ resume", heir, old);
    fair_close(all);
}

TEST(an_heir_that_is_loading_does_not_hold_up_replies_for_long) {
    party *all = fair_of(4, rough(5));
    peer *heir = heir_of(all, 0);
    peer *buyer = commoner_of(all);
    assert_ok(baton_begin_load(heir->session));
    assert_ok(baton_sim_stall(all->sim, heir->machine));
    uint64_t asked_ms = now_ms(all);
    assert_purchase(buyer, BATON_OUTCOME_CONFIRMED);
    assert_in_range(now_ms(all) - asked_ms, 0, 4000);
    fair_close(all);
}

TEST(what_happens_during_a_load_waits_and_the_old_scene_is_dropped) {
    party *all = fair_of(3, rough(6));
    peer *leader = host_of(all);
    peer *member = heir_of(all, 1);
    all->market.still = true;
    run_for_ms(all, 500);
    assert_ok(baton_begin_load(member->session));
    clear_diaries(all);
    size_t ticks = member->events[BATON_EVENT_TICK];
    uint64_t request = ask(member, "wave");
    baton_entity passing = spawn(leader, wares_of(all)->relic, 0);
    run_for_ms(all, 600);
    assert_ok(baton_new_run(leader->session));
    run_for_ms(all, 600);
    baton_entity first = spawn(leader, wares_of(all)->relic, 0);
    run_for_ms(all, 300);
    baton_entity second = spawn(leader, wares_of(all)->relic, 0);
    assert_ok(baton_message(leader->session, 0, "ready", NULL, 0));
    run_for_ms(all, 1000);
    assert_null(next_note(member, NULL));
    assert_int_equal(member->events[BATON_EVENT_TICK], ticks);

    assert_ok(baton_end_load(member->session));
    run_for_ms(all, 100);
    assert_null(entity_note(member, BATON_EVENT_SPAWNED, passing));
    assert_null(entity_note(member, BATON_EVENT_DESPAWNED, passing));
    assert_true(last_note(member, BATON_EVENT_RUN) < nth_note(member, BATON_EVENT_SPAWNED, 0));
    assert_int_equal(nth_note(member, BATON_EVENT_SPAWNED, 0)->event.entity, first);
    assert_int_equal(nth_note(member, BATON_EVENT_SPAWNED, 1)->event.entity, second);
    assert_true(last_note(member, BATON_EVENT_SPAWNED) < last_note(member, BATON_EVENT_MESSAGE));
    assert_non_null(reply_to(member, request));
    assert_in_range(member->events[BATON_EVENT_TICK] - ticks, 4, 22);
    fair_close(all);
}

static bool load_each_scene(peer *self, const baton_event *event) {
    if (event->kind == BATON_EVENT_SCENE) assert_ok(baton_begin_load(self->session));
    return false;
}

TEST(members_hear_of_a_scene_while_the_host_loads_it_and_its_spawns_wait_for_each) {
    party *all = fair_of(3, rough(7));
    peer *leader = host_of(all);
    fair_play(all, load_each_scene);
    assert_ok(baton_travel(leader->session, "harbour"));
    run_for_ms(all, 1000);
    for_each_live(each, all) assert_int_equal(count_notes(each, BATON_EVENT_SCENE), 1);

    baton_entity boat = spawn(leader, wares_of(all)->boat, 0);
    for_each_live(each, all) {
        if (each != leader) assert_null(entity_note(each, BATON_EVENT_SPAWNED, boat));
        assert_ok(baton_end_load(each->session));
        run_for_ms(all, 1000);
        assert_non_null(entity_note(each, BATON_EVENT_SPAWNED, boat));
    }
    assert_views_agree(all);
    fair_close(all);
}

TEST(members_that_are_loading_come_through_a_takeover) {
    party *all = fair_of(3, rough(8));
    peer *members[] = {heir_of(all, 0), heir_of(all, 1)};
    for (size_t i = 0; i < 2; i++) assert_ok(baton_begin_load(members[i]->session));
    run_for_ms(all, 2000);
    crash(host_of(all));
    run_for_ms(all, 3000);
    for (size_t i = 0; i < 2; i++) assert_ok(baton_end_load(members[i]->session));
    await_order(all);
    assert_purchase(members[1], BATON_OUTCOME_CONFIRMED);
    assert_views_agree(all);
    fair_close(all);
}

TEST(a_load_that_runs_past_its_limit_is_ended_with_an_error) {
    party *all = fair_empty(rough(9));
    all->rules.load_ms = 2000;
    fair_fill(all, 2);
    baton_session *leader = host_of(all)->session;
    assert_fails(baton_end_load(leader), BATON_ERROR_STATE, "no load has begun");
    assert_ok(baton_begin_load(leader));
    assert_fails(baton_begin_load(leader), BATON_ERROR_STATE, "has begun already");
    run_for_ms(all, 2600);
    assert_story(&all->peers[1], "hold resume");
    assert_contains(host_of(all)->log, "past its limit of 2 s");
    assert_fails(baton_end_load(leader), BATON_ERROR_STATE, "ran past load_ms");
    fair_close(all);
}

TEST(the_party_has_regrouped_once_the_last_member_is_back) {
    party *all = fair_of(5, rough(10));
    peer *heir = heir_of(all, 0);
    peer *straggler = commoner_of(all);
    cut_off(straggler);
    crash(host_of(all));
    run_for_ms(all, 13000);
    for_each_live(each, all) {
        assert_int_equal(count_notes(each, BATON_EVENT_REGROUPED), 0);
        if (each != straggler) assert_int_equal(status_of(each).awaited, 1);
    }

    baton_sim_heal(all->sim);
    await_order(all);
    assert_int_equal(count_notes(heir, BATON_EVENT_PLAYER_LEFT), 1);
    for_each_live(each, all) {
        assert_int_equal(count_notes(each, BATON_EVENT_REGROUPED), 1);
        assert_int_equal(status_of(each).awaited, 0);
    }
    fair_close(all);
}

TEST(a_member_who_is_not_back_in_twenty_seconds_is_given_up_but_keeps_the_seat) {
    party *all = fair_of(5, rough(11));
    peer *heir = heir_of(all, 0);
    peer *straggler = commoner_of(all);
    baton_player player = player_of(straggler);
    crash(straggler);
    crash(host_of(all));
    run_until(all, count_notes(heir, BATON_EVENT_REGROUPED), 23000);
    assert_in_range(now_ms(all) - last_note(heir, BATON_EVENT_HOST_CHANGED)->at_ms, 19900, 20100);
    assert_int_equal(last_note(heir, BATON_EVENT_PLAYER_LEFT)->event.player, player);

    join(straggler, heir);
    await_order(all);
    assert_int_equal(player_of(straggler), player);
    assert_int_equal(count_notes(straggler, BATON_EVENT_REGROUPED), 0);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_five_second_hitch_needs_no_declaring),
        cmocka_unit_test(a_declared_load_may_take_fifteen_seconds_without_a_call),
        cmocka_unit_test(everyone_may_load_at_once),
        cmocka_unit_test(a_host_that_hangs_undeclared_is_replaced_when_its_pulse_runs_out),
        cmocka_unit_test(a_host_that_dies_while_loading_is_replaced_at_once),
        cmocka_unit_test(an_heir_that_is_loading_does_not_hold_up_replies_for_long),
        cmocka_unit_test(what_happens_during_a_load_waits_and_the_old_scene_is_dropped),
        cmocka_unit_test(
            members_hear_of_a_scene_while_the_host_loads_it_and_its_spawns_wait_for_each),
        cmocka_unit_test(members_that_are_loading_come_through_a_takeover),
        cmocka_unit_test(a_load_that_runs_past_its_limit_is_ended_with_an_error),
        cmocka_unit_test(the_party_has_regrouped_once_the_last_member_is_back),
        cmocka_unit_test(a_member_who_is_not_back_in_twenty_seconds_is_given_up_but_keeps_the_seat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
