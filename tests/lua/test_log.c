/* net.log and its like, where nothing is recorded. */
#include "party.h"

#include <stdio.h>
#include <string.h>

TEST(they_work_and_check_their_arguments_with_no_log_behind_them) {
    script_party *party =
        party_playing("net.log('loaded') net.setLogLevel('off') net.hideFromLog('x')\n"
                      "print(net.isPlaytest(), net.measure('a', math.max, 1, 2))\n"
                      "local loop, many = {}, {}\n"
                      "loop.again = loop\n"
                      "net.logger('shop').error('any sentence at all', loop)\n"
                      "for i = 1, 17 do many[i] = i end\n"
                      "for _, call in ipairs {\n"
                      "  { net.log, 5 }, { net.log, 'a', 5 }, { net.log, 'a', many },\n"
                      "  { net.log, 'a', { ['b\\n'] = 1 } }, { net.logger, 'a=b' },\n"
                      "  { net.setLogLevel, 'warn' }, { net.measure, 'a' } } do\n"
                      "  print(select(2, pcall(table.unpack(call))))\n"
                      "end\n");
    member *alone = start(party, BT_SCRIPT_START_OFFLINE);
    assert_running(alone);
    assert_contains(alone->printed, "false\t2\n");
    assert_contains(alone->printed, "the first argument must be a string, not 5");
    assert_contains(alone->printed, "the fields must be a table, not 5");
    assert_contains(alone->printed, "\"17\" is one field too many");
    assert_contains(alone->printed, "a field's name takes 1 to 63 letters");
    assert_contains(alone->printed, "the tag must be a word");
    assert_contains(alone->printed, "\"warning\"");
    assert_contains(alone->printed, "net.measure: the second argument must be a function");
    party_destroy(party);
}

TEST(an_error_about_a_player_has_no_name_for_the_log_to_keep) {
    script_party *party = party_playing(
        "net.on('created', function() print(select(2, pcall(net.despawn, net.me()))) end)\n");
    member *alone = start(party, BT_SCRIPT_START_OFFLINE);
    run_for_ms(party, 100);
    assert_contains(alone->printed, "must be an entity, not player#");
    assert_null(strstr(alone->printed, "(A)"));
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_work_and_check_their_arguments_with_no_log_behind_them),
        cmocka_unit_test(an_error_about_a_player_has_no_name_for_the_log_to_keep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
