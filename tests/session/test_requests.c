/* Requests, replies and commits. */
#include "fair.h"

#include <stdlib.h>
#include <string.h>

static bool echo(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_REQUEST) return false;
    assert_ok(baton_reply(self->session, event->data, event->length));
    return true;
}

static void assert_echoes(party *all) {
    for_each_live(each, all) {
        uint64_t request;
        assert_ok(baton_request(each->session, "echo", "hello", 5, &request));
        const note *reply = await_reply(each, request);
        const note *asked = last_note(host_of(all), BATON_EVENT_REQUEST);
        assert_string_equal(asked->text, "echo");
        assert_string_equal(asked->data, "hello");
        assert_int_equal(asked->event.player, player_of(each));
        assert_int_equal(asked->event.request, request);
        assert_int_equal(reply->event.outcome, BATON_OUTCOME_CONFIRMED);
        assert_int_equal(reply->event.length, 5);
        assert_string_equal(reply->data, "hello");
    }
}

TEST(the_host_and_every_member_get_the_same_events_for_a_request) {
    party *all = fair_of(3, rough(1));
    fair_play(all, echo);
    assert_echoes(all);
    latecomer(all);
    lose_host(all);
    assert_echoes(all);
    fair_close(all);
}

TEST(a_request_that_is_not_answered_succeeds_with_an_empty_reply) {
    party *all = fair_of(2, rough(2));
    for_each_live(each, all) {
        const note *reply = await_reply(each, ask(each, "wave"));
        assert_int_equal(reply->event.outcome, BATON_OUTCOME_CONFIRMED);
        assert_int_equal(reply->event.length, 0);
    }
    fair_close(all);
}

/* Each request carries the sender's count, which the world must have reached just before it. */
static bool count_in_order(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_REQUEST) return false;
    baton_field colour = self->party->market.colour;
    int64_t count = *(const uint8_t *)event->data;
    assert_int_equal(read_int(self, event->player, colour), count);
    assert_ok(baton_set_int(world_of(self), event->player, colour, count + 1));
    return true;
}

TEST(requests_run_and_are_answered_in_order_through_reordering_and_a_takeover) {
    party *all = fair_of(4, rough(3));
    baton_conditions jumbled = {.size = sizeof jumbled,
                                .delay_us = 50000,
                                .loss = 0.1,
                                .duplication = 0.1,
                                .reordering = 0.2};
    assert_ok(baton_sim_set_conditions(all->sim, BATON_ANY_MACHINE, BATON_ANY_MACHINE, &jumbled));
    fair_play(all, count_in_order);
    for (uint8_t count = 0; count < 200; count++) {
        if (count == 80) crash(host_of(all));
        for_each_live(each, all) assert_ok(baton_request(each->session, "count", &count, 1, NULL));
        run_for_ms(all, 15);
    }
    for_each_live(each, all) {
        await_reply(each, 200);
        assert_int_equal(read_int(each, player_of(each), all->market.colour), 200);
        for (size_t i = 0; i < 200; i++) {
            const baton_event *reply = &nth_note(each, BATON_EVENT_REPLY, i)->event;
            assert_int_equal(reply->request, i + 1);
            assert_int_equal(reply->outcome, BATON_OUTCOME_CONFIRMED);
        }
    }
    fair_close(all);
}

TEST(a_reply_and_a_commit_wait_until_every_heir_has_the_tick) {
    party *all = fair_of(5, rough(4));
    peer *leader = host_of(all);
    peer *buyer = commoner_of(all);
    uint64_t commit;
    assert_ok(baton_sim_cut(all->sim, leader->machine, heir_of(all, 1)->machine));
    size_t order = buy(&all->market, buyer->session);
    size_t own_order = buy(&all->market, leader->session);
    assert_ok(baton_commit(leader->session, &commit));
    uint64_t tick = baton_tick(leader->session) + 1;
    run_for_ms(all, 900);

    assert_int_equal(times_run(&all->market, buyer->session, order), 1);
    assert_int_equal(all->market.orders[order].outcome, BATON_OUTCOME_NONE);
    assert_int_equal(all->market.orders[own_order].outcome, BATON_OUTCOME_NONE);
    assert_null(reply_to(leader, commit));
    assert_true(status_of(leader).confirmed_tick < tick);

    baton_sim_heal(all->sim);
    assert_int_equal(await_outcome(all, order), BATON_OUTCOME_CONFIRMED);
    assert_int_equal(await_outcome(all, own_order), BATON_OUTCOME_CONFIRMED);
    assert_int_equal(await_reply(leader, commit)->event.outcome, BATON_OUTCOME_CONFIRMED);
    assert_true(status_of(leader).confirmed_tick >= tick);
    fair_close(all);
}

TEST(what_was_committed_survives_a_crash_straight_afterwards) {
    party *all = fair_of(5, rough(5));
    for (int64_t score = 1; score <= 3; score++) {
        peer *leader = host_of(all);
        uint64_t commit;
        assert_ok(baton_set_int(world_of(leader), BATON_SHARED, all->market.score, score));
        assert_ok(baton_commit(leader->session, &commit));
        assert_int_equal(await_reply(leader, commit)->event.outcome, BATON_OUTCOME_CONFIRMED);
        assert_int_equal(read_int(lose_host(all), BATON_SHARED, all->market.score), score);
    }
    fair_close(all);
}

TEST(a_commit_that_a_takeover_lost_is_not_called_confirmed) {
    party *all = fair_of(3, rough(6));
    peer *old = host_of(all);
    uint64_t commit;
    cut_off(old);
    assert_ok(baton_set_int(world_of(old), BATON_SHARED, all->market.score, 9));
    assert_ok(baton_commit(old->session, &commit));
    run_for_ms(all, 2200);
    baton_sim_heal(all->sim);
    await_order(all);

    assert_in_range(await_reply(old, commit)->event.outcome, BATON_OUTCOME_FAILED,
                    BATON_OUTCOME_UNKNOWN);
    assert_int_equal(read_int(old, BATON_SHARED, all->market.score), 0);
    fair_close(all);
}

static bool do_everything_and_refuse(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_REQUEST) return false;
    const market *stalls = &self->party->market;
    assert_ok(baton_set_int(world_of(self), BATON_SHARED, stalls->score, 99));
    assert_ok(baton_despawn(world_of(self), avatar_of(stalls, self->session, event->player)));
    spawn(self, wares_of(self->party)->boat, event->player);
    assert_ok(baton_message(self->session, 0, "fanfare", NULL, 0));
    assert_ok(baton_travel(self->session, "moon"));
    assert_ok(baton_new_run(self->session));
    assert_ok(baton_set_timer(self->session, "fuse", 1000));
    assert_ok(baton_set_paused(self->session, true));
    assert_ok(baton_refuse(self->session, "too dear"));
    assert_fails(baton_reply(self->session, NULL, 0), BATON_ERROR_STATE, "no request is waiting");
    return true;
}

TEST(a_refusal_undoes_all_that_its_handler_did_and_nothing_else) {
    party *all = fair_of(3, rough(7));
    all->market.still = true;
    fair_play(all, do_everything_and_refuse);
    for (int64_t hosts = 1; hosts <= 2; hosts++) {
        run_for_ms(all, 500);
        clear_diaries(all);
        assert_ok(baton_set_int(world_of(host_of(all)), BATON_SHARED, all->market.score, hosts));
        assert_ok(baton_message(host_of(all)->session, 0, "earlier", NULL, 0));
        uint64_t checksum = baton_world_audience_checksum(world_of(host_of(all)), 0);
        for_each_live(each, all) {
            const note *reply = await_reply(each, ask(each, "everything"));
            assert_int_equal(reply->event.outcome, BATON_OUTCOME_FAILED);
            assert_string_equal(reply->text, "too dear");
        }
        assert_views_agree(all);
        assert_int_equal(baton_world_audience_checksum(world_of(host_of(all)), 0), checksum);
        for_each_live(each, all) {
            assert_story(each, "");
            assert_false(baton_is_paused(each->session));
            assert_string_equal(last_note(each, BATON_EVENT_MESSAGE)->text, "earlier");
            assert_int_equal(count_notes(each, BATON_EVENT_SPAWNED), 0);
            assert_int_equal(count_notes(each, BATON_EVENT_DESPAWNED), 0);
        }
        lose_host(all);
    }
    fair_close(all);
}

TEST(a_wrong_request_says_what_is_wrong) {
    party *all = fair_of(2, rough(8));
    baton_session *member = all->peers[1].session;
    char name[BATON_MAX_NAME_BYTES + 2] = "";
    memset(name, 'n', sizeof name - 1);
    assert_fails(baton_request(member, name, NULL, 0, NULL), BATON_ERROR_LIMIT,
                 "64 bytes long; its limit is 63");
    assert_fails(baton_request(member, "a\nb", NULL, 0, NULL), BATON_ERROR_ARGUMENT, "control");
    assert_fails(baton_request(member, "\xff", NULL, 0, NULL), BATON_ERROR_ARGUMENT, "UTF-8");
    assert_fails(baton_request(member, "buy", NULL, 3, NULL), BATON_ERROR_ARGUMENT, "no data");
    assert_fails(baton_commit(member, NULL), BATON_ERROR_DENIED, "only the host may commit");
    for_each_live(each, all) {
        assert_fails(baton_reply(each->session, "", 0), BATON_ERROR_STATE, "no request");
        assert_fails(baton_refuse(each->session, "no"), BATON_ERROR_STATE, "no request");
    }

    peer *joiner = fair_add(all, BATON_MEMBER_PLAYER);
    join(joiner, host_of(all));
    assert_fails(baton_request(joiner->session, "buy", NULL, 0, NULL), BATON_ERROR_STATE,
                 "has not joined");
    assert_ok(baton_leave(member));
    assert_fails(baton_request(member, "buy", NULL, 0, NULL), BATON_ERROR_STATE, "is leaving");
    assert_int_equal(counters_of(&all->peers[1]).requests_sent, 0);
    fair_close(all);
}

static const uint8_t zeros[128 * 1024 + 1];

static bool reply_at_length(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_REQUEST) return false;
    assert_int_equal(event->length, 65536);
    assert_fails(baton_reply(self->session, zeros, sizeof zeros), BATON_ERROR_LIMIT,
                 "131073 bytes; its limit is 131072. Raise max_message_bytes");
    assert_fails(baton_reply(self->session, NULL, 1), BATON_ERROR_ARGUMENT, "no data");
    assert_ok(baton_reply(self->session, zeros, sizeof zeros - 1));
    return true;
}

TEST(the_largest_request_and_reply_arrive_and_one_byte_more_is_refused) {
    party *all = fair_of(3, rough(9));
    peer *member = heir_of(all, 1);
    uint64_t request;
    fair_play(all, reply_at_length);
    assert_fails(baton_request(member->session, "big", zeros, 65537, NULL), BATON_ERROR_LIMIT,
                 "\"big\" is 65537 bytes; its limit is 65536. Raise max_request_bytes");
    assert_ok(baton_request(member->session, "big", zeros, 65536, &request));
    assert_int_equal(await_reply(member, request)->event.length, 131072);
    for_each_live(each, all) assert_story(each, "");
    fair_close(all);
}

TEST(requests_past_the_rate_are_refused_at_once_and_the_rest_all_run) {
    party *all = fair_of(2, rough(10));
    for_each_live(each, all) {
        uint64_t last = 0;
        for (size_t i = 0; i < 240; i++) last = ask(each, "wave");
        assert_fails(baton_request(each->session, "wave", NULL, 0, NULL), BATON_ERROR_LIMIT,
                     "limit of 240 a second");
        await_reply(each, last);
        await_reply(each, ask(each, "wave"));
        assert_int_equal(count_notes(each, BATON_EVENT_REPLY), 241);
    }
    assert_int_equal(counters_of(host_of(all)).requests_run, 2 * 241);
    fair_close(all);
}

TEST(open_requests_are_limited_in_number_and_all_survive_a_takeover) {
    party *all = fair_empty(rough(11));
    all->rules.max_requests_per_s = 100000;
    fair_fill(all, 3);
    peer *member = heir_of(all, 1);
    uint64_t last = 0;
    for (size_t i = 0; i < BATON_MAX_OPEN_REQUESTS; i++) last = ask(member, "wave");
    assert_fails(baton_request(member->session, "wave", NULL, 0, NULL), BATON_ERROR_LIMIT,
                 "1024 requests of 0 bytes are unanswered");
    run_for_ms(all, 200);
    lose_host(all);
    await_reply(member, last);
    assert_int_equal(count_notes(member, BATON_EVENT_REPLY), BATON_MAX_OPEN_REQUESTS);
    assert_int_equal(counters_of(host_of(all)).bad_messages, 0);
    fair_close(all);
}

TEST(open_requests_are_limited_in_bytes_and_commits_in_number) {
    party *all = fair_of(1, rough(12));
    peer *alone = host_of(all);
    uint64_t last = 0;
    for (size_t i = 0; i < 64; i++) {
        assert_ok(baton_request(alone->session, "big", zeros, 65536, NULL));
    }
    assert_fails(baton_request(alone->session, "small", zeros, 1, NULL), BATON_ERROR_LIMIT,
                 "64 requests of 4194304 bytes are unanswered");
    for (size_t i = 0; i < BATON_MAX_OPEN_REQUESTS; i++) {
        assert_ok(baton_commit(alone->session, &last));
    }
    assert_fails(baton_commit(alone->session, NULL), BATON_ERROR_LIMIT, "1024 commits");
    await_reply(alone, last);
    run_for_ms(all, 100);
    assert_int_equal(count_notes(alone, BATON_EVENT_REPLY), 64 + BATON_MAX_OPEN_REQUESTS);
    fair_close(all);
}

TEST(a_request_made_during_a_hold_is_run_by_the_next_host) {
    party *all = fair_of(3, rough(13));
    peer *members[] = {heir_of(all, 0), heir_of(all, 1)};
    crash(host_of(all));
    run_until(all, members[0]->view.holding && members[1]->view.holding, 1000);
    size_t order = buy(&all->market, members[0]->session);
    assert_purchase(members[1], BATON_OUTCOME_CONFIRMED);
    assert_int_equal(await_outcome(all, order), BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_restarted_player_numbers_its_requests_afresh_and_they_run) {
    party *all = fair_of(2, rough(14));
    peer *member = &all->peers[1];
    assert_purchase(member, BATON_OUTCOME_CONFIRMED);
    crash(member);
    join(member, host_of(all));
    run_until(all, is_playing(member), 8000);
    await_order(all);
    assert_purchase(member, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_member_that_leaves_gets_its_replies_first) {
    party *all = fair_of(3, rough(15));
    peer *member = heir_of(all, 0);
    size_t order = buy(&all->market, member->session);
    leave(member);
    assert_int_equal(all->market.orders[order].outcome, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_and_every_member_get_the_same_events_for_a_request),
        cmocka_unit_test(a_request_that_is_not_answered_succeeds_with_an_empty_reply),
        cmocka_unit_test(requests_run_and_are_answered_in_order_through_reordering_and_a_takeover),
        cmocka_unit_test(a_reply_and_a_commit_wait_until_every_heir_has_the_tick),
        cmocka_unit_test(what_was_committed_survives_a_crash_straight_afterwards),
        cmocka_unit_test(a_commit_that_a_takeover_lost_is_not_called_confirmed),
        cmocka_unit_test(a_refusal_undoes_all_that_its_handler_did_and_nothing_else),
        cmocka_unit_test(a_wrong_request_says_what_is_wrong),
        cmocka_unit_test(the_largest_request_and_reply_arrive_and_one_byte_more_is_refused),
        cmocka_unit_test(requests_past_the_rate_are_refused_at_once_and_the_rest_all_run),
        cmocka_unit_test(open_requests_are_limited_in_number_and_all_survive_a_takeover),
        cmocka_unit_test(open_requests_are_limited_in_bytes_and_commits_in_number),
        cmocka_unit_test(a_request_made_during_a_hold_is_run_by_the_next_host),
        cmocka_unit_test(a_restarted_player_numbers_its_requests_afresh_and_they_run),
        cmocka_unit_test(a_member_that_leaves_gets_its_replies_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
