/* Hosting, joining and forwarding. */
#include "plaza.h"

#include "relay/words.h"

#include <ctype.h>
#include <string.h>

TEST(any_member_of_a_lobby_reaches_any_other_and_no_one_else) {
    plaza *p = plaza_open((baton_relay_config){0}, 0.05);
    caller *host = plaza_host(p, 0);
    caller *ann = plaza_join(p, 1, host->status->code.text);
    caller *bob = plaza_join(p, 2, host->status->code.text);
    caller *other = plaza_host(p, 3);
    assert_placed(bob);
    assert_true(host->status->hosting && !bob->status->hosting && bob->status->host_present);
    assert_true(bt_key_equal(&bob->status->host, &host->identity.key));
    assert_true(bt_key_equal(&bob->status->session_key, &host->identity.key));

    assert_true(plaza_reaches(p, ann, host));
    assert_true(plaza_reaches(p, host, bob));
    assert_true(plaza_reaches(p, ann, bob));
    assert_false(plaza_reaches(p, other, host));
    assert_true(plaza_count(p, "dropped_no_receiver") > 0);
    assert_int_equal(plaza_count(p, "lobbies"), 2);
    assert_int_equal(plaza_count(p, "members"), 4);
    plaza_close(p);
}

TEST(a_code_starts_with_the_region_and_works_in_lower_case) {
    plaza *p = plaza_open((baton_relay_config){.region = "e"}, 0);
    bt_code code = plaza_host(p, 0)->status->code;
    assert_int_equal(strlen(code.text), 6);
    assert_int_equal(code.text[0], 'E');
    for (char *c = code.text; *c; c++) *c = (char)tolower(*c);
    const caller *guest = plaza_join(p, 1, code.text);
    assert_placed(guest);
    plaza_close(p);
}

TEST(an_unknown_code_is_refused_in_the_relays_words) {
    plaza *p = plaza_open((baton_relay_config){0}, 0.05);
    const caller *guest = plaza_join(p, 0, "qk7-rm");
    assert_refused(guest, "");
    assert_string_equal(guest->status->sentence, "no lobby QK7RM");
    assert_int_equal(plaza_count(p, "refused_no_lobby"), 1);
    plaza_close(p);
}

TEST(a_relay_that_is_not_there_never_answered) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    plaza_stop_relay(p);
    assert_refused(plaza_join(p, 0, "QK7RM"), ":7770 never answered");
    strcpy(p->tether.relay.address, "not an address");
    assert_refused(plaza_host(p, 1), "cannot be dialled");
    plaza_close(p);
}

TEST(a_pinned_key_must_be_the_relays) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    p->tether.relay.pinned = true;
    p->tether.relay.key = dynasty_identity(9).key;
    assert_refused(plaza_host(p, 0), "does not have the key that was pinned");
    char key[BATON_KEY_TEXT_BYTES];
    assert_ok(bt_parse_key(bt_words_of(baton_relay_key(p->relay, key)), "", &p->tether.relay.key));
    const caller *host = plaza_host(p, 0);
    assert_placed(host);
    plaza_close(p);
}

TEST(an_invite_that_pins_another_session_is_refused) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    caller *host = plaza_host(p, 0);
    caller *wrong = plaza_call(p, 1);
    caller *right = plaza_call(p, 2);
    bt_tether_join(wrong->tether, &host->status->code, &wrong->identity.key);
    bt_tether_join(right->tether, &host->status->code, &host->identity.key);
    plaza_run_ms(p, 1000);
    assert_refused(wrong, "is now another session's");
    assert_placed(right);
    plaza_close(p);
}

TEST(a_pass_is_worth_nothing_from_another_address) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    caller *host = plaza_host(p, 0);
    caller *guest = plaza_join(p, 1, host->status->code.text);
    caller *stranger = plaza_call(p, 1);
    stranger->status = guest->status;
    assert_false(plaza_reaches(p, stranger, host));
    assert_int_equal(plaza_count(p, "dropped_stranger"), 4);
    assert_true(plaza_reaches(p, host, guest));
    plaza_close(p);
}

TEST(a_member_whose_address_changes_is_followed_at_once) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    caller *host = plaza_host(p, 0);
    caller *guest = plaza_join(p, 1, host->status->code.text);
    assert_ok(baton_sim_change_address(p->sim, guest->machine));
    assert_false(plaza_reaches(p, guest, host));
    plaza_run_ms(p, 100);
    assert_true(plaza_reaches(p, guest, host));
    assert_true(plaza_reaches(p, host, guest));
    plaza_run_ms(p, 600);
    baton_address now;
    baton_transport_address(guest->transport, &now);
    assert_memory_equal(&guest->status->public_address, &now, sizeof now);
    plaza_close(p);
}

TEST(a_player_who_returns_replaces_the_link_that_still_looks_alive) {
    plaza *p = plaza_open((baton_relay_config){.max_members = 2}, 0);
    caller *host = plaza_host(p, 0);
    caller *before = plaza_join(p, 1, host->status->code.text);
    caller *after = plaza_join(p, 1, host->status->code.text);
    assert_true(plaza_reaches(p, host, after));
    assert_refused(before, "from somewhere else");
    plaza_close(p);
}

TEST(a_lobby_goes_when_its_last_member_leaves) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    caller *host = plaza_host(p, 0);
    bt_code code = host->status->code;
    caller_leave(host);
    assert_refused(plaza_join(p, 1, code.text), "no lobby");
    plaza_run_ms(p, 100);
    assert_int_equal(plaza_count(p, "lobbies") + plaza_count(p, "links"), 0);
    plaza_close(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_member_of_a_lobby_reaches_any_other_and_no_one_else),
        cmocka_unit_test(a_code_starts_with_the_region_and_works_in_lower_case),
        cmocka_unit_test(an_unknown_code_is_refused_in_the_relays_words),
        cmocka_unit_test(a_relay_that_is_not_there_never_answered),
        cmocka_unit_test(a_pinned_key_must_be_the_relays),
        cmocka_unit_test(an_invite_that_pins_another_session_is_refused),
        cmocka_unit_test(a_pass_is_worth_nothing_from_another_address),
        cmocka_unit_test(a_member_whose_address_changes_is_followed_at_once),
        cmocka_unit_test(a_player_who_returns_replaces_the_link_that_still_looks_alive),
        cmocka_unit_test(a_lobby_goes_when_its_last_member_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
