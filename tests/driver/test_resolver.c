/* Resolving, with a stand-in for the system's lookup, so that no query is ever made. */
#include "driver/post.h"
#include "driver/resolver.h"
#include "driver/system_time.h"
#include "support/check.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static atomic_bool held;
static atomic_int started, finished;

static void nap(void) {
    bt_system_wait(NULL, 0, bt_system_now_us() + 200);
}

static void stand_in(const char *name, bt_lookup_answer *answer) {
    started++;
    while (held) nap();
    if (strcmp(name, "missing.test") == 0) {
        *answer = (bt_lookup_answer){.result = BATON_ERROR_NOT_FOUND, .detail = "no such name"};
    } else {
        baton_address ipv4 = {.family = BATON_FAMILY_IPV4, .bytes = {192, 0, 2, 1}};
        baton_address ipv6 = {.family = BATON_FAMILY_IPV6, .bytes = {0x20, 1, 0xD, 0xB8, [15] = 1}};
        *answer = (bt_lookup_answer){.count = 3, .addresses = {ipv4, ipv4, ipv6}};
        if (strcmp(name, "old.test") == 0) answer->count = 1;
    }
    finished++;
}

typedef struct asker {
    bt_resolver resolver;
    baton_address addresses[4];
    size_t count;
} asker;

static asker new_asker(void) {
    started = 0;
    finished = 0;
    return (asker){.resolver = {.look_up = stand_in, .has_ipv4 = true, .has_ipv6 = true}};
}

static baton_result ask(asker *it, const char *text) {
    return bt_resolve(&it->resolver, text, it->addresses, 4, &it->count);
}

static baton_result ask_until_answered(asker *it, const char *text) {
    baton_result result;
    while ((result = ask(it, text)) == BATON_PENDING) nap();
    return result;
}

TEST(literals_and_localhost_are_answered_at_once) {
    asker it = new_asker();
    assert_ok(ask(&it, "localhost:5"));
    assert_int_equal(it.count, 2);
    assert_address_is(it.addresses[0], "127.0.0.1:5");
    assert_address_is(it.addresses[1], "[::1]:5");
    assert_ok(ask(&it, "[2001:db8::1]:5"));
    assert_int_equal(it.count, 1);
    assert_fails(ask(&it, "0.0.0.0:5"), BATON_ERROR_ARGUMENT, "localhost:5");
    assert_fails(ask(&it, "[fe80::1%nowhere9]:5"), BATON_ERROR_ARGUMENT, "no interface");
    it.resolver.has_ipv6 = false;
    assert_fails(ask(&it, "[::1]:5"), BATON_ERROR_ARGUMENT, "IPv6");
    assert_int_equal(started, 0);
}

TEST(on_loopback_nothing_else_is_resolved_or_even_looked_up) {
    asker it = new_asker();
    it.resolver.loopback_only = true;
    assert_fails(ask(&it, "192.0.2.1:5"), BATON_ERROR_ARGUMENT, "bound to loopback");
    assert_fails(ask(&it, "game.test:5"), BATON_ERROR_ARGUMENT, "bound to loopback");
    assert_ok(ask(&it, "127.0.0.2:5"));
    assert_int_equal(started, 0);
}

TEST(a_name_is_pending_until_its_one_lookup_ends) {
    asker it = new_asker();
    held = true;
    for (int i = 0; i < 10; i++) assert_int_equal(ask(&it, "game.test:5"), BATON_PENDING);
    held = false;
    assert_ok(ask_until_answered(&it, "game.test:5"));
    assert_int_equal(started, 1);
    assert_int_equal(it.count, 2);
    assert_address_is(it.addresses[0], "192.0.2.1:5");
    assert_address_is(it.addresses[1], "[2001:db8::1]:5");
}

TEST(a_name_with_no_usable_address_is_explained) {
    asker it = new_asker();
    assert_fails(ask_until_answered(&it, "missing.test:5"), BATON_ERROR_NOT_FOUND,
                 "\"missing.test\": no such name");
    it.resolver.has_ipv4 = false;
    assert_fails(ask_until_answered(&it, "old.test:5"), BATON_ERROR_NOT_FOUND, "no address that");
}

static void ask_for_names(asker *it, int count) {
    for (int i = 0; i < count; i++) {
        char text[32];
        snprintf(text, sizeof text, "game%d.test:5", i);
        assert_int_equal(ask(it, text), BATON_PENDING);
    }
}

TEST(lookups_are_bounded_and_abandoned_ones_make_way) {
    asker it = new_asker();
    held = true;
    ask_for_names(&it, 20);
    held = false;
    assert_ok(ask_until_answered(&it, "game.test:5"));
    while (finished < BT_RESOLVER_LOOKUPS + 1) nap();
    assert_int_equal(started, BT_RESOLVER_LOOKUPS + 1);
    bt_resolver_free(&it.resolver);
}

/* The sanitizers report a lookup that is leaked, or freed under its thread. */
TEST(freeing_does_not_wait_for_a_lookup) {
    asker it = new_asker();
    held = true;
    ask_for_names(&it, 2);
    bt_resolver_free(&it.resolver);
    assert_int_equal(finished, 0);
    held = false;
    while (finished < 2) nap();
}

/* The system answers a numeric name by itself. */
TEST(the_systems_answer_is_converted) {
    bt_lookup_answer answer = {0};
    bt_lookup_with_system("127.0.0.1", &answer);
    assert_ok(answer.result);
    assert_int_equal(answer.count, 1);
    assert_address_is(answer.addresses[0], "127.0.0.1:0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_and_localhost_are_answered_at_once),
        cmocka_unit_test(on_loopback_nothing_else_is_resolved_or_even_looked_up),
        cmocka_unit_test(a_name_is_pending_until_its_one_lookup_ends),
        cmocka_unit_test(a_name_with_no_usable_address_is_explained),
        cmocka_unit_test(lookups_are_bounded_and_abandoned_ones_make_way),
        cmocka_unit_test(freeing_does_not_wait_for_a_lookup),
        cmocka_unit_test(the_systems_answer_is_converted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
