/* Joining, being refused, and leaving. */
#include "cli/ledger.h"

TEST(a_host_that_is_told_to_stop_hands_over) {
    process *ann = host_as("Ann");
    process *bob = join_as("Bob", ann);
    await_line(ann, OUT, "heirs=1");
    stop(ann);
    await_line(bob, OUT, "hostChanged Bob");
    await_line(bob, OUT, "host epoch=2...total=2 players=Bob;");
    assert_lacks(said(bob, OUT), "adrift");
    stop(bob);
}

TEST(a_schema_mismatch_is_refused_and_names_the_field) {
    write_game("other", "net.shared { total = 'float' }\n"
                        "net.playerData { coins = { 'int', lifetime = 'session' } }");
    process *ann = host_as("Ann");
    process *bob = run(1, "baton run other --join %s --name Bob" LOCAL, address_of(ann));
    await_line(bob, LOG, "the join was refused...total");
    assert_string_equal(said(bob, OUT), "");
    join_as("Cat", ann);
}

TEST(a_session_that_ends_is_no_failure) {
    write_game("game", "net.configure { heirs = 0 } net.on('joined', function() print('in') end)");
    process *ann = start("baton run game --host --data Ann" LOCAL);
    process *bob = start("baton run game --join %s --data Bob" LOCAL, address_of(ann));
    await_line(bob, OUT, "in");
    stop(ann);
    expect_exit(bob, 0);
    await_line(bob, LOG, "the session ended: ");
}

TEST(a_join_that_is_not_answered_can_be_stopped) {
    process *ann = host_as("Ann");
    send_signal(ann, SIGSTOP);
    process *bob = start("baton run games/ledger --join %s" LOCAL, address_of(ann));
    await_line(bob, LOG, "listening on");
    stop(bob);
    assert_string_equal(said(bob, OUT), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_host_that_is_told_to_stop_hands_over),
        scratch_test(a_schema_mismatch_is_refused_and_names_the_field),
        scratch_test(a_session_that_ends_is_no_failure),
        scratch_test(a_join_that_is_not_answered_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
