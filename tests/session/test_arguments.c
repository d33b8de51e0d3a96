/* Every public call of the session, given nothing or nonsense. */
#include "party.h"

#define assert_wants(call, name) assert_fails(call, BATON_ERROR_ARGUMENT, name)

TEST(every_call_that_can_fail_refuses_a_null_session) {
    uint64_t number;
    assert_wants(baton_go_online(NULL, NULL), "session");
    assert_wants(baton_leave(NULL), "session");
    assert_wants(baton_receive(NULL), "session");
    assert_wants(baton_send(NULL), "session");
    assert_wants(baton_request(NULL, "a", NULL, 0, NULL), "session");
    assert_wants(baton_reply(NULL, NULL, 0), "session");
    assert_wants(baton_refuse(NULL, "a"), "session");
    assert_wants(baton_commit(NULL, NULL), "session");
    assert_wants(baton_message(NULL, 0, "a", NULL, 0), "session");
    assert_wants(baton_describe_player(NULL, 1, NULL), "session");
    assert_wants(baton_kick(NULL, 1, "a"), "session");
    assert_wants(baton_get_status(NULL, NULL), "session");
    assert_wants(baton_get_counters(NULL, NULL), "session");
    assert_wants(baton_view_checksum(NULL, 1, &number), "session");
    assert_wants(baton_new_run(NULL), "session");
    assert_wants(baton_travel(NULL, "a"), "session");
    assert_wants(baton_begin_load(NULL), "session");
    assert_wants(baton_end_load(NULL), "session");
    assert_wants(baton_add_gate(NULL, "a"), "session");
    assert_wants(baton_pass_gate(NULL, "a"), "session");
    assert_wants(baton_set_paused(NULL, true), "session");
    assert_wants(baton_set_timer(NULL, "a", 1), "session");
    assert_wants(baton_cancel_timer(NULL, "a"), "session");
    assert_wants(baton_timer_left(NULL, "a", &number), "session");
    assert_wants(baton_allow_heir(NULL, 1, true), "session");
    assert_wants(baton_hand_over(NULL, 0, NULL), "session");
    assert_wants(baton_reclaim(NULL, NULL), "session");
    assert_wants(baton_settle(NULL), "session");
}

TEST(every_other_call_takes_a_null_session_for_an_empty_one) {
    baton_event event;
    baton_session_destroy(NULL);
    baton_wait(NULL, 1);
    assert_false(baton_poll(NULL, &event));
    assert_int_equal(baton_next_deadline_us(NULL), UINT64_MAX);
    assert_null(baton_session_world(NULL));
    assert_false(baton_is_host(NULL));
    assert_int_equal(baton_tick(NULL), 0);
    assert_int_equal(baton_me(NULL), 0);
    assert_int_equal(baton_player_count(NULL), 0);
    assert_int_equal(baton_player_at(NULL, 0), 0);
    assert_string_equal(baton_scene(NULL), "");
    assert_false(baton_is_paused(NULL));
    assert_int_equal(baton_clock_us(NULL), 0);
}

TEST(every_other_pointer_is_checked_too) {
    party *all = party_of(1, rough(1));
    baton_session *session = all->peers[0].session;
    uint64_t number;
    assert_false(baton_poll(session, NULL));
    assert_wants(baton_go_online(session, NULL), "transport");
    assert_wants(baton_request(session, NULL, NULL, 0, NULL), "name");
    assert_wants(baton_message(session, 0, NULL, NULL, 0), "name");
    assert_wants(baton_describe_player(session, baton_me(session), NULL), "baton_player_info");
    assert_wants(baton_get_status(session, NULL), "baton_status");
    assert_wants(baton_get_status(session, &(baton_status){0}), "size");
    assert_wants(baton_get_counters(session, NULL), "baton_counters");
    assert_wants(baton_view_checksum(session, baton_me(session), NULL), "checksum");
    assert_wants(baton_travel(session, NULL), "name");
    assert_wants(baton_add_gate(session, NULL), "name");
    assert_wants(baton_pass_gate(session, NULL), "name");
    assert_wants(baton_set_timer(session, NULL, 1), "name");
    assert_wants(baton_cancel_timer(session, NULL), "name");
    assert_wants(baton_timer_left(session, NULL, &number), "name");
    assert_wants(baton_timer_left(session, "a", NULL), "left_us");
    party_destroy(all);
}

static void assert_no_session_from(const baton_session_config *config, const char *words) {
    baton_session *session = NULL;
    assert_wants(baton_host(config, &session), words);
    assert_wants(baton_play_offline(config, &session), words);
    assert_wants(baton_join(config, "10.0.0.1:7777", &session), words);
    assert_null(session);
}

TEST(a_wrong_config_is_refused_by_the_name_of_the_setting) {
    party *all = party_of(1, rough(2));
    const baton_session_config good = all->peers[0].config;
    baton_session_config bad[] = {good, good, good, good, good, good, good};
    static const char *const words[] = {"size", "schema",       "transport", "kind",
                                        "name", "tick_rate_hz", "hold_ms"};
    bad[0].size = 0;
    bad[1].schema = NULL;
    bad[2].transport = NULL;
    bad[3].kind = (baton_member_kind)3;
    bad[4].name = "two\nlines";
    bad[5].tick_rate_hz = 1001;
    bad[6].hold_ms = 2000;
    for (size_t i = 0; i < 7; i++) assert_no_session_from(&bad[i], words[i]);

    baton_session *session;
    assert_no_session_from(NULL, "baton_session_config");
    assert_wants(baton_host(&good, NULL), "session");
    assert_wants(baton_play_offline(&good, NULL), "session");
    assert_wants(baton_join(&good, "10.0.0.1:7777", NULL), "session");
    assert_wants(baton_join(&good, NULL, &session), "address");
    party_destroy(all);
}

/* Before the join and after the end, each call gives an answer or a sentence. */
static void assert_has_no_say(const peer *self) {
    baton_session *session = self->session;
    uint64_t number;
    assert_false(baton_is_host(session));
    assert_fails(baton_request(session, "a", NULL, 0, NULL), BATON_ERROR_STATE, "nowhere to go");
    assert_fails(baton_reply(session, NULL, 0), BATON_ERROR_STATE, "no request");
    assert_fails(baton_commit(session, NULL), BATON_ERROR_DENIED, "only the host");
    assert_fails(baton_travel(session, "a"), BATON_ERROR_DENIED, "only the host");
    assert_fails(baton_reclaim(session, NULL), BATON_ERROR_STATE, "only a member");
    assert_fails(baton_timer_left(session, "a", &number), BATON_ERROR_NOT_FOUND, "no timer");
    assert_fails(baton_view_checksum(session, 99, &number), BATON_ERROR_STALE, "player");
    assert_fails(baton_spawn(world_of(self), self->party->market.crate, 0, NULL),
                 BATON_ERROR_DENIED, "only the host");
    assert_false(baton_is_paused(session));
    assert_ok(baton_receive(session));
    assert_false(baton_poll(session, &(baton_event){0}));
    assert_ok(baton_send(session));
}

TEST(a_session_that_has_not_begun_or_is_over_takes_every_call_calmly) {
    party *all = party_of(1, rough(3));
    peer *first = host_of(all);
    peer *joiner = party_add(all);
    join(joiner, first);
    assert_has_no_say(joiner);
    assert_ok(baton_leave(first->session));
    run_until(all, first->over && joiner->over, 11000);
    assert_has_no_say(joiner);
    assert_has_no_say(first);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_that_can_fail_refuses_a_null_session),
        cmocka_unit_test(every_other_call_takes_a_null_session_for_an_empty_one),
        cmocka_unit_test(every_other_pointer_is_checked_too),
        cmocka_unit_test(a_wrong_config_is_refused_by_the_name_of_the_setting),
        cmocka_unit_test(a_session_that_has_not_begun_or_is_over_takes_every_call_calmly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
