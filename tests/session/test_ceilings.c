/* Limits that ordinary play never meets. Whoever meets one is told, and the others play on. */
#include "fair.h"

#include <baton/stats.h>

#include <stdio.h>
#include <stdlib.h>

TEST(a_joiner_that_loads_for_ever_is_refused_after_the_gates_and_one_load) {
    party *all = fair_empty(rough(1));
    all->rules.gates_ms = 1000;
    all->rules.load_ms = 2000;
    fair_fill(all, 2);
    peer *joiner = fair_add(all, BATON_MEMBER_PLAYER);
    join(joiner, host_of(all));
    assert_ok(baton_add_gate(joiner->session, "textures"));
    uint64_t began_ms = now_ms(all);
    while (!joiner->over && now_ms(all) - began_ms < 10000) {
        assert_ok(baton_begin_load(joiner->session));
        run_for_ms(all, 100);
        if (!joiner->over) assert_ok(baton_end_load(joiner->session));
    }
    assert_story(joiner, "arrived refused");
    assert_contains(joiner->last_reason, "the join was not done after 3 s");
    assert_in_range(now_ms(all) - began_ms, 3000, 4500);
    assert_int_equal(count_notes(host_of(all), BATON_EVENT_PLAYER_JOINED), 0);
    fair_close(all);
}

TEST(a_member_with_64_mib_of_messages_waiting_is_dropped_and_joins_again) {
    enum {
        MESSAGE_BYTES = 128 * 1024,
        TICK_BYTES = 2 << 20
    };
    party *all = fair_of(4, rough(2));
    peer *leader = host_of(all);
    peer *slow = commoner_of(all);
    baton_player player = player_of(slow);
    void *message = calloc(1, MESSAGE_BYTES);
    assert_non_null(message);
    size_t sent_bytes = 0;
    while (sent_bytes < 80 << 20 &&
           baton_message(leader->session, player, "bulk", message, MESSAGE_BYTES) == BATON_OK) {
        sent_bytes += MESSAGE_BYTES;
        if (sent_bytes % TICK_BYTES == 0) run_for_ms(all, 17);
    }
    free(message);
    run_for_ms(all, 17);
    assert_in_range(sent_bytes, 64 << 20, 76 << 20);
    assert_contains(last_note(leader, BATON_EVENT_PLAYER_LEFT)->text, "could not keep up");

    run_until(all, count_notes(slow, BATON_EVENT_JOINED) == 1, 15000);
    assert_int_equal(player_of(slow), player);
    assert_purchase(slow, BATON_OUTCOME_CONFIRMED);
    assert_int_equal(count_notes(heir_of(all, 0), BATON_EVENT_HOLD), 0);
    fair_close(all);
}

TEST(the_names_of_team_events_are_bounded_under_any_host_and_old_ones_still_count) {
    party *all = fair_of(3, rough(3));
    for (int i = 0; i < BATON_MAX_TALLIES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "deed %d", i);
        assert_ok(baton_tally(host_of(all)->session, name, 1));
    }
    run_for_ms(all, 1500);
    peer *leader = lose_host(all);
    assert_fails(baton_tally(leader->session, "one more", 1), BATON_ERROR_LIMIT, "at most 256");
    assert_fails(baton_tally(leader->session, "deed 0", 0), BATON_ERROR_RANGE, "at least 1");
    assert_fails(baton_tally(leader->session, "deed 0", INT64_MAX), BATON_ERROR_RANGE, "2^63");
    assert_ok(baton_tally(leader->session, "deed 0", 2));
    run_for_ms(all, 1000);
    for_each_live(each, all) {
        assert_int_equal(count_notes(each, BATON_EVENT_TALLY), BATON_MAX_TALLIES + 1);
        assert_string_equal(last_note(each, BATON_EVENT_TALLY)->text, "deed 0");
        assert_int_equal(last_note(each, BATON_EVENT_TALLY)->event.number, 2);
    }
    fair_close(all);
}

static bool reply_at_length(peer *self, const baton_event *event) {
    static const uint8_t reply[128 * 1024];
    if (event->kind != BATON_EVENT_REQUEST) return false;
    assert_ok(baton_reply(self->session, reply, sizeof reply));
    return true;
}

TEST(requests_wait_behind_4_mib_of_replies_that_their_sender_has_not_had_and_then_run) {
    party *all = fair_empty((network){4, 5, 0});
    all->rules.heirs = BATON_NO_HEIRS;
    fair_fill(all, 3);
    fair_play(all, reply_at_length);
    peer *leader = host_of(all);
    peer *busy = &all->peers[1];
    assert_ok(baton_begin_load(busy->session));
    for (int i = 0; i < 40; i++) ask(busy, "map");
    run_for_ms(all, 3000);
    assert_in_range(count_notes(leader, BATON_EVENT_REQUEST), 31, 33);
    assert_int_equal(await_reply(&all->peers[2], ask(&all->peers[2], "map"))->event.outcome,
                     BATON_OUTCOME_CONFIRMED);

    assert_ok(baton_end_load(busy->session));
    run_until(all, count_notes(busy, BATON_EVENT_REPLY) == 40, 20000);
    assert_int_equal(count_notes(leader, BATON_EVENT_REQUEST), 41);
    for (size_t i = 0; i < 40; i++)
        assert_int_equal(nth_note(busy, BATON_EVENT_REPLY, i)->event.outcome,
                         BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

/* Runs one frame of a game that never polls. */
static baton_result run_unpolled(peer *self) {
    run_for_ms(self->party, 16);
    baton_result result = baton_receive(self->session);
    if (result == BATON_OK) assert_ok(baton_send(self->session));
    return result;
}

TEST(a_game_that_never_polls_is_told_to_before_it_loses_an_event) {
    party *all = fair_empty((network){5, 1, 0});
    all->market.still = true;
    fair_fill(all, 2);
    peer *deaf = fair_add(all, BATON_MEMBER_GUEST);
    join(deaf, host_of(all));
    await_order(all);
    run_for_ms(all, 500);
    deaf->frame_due_us = UINT64_MAX;
    uint64_t first_epoch = status_of(deaf).epoch;
    baton_result result = BATON_OK;
    for (int frame = 0; frame < 3000 && result == BATON_OK; frame++) {
        peer *leader = host_of(all);
        if (leader && is_playing(leader) && status_of(deaf).epoch == status_of(leader).epoch) {
            (void)baton_hand_over(leader->session, 0, NULL);
        }
        result = run_unpolled(deaf);
    }
    assert_fails(result, BATON_ERROR_LIMIT, "33 events are waiting. Call baton_poll");

    size_t changes = 0;
    for (baton_event event; baton_poll(deaf->session, &event);) {
        changes += event.kind == BATON_EVENT_HOST_CHANGED;
    }
    assert_int_equal(changes, status_of(deaf).epoch - first_epoch);
    assert_ok(run_unpolled(deaf));
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joiner_that_loads_for_ever_is_refused_after_the_gates_and_one_load),
        cmocka_unit_test(a_member_with_64_mib_of_messages_waiting_is_dropped_and_joins_again),
        cmocka_unit_test(
            the_names_of_team_events_are_bounded_under_any_host_and_old_ones_still_count),
        cmocka_unit_test(
            requests_wait_behind_4_mib_of_replies_that_their_sender_has_not_had_and_then_run),
        cmocka_unit_test(a_game_that_never_polls_is_told_to_before_it_loses_an_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
