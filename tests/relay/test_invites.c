/* Codes, relays and invites, as people write them. */
#include "relay/invite.h"
#include "support/check.h"

#include <string.h>

#define KEY "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"

static bt_code code_of(const char *text) {
    bt_code code;
    assert_ok(bt_parse_code(text, strlen(text), &code));
    return code;
}

TEST(a_code_may_be_typed_loosely) {
    static const char *const typed[] = {"QK7RM",     "qk7rm",         " qk7 rm\r\n",
                                        "Q-K-7-R-M", "QK7\xC2\xA0RM", "QK7\xE2\x80\x93RM"};
    for (size_t i = 0; i < sizeof typed / sizeof typed[0]; i++) {
        bt_code code = code_of(typed[i]);
        assert_string_equal(code.text, "QK7RM");
    }
    static const char *const wrong[] = {"", "QK7R", "EQK7RMX", "7QK7RM", "QK7R!", "QK7RMQK7RM"};
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
        assert_fails(bt_parse_code(wrong[i], strlen(wrong[i]), &(bt_code){0}), BATON_ERROR_ARGUMENT,
                     "is not a lobby code");
    }
}

static uint64_t id_of(const char *text) {
    bt_code code = code_of(text);
    return bt_code_id(&code);
}

TEST(no_code_has_a_look_alike_and_a_misread_one_is_the_same) {
    for (uint64_t random = 0; random < 100000; random += 7) {
        bt_code code = bt_code_from_random(0, random * 119);
        assert_int_equal(strlen(code.text), 5);
        assert_null(strpbrk(code.text, "0O1ILZSGBU"));
    }
    assert_int_equal(id_of("2568V"), id_of("zsgbu"));
    assert_int_not_equal(id_of("SQK7RM"), id_of("ZQK7RM"));
    assert_int_not_equal(id_of("SQK7RM"), id_of("QK7RM"));
}

static void assert_relay(const char *text, const char *list, const char *address) {
    bt_invite invite;
    assert_ok(bt_parse_invite(text, list, &invite));
    assert_string_equal(invite.relay.address, address);
}

TEST(a_region_letter_picks_from_the_local_list) {
    const char *list = "\xEF\xBB\xBF# Ours\r\ne = eu.example:1, U=[::1]\r\n\r\nS=south # soon\n";
    assert_relay("e-qk7rm", list, "eu.example:1");
    assert_relay("UQK7RM", list, "[::1]:7770");
    assert_relay("SQK7RM", list, "south:7770");
    assert_relay("QK7RM", list, "eu.example:1");
    assert_relay("XQK7RM", "E=eu:1,other:2", "other:2");
    assert_relay("QK7RM", "E=eu:1,relay://other:2/", "other:2");
    bt_invite invite;
    assert_fails(bt_parse_invite("XQK7RM", list, &invite), BATON_ERROR_NOT_FOUND, "region X");
    assert_fails(bt_parse_invite("QK7RM", NULL, &invite), BATON_ERROR_NOT_FOUND, "no relay");
    assert_fails(bt_parse_invite("QK7RM", "EU=eu:1", &invite), BATON_ERROR_ARGUMENT, "\"EU\"");
    assert_fails(bt_parse_invite("QK7RM", "E eu:1", &invite), BATON_ERROR_ARGUMENT, "not a relay");
}

TEST(an_invite_may_pin_the_relay_and_the_session) {
    const char *full = "relay://" KEY "@[::1]:9/EQK7RM/" KEY;
    bt_invite invite;
    char text[BT_INVITE_TEXT_BYTES];
    assert_ok(bt_parse_invite(full, NULL, &invite));
    assert_true(invite.pinned && invite.relay.pinned && invite.session_key.bytes[1] == 0x11);
    assert_string_equal(bt_format_invite(&invite, text), full);
    assert_ok(bt_parse_invite(" Relay://host/qk7-rm/\n", NULL, &invite));
    assert_string_equal(bt_format_invite(&invite, text), "relay://host:7770/QK7RM");

    static const char *const wrong[][2] = {{"relay://host:1", "has no code"},
                                           {"relay:///QK7RM", "is not a relay"},
                                           {"relay://[::1/QK7RM", "is not a relay"},
                                           {"relay://host/QK7", "is not a lobby code"},
                                           {"relay://host/QK7RM/0011", "the session's key"},
                                           {"relay://me@host/QK7RM", "the relay's key"}};
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
        assert_true(bt_is_invite(wrong[i][0]));
        assert_fails(bt_parse_invite(wrong[i][0], NULL, &invite), BATON_ERROR_ARGUMENT,
                     wrong[i][1]);
    }
    assert_true(bt_is_invite("qk7 rm"));
    assert_false(bt_is_invite("games:7777"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_code_may_be_typed_loosely),
        cmocka_unit_test(no_code_has_a_look_alike_and_a_misread_one_is_the_same),
        cmocka_unit_test(a_region_letter_picks_from_the_local_list),
        cmocka_unit_test(an_invite_may_pin_the_relay_and_the_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
