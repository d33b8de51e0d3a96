/* A session's settings: defaults, bounds, and the wire. */
#include "session/rules.h"
#include "support/check.h"

#include <math.h>

typedef baton_session_config config;

static bt_rules rules_of(config settings) {
    bt_rules rules = {0};
    assert_ok(bt_rules_from_config(&rules, &settings));
    return rules;
}

static void assert_refused(config settings, const char *words) {
    bt_rules rules;
    assert_fails(bt_rules_from_config(&rules, &settings), BATON_ERROR_ARGUMENT, words);
}

TEST(zero_means_the_default_that_the_header_gives) {
    bt_rules rules = rules_of((config){0});
    const uint64_t pairs[][2] = {
        {rules.tick_rate_hz, 60},         {rules.send_rate_hz, 30},
        {rules.max_players, 64},          {rules.max_seats, 4096},
        {rules.max_entities, 1048576},    {rules.heirs, 2},
        {rules.max_request_bytes, 65536}, {rules.max_message_bytes, 131072},
        {rules.max_requests_per_s, 240},  {rules.hold_us, 500000},
        {rules.takeover_us, 1000000},     {rules.adrift_us, 3000000},
        {rules.settle_us, 30000000},      {rules.timeout_us, 10000000},
        {rules.regroup_us, 20000000},     {rules.gates_us, 15000000},
        {rules.load_us, 120000000},       {rules.heir_policy, BATON_HEIRS_ANY_PLAYER}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        assert_int_equal(pairs[i][0], pairs[i][1]);
    }
}

TEST(settings_give_way_to_one_another) {
    assert_int_equal(rules_of((config){.tick_rate_hz = 10}).send_rate_hz, 10);
    assert_int_equal(rules_of((config){.max_seats = 3}).max_seats, 64);
    assert_int_equal(rules_of((config){.heirs = BATON_NO_HEIRS}).heirs, 0);
    assert_int_equal(rules_of((config){.kind = BATON_MEMBER_SERVER}).heir_policy,
                     BATON_HEIRS_CHOSEN);
    assert_false(rules_of((config){.kind = BATON_MEMBER_SERVER}).players_vote);
    assert_true(rules_of((config){.heir_policy = BATON_HEIRS_CHOSEN}).players_vote);
}

TEST(a_setting_out_of_bounds_is_named_with_its_value) {
    assert_refused((config){.max_players = 1025}, "max_players is 1025; it must be from 1 to 1024");
    assert_refused((config){.heirs = 3}, "heirs is 3");
    assert_refused((config){.max_request_bytes = 1048577}, "max_request_bytes is 1048577");
    assert_refused((config){.hold_ms = 1}, "hold_ms is 1");
    assert_refused((config){.takeover_ms = 3000}, "takeover_ms (3000), adrift_ms (3000)");
    assert_refused((config){.timeout_ms = 2000}, "must rise in that order");
    assert_refused((config){.interest_radius = -1}, "interest_radius is -1");
    assert_refused((config){.interest_radius = NAN}, "interest_radius");
}

static bool can_be_read(const uint8_t *bytes, size_t length, bt_rules *rules) {
    bt_reader reader = bt_reader_over(bytes, length);
    *rules = bt_read_rules(&reader);
    return bt_reader_done(&reader);
}

TEST(rules_cross_the_wire_whole_and_are_checked_there_too) {
    bt_rules sent = rules_of((config){.tick_rate_hz = 100, .load_ms = 777, .interest_radius = 2.5});
    bt_rules read;
    uint8_t bytes[256];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    sent.standby_key.bytes[31] = 9;
    bt_write_rules(&writer, &sent);
    assert_true(can_be_read(bytes, writer.length, &read));
    assert_memory_equal(&read, &sent, offsetof(bt_rules, players_vote));
    assert_true(read.players_vote);
    assert_true(bt_key_equal(&read.standby_key, &sent.standby_key));

    for (size_t cut = 0; cut < writer.length; cut++) assert_false(can_be_read(bytes, cut, &read));
    bytes[0] = 0; /* The tick rate. */
    assert_false(can_be_read(bytes, writer.length, &read));
}

TEST(completed_rules_mean_what_the_zeros_did) {
    config settings = {.size = sizeof settings,
                       .kind = BATON_MEMBER_SERVER,
                       .heirs = BATON_NO_HEIRS,
                       .tick_rate_hz = 20};
    assert_ok(baton_complete_rules(&settings));
    assert_int_equal(settings.send_rate_hz, 20);
    assert_int_equal(settings.timeout_ms, 10000);
    assert_int_equal(settings.heir_policy, BATON_HEIRS_CHOSEN);
    assert_int_equal(rules_of(settings).heirs, 0);
    assert_false(rules_of(settings).players_vote);

    settings.hold_ms = 5000;
    assert_fails(baton_complete_rules(&settings), BATON_ERROR_ARGUMENT, "must rise in that order");
    assert_fails(baton_complete_rules(NULL), BATON_ERROR_ARGUMENT, "NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_means_the_default_that_the_header_gives),
        cmocka_unit_test(settings_give_way_to_one_another),
        cmocka_unit_test(a_setting_out_of_bounds_is_named_with_its_value),
        cmocka_unit_test(rules_cross_the_wire_whole_and_are_checked_there_too),
        cmocka_unit_test(completed_rules_mean_what_the_zeros_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
