/* UTF-8, and the two places where text leaves the library: errors and the log. */
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "support/check.h"

#include <stdio.h>
#include <string.h>

TEST(only_well_formed_utf8_passes) {
    static const char *const good[] = {"",
                                       "\x7F",
                                       "\xC2\x80",
                                       "\xE0\xA0\x80",
                                       "\xED\x9F\xBF",
                                       "\xEE\x80\x80",
                                       "\xF0\x90\x80\x80",
                                       "\xF4\x8F\xBF\xBF"};
    static const char *const bad[] = {
        "\x80",     "\xC1\xBF", "\xE0\x9F\xBF",     "\xED\xA0\x80",
        "\xE2\x82", "\xC3(",    "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < 8; i++) {
        assert_true(bt_is_utf8(good[i], strlen(good[i])));
        assert_false(bt_is_utf8(bad[i], strlen(bad[i])));
    }
}

TEST(controls_separators_and_overrides_are_not_printable) {
    static const uint8_t characters[][3] = {
        {'a', 0, 'b'},      {'a', '\n', 'b'},   {0x1B, '[', 'm'},  {'a', 0xC2, 0x9B},
        {0xE2, 0x80, 0xA8}, {0xE2, 0x80, 0xAE}, {0xE2, 0x81, 0xA6}};
    for (size_t i = 0; i < sizeof characters / sizeof *characters; i++) {
        assert_true(bt_is_utf8(characters[i], 3));
        assert_false(bt_is_printable(characters[i], 3));
    }
    assert_true(bt_is_printable("Zo\xC3\xAB \xE2\x82\xAC", 8));
}

TEST(a_printable_copy_holds_only_whole_characters) {
    char text[6];
    bt_copy_printable(text, sizeof text, "a\n\xFF\xC3\xAB", 5);
    assert_string_equal(text, "a??\xC3\xAB");
    bt_copy_printable(text, sizeof text, "abc\xE2\x82\xAC", 6);
    assert_string_equal(text, "abc");
    bt_copy_printable(text, 1, "abc", 3);
    assert_string_equal(text, "");
}

static baton_result need_name(const char *name) {
    BT_REQUIRE(name);
    return BATON_OK;
}

static baton_result pass_on(const char *name) {
    BT_TRY(need_name(name));
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "no \"%s\".", name);
}

TEST(an_error_is_passed_on_and_can_quote_the_one_before) {
    assert_fails(pass_on(NULL), BATON_ERROR_ARGUMENT, "need_name: name is NULL.");
    assert_fails(pass_on("a\nb"), BATON_ERROR_NOT_FOUND, "no \"a?b\".");
    bt_set_error_text("while joining: %s", baton_error_text());
    assert_string_equal(baton_error_text(), "while joining: no \"a?b\".");
}

static void keep_line(void *kept, baton_log_level level, const char *tag, const char *line) {
    snprintf(kept, 1024, "%d %s %s", (int)level, tag, line);
}

TEST(a_log_line_is_one_printable_line) {
    char kept[1024] = "";
    baton_logger logger = bt_logger_or_silent(NULL);
    bt_log(&logger, BATON_LOG_ERROR, "link", "unheard");
    logger = bt_logger_or_silent(&(baton_logger){kept, keep_line});
    bt_log(&logger, BATON_LOG_WARNING, "link", "%s left", "a\r\n%s");
    assert_string_equal(kept, "3 link a??%s left");
}

TEST(long_errors_and_log_lines_are_cut_between_characters) {
    char text[3001] = "";
    for (size_t at = 0; at < 3000; at += 3) memcpy(text + at, "\xE2\x82\xAC", 4);
    bt_set_error_text("%s", text);
    char kept[1024] = "";
    bt_log(&(baton_logger){kept, keep_line}, BATON_LOG_INFO, "link", "%s", text);
    const char *cut[] = {baton_error_text(), kept};
    for (size_t i = 0; i < 2; i++) {
        assert_in_range(strlen(cut[i]), 500, 1000);
        assert_true(bt_is_printable(cut[i], strlen(cut[i])));
        assert_null(strchr(cut[i], '?'));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_well_formed_utf8_passes),
        cmocka_unit_test(controls_separators_and_overrides_are_not_printable),
        cmocka_unit_test(a_printable_copy_holds_only_whole_characters),
        cmocka_unit_test(an_error_is_passed_on_and_can_quote_the_one_before),
        cmocka_unit_test(a_log_line_is_one_printable_line),
        cmocka_unit_test(long_errors_and_log_lines_are_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
