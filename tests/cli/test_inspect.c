/* The command's part in the inspector. tests/inspect has the rest. */
#include "cli/process.h"

#include <stdlib.h>

TEST(a_wrong_address_is_a_wrong_call) {
    write_game("g", "");
    assert_contains(said(run(2, "baton serve g --inspect eighty"), LOG), "Give a port");
    assert_lacks(said(run(2, "baton serve g --inspect token"), LOG), "BATON_INSPECT_TOKEN");
    assert_contains(said(run(2, "baton run g --inspect 0.0.0.0:0"), LOG), "BATON_INSPECT_TOKEN");
    assert_contains(said(run(2, "baton relay" LOCAL " --inspect 0.0.0.0:0"), LOG), "needs a token");
}

TEST(a_port_in_use_fails_before_the_game_starts) {
    write_game("g", "print('started')");
    process *first = start("baton run g --inspect 0");
    long port = strtol(strrchr(await_line(first, LOG, "inspector is at"), ':') + 1, NULL, 10);
    process *second = run(1, "baton run g --inspect %ld", port);
    assert_contains(said(second, LOG), "in use");
    assert_lacks(said(second, OUT), "started");
}

TEST(a_script_opens_it_once_and_never_in_a_playtest) {
    write_game(
        "g",
        "local url = net.inspect(0)\n"
        "net.on('tick', function() print(url == net.inspect(), net.inspect()) net.quit() end)");
    assert_contains(said(run(0, "baton run g"), OUT), "true\thttp://127.0.0.1:");
    process *tester = run(0, "baton run g --playtest --inspect 0");
    assert_contains(said(tester, OUT), "nil\tthis is a playtest.");
    assert_lacks(said(tester, LOG), "http://");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_wrong_address_is_a_wrong_call),
        scratch_test(a_port_in_use_fails_before_the_game_starts),
        scratch_test(a_script_opens_it_once_and_never_in_a_playtest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
