/* Matches and prediction through loads, pauses, new runs and changes of players. */
#include "games.h"

#include "play/state.h"
#include "session/lobbies.h"
#include "session/members.h"
#include "session/state.h"

static void free_fighter(party *all, const peer *whose) {
    assert_ok(baton_set_owner(world_of(all->peers), fighter_of(all->peers, whose), 0));
}

TEST(a_player_who_loads_for_long_holds_the_match_up_once_and_then_comes_back) {
    party *all = arena_party((network){1, 20, 0});
    all->arena->fighters = all->arena->runners = true;
    all->rules.timeout_ms = 3500;
    party_fill(all, 3);
    begin_match(all);
    const peer *loader = &all->peers[2];
    assert_ok(baton_begin_load(loader->session));
    run_for_ms(all, 4000);
    uint64_t tick = match_of(all->peers->session).tick;
    run_for_ms(all, 1500);
    assert_in_range(match_of(all->peers->session).tick, tick + 85, tick + 95);
    assert_int_equal(match_of(all->peers->session).stalls, 1);
    assert_ok(baton_end_load(loader->session));
    run_until(all, match_of(all->peers->session).player_count == 3, 2000);
    run_for_ms(all, 500);
    assert_match_goes_on(all, 1500);
    party_destroy(all);
}

TEST(play_goes_on_after_the_host_has_loaded_and_through_a_pause) {
    party *all = arena_party(rough(2));
    all->arena->fighters = all->arena->runners = true;
    party_fill(all, 3);
    begin_match(all);
    baton_session *host = all->peers->session;
    assert_ok(baton_travel(host, "cave"));
    assert_ok(baton_begin_load(host));
    run_for_ms(all, 3000);
    assert_ok(baton_end_load(host));
    assert_ok(baton_set_paused(host, true));
    run_for_ms(all, 1500);
    const peer *member = &all->peers[1];
    uint64_t corrections = prediction_of(member, member).corrections;
    assert_match_goes_on(all, 1500);
    assert_int_equal(prediction_of(member, member).corrections, corrections);
    assert_int_equal(match_of(host).player_count, 3);
    party_destroy(all);
}

TEST(one_who_owns_nothing_any_more_holds_no_one_up) {
    party *all = fighters(3, (network){3, 20, 0});
    const peer *former = &all->peers[2];
    free_fighter(all, former);
    run_for_ms(all, 1000);
    uint64_t tick = match_of(all->peers->session).tick;
    assert_ok(baton_begin_load(former->session));
    run_for_ms(all, 1000);
    assert_in_range(match_of(all->peers->session).tick, tick + 55, tick + 65);
    assert_ok(baton_end_load(former->session));
    run_for_ms(all, 500);
    assert_match_goes_on(all, 1000);
    party_destroy(all);
}

TEST(a_ninth_owner_waits_for_the_place_of_one_who_owns_nothing) {
    party *all = fighters(9, (network){4, 10, 0});
    const peer *ninth = all->peers;
    while (ninth < &all->peers[8] && match_of(ninth->session).playing) ninth++;
    assert_false(match_of(ninth->session).playing);
    assert_contains(all->peers->log, "a match has at most 8 players");
    free_fighter(all, all->peers);
    run_until(all, match_of(ninth->session).playing, 3000);
    assert_false(match_of(all->peers->session).playing);
    assert_match_goes_on(all, 1000);
    party_destroy(all);
}

TEST(a_match_does_not_keep_a_joiner_waiting) {
    party *all = fighters(2, (network){5, 30, 0});
    run_for_ms(all, 1500);
    peer *late = party_add(all);
    join(late, all->peers);
    run_until(all, is_playing(late), 700);
    run_until(all, match_of(late->session).playing, 700);
    party_destroy(all);
}

/* With frames this rare, the books reach a member long after the input that goes with them. */
static party *fighters_with_slow_books(uint64_t seed) {
    party *all = arena_party((network){seed, 40, 0.1});
    all->arena->fighters = true;
    all->rules.send_rate_hz = 1;
    party_fill(all, 4);
    begin_match(all);
    return all;
}

TEST(a_member_waits_for_the_edits_that_it_lacks_however_many) {
    party *all = fighters_with_slow_books(6);
    baton_entity fighter = fighter_of(all->peers, all->peers);
    for (int64_t health = 0; health < 1000; health++) {
        assert_ok(baton_set_int(world_of(all->peers), fighter, all->arena->fighter_health, health));
        run_for_ms(all, 17);
    }
    run_for_ms(all, 4000);
    assert_match_goes_on(all, 1000);
    party_destroy(all);
}

TEST(input_for_a_lane_that_has_closed_is_not_taken_for_the_next) {
    party *all = fighters_with_slow_books(7);
    const peer *member = commoner_of(all);
    baton_entity fighter = fighter_of(all->peers, member);
    for (uint64_t i = 0; i < 8; i++) {
        free_fighter(all, member);
        run_for_ms(all, 2000 + 130 * i);
        assert_ok(baton_sim_pause(all->sim, member->machine));
        run_until(all, match_of(all->peers->session).player_count == 3, 4000);
        assert_ok(baton_sim_resume(all->sim, member->machine));
        assert_ok(baton_set_owner(world_of(all->peers), fighter, player_of(member)));
        run_for_ms(all, 3100);
    }
    set_network(all, 40, 0);
    run_for_ms(all, 3000);
    assert_match_goes_on(all, 1000);
    party_destroy(all);
}

TEST(a_player_of_one_match_watches_the_next_and_then_steps_in) {
    party *all = fighters(3, rough(8));
    const peer *member = &all->peers[2];
    baton_entity fighter = fighter_of(all->peers, member);
    run_for_ms(all, 3000);
    free_fighter(all, member);
    run_for_ms(all, 1000);
    assert_ok(baton_end_match(all->peers->session));
    assert_ok(baton_start_match(all->peers->session));
    run_for_ms(all, 700);
    assert_false(match_of(member->session).playing);
    assert_ok(baton_set_owner(world_of(all->peers), fighter, player_of(member)));
    run_until(all, match_of(member->session).playing, 1000);
    assert_match_goes_on(all, 2000);
    party_destroy(all);
}

TEST(a_new_host_confirms_no_tick_of_a_match_while_the_old_one_could_win_again) {
    party *all = arena_party((network){9, 50, 0});
    all->arena->fighters = true;
    start_relay(all);
    lobby_fill(all, 2, BATON_NAT_NONE);
    begin_match(all);
    run_until(all, status_of(all->peers).witnessed, 3000);
    run_for_ms(all, 1000);
    peer *heir = &all->peers[1];
    cut_off(all->peers);
    run_until(all, baton_is_host(heir->session), 2000);
    cut_off(heir);
    baton_match_status before = match_of(heir->session);
    run_for_ms(all, 1000);
    assert_true(match_of(heir->session).tick > before.tick + 40);
    assert_int_equal(match_of(heir->session).confirmed_tick, before.confirmed_tick);

    crash(all->peers);
    baton_sim_heal(all->sim);
    run_until(all, match_of(heir->session).confirmed_tick > before.tick + 40, 1500);
    party_destroy(all);
}

TEST(an_heir_that_departs_in_the_middle_of_a_send_confirms_nothing_by_its_absence) {
    party *all = fighters(2, (network){9, 50, 0});
    baton_session *host = all->peers->session;
    run_for_ms(all, 1000);
    assert_true(host->play->match->final > host->play->match->safe);
    uint64_t confirmed_tick = match_of(host).confirmed_tick;
    bt_member_depart(host, bt_member_at(host->host, 0), BT_CLOSE_UNWANTED, "its queue is full.");
    bt_match_send_to_members(host->play);
    assert_int_equal(match_of(host).confirmed_tick, confirmed_tick);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_who_loads_for_long_holds_the_match_up_once_and_then_comes_back),
        cmocka_unit_test(play_goes_on_after_the_host_has_loaded_and_through_a_pause),
        cmocka_unit_test(one_who_owns_nothing_any_more_holds_no_one_up),
        cmocka_unit_test(a_ninth_owner_waits_for_the_place_of_one_who_owns_nothing),
        cmocka_unit_test(a_match_does_not_keep_a_joiner_waiting),
        cmocka_unit_test(a_member_waits_for_the_edits_that_it_lacks_however_many),
        cmocka_unit_test(input_for_a_lane_that_has_closed_is_not_taken_for_the_next),
        cmocka_unit_test(a_player_of_one_match_watches_the_next_and_then_steps_in),
        cmocka_unit_test(a_new_host_confirms_no_tick_of_a_match_while_the_old_one_could_win_again),
        cmocka_unit_test(
            an_heir_that_departs_in_the_middle_of_a_send_confirms_nothing_by_its_absence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
