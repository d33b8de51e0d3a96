/* Scripts that draw and read keys, on a real terminal and without one. */
#include "cli/process.h"
#include "cli/pty.h"

static pty terminal;

static process *play(const char *before, const char *script) {
    write_game("g", script);
    pty_open(&terminal);
    return start("%s baton run g %s", before, terminal.redirections);
}

TEST(keys_have_names_and_lines_wait_until_the_end) {
    process *game = play("", "net.on('tick', function()"
                             "  for _, key in ipairs(net.readKeys()) do"
                             "    io.write(key, '|') if key == 'q' then print() net.quit() end end"
                             "  net.drawScreen { { 1, 1, ('%dx%d'):format(net.screenSize()) } }"
                             "end)");
    pty_await(&terminal, "80x24");
    assert_false(pty_is_cooked(&terminal));
    pty_type(&terminal, "a\x1b[Aé\x01\r\x7f\x1b[3~q");
    pty_await(&terminal, "a|up|é|enter|backspace|delete|q|");
    expect_exit(game, 0);
    assert_true(pty_is_cooked(&terminal));
    pty_close(&terminal);
}

TEST(text_stays_text_and_stops_at_the_edges) {
    process *game = play("", "net.on('tick', function() net.drawScreen {"
                             "  { 1, 1, 'a\\27]0;b\\0c\\u{202E}d\\255e', 'red' },"
                             "  { -2, 3, 'CUTleft' }, { 76, 5, 'rightCUT' }, { 1, 25, 'CUT' },"
                             "  { math.mininteger, 6, 'CUT' }, { math.maxinteger, 6, 'CUT' },"
                             "  { 1, 24, 'last' } } end)");
    pty_await(&terminal, "a�]0;b�c�d�e");
    pty_await(&terminal, "left");
    pty_await(&terminal, "right");
    pty_await(&terminal, "last");
    assert_lacks(terminal.written, "CUT");
    stop(game);
    assert_true(pty_is_cooked(&terminal));
    pty_close(&terminal);
}

TEST(an_error_is_shown_on_a_mended_terminal_however_much_was_printed) {
    process *game = play("", "net.screenSize() for _ = 1, 2000 do print(('x'):rep(70)) end "
                             "net.drawScreen { { 1, 1, 'x', 'gren' } }");
    pty_await(&terminal, "later lines were dropped");
    pty_await(&terminal, "unknown colour \"gren\"");
    expect_exit(game, 1);
    assert_true(pty_is_cooked(&terminal));
    pty_close(&terminal);
}

#define ASKS "net.drawScreen { { 1, 1, 'x' } } print(net.screenSize(), #net.readKeys()) net.quit()"

TEST(a_terminal_that_cannot_be_drawn_on_is_named) {
    process *game = play("export TERM=dumb;", ASKS);
    pty_await(&terminal, "cannot draw on this terminal, whose TERM is \"dumb\"");
    pty_await(&terminal, "nil\t0");
    expect_exit(game, 0);
    pty_close(&terminal);
}

TEST(without_a_terminal_nothing_is_drawn) {
    write_game("g", ASKS);
    assert_string_equal(said(run(0, "baton run g"), OUT), "nil\t0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(keys_have_names_and_lines_wait_until_the_end),
        scratch_test(text_stays_text_and_stops_at_the_edges),
        scratch_test(an_error_is_shown_on_a_mended_terminal_however_much_was_printed),
        scratch_test(a_terminal_that_cannot_be_drawn_on_is_named),
        scratch_test(without_a_terminal_nothing_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
