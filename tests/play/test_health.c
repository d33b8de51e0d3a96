/* What play tells a tool: whose input is late, the checksums, and what input costs to send. */
#include "games.h"
#include "session/wiretap.h"

#include <baton/reasons.h>

#include <stdlib.h>

static baton_match_player lane_of(const peer *on, const peer *whose) {
    baton_match_status status = match_of(on->session);
    for (uint32_t i = 0; i < status.player_count; i++) {
        if (status.players[i].player == player_of(whose)) return status.players[i];
    }
    fail_msg("%s has no lane for %s", on->name, whose->name);
    return (baton_match_player){0};
}

TEST(every_machine_can_tell_who_starves_it) {
    party *all = fighters(3, (network){1, 5, 0});
    const peer *slow = &all->peers[2];
    run_for_ms(all, 500);
    baton_match_player before[2][2];
    for (size_t on = 0; on < 2; on++) {
        before[on][0] = lane_of(&all->peers[on], slow);
        before[on][1] = lane_of(&all->peers[on], &all->peers[!on]);
    }
    assert_ok(baton_sim_cut(all->sim, slow->machine, all->peers[0].machine));
    run_for_ms(all, 400);
    for (size_t on = 0; on < 2; on++) {
        baton_match_player late = lane_of(&all->peers[on], slow);
        baton_match_player prompt = lane_of(&all->peers[on], &all->peers[!on]);
        assert_int_equal(late.late_ticks, BATON_MAX_GUESSED_TICKS);
        assert_int_equal(late.guessed_ticks - before[on][0].guessed_ticks, BATON_MAX_GUESSED_TICKS);
        assert_in_range(late.stalled_ticks - before[on][0].stalled_ticks, 8, 24 - 8);
        assert_int_equal(prompt.late_ticks, 0);
        assert_int_equal(prompt.guessed_ticks, before[on][1].guessed_ticks);
        assert_int_equal(prompt.stalled_ticks, before[on][1].stalled_ticks);
    }
    baton_sim_heal(all->sim);
    run_for_ms(all, 1000);
    assert_int_equal(lane_of(&all->peers[0], slow).late_ticks, 0);
    party_destroy(all);
}

static void assert_checksums_agree(party *all, const peer *member) {
    const baton_session *hosting = host_of(all)->session;
    uint64_t was_checked = match_of(hosting).checked_tick;
    run_until(all,
              match_of(hosting).checked_tick > was_checked &&
                  match_of(hosting).checked_tick == match_of(member->session).own_checksum_tick &&
                  match_of(hosting).checked_tick == match_of(hosting).own_checksum_tick,
              5000);
    assert_int_not_equal(match_of(hosting).agreed_checksum, 0);
    assert_int_equal(match_of(hosting).agreed_checksum, match_of(member->session).own_checksum);
    assert_int_equal(match_of(hosting).agreed_checksum, match_of(hosting).own_checksum);
}

static peer *join_profiled(party *all) {
    peer *added = party_add(all);
    if (all->count == 1) {
        host(added);
    } else {
        join(added, host_of(all));
    }
    return profiled(added);
}

TEST(a_match_is_profiled_and_checked_through_a_late_join_and_a_takeover) {
    party *all = arena_party(rough(2));
    all->arena->fighters = true;
    wiretap *tap = tap_wires(all);
    for (int i = 0; i < 3; i++) join_profiled(all);
    party_fill(all, 3);
    assert_bytes(sent_as(host_of(all), BATON_TRAFFIC_MATCH), 0);
    begin_match(all);
    const peer *late = join_profiled(all);
    run_until(all, is_in_order(all) && match_of(late->session).tick, 5000);
    assert_checksums_agree(all, late);
    assert_matches_wire(host_of(all), tap);
    crash(host_of(all));
    run_until(all, is_in_order(all), 5000);
    assert_checksums_agree(all, late);

    baton_traffic_row before = rows_of(late, BATON_TRAFFIC_MATCH, 0, NULL);
    run_for_ms(all, 1000);
    baton_traffic_row after = rows_of(late, BATON_TRAFFIC_MATCH, 0, NULL);
    assert_in_range(after.sent_count - before.sent_count, 57, 63); /* One for each tick. */
    for (size_t i = 1; i < all->count; i++) assert_matches_wire(&all->peers[i], tap);
    assert_int_equal(rows_of(host_of(all), 0, 0, "Fighter").sent_count, 0);
    baton_view_reason reason = {.size = sizeof reason};
    assert_ok(baton_explain_entity(host_of(all)->session, player_of(late), fighter_of(late, late),
                                   &reason));
    assert_true(reason.state == BATON_VIEW_CURRENT && reason.rule == BATON_VIEW_RULE_MATCH);
    party_destroy(all);
    free(tap);
}

TEST(prediction_tells_the_depth_of_corrections_and_how_long_input_is_missed) {
    party *all = runners(2, (network){3, 50, 0});
    const peer *a = &all->peers[0];
    const peer *b = profiled(&all->peers[1]);
    run_for_ms(all, 1000);
    assert_in_range(rows_of(b, BATON_TRAFFIC_INPUT, 0, NULL).sent_count, 57, 63);
    assert_adds_up(b);
    assert_int_equal(prediction_of(a, b).waited, 0);

    uint64_t corrections = prediction_of(b, b).corrections;
    assert_ok(
        baton_set_vec2(world_of(a), runner_of(a, b), all->arena->runner_at, &(baton_vec2){50, 0}));
    run_until(all, prediction_of(b, b).corrections > corrections, 500);
    assert_in_range(prediction_of(b, b).last_depth, 6, 12); /* A round trip is six ticks. */
    assert_true(prediction_of(b, b).max_depth >= prediction_of(b, b).last_depth);

    assert_ok(baton_sim_cut(all->sim, b->machine, a->machine));
    run_for_ms(all, 300);
    assert_in_range(prediction_of(a, b).waited, 10, 18);
    party_destroy(all);
}

TEST(a_session_with_no_play_says_so) {
    party *all = party_of(1, rough(1));
    const baton_session *session = all->peers[0].session;
    baton_match_status match = {.size = sizeof match};
    baton_prediction_status prediction = {.size = sizeof prediction};
    assert_fails(baton_get_match_status(session, &match), BATON_ERROR_STATE, "baton_attach_play");
    assert_fails(baton_get_prediction_status(session, 0, &prediction), BATON_ERROR_STATE,
                 "baton_attach_play");
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_machine_can_tell_who_starves_it),
        cmocka_unit_test(a_match_is_profiled_and_checked_through_a_late_join_and_a_takeover),
        cmocka_unit_test(prediction_tells_the_depth_of_corrections_and_how_long_input_is_missed),
        cmocka_unit_test(a_session_with_no_play_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
