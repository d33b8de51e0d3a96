/* Moving the host's role on purpose, and choosing who may have it. */
#include "fair.h"

static const uint8_t standby_secret[BATON_KEY_BYTES] = {1, 2, 3};

static void assert_role_moved(peer *asker, uint64_t request, peer *to) {
    party *all = asker->party;
    assert_int_equal(await_reply(asker, request)->event.outcome, BATON_OUTCOME_CONFIRMED);
    await_order(all);
    assert_ptr_equal(host_of(all), to);
    for_each_live(each, all) {
        assert_story(each, player_of(to) ? "hold host:$ resume" : "hold host:- resume", to);
        assert_int_equal(last_note(each, BATON_EVENT_HOST_CHANGED)->event.number, 0);
        assert_false(status_of(each).adrift);
    }
    assert_views_agree(all);
    clear_diaries(all);
}

static void hand_over(party *all, peer *to) {
    uint64_t request;
    assert_ok(baton_hand_over(host_of(all)->session, player_of(to), &request));
    assert_role_moved(host_of(all), request, to);
}

static void reclaim(peer *self) {
    uint64_t request;
    assert_ok(baton_reclaim(self->session, &request));
    assert_role_moved(self, request, self);
}

TEST(the_role_goes_to_any_named_player_and_no_one_leaves) {
    party *all = fair_of(4, rough(4001));
    hand_over(all, heir_of(all, 0));
    hand_over(all, heir_of(all, 1));
    hand_over(all, commoner_of(all));
    peer *joiner = latecomer(all);
    lose_host(all);
    clear_diaries(all);
    hand_over(all, joiner);
    fair_close(all);
}

TEST(a_player_who_is_no_voter_can_be_handed_the_role) {
    party *all = fair_of(9, rough(3002));
    hand_over(all, &all->peers[8]);
    fair_close(all);
}

/* Under loss, some members have yet to open their idle links to it when it is elected. */
TEST(a_successor_that_has_only_just_become_an_heir_is_found_by_everyone) {
    for (uint64_t seed = 2000; seed < 2012; seed++) {
        party *all = fair_of(5, rough(seed));
        peer *leader = host_of(all);
        peer *successor = commoner_of(all);
        uint64_t request;
        assert_ok(baton_hand_over(leader->session, player_of(successor), &request));
        run_until(all, heir_of(all, 0) == successor || heir_of(all, 1) == successor, 3000);
        /* This loses the start of the old host's handshake. */
        assert_ok(baton_sim_cut(all->sim, leader->machine, successor->machine));
        run_for_ms(all, 5 + 20 * (seed % 4));
        baton_sim_heal(all->sim);
        assert_role_moved(leader, request, successor);
        fair_close(all);
    }
}

TEST(two_players_pass_the_role_to_and_fro_and_lose_no_request) {
    party *all = fair_of(2, rough(3));
    for (size_t round = 1; round <= 6; round++) {
        size_t first = buy(&all->market, all->peers[0].session);
        size_t second = buy(&all->market, all->peers[1].session);
        hand_over(all, &all->peers[round % 2]);
        assert_int_equal(await_outcome(all, first), BATON_OUTCOME_CONFIRMED);
        assert_int_equal(await_outcome(all, second), BATON_OUTCOME_CONFIRMED);
    }
    assert_int_equal(status_of(host_of(all)).epoch, 7);
    fair_close(all);
}

TEST(only_the_member_that_handed_over_can_reclaim) {
    party *all = fair_of(4, rough(4));
    peer *lender = host_of(all);
    hand_over(all, &all->peers[1]);
    assert_fails(baton_reclaim(all->peers[2].session, NULL), BATON_ERROR_DENIED, "last handed");
    assert_fails(baton_reclaim(all->peers[1].session, NULL), BATON_ERROR_STATE, "only a member");
    reclaim(lender);
    run_for_ms(all, 2000);
    assert_story(lender, "");
    fair_close(all);
}

static peer *add_standby(party *all) {
    peer *standby = fair_add(all, BATON_MEMBER_SERVER);
    standby->config.standby_secret = standby_secret;
    return standby;
}

TEST(a_player_lends_the_role_to_a_standby_and_takes_it_back) {
    party *all = fair_empty(rough(5));
    all->rules.standby_secret = standby_secret;
    fair_fill(all, 1);
    peer *lender = host_of(all);
    peer *standby = add_standby(all);
    join(standby, lender);
    await_order(all);
    latecomer(all);
    assert_story(lender, "in:C");
    clear_diaries(all);

    hand_over(all, standby);
    assert_purchase(lender, BATON_OUTCOME_CONFIRMED);
    reclaim(lender);
    reclaim(standby);
    fair_close(all);
}

/* A server, its standbys, and two players. */
static party *served_fair(size_t standbys, uint64_t seed) {
    party *all = fair_empty(rough(seed));
    host(add_standby(all));
    for (size_t i = 0; i < standbys; i++) join(add_standby(all), host_of(all));
    fair_fill(all, standbys + 3);
    return all;
}

TEST(a_server_restarts_without_ending_its_world) {
    party *all = served_fair(1, 6);
    peer *server = &all->peers[0];
    peer *player = &all->peers[2];
    size_t order = assert_purchase(player, BATON_OUTCOME_CONFIRMED);
    leave(server);
    await_order(all);
    assert_ptr_equal(host_of(all), &all->peers[1]);
    assert_story(player, "hold host:- resume");

    join(server, host_of(all));
    await_order(all);
    clear_diaries(all);
    reclaim(server);
    assert_int_equal(times_run(&all->market, server->session, order), 1);
    fair_close(all);
}

TEST(a_standby_inherits_from_a_server_that_dies) {
    for (size_t standbys = 1; standbys <= 2; standbys++) {
        party *all = served_fair(standbys, 7);
        peer *player = &all->peers[all->count - 1];
        size_t order = assert_purchase(player, BATON_OUTCOME_CONFIRMED);
        assert_int_equal(lose_host(all)->config.kind, BATON_MEMBER_SERVER);

        /* A lone standby is half of the voters. */
        assert_int_equal(status_of(player).adrift, standbys == 1);
        assert_int_equal(count_notes(player, BATON_EVENT_PLAYER_LEFT), 0);
        assert_int_equal(times_run(&all->market, host_of(all)->session, order), 1);
        latecomer(all);
        assert_views_agree(all);
        fair_close(all);
    }
}

static void assert_standby_is_refused(party *all, const uint8_t *secret) {
    peer *standby = fair_add(all, BATON_MEMBER_SERVER);
    standby->config.standby_secret = secret;
    join(standby, host_of(all));
    run_until(all, standby->over, 3000);
    assert_story(standby, "refused");
    assert_contains(standby->last_reason, "the same standby key");
}

TEST(a_standby_needs_the_secret_of_the_first_host) {
    static const uint8_t wrong[BATON_KEY_BYTES] = {3, 2, 1};
    party *all = served_fair(2, 8);
    assert_standby_is_refused(all, wrong);
    lose_host(all);
    assert_standby_is_refused(all, NULL);
    fair_close(all);

    all = fair_of(1, rough(8));
    assert_standby_is_refused(all, standby_secret);
    assert_standby_is_refused(all, NULL);
    fair_close(all);
}

TEST(a_server_may_ask_for_players_as_heirs) {
    party *all = fair_empty(rough(9));
    all->rules.heir_policy = BATON_HEIRS_ANY_PLAYER;
    host(fair_add(all, BATON_MEMBER_SERVER));
    fair_fill(all, 3);
    assert_purchase(lose_host(all), BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(only_chosen_players_inherit_and_the_choice_outlives_the_host) {
    party *all = fair_empty(rough(10));
    all->rules.heir_policy = BATON_HEIRS_CHOSEN;
    fair_fill(all, 5);
    peer *leader = host_of(all);
    peer *chosen[] = {&all->peers[3], &all->peers[4]};
    assert_int_equal(status_of(leader).heir_count, 0);
    assert_fails(baton_hand_over(leader->session, 0, NULL), BATON_ERROR_STATE, "no member may");
    for (size_t i = 0; i < 2; i++) {
        assert_ok(baton_allow_heir(leader->session, player_of(chosen[i]), true));
        run_for_ms(all, 1500);
        assert_ptr_equal(heir_of(all, i), chosen[i]);
    }

    crash(leader);
    run_for_ms(all, 4000);
    assert_ptr_equal(host_of(all), chosen[0]);
    assert_ptr_equal(heir_of(all, 0), chosen[1]);
    assert_null(heir_of(all, 1));
    assert_purchase(&all->peers[1], BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(an_heir_that_is_barred_loses_its_place_even_after_a_return) {
    party *all = fair_of(5, rough(11));
    peer *barred = heir_of(all, 0);
    assert_ok(baton_allow_heir(host_of(all)->session, player_of(barred), false));
    run_for_ms(all, 1500);
    leave(barred);
    join(barred, host_of(all));
    await_order(all);
    peer *leader = lose_host(all);

    assert_ptr_not_equal(leader, barred);
    assert_ptr_equal(commoner_of(all), barred);
    assert_fails(baton_hand_over(leader->session, player_of(barred), NULL), BATON_ERROR_STATE,
                 "See baton_allow_heir");
    fair_close(all);
}

TEST(a_session_with_no_heirs_ends_with_its_host) {
    for (int crashes = 0; crashes < 2; crashes++) {
        party *all = fair_empty(rough(12));
        all->rules.heirs = BATON_NO_HEIRS;
        fair_fill(all, 2);
        (crashes ? crash : leave)(host_of(all));
        run_until(all, all->peers[1].over, crashes ? 10500 : 500);
        assert_contains(last_note(&all->peers[1], BATON_EVENT_ENDED)->text, "had no heir");
        fair_close(all);
    }
}

TEST(a_hand_over_fails_if_the_successor_dies_and_the_host_plays_on) {
    for (int heir = 0; heir < 2; heir++) {
        party *all = fair_of(4, rough(13));
        peer *leader = host_of(all);
        peer *successor = heir ? heir_of(all, 0) : commoner_of(all);
        uint64_t request;
        assert_ok(baton_hand_over(leader->session, player_of(successor), &request));
        crash(successor);
        const note *reply = await_reply(leader, request);
        /* An heir is invited at once, and the host cannot tell that it will never stand. */
        assert_int_equal(reply->event.outcome, heir ? BATON_OUTCOME_UNKNOWN : BATON_OUTCOME_FAILED);
        assert_contains(reply->text, "the successor");
        assert_ptr_equal(host_of(all), leader);
        assert_purchase(leader, BATON_OUTCOME_CONFIRMED);
        fair_close(all);
    }
}

TEST(either_end_of_a_hand_over_may_die_at_any_moment) {
    for (uint64_t step = 0; step < 16; step++) {
        party *all = fair_of(4, rough(step));
        peer *ends[] = {host_of(all), heir_of(all, 0)};
        peer *member = commoner_of(all);
        size_t order = buy(&all->market, member->session);
        assert_ok(baton_hand_over(ends[0]->session, player_of(ends[1]), NULL));
        run_for_ms(all, step / 2 * 50);
        crash(ends[step % 2]);
        assert_int_equal(await_outcome(all, order), BATON_OUTCOME_CONFIRMED);
        run_for_ms(all, 4000);

        assert_purchase(member, BATON_OUTCOME_CONFIRMED);
        assert_int_equal(times_run(&all->market, member->session, order), 1);
        assert_views_agree(all);
        fair_close(all);
    }
}

TEST(a_wrong_hand_over_says_what_is_wrong) {
    party *all = fair_of(2, rough(14));
    peer *leader = host_of(all);
    baton_session *member = all->peers[1].session;
    assert_fails(baton_hand_over(member, 0, NULL), BATON_ERROR_DENIED, "only the host");
    assert_fails(baton_allow_heir(member, player_of(leader), true), BATON_ERROR_DENIED,
                 "only the host");
    assert_fails(baton_allow_heir(leader->session, 99, true), BATON_ERROR_STALE, "99 is no player");
    assert_fails(baton_hand_over(leader->session, 99, NULL), BATON_ERROR_STALE, "99 is no player");
    assert_fails(baton_hand_over(leader->session, player_of(leader), NULL), BATON_ERROR_STATE,
                 "the host already");
    assert_ok(baton_hand_over(leader->session, 0, NULL));
    assert_fails(baton_hand_over(leader->session, 0, NULL), BATON_ERROR_STATE, "under way");
    fair_close(all);
}

static size_t count_live(party *all) {
    size_t count = 0;
    for_each_live(each, all) count++;
    return count;
}

TEST(everyone_may_leave_at_once) {
    for (size_t players = 1; players <= 4; players++) {
        party *all = fair_of(players, rough(players));
        for_each_live(each, all) assert_ok(baton_leave(each->session));
        run_until(all, count_live(all) == 0, 3000);
        for (size_t i = 0; i < players; i++) {
            assert_int_equal(all->peers[i].events[BATON_EVENT_LEFT], 1);
        }
        fair_close(all);
    }
}

TEST(the_host_and_its_first_heir_may_leave_together) {
    for (uint64_t delay_ms = 0; delay_ms <= 300; delay_ms += 60) {
        party *all = fair_of(4, rough(14000 + delay_ms));
        peer *heir = heir_of(all, 0);
        peer *member = commoner_of(all);
        size_t order = assert_purchase(member, BATON_OUTCOME_CONFIRMED);
        assert_ok(baton_leave(host_of(all)->session));
        run_for_ms(all, delay_ms);
        assert_ok(baton_leave(heir->session));
        run_until(all, count_live(all) == 2, 3000);
        await_order(all);

        assert_purchase(member, BATON_OUTCOME_CONFIRMED);
        assert_int_equal(times_run(&all->market, member->session, order), 1);
        fair_close(all);
    }
}

TEST(a_reclaim_that_runs_out_while_the_host_prepares_for_it_moves_nothing) {
    party *all = fair_empty((network){1, 50, 0});
    all->rules.timeout_ms = 4000;
    fair_fill(all, 3);
    peer *lender = host_of(all);
    peer *keeper = &all->peers[1];
    hand_over(all, keeper);
    assert_ok(baton_allow_heir(keeper->session, player_of(lender), false));
    run_for_ms(all, 1000);
    uint64_t request;
    assert_ok(baton_reclaim(lender->session, &request));
    run_for_ms(all, 3900);
    assert_ok(baton_allow_heir(keeper->session, player_of(lender), true));
    const note *reply = await_reply(lender, request);
    assert_int_equal(reply->event.outcome, BATON_OUTCOME_FAILED);
    assert_contains(reply->text, "did not hand over in time");
    run_for_ms(all, 2000);
    assert_contains(keeper->log, "the hand-over failed: it is no longer asked for");
    assert_ptr_equal(host_of(all), keeper);
    for_each_live(each, all) assert_story(each, "");
    reclaim(lender);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_role_goes_to_any_named_player_and_no_one_leaves),
        cmocka_unit_test(a_player_who_is_no_voter_can_be_handed_the_role),
        cmocka_unit_test(a_successor_that_has_only_just_become_an_heir_is_found_by_everyone),
        cmocka_unit_test(two_players_pass_the_role_to_and_fro_and_lose_no_request),
        cmocka_unit_test(only_the_member_that_handed_over_can_reclaim),
        cmocka_unit_test(a_player_lends_the_role_to_a_standby_and_takes_it_back),
        cmocka_unit_test(a_server_restarts_without_ending_its_world),
        cmocka_unit_test(a_standby_inherits_from_a_server_that_dies),
        cmocka_unit_test(a_standby_needs_the_secret_of_the_first_host),
        cmocka_unit_test(a_server_may_ask_for_players_as_heirs),
        cmocka_unit_test(only_chosen_players_inherit_and_the_choice_outlives_the_host),
        cmocka_unit_test(an_heir_that_is_barred_loses_its_place_even_after_a_return),
        cmocka_unit_test(a_session_with_no_heirs_ends_with_its_host),
        cmocka_unit_test(a_hand_over_fails_if_the_successor_dies_and_the_host_plays_on),
        cmocka_unit_test(either_end_of_a_hand_over_may_die_at_any_moment),
        cmocka_unit_test(a_wrong_hand_over_says_what_is_wrong),
        cmocka_unit_test(everyone_may_leave_at_once),
        cmocka_unit_test(the_host_and_its_first_heir_may_leave_together),
        cmocka_unit_test(a_reclaim_that_runs_out_while_the_host_prepares_for_it_moves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
