/* Playing on without a majority: going adrift, meeting again, and settling. */
#include "fair.h"

static void split(const peer *first, const peer *second) {
    baton_machine side[] = {first->machine, second->machine};
    assert_ok(baton_sim_partition(first->party->sim, side, 2));
}

static void heal(party *all) {
    baton_sim_heal(all->sim);
    await_order(all);
    assert_views_agree(all);
}

TEST(of_two_players_the_heir_goes_on_adrift_and_settles_after_thirty_seconds) {
    party *all = fair_of(2, rough(1));
    peer *old = host_of(all);
    peer *heir = heir_of(all, 0);
    baton_status before = status_of(heir);
    size_t order = assert_purchase(old, BATON_OUTCOME_CONFIRMED);
    uint64_t crashed_ms = now_ms(all);
    lose_host(all);
    assert_story(heir, "hold adrift host:$ left:$ resume", heir, old);
    assert_in_range(last_note(heir, BATON_EVENT_RESUME)->at_ms - crashed_ms, 2900, 3200);
    assert_int_equal(status_of(heir).epoch, before.epoch);
    assert_int_equal(times_run(&all->market, heir->session, order), 1);
    assert_purchase(heir, BATON_OUTCOME_PROVISIONAL);

    run_until(all, heir->events[BATON_EVENT_SETTLED], 31000);
    assert_in_range(now_ms(all) - last_note(heir, BATON_EVENT_RESUME)->at_ms, 29900, 30100);
    assert_int_not_equal(status_of(heir).lineage, before.lineage);
    assert_int_equal(status_of(heir).session_id, before.session_id);
    assert_purchase(heir, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(of_two_players_the_host_plays_on_without_a_hold) {
    party *all = fair_of(2, rough(2));
    peer *leader = host_of(all);
    size_t ticks = leader->events[BATON_EVENT_TICK];
    crash(heir_of(all, 0));
    size_t order = buy(&all->market, leader->session);
    run_for_ms(all, 5000);

    assert_in_range(leader->events[BATON_EVENT_TICK] - ticks, 298, 302);
    assert_int_equal(await_outcome(all, order), status_of(leader).adrift ? BATON_OUTCOME_PROVISIONAL
                                                                         : BATON_OUTCOME_CONFIRMED);
    assert_int_equal(leader->events[BATON_EVENT_HOLD], 0);
    fair_close(all);
}

TEST(a_newcomer_to_an_adrift_side_is_told_so_and_the_game_can_settle_it) {
    party *all = fair_of(2, rough(3));
    assert_fails(baton_settle(host_of(all)->session), BATON_ERROR_STATE, "not adrift");
    peer *leader = lose_host(all);
    peer *joiner = latecomer(all);
    uint64_t commit;
    assert_int_equal(joiner->events[BATON_EVENT_ADRIFT], 1);
    assert_purchase(joiner, BATON_OUTCOME_PROVISIONAL);
    assert_ok(baton_commit(leader->session, &commit));
    assert_int_equal(await_reply(leader, commit)->event.outcome, BATON_OUTCOME_PROVISIONAL);
    assert_fails(baton_settle(joiner->session), BATON_ERROR_DENIED, "only the host");

    clear_diaries(all);
    assert_ok(baton_settle(leader->session));
    run_for_ms(all, 600);
    for_each_live(each, all) assert_story(each, "settled");
    assert_purchase(joiner, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(an_adrift_side_outlives_its_own_host) {
    party *all = fair_of(2, rough(4));
    lose_host(all);
    latecomer(all);
    size_t order = assert_purchase(latecomer(all), BATON_OUTCOME_PROVISIONAL);
    peer *leader = lose_host(all);
    assert_int_equal(times_run(&all->market, leader->session, order), 1);
    assert_int_equal(status_of(leader).epoch, 1);
    assert_purchase(leader, BATON_OUTCOME_PROVISIONAL);
    fair_close(all);
}

TEST(a_host_that_kicks_its_only_heir_is_not_left_adrift) {
    for (int heard = 0; heard < 2; heard++) {
        party *all = fair_of(2, rough(5));
        peer *leader = host_of(all);
        if (!heard) cut_off(&all->peers[1]);
        assert_ok(baton_kick(leader->session, player_of(&all->peers[1]), "enough"));
        run_for_ms(all, 4000);
        assert_false(status_of(leader).adrift);
        assert_purchase(leader, BATON_OUTCOME_CONFIRMED);
        fair_close(all);
    }
}

TEST(a_host_that_kicks_away_its_majority_settles_at_once) {
    party *all = fair_of(4, rough(6));
    peer *leader = host_of(all);
    for (size_t i = 1; i < 4; i++) {
        assert_ok(baton_kick(leader->session, player_of(&all->peers[i]), "enough"));
    }
    run_for_ms(all, 3500);
    assert_false(status_of(leader).adrift);
    assert_purchase(leader, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_guest_whose_network_dropped_yields_to_the_host_that_played_on) {
    for (size_t players = 2; players <= 3; players++) {
        party *all = fair_of(players, rough(7));
        peer *leader = host_of(all);
        peer *guest = heir_of(all, 0);
        baton_player player = player_of(guest);
        cut_off(guest);
        run_for_ms(all, 5000);
        size_t lost = assert_purchase(guest, BATON_OUTCOME_PROVISIONAL);
        size_t kept = buy(&all->market, leader->session);
        run_for_ms(all, 1000);
        heal(all);

        assert_ptr_equal(host_of(all), leader);
        assert_int_equal(player_of(guest), player);
        /* It played for about three seconds, and until the two met. */
        assert_in_range(last_note(guest, BATON_EVENT_YIELDED)->event.number, 170, 280);
        assert_int_equal(leader->events[BATON_EVENT_YIELDED], 0);
        assert_int_equal(times_run(&all->market, guest->session, lost), 0);
        assert_int_equal(times_run(&all->market, guest->session, kept), 1);
        assert_purchase(guest, BATON_OUTCOME_CONFIRMED);
        fair_close(all);
    }
}

/* The others' frames are slowed for most of a long sleep, to save the test's time. */
static void sleep_for(peer *self, uint64_t ms) {
    party *all = self->party;
    assert_ok(baton_sim_pause(all->sim, self->machine));
    run_for_ms(all, 6000);
    all->market.still = true;
    all->frame_us = 200000;
    run_for_ms(all, ms - 7000);
    all->frame_us = PARTY_FRAME_US;
    all->market.still = false;
    run_for_ms(all, 1000);
    assert_ok(baton_sim_resume(all->sim, self->machine));
}

TEST(a_host_that_slept_yields_to_its_successor_and_replays_no_ticks) {
    static const struct {
        size_t players;
        uint64_t ms;
    } sleeps[] = {{2, 8000}, {2, 60000}, {2, 7200000}, {3, 7200000}};
    for (size_t i = 0; i < 4; i++) {
        party *all = fair_of(sleeps[i].players, rough(i));
        peer *sleeper = host_of(all);
        peer *heir = heir_of(all, 0);
        baton_player player = player_of(sleeper);
        size_t ticks = sleeper->events[BATON_EVENT_TICK];
        sleep_for(sleeper, sleeps[i].ms);
        run_for_ms(all, 100);
        assert_in_range(sleeper->events[BATON_EVENT_TICK] - ticks, 0, 23);
        heal(all);

        assert_ptr_equal(host_of(all), heir);
        assert_int_equal(player_of(sleeper), player);
        assert_int_equal(heir->events[BATON_EVENT_YIELDED], 0);
        assert_purchase(sleeper, BATON_OUTCOME_CONFIRMED);
        fair_close(all);
    }
}

TEST(a_host_that_is_cut_off_yields_to_the_majority_and_brings_its_follower) {
    party *all = fair_of(5, rough(8));
    peer *old = host_of(all);
    peer *follower = commoner_of(all);
    peer *heir = heir_of(all, 0);
    split(old, follower);
    run_for_ms(all, 5000);
    size_t lost = assert_purchase(follower, BATON_OUTCOME_PROVISIONAL);
    size_t kept = assert_purchase(heir, BATON_OUTCOME_CONFIRMED);
    heal(all);

    assert_ptr_equal(host_of(all), heir);
    for_each_live(each, all) {
        assert_int_equal(each->events[BATON_EVENT_YIELDED], each == old || each == follower);
        assert_int_equal(times_run(&all->market, each->session, lost), 0);
        assert_int_equal(times_run(&all->market, each->session, kept), 1);
        assert_false(status_of(each).adrift);
    }
    fair_close(all);
}

TEST(a_side_that_is_still_adrift_yields_to_one_that_has_settled) {
    party *all = fair_of(2, rough(9));
    peer *heir = heir_of(all, 0);
    assert_ok(baton_sim_pause(all->sim, host_of(all)->machine));
    cut_off(heir);
    run_for_ms(all, 4000);
    assert_ok(baton_settle(heir->session));
    assert_ok(baton_set_paused(heir->session, true));
    assert_ok(baton_sim_resume(all->sim, all->peers[0].machine));
    run_for_ms(all, 6000);
    heal(all);
    assert_ptr_equal(host_of(all), heir);
    assert_int_equal(all->peers[0].events[BATON_EVENT_YIELDED], 1);
    fair_close(all);
}

TEST(two_lineages_stay_apart_and_each_is_told_of_the_other_once) {
    party *all = fair_of(2, rough(10));
    cut_off(host_of(all));
    run_for_ms(all, 36000);
    baton_sim_heal(all->sim);
    run_for_ms(all, 10000);

    for (size_t i = 0; i < 2; i++) {
        peer *each = &all->peers[i];
        assert_true(baton_is_host(each->session));
        assert_int_equal(count_notes(each, BATON_EVENT_OTHER_LINEAGE), 1);
        assert_int_equal(last_note(each, BATON_EVENT_OTHER_LINEAGE)->event.number,
                         status_of(&all->peers[1 - i]).lineage);
        assert_purchase(each, BATON_OUTCOME_CONFIRMED);
    }
    fair_close(all);
}

TEST(every_even_split_of_four_ends_with_one_host_and_loses_nothing_confirmed) {
    static const uint64_t splits_ms[] = {1200, 3200, 8000, 14000};
    for (size_t i = 0; i < 12; i++) {
        party *all = fair_of(4, rough(i));
        size_t order = assert_purchase(&all->peers[3], BATON_OUTCOME_CONFIRMED);
        split(host_of(all), &all->peers[1 + i % 3]);
        run_for_ms(all, splits_ms[i / 3]);
        heal(all);
        assert_int_equal(times_run(&all->market, host_of(all)->session, order), 1);
        assert_purchase(&all->peers[3], BATON_OUTCOME_CONFIRMED);
        fair_close(all);
    }
}

TEST(a_host_that_can_only_speak_or_only_hear_ends_as_one_of_one_party) {
    for (size_t i = 0; i < 8; i++) {
        party *all = fair_of(3 + i / 4, rough(i));
        baton_machine leader = host_of(all)->machine;
        size_t order = assert_purchase(&all->peers[2], BATON_OUTCOME_CONFIRMED);
        assert_ok(i % 2 ? baton_sim_cut(all->sim, leader, BATON_ANY_MACHINE)
                        : baton_sim_cut(all->sim, BATON_ANY_MACHINE, leader));
        run_for_ms(all, i / 2 % 2 ? 14000 : 5000);
        heal(all);
        assert_int_equal(times_run(&all->market, host_of(all)->session, order), 1);
        assert_purchase(&all->peers[2], BATON_OUTCOME_CONFIRMED);
        fair_close(all);
    }
}

TEST(most_of_a_party_may_go_at_once) {
    for (int host_lives = 0; host_lives < 2; host_lives++) {
        party *all = fair_of(7, rough(11));
        peer *keeper = host_lives ? host_of(all) : heir_of(all, 1);
        peer *member = commoner_of(all);
        size_t order = assert_purchase(member, BATON_OUTCOME_CONFIRMED);
        for_each_live(each, all) {
            if (each != keeper && each != member) crash(each);
        }
        run_for_ms(all, 5000);

        assert_ptr_equal(host_of(all), keeper);
        assert_purchase(member, BATON_OUTCOME_PROVISIONAL);
        assert_int_equal(times_run(&all->market, member->session, order), 1);
        assert_views_agree(all);
        fair_close(all);
    }
}

TEST(the_second_heir_takes_over_when_the_first_dies_with_the_host) {
    party *all = fair_of(5, rough(12));
    peer *second = heir_of(all, 1);
    crash(heir_of(all, 0));
    crash(host_of(all));
    run_for_ms(all, 2200);
    assert_ptr_equal(host_of(all), second);
    assert_purchase(second, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(an_heir_that_dies_or_falls_behind_is_replaced_and_replies_go_on) {
    for (int dies = 0; dies < 2; dies++) {
        party *all = fair_of(5, rough(13));
        peer *leader = host_of(all);
        peer *heir = heir_of(all, 0);
        peer *buyer = commoner_of(all);
        baton_conditions trickle = {
            .size = sizeof trickle, .delay_us = 50000, .bandwidth_bytes_per_s = 1500};
        assert_ok(baton_sim_set_conditions(all->sim, leader->machine, heir->machine, &trickle));
        if (dies) crash(heir);
        for (size_t i = 0; i < 3000; i++) {
            assert_ok(baton_set_int(world_of(leader), spawn(leader, wares_of(all)->stone, 0),
                                    wares_of(all)->stone_weight,
                                    (int64_t)baton_random_next(&all->market.random)));
        }
        uint64_t asked_ms = now_ms(all);
        size_t order = assert_purchase(buyer, BATON_OUTCOME_CONFIRMED);
        assert_in_range(now_ms(all) - asked_ms, 0, 4000);
        run_until(all, heir_of(all, 1), 3000);
        assert_ptr_not_equal(heir_of(all, 0), heir);
        assert_ptr_not_equal(heir_of(all, 1), heir);

        run_for_ms(all, 500);
        crash(leader);
        run_until(all, host_of(all), 2500);
        assert_int_equal(times_run(&all->market, host_of(all)->session, order), 1);
        fair_close(all);
    }
}

TEST(a_side_that_loses_its_members_before_they_hear_that_it_settled_stays_settled) {
    party *all = fair_of(2, rough(30));
    peer *leader = lose_host(all);
    peer *followers[] = {latecomer(all), latecomer(all)};
    assert_true(status_of(leader).adrift);
    clear_diaries(all);
    assert_ok(baton_settle(leader->session));
    crash(followers[0]);
    crash(followers[1]);
    size_t order = buy(&all->market, leader->session);
    run_for_ms(all, 6000);
    assert_int_equal(count_notes(leader, BATON_EVENT_ADRIFT), 0);
    assert_int_equal(count_notes(leader, BATON_EVENT_SETTLED), 1);
    assert_false(status_of(leader).adrift);
    assert_int_equal(await_outcome(all, order), BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_two_players_the_heir_goes_on_adrift_and_settles_after_thirty_seconds),
        cmocka_unit_test(of_two_players_the_host_plays_on_without_a_hold),
        cmocka_unit_test(a_newcomer_to_an_adrift_side_is_told_so_and_the_game_can_settle_it),
        cmocka_unit_test(an_adrift_side_outlives_its_own_host),
        cmocka_unit_test(a_host_that_kicks_its_only_heir_is_not_left_adrift),
        cmocka_unit_test(a_host_that_kicks_away_its_majority_settles_at_once),
        cmocka_unit_test(a_guest_whose_network_dropped_yields_to_the_host_that_played_on),
        cmocka_unit_test(a_host_that_slept_yields_to_its_successor_and_replays_no_ticks),
        cmocka_unit_test(a_host_that_is_cut_off_yields_to_the_majority_and_brings_its_follower),
        cmocka_unit_test(a_side_that_is_still_adrift_yields_to_one_that_has_settled),
        cmocka_unit_test(two_lineages_stay_apart_and_each_is_told_of_the_other_once),
        cmocka_unit_test(every_even_split_of_four_ends_with_one_host_and_loses_nothing_confirmed),
        cmocka_unit_test(a_host_that_can_only_speak_or_only_hear_ends_as_one_of_one_party),
        cmocka_unit_test(most_of_a_party_may_go_at_once),
        cmocka_unit_test(the_second_heir_takes_over_when_the_first_dies_with_the_host),
        cmocka_unit_test(an_heir_that_dies_or_falls_behind_is_replaced_and_replies_go_on),
        cmocka_unit_test(
            a_side_that_loses_its_members_before_they_hear_that_it_settled_stays_settled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
