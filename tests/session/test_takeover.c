/* The host dies or leaves, and the others play on. */
#include "party.h"

static bool is_answered(const party *all, size_t order) {
    return all->market.orders[order].outcome != BATON_OUTCOME_NONE;
}

static void assert_confirmed_once(party *all, size_t order) {
    run_until(all, is_answered(all, order), 5000);
    assert_int_equal(all->market.orders[order].outcome, BATON_OUTCOME_CONFIRMED);
    assert_int_equal(times_run(&all->market, host_of(all)->session, order), 1);
}

TEST(the_first_heir_takes_over_and_everyone_hears_the_same) {
    party *all = party_of(4, rough(1));
    peer *old = host_of(all);
    peer *heir = heir_of(all, 0);
    baton_entity avatar = avatar_of(&all->market, heir->session, player_of(heir));
    crash(old);
    run_for_ms(all, 2000);

    assert_ptr_equal(host_of(all), heir);
    for (const peer *each = all->peers + 1; each < all->peers + 4; each++) {
        assert_story(each, "hold host:$ left:$ resume", heir, old);
        assert_int_equal(status_of(each).epoch, 2);
        assert_int_equal(avatar_of(&all->market, each->session, player_of(heir)), avatar);
        assert_int_equal(baton_count(world_of(each), all->market.avatar), 3);
    }
    assert_views_agree(all);
    party_destroy(all);
}

TEST(a_request_runs_once_whenever_the_host_dies) {
    for (uint64_t delay_ms = 0; delay_ms <= 300; delay_ms += 20) {
        party *all = party_of(4, rough(delay_ms));
        size_t by_heir = buy(&all->market, heir_of(all, 0)->session);
        size_t by_commoner = buy(&all->market, commoner_of(all)->session);
        size_t refused = haggle(&all->market, heir_of(all, 1)->session);
        run_for_ms(all, delay_ms);
        crash(host_of(all));
        run_until(all, host_of(all), 2500);

        assert_confirmed_once(all, by_heir);
        assert_confirmed_once(all, by_commoner);
        run_until(all, is_answered(all, refused), 2000);
        assert_int_equal(all->market.orders[refused].outcome, BATON_OUTCOME_FAILED);
        assert_int_equal(times_run(&all->market, host_of(all)->session, refused), 0);
        party_destroy(all);
    }
}

TEST(takeovers_chain_down_to_the_last_player) {
    party *all = party_of(5, rough(2));
    size_t orders[4];
    for (size_t i = 0; i < 4; i++) {
        orders[i] = buy(&all->market, host_of(all)->session);
        assert_confirmed_once(all, orders[i]);
        crash(host_of(all));
        run_until(all, is_in_order(all), 6000);
        run_for_ms(all, 500);
        assert_int_equal(status_of(host_of(all)).adrift, i == 3);
    }
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(times_run(&all->market, host_of(all)->session, orders[i]), 1);
    party_destroy(all);
}

TEST(a_host_that_leaves_hands_over_and_nothing_is_lost) {
    for (size_t players = 2; players <= 4; players++) {
        party *all = party_of(players, rough(players));
        peer *old = host_of(all);
        peer *heir = heir_of(all, 0);
        size_t order = buy(&all->market, old->session);
        assert_ok(baton_leave(old->session));
        run_until(all, status_of(old).phase == BATON_PHASE_LEAVING && old->view.holding, 1500);
        int64_t last;
        assert_ok(baton_get_int(world_of(old), BATON_SHARED, all->market.shadow, &last));
        all->market.still = true;
        run_until(all, old->over && is_in_order(all), 3000);

        int64_t first;
        assert_ok(baton_get_int(world_of(heir), BATON_SHARED, all->market.shadow, &first));
        assert_int_equal(first, last);
        assert_story(old, "hold gone");
        assert_story(heir, "hold host:$ left:$ resume", heir, old);
        assert_false(status_of(heir).adrift);
        assert_in_range(all->peers[players - 1].longest_pause_us, 1, 600000);
        assert_confirmed_once(all, order);
        assert_confirmed_once(all, buy(&all->market, heir->session));
        party_destroy(all);
    }
}

TEST(a_member_that_alone_has_lost_the_host_does_not_depose_it) {
    party *all = party_of(4, rough(3));
    peer *leader = host_of(all);
    peer *heir = heir_of(all, 0);
    assert_ok(baton_sim_cut(all->sim, leader->machine, heir->machine));
    run_for_ms(all, 6000);
    baton_sim_heal(all->sim);
    run_until(all, is_in_order(all), 4000);

    assert_ptr_equal(host_of(all), leader);
    assert_int_equal(status_of(leader).epoch, 1);
    assert_story(heir, "hold resume");
    assert_story(leader, "");
    party_destroy(all);
}

TEST(a_host_that_was_paused_comes_back_as_a_player_in_its_own_seat) {
    static const uint64_t pauses_ms[] = {2000, 5000, 15000, 60000};
    for (size_t i = 0; i < 4; i++) {
        party *all = party_of(3, rough(i));
        peer *old = host_of(all);
        baton_player player = player_of(old);
        assert_ok(baton_set_int(world_of(old), player, all->market.colour, 7));
        run_for_ms(all, 500);
        assert_ok(baton_sim_pause(all->sim, old->machine));
        run_for_ms(all, pauses_ms[i]);
        size_t ticks = old->events[BATON_EVENT_TICK];
        assert_ok(baton_sim_resume(all->sim, old->machine));
        run_for_ms(all, 20);
        assert_in_range(old->events[BATON_EVENT_TICK] - ticks, 0, 20);
        run_until(all, is_in_order(all), 5000);

        int64_t colour;
        assert_ptr_not_equal(host_of(all), old);
        assert_int_equal(player_of(old), player);
        assert_ok(baton_get_int(world_of(old), player, all->market.colour, &colour));
        assert_int_equal(colour, 7);
        assert_int_equal(old->events[BATON_EVENT_JOINED], 2);
        assert_views_agree(all);
        party_destroy(all);
    }
}

TEST(the_session_ends_when_the_host_and_every_heir_are_gone) {
    party *all = party_of(5, rough(4));
    peer *doomed[] = {host_of(all), heir_of(all, 0), heir_of(all, 1)};
    peer *survivor = commoner_of(all);
    for (size_t i = 0; i < 3; i++) crash(doomed[i]);
    size_t order = buy(&all->market, survivor->session);
    run_until(all, survivor->over, 21000);

    assert_story(survivor, "hold ended");
    assert_contains(survivor->last_reason, "the host and every heir are gone");
    assert_int_equal(all->market.orders[order].outcome, BATON_OUTCOME_UNKNOWN);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_heir_takes_over_and_everyone_hears_the_same),
        cmocka_unit_test(a_request_runs_once_whenever_the_host_dies),
        cmocka_unit_test(takeovers_chain_down_to_the_last_player),
        cmocka_unit_test(a_host_that_leaves_hands_over_and_nothing_is_lost),
        cmocka_unit_test(a_member_that_alone_has_lost_the_host_does_not_depose_it),
        cmocka_unit_test(a_host_that_was_paused_comes_back_as_a_player_in_its_own_seat),
        cmocka_unit_test(the_session_ends_when_the_host_and_every_heir_are_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
