/* The demo's command line. */
#include "demo/options.h"
#include "support/check.h"

static void assert_refused(char *const *arguments, const char *words) {
    options chosen;
    problem why;
    assert_false(options_read(arguments, &chosen, &why));
    assert_contains(why.text, words);
}

TEST(a_value_follows_a_space_or_an_equals_sign) {
    char *const arguments[] = {"--trace", "a=b c.csv", "--rate=16", "--impair", "50ms,5%", NULL};
    options chosen;
    problem why;
    assert_true(options_read(arguments, &chosen, &why));
    assert_string_equal(chosen.trace_path, "a=b c.csv");
    assert_int_equal(chosen.rate_hz, 16);
    assert_true(chosen.impaired);
    assert_int_equal(chosen.impairment.delay_us, 50000);
}

TEST(a_wrong_argument_is_named) {
    assert_refused((char *[]){"--trac", "a.csv", NULL}, "\"--trac\" is not an option");
    assert_refused((char *[]){"--trace", NULL}, "--trace needs a value");
    assert_refused((char *[]){"--trace=", NULL}, "--trace is empty");
    assert_refused((char *[]){"--rate", "1001", NULL}, "\"1001\"; give it a whole number from 10");
    assert_refused((char *[]){"--rate", "29.97", NULL}, "\"29.97\"");
    assert_refused((char *[]){"--impair", "awful", NULL}, "awful");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_follows_a_space_or_an_equals_sign),
        cmocka_unit_test(a_wrong_argument_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
