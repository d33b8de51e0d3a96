/* Reserved codes, and servers that sleep. */
#include "plaza.h"

enum {
    SERVER = 0
};

static size_t count_wakes(const plaza *p) {
    size_t count = 0;
    for (size_t which; baton_relay_next_wake(p->relay, &which); count++) assert_int_equal(which, 0);
    return count;
}

TEST(those_who_ask_for_a_sleeping_server_wait_and_are_let_in) {
    plaza *p = plaza_open((baton_relay_config){.max_lobbies = 1}, 0.05);
    assert_ok(plaza_reserve(p, "world", SERVER));
    assert_string_not_equal(plaza_host_with(p, 9, &(bt_code){"WORLD"}, NULL)->status->code.text,
                            "WORLD");
    const caller *ann = plaza_join(p, 1, "world");
    const caller *bob = plaza_join(p, 2, "W0RLD");
    plaza_run_ms(p, 45000);
    assert_int_equal(ann->status->state, BT_TETHER_STARTING);
    assert_contains(bob->status->sentence, "the server of WORLD was asleep, and is starting");
    assert_int_equal(count_wakes(p), 1);

    const caller *server = plaza_host(p, SERVER);
    assert_string_equal(server->status->code.text, "WORLD");
    plaza_run_ms(p, 500);
    assert_placed(ann);
    assert_true(plaza_reaches(p, bob, server));
    plaza_close(p);
}

TEST(a_server_that_does_not_start_is_given_up_and_tried_again) {
    plaza *p = plaza_open((baton_relay_config){.wake_ms = 5000}, 0);
    assert_ok(plaza_reserve(p, "WORLD", SERVER));
    const caller *ann = plaza_join(p, 1, "WORLD");
    assert_int_equal(count_wakes(p), 1);
    plaza_run_ms(p, 6000);
    assert_refused(ann, "the server of WORLD did not start in time");

    const caller *bob = plaza_join(p, 2, "WORLD");
    assert_int_equal(count_wakes(p), 1);
    baton_relay_wake_failed(p->relay, 0);
    plaza_run_ms(p, 100);
    assert_refused(bob, "could not be started");
    assert_int_equal(plaza_count(p, "refused_asleep"), 2);
    plaza_close(p);
}

TEST(a_server_that_crashed_is_woken_and_gets_its_code_again) {
    plaza *p = plaza_open((baton_relay_config){.empty_ms = 1000}, 0);
    assert_ok(plaza_reserve(p, "WORLD", SERVER));
    const caller *before = plaza_host(p, SERVER);
    plaza_run_ms(p, 3000);
    assert_placed(before);
    assert_ok(baton_sim_crash(p->sim, before->machine));
    plaza_run_ms(p, 3000);
    const caller *ann = plaza_join(p, 1, "WORLD");
    assert_int_equal(count_wakes(p), 1);
    const caller *after = plaza_host(p, SERVER);
    assert_true(plaza_reaches(p, ann, after));
    plaza_close(p);
}

TEST(a_restarted_server_does_not_put_out_its_successor) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    assert_ok(plaza_reserve(p, "WORLD", SERVER));
    bt_proof proof = dynasty_found();
    caller *server = plaza_host_with(p, SERVER, NULL, &proof);
    const caller *standby = plaza_join(p, 1, "WORLD");
    caller_leave(server);
    dynasty_elect(&proof, 1, 0x1C);
    assert_ok(bt_tether_host(standby->tether, NULL, &proof));
    assert_refused(plaza_host(p, SERVER), "is still played");

    plaza_stop_relay(p);
    plaza_start_relay(p);
    assert_ok(plaza_reserve(p, "WORLD", SERVER));
    plaza_run_ms(p, 4000);
    assert_true(standby->status->hosting && standby->status->places == 2);
    assert_string_equal(standby->status->code.text, "WORLD");
    dynasty_free(&proof);
    plaza_close(p);
}

#define KEY(digit) digit "000000000000000000000000000000000000000000000000000000000000000"

static baton_result reserve_second(const plaza *p, const char *code, const char *key) {
    size_t wrong;
    baton_result result = baton_relay_set_reservations(p->relay, (const char *[]){"EWORLD", code},
                                                       (const char *[]){KEY("1"), key}, 2, &wrong);
    assert_int_equal(wrong, result != BATON_OK);
    return result;
}

TEST(a_wrong_reservation_is_named) {
    plaza *p = plaza_open((baton_relay_config){.region = "E"}, 0);
    assert_ok(reserve_second(p, "EARENA", KEY("2")));
    assert_fails(reserve_second(p, "ARENA", KEY("2")), BATON_ERROR_ARGUMENT, "region's letter, E");
    assert_fails(reserve_second(p, "EW0R1D", KEY("2")), BATON_ERROR_STATE, "looks like it");
    assert_fails(reserve_second(p, "EARENA", KEY("1")), BATON_ERROR_STATE, "already has EWORLD");
    assert_fails(reserve_second(p, "EARENA", "abc"), BATON_ERROR_ARGUMENT, "64 hex");
    assert_fails(reserve_second(p, plaza_host(p, 1)->status->code.text, KEY("2")),
                 BATON_ERROR_STATE, "is taken");
    assert_int_equal(plaza_join(p, 2, "EARENA")->status->state, BT_TETHER_STARTING);
    plaza_close(p);
}

TEST(new_reservations_end_no_lobby_and_only_the_waits_for_codes_that_have_gone) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    assert_ok(plaza_reserve(p, "ARENA", SERVER));
    const caller *ann = plaza_join(p, 1, "ARENA");
    assert_ok(plaza_reserve(p, "WORLD", 9));
    const caller *bob = plaza_join(p, 2, "WORLD");
    assert_refused(ann, "the server of ARENA is no longer at this relay");

    assert_ok(plaza_reserve(p, "WORLD", SERVER));
    assert_int_equal(count_wakes(p), 1);
    const caller *server = plaza_host(p, SERVER);
    assert_ok(baton_relay_set_reservations(p->relay, NULL, NULL, 0, NULL));
    assert_true(plaza_reaches(p, bob, server));
    assert_ok(plaza_reserve(p, "WORLD", SERVER));
    plaza_close(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(those_who_ask_for_a_sleeping_server_wait_and_are_let_in),
        cmocka_unit_test(a_server_that_does_not_start_is_given_up_and_tried_again),
        cmocka_unit_test(a_server_that_crashed_is_woken_and_gets_its_code_again),
        cmocka_unit_test(a_restarted_server_does_not_put_out_its_successor),
        cmocka_unit_test(a_wrong_reservation_is_named),
        cmocka_unit_test(new_reservations_end_no_lobby_and_only_the_waits_for_codes_that_have_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
