/* Schedules in which a goodbye or a late return could leave a party with two hosts, or with none
 * that can confirm anything. */
#include "fair.h"

#include "session/state.h"

TEST(a_goodbye_does_not_give_a_deposed_host_its_majority_back) {
    party *all = fair_of(3, rough(1));
    peer *old = host_of(all);
    peer *first = heir_of(all, 0);
    peer *second = heir_of(all, 1);
    cut_off(old);
    run_until(all, baton_is_host(first->session) && is_playing(second), 2000);
    /* The old host hears the second heir's goodbye, and nothing else. */
    assert_ok(baton_leave(second->session));
    run_until(all, status_of(second).phase == BATON_PHASE_LEAVING, 100);
    baton_sim_heal(all->sim);
    assert_ok(baton_sim_cut(all->sim, first->machine, old->machine));
    assert_ok(baton_sim_cut(all->sim, old->machine, first->machine));

    assert_purchase(old, BATON_OUTCOME_PROVISIONAL);
    assert_purchase(first, BATON_OUTCOME_CONFIRMED);
    baton_sim_heal(all->sim);
    await_order(all);
    assert_ptr_equal(host_of(all), first);
    fair_close(all);
}

TEST(a_host_whose_one_voter_dies_as_the_other_leaves_keeps_confirming) {
    for (size_t leaver = 0; leaver < 2; leaver++) {
        party *all = fair_of(3, rough(2));
        peer *leader = host_of(all);
        peer *leaving = heir_of(all, leaver);
        crash(heir_of(all, 1 - leaver));
        run_for_ms(all, 700);
        assert_ok(baton_leave(leaving->session));
        assert_purchase(leader, BATON_OUTCOME_CONFIRMED);
        assert_int_equal(leader->events[BATON_EVENT_ADRIFT], 0);
        fair_close(all);
    }
}

TEST(a_deposed_host_is_readmitted_when_its_vote_is_all_that_makes_a_majority) {
    party *all = fair_of(3, (network){3, 50, 0});
    peer *old = host_of(all);
    peer *first = heir_of(all, 0);
    peer *second = heir_of(all, 1);
    cut_off(old);
    run_until(all, baton_is_host(first->session), 2000);
    crash(second);
    baton_sim_heal(all->sim);

    assert_purchase(first, BATON_OUTCOME_CONFIRMED);
    run_until(all, is_playing(old), 2000);
    assert_int_equal(first->events[BATON_EVENT_ADRIFT], 0);
    fair_close(all);
}

TEST(a_host_that_can_hear_no_one_leaves_the_others_their_majority) {
    party *all = fair_of(3, rough(4));
    peer *deaf = host_of(all);
    peer *heir = heir_of(all, 0);
    assert_ok(baton_sim_cut(all->sim, BATON_ANY_MACHINE, deaf->machine));
    run_until(all, baton_is_host(heir->session), 4000);
    assert_purchase(heir, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_standby_displaces_a_player_as_first_heir) {
    static const uint8_t secret[BATON_KEY_BYTES] = {7};
    party *all = fair_empty(rough(5));
    all->rules.standby_secret = secret;
    fair_fill(all, 4);
    peer *standby = fair_add(all, BATON_MEMBER_SERVER);
    join(standby, host_of(all));
    run_until(all, heir_of(all, 0) == standby, 5000);
    run_for_ms(all, 500);
    assert_true(status_of(standby).is_heir);
    assert_ptr_equal(lose_host(all), standby);
    fair_close(all);
}

TEST(a_standby_that_lags_does_not_keep_players_from_becoming_heirs) {
    static const uint8_t secret[BATON_KEY_BYTES] = {7};
    party *all = fair_empty(rough(9));
    all->rules.standby_secret = secret;
    fair_fill(all, 4);
    peer *standby = fair_add(all, BATON_MEMBER_SERVER);
    join(standby, host_of(all));
    run_until(all, heir_of(all, 0) == standby, 5000);
    assert_ok(baton_begin_load(standby->session));
    assert_ok(baton_sim_stall(all->sim, standby->machine));
    run_for_ms(all, 4000);

    leave(heir_of(all, 0));
    run_for_ms(all, 4000);
    assert_int_equal(status_of(host_of(all)).heir_count, 2);
    assert_int_not_equal(status_of(host_of(all)).heirs[1], 0);
    fair_close(all);
}

TEST(the_last_message_of_a_host_with_no_heir_arrives_before_the_end) {
    party *all = fair_empty(rough(6));
    all->rules.heirs = BATON_NO_HEIRS;
    fair_fill(all, 3);
    peer *leader = host_of(all);
    assert_ok(baton_message(leader->session, 0, "farewell", NULL, 0));
    assert_ok(baton_leave(leader->session));
    run_until(all, all->peers[1].over && all->peers[2].over, 3000);
    for (const peer *each = all->peers + 1; each < all->peers + 3; each++) {
        assert_string_equal(last_note(each, BATON_EVENT_MESSAGE)->text, "farewell");
        assert_contains(each->last_reason, "the host left");
    }
    fair_close(all);
}

TEST(a_joiner_waits_out_the_load_of_the_only_heir) {
    party *all = fair_of(2, rough(7));
    peer *heir = heir_of(all, 0);
    assert_ok(baton_begin_load(heir->session));
    assert_ok(baton_sim_stall(all->sim, heir->machine));
    peer *joiner = fair_add(all, BATON_MEMBER_PLAYER);
    join(joiner, host_of(all));
    run_for_ms(all, 15000);
    assert_ok(baton_sim_resume(all->sim, heir->machine));
    assert_ok(baton_end_load(heir->session));
    run_until(all, is_playing(joiner), 3000);
    fair_close(all);
}

TEST(a_side_cannot_settle_once_it_has_lost_a_meeting) {
    party *all = fair_of(2, rough(8));
    peer *guest = heir_of(all, 0);
    cut_off(guest);
    run_for_ms(all, 4000);
    baton_sim_heal(all->sim);
    run_until(all, baton_is_host(guest->session) && guest->view.holding, 3000);
    assert_fails(baton_settle(guest->session), BATON_ERROR_STATE, "has lost");
    await_order(all);
    assert_int_equal(guest->events[BATON_EVENT_YIELDED], 1);
    fair_close(all);
}

static bool check_order_of_news(peer *self, const baton_event *event) {
    if (event->outcome == BATON_OUTCOME_PROVISIONAL)
        assert_int_equal(self->events[BATON_EVENT_ADRIFT], 1);
    return false;
}

TEST(a_member_hears_that_it_is_adrift_before_any_provisional_reply) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        party *all = fair_of(5, rough(seed));
        peer *leader = host_of(all);
        peer *member = commoner_of(all);
        fair_play(all, check_order_of_news);
        for_each_live(each, all) {
            if (each != leader && each != member) crash(each);
        }
        set_network(all, 50, 0.25);
        assert_int_equal(await_outcome(all, buy(&all->market, member->session)),
                         BATON_OUTCOME_PROVISIONAL);
        fair_close(all);
    }
}

/* The dropped heir goes adrift first, and the old host, restarted, joins it. */
TEST(a_restarted_host_does_not_lead_its_heir_to_a_side_that_lacks_confirmed_ticks) {
    party *all = fair_of(2, (network){1, 20, 0});
    peer *old = host_of(all);
    peer *dropped = heir_of(all, 0);
    assert_ok(baton_sim_pause(all->sim, dropped->machine));
    run_for_ms(all, 2000);
    peer *heir = fair_add(all, BATON_MEMBER_PLAYER);
    join(heir, old);
    run_until(all, heir_of(all, 0) == heir, 3000);
    size_t order = assert_purchase(heir, BATON_OUTCOME_CONFIRMED);

    assert_ok(baton_sim_pause(all->sim, heir->machine));
    crash(old);
    assert_ok(baton_sim_resume(all->sim, dropped->machine));
    run_until(all, baton_is_host(dropped->session), 8000);
    join(old, dropped);
    run_until(all, is_playing(old), 3000);
    run_for_ms(all, 500);
    assert_true(status_of(dropped).adrift);

    assert_ok(baton_sim_resume(all->sim, heir->machine));
    run_until(all, host_of(all) == heir && is_playing(dropped), 10000);
    assert_int_equal(times_run(&all->market, heir->session, order), 1);
    fair_close(all);
}

TEST(a_host_with_no_heir_needs_no_election_to_win_back_a_voter) {
    party *all = fair_of(4, rough(12));
    peer *leader = host_of(all);
    for (size_t i = 1; i < 4; i++)
        assert_ok(baton_allow_heir(leader->session, player_of(&all->peers[i]), false));
    run_for_ms(all, 2000);
    assert_int_equal(status_of(leader).heir_count, 0);
    assert_int_equal(status_of(leader).voters, 4);

    /* As if it had voted for an heir that has since been dropped. */
    all->peers[1].session->ballot.promised_round++;
    crash(&all->peers[2]);
    crash(&all->peers[3]);
    run_for_ms(all, 500);
    assert_purchase(leader, BATON_OUTCOME_CONFIRMED);
    assert_purchase(&all->peers[1], BATON_OUTCOME_CONFIRMED);
    assert_ok(baton_allow_heir(leader->session, player_of(&all->peers[1]), true));
    run_until(all, status_of(leader).heir_count == 1, 5000);
    assert_int_equal(leader->events[BATON_EVENT_ADRIFT], 0);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goodbye_does_not_give_a_deposed_host_its_majority_back),
        cmocka_unit_test(a_host_whose_one_voter_dies_as_the_other_leaves_keeps_confirming),
        cmocka_unit_test(a_deposed_host_is_readmitted_when_its_vote_is_all_that_makes_a_majority),
        cmocka_unit_test(a_host_that_can_hear_no_one_leaves_the_others_their_majority),
        cmocka_unit_test(a_standby_displaces_a_player_as_first_heir),
        cmocka_unit_test(a_standby_that_lags_does_not_keep_players_from_becoming_heirs),
        cmocka_unit_test(the_last_message_of_a_host_with_no_heir_arrives_before_the_end),
        cmocka_unit_test(a_joiner_waits_out_the_load_of_the_only_heir),
        cmocka_unit_test(a_side_cannot_settle_once_it_has_lost_a_meeting),
        cmocka_unit_test(a_member_hears_that_it_is_adrift_before_any_provisional_reply),
        cmocka_unit_test(
            a_restarted_host_does_not_lead_its_heir_to_a_side_that_lacks_confirmed_ticks),
        cmocka_unit_test(a_host_with_no_heir_needs_no_election_to_win_back_a_voter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
