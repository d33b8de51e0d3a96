/* Each limit is met, told in words and counted. */
#include "plaza.h"

TEST(a_full_relay_and_a_full_lobby_say_so) {
    plaza *p = plaza_open((baton_relay_config){.max_lobbies = 1, .max_members = 2}, 0);
    const caller *host = plaza_host(p, 0);
    assert_refused(plaza_host(p, 1), "the relay is full: it holds 1 lobbies");
    caller *guest = plaza_join(p, 2, host->status->code.text);
    assert_refused(plaza_join(p, 3, host->status->code.text), "this relay allows 2 members");
    assert_int_equal(plaza_count(p, "refused_max_lobbies"), 1);
    assert_int_equal(plaza_count(p, "refused_max_members"), 1);
    caller_leave(guest);
    assert_true(plaza_reaches(p, plaza_join(p, 3, host->status->code.text), host));
    plaza_close(p);
}

TEST(an_address_opens_ten_lobbies_a_minute) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    p->shared_machine = plaza_host(p, 0)->machine;
    for (size_t i = 1; i < 10; i++) assert_true(plaza_host(p, i)->status->hosting);
    assert_refused(plaza_host(p, 10), "an address may open 10 lobbies a minute");
    assert_int_equal(plaza_count(p, "refused_lobby_rate"), 1);
    baton_machine crowded = p->shared_machine;
    p->shared_machine = 0;
    assert_true(plaza_host(p, 11)->status->hosting);
    plaza_run_ms(p, 60000);
    p->shared_machine = crowded;
    assert_true(plaza_host(p, 12)->status->hosting);
    plaza_close(p);
}

TEST(an_address_tries_thirty_codes_a_minute_and_learns_nothing_from_the_rest) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    const caller *host = plaza_host(p, 0);
    p->shared_machine = plaza_join(p, 1, "AAAAA")->machine;
    for (size_t i = 1; i < 30; i++) assert_refused(plaza_join(p, 1, "AAAAA"), "no lobby");
    assert_refused(plaza_join(p, 1, "AAAAA"), "an address may join 30 lobbies a minute");
    assert_refused(plaza_join(p, 1, host->status->code.text), "30 lobbies a minute");
    assert_int_equal(plaza_count(p, "refused_join_rate"), 2);
    plaza_close(p);
}

TEST(a_link_hosts_one_lobby_at_a_time) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    const caller *host = plaza_host(p, 0);
    bt_proof second = plaza_new_session(host);
    assert_ok(bt_tether_host(host->tether, NULL, &second));
    plaza_run_ms(p, 1000);
    assert_contains(host->status->sentence, "a link may host one lobby at a time");
    assert_int_equal(host->status->state, BT_TETHER_PLACED);
    assert_int_equal(plaza_count(p, "refused_second_lobby"), 1);
    assert_int_equal(plaza_count(p, "lobbies"), 1);
    dynasty_free(&second);
    plaza_close(p);
}

static void send_for_ms(plaza *p, const caller *from, const caller *to, size_t bytes_per_s,
                        unsigned ms) {
    for (unsigned passed = 0; passed < ms; passed += PLAZA_STEP_MS) {
        for (size_t i = 0; i < bytes_per_s * PLAZA_STEP_MS / 1000000; i++) {
            caller_send(from, to, 1000);
        }
        plaza_run_ms(p, PLAZA_STEP_MS);
    }
}

TEST(a_host_has_the_cap_once_for_each_guest) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    const caller *host = plaza_host(p, 0);
    assert_int_equal(host->status->cap_bytes_per_s, 500000);
    const caller *ann = plaza_join(p, 1, host->status->code.text);
    caller *bob = plaza_join(p, 2, host->status->code.text);
    assert_int_equal(ann->status->cap_bytes_per_s, 500000);
    assert_int_equal(host->status->cap_bytes_per_s, 1000000);
    send_for_ms(p, host, ann, 1000000, 5000);
    caller_leave(bob);
    plaza_run_ms(p, 100);
    assert_int_equal(ann->received, 5000);
    assert_placed(host);
    assert_int_equal(host->status->cap_bytes_per_s, 500000);
    plaza_close(p);
}

TEST(a_sender_is_closed_only_when_it_stays_above_the_cap) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    const caller *host = plaza_host(p, 0);
    const caller *guest = plaza_join(p, 1, host->status->code.text);
    send_for_ms(p, guest, host, 2000000, 2000);
    send_for_ms(p, guest, host, 100000, 1500);
    assert_true(plaza_count(p, "dropped_over_cap") > 0);
    send_for_ms(p, guest, host, 600000, 2400);
    assert_placed(guest);
    send_for_ms(p, guest, host, 600000, 1300);
    assert_refused(guest, "more than the relay's cap of 500000 bytes a second for 3000 ms");
    assert_int_equal(plaza_count(p, "closed_over_cap"), 1);
    assert_placed(host);
    plaza_close(p);
}

TEST(only_a_players_lobby_with_no_guest_expires) {
    plaza *p = plaza_open((baton_relay_config){.empty_ms = 120000}, 0);
    const caller *lonely = plaza_host(p, 0);
    const caller *visited = plaza_host(p, 1);
    caller *guest = plaza_join(p, 2, visited->status->code.text);
    p->tether.dedicated = true;
    const caller *server = plaza_host(p, 3);
    plaza_run_ms(p, 118000);
    assert_placed(lonely);
    caller_leave(guest);
    plaza_run_ms(p, 3000);
    assert_refused(lonely, "expired after 2 minutes with no guest");
    assert_refused(plaza_join(p, 4, lonely->status->code.text), "no lobby");
    assert_placed(visited);
    plaza_run_ms(p, 120000);
    assert_refused(visited, "expired");
    assert_placed(server);
    assert_int_equal(plaza_count(p, "closed_expired"), 2);
    plaza_close(p);
}

static void say(const caller *c, const void *message, size_t length) {
    assert_ok(bt_link_send_reliable(c->endpoint, bt_tether_link(c->tether), 0, message, length));
}

TEST(nonsense_or_a_flood_of_requests_ends_only_its_own_link) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    const caller *host = plaza_host(p, 0);
    const caller *newer = plaza_join(p, 1, host->status->code.text);
    const caller *noisy = plaza_join(p, 2, host->status->code.text);
    say(newer, (uint8_t[]){BT_CONTROL_HERE, BT_RELAY_VERSION + 1}, 2);
    for (int i = 0; i < 10000; i++) say(noisy, (uint8_t[]){BT_CONTROL_HERE, BT_RELAY_VERSION}, 2);
    plaza_run_ms(p, 2000);
    assert_refused(newer, "this is a relay, of protocol version 1");
    assert_refused(noisy, "asked too much");
    assert_int_equal(plaza_count(p, "closed_misbehaved"), 2);
    assert_placed(host);
    plaza_close(p);
}

TEST(a_long_message_needs_a_warning_of_its_own) {
    static const uint8_t long_message[BT_USUAL_REQUEST_BYTES + 1];
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    const caller *host = plaza_host(p, 0);
    say(host, (uint8_t[]){BT_CONTROL_LONG, BT_RELAY_VERSION}, 2);
    say(host, (uint8_t[]){BT_CONTROL_HERE, BT_RELAY_VERSION}, 2);
    say(host, long_message, sizeof long_message);
    plaza_run_ms(p, 100);
    assert_contains(host->status->sentence, "the receiver's limit is 24576");
    plaza_close(p);
}

TEST(a_wrong_setting_is_named) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    baton_relay *relay;
    baton_relay_config config = {.size = sizeof config};
    assert_fails(baton_relay_create(&config, &relay), BATON_ERROR_ARGUMENT, "needs a transport");
    config = p->config;
    config.region = "EU";
    assert_fails(baton_relay_create(&config, &relay), BATON_ERROR_ARGUMENT, "\"EU\" is not a");
    config = p->config;
    config.max_members = 5000;
    assert_fails(baton_relay_create(&config, &relay), BATON_ERROR_ARGUMENT, "4096 of 5000");
    config = p->config;
    config.cap_bytes_per_s = 5;
    assert_fails(baton_relay_create(&config, &relay), BATON_ERROR_ARGUMENT, "one datagram");
    plaza_close(p);
}

TEST(strangers_who_fill_a_lobby_keep_out_neither_members_nor_other_addresses) {
    plaza *p = plaza_open((baton_relay_config){.max_members = 5}, 0);
    const caller *host = plaza_host(p, 0);
    const char *code = host->status->code.text;
    uint8_t roll[2 * sizeof(bt_alias)];
    bt_writer writer = bt_writer_over(roll, sizeof roll);
    for (size_t member = 1; member <= 2; member++) {
        bt_identity identity = dynasty_identity(member);
        bt_write_u64(&writer, bt_alias_of(&identity.key));
    }
    assert_ok(bt_tether_set_roll(host->tether, (bt_span){roll, sizeof roll}));
    const caller *member = plaza_join(p, 1, code);
    p->shared_machine = member->machine;
    const caller *crowd[] = {plaza_join(p, 10, code), plaza_join(p, 11, code),
                             plaza_join(p, 12, code)};
    assert_refused(plaza_join(p, 13, code), "this relay allows 5 members");
    const caller *returning = plaza_join(p, 2, code);
    assert_true(plaza_reaches(p, returning, host));
    assert_refused(crowd[2], "its host has not let this machine in");

    p->shared_machine = 0;
    const caller *newcomer = plaza_join(p, 3, code);
    assert_true(plaza_reaches(p, newcomer, host));
    assert_refused(crowd[1], "its host has not let this machine in");
    assert_refused(plaza_join(p, 4, code), "this relay allows 5 members");
    plaza_run_ms(p, 30000);
    assert_true(plaza_reaches(p, plaza_join(p, 4, code), host));
    assert_true(plaza_reaches(p, member, returning));
    assert_int_equal(plaza_count(p, "closed_displaced"), 3);
    plaza_close(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_relay_and_a_full_lobby_say_so),
        cmocka_unit_test(an_address_opens_ten_lobbies_a_minute),
        cmocka_unit_test(an_address_tries_thirty_codes_a_minute_and_learns_nothing_from_the_rest),
        cmocka_unit_test(a_link_hosts_one_lobby_at_a_time),
        cmocka_unit_test(a_host_has_the_cap_once_for_each_guest),
        cmocka_unit_test(a_sender_is_closed_only_when_it_stays_above_the_cap),
        cmocka_unit_test(only_a_players_lobby_with_no_guest_expires),
        cmocka_unit_test(nonsense_or_a_flood_of_requests_ends_only_its_own_link),
        cmocka_unit_test(a_long_message_needs_a_warning_of_its_own),
        cmocka_unit_test(a_wrong_setting_is_named),
        cmocka_unit_test(strangers_who_fill_a_lobby_keep_out_neither_members_nor_other_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
