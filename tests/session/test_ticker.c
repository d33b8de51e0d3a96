/* The fixed tick. */
#include "session/ticker.h"
#include "support/check.h"

static const uint64_t second_us = 1000000;
static const uint64_t start_us = UINT64_C(1) << 42;

static bt_ticker ticker_at(uint64_t tick) {
    bt_ticker ticker = {.tick = tick};
    bt_ticker_restart(&ticker, 60, start_us);
    return ticker;
}

static uint64_t take_all(bt_ticker *ticker, uint64_t now_us) {
    uint64_t taken = 0;
    for (; bt_ticker_due_us(ticker) <= now_us; taken++) bt_ticker_take(ticker, now_us);
    return taken;
}

TEST(an_hour_of_ticks_ends_on_the_microsecond) {
    bt_ticker ticker = ticker_at(0);
    while (ticker.tick < 60 * 3600) bt_ticker_take(&ticker, bt_ticker_due_us(&ticker) + 900);
    assert_int_equal(bt_ticker_due_us(&ticker), start_us + 3600 * second_us);
}

TEST(at_most_a_quarter_of_a_second_is_made_up) {
    bt_ticker ticker = ticker_at(0);
    assert_int_equal(take_all(&ticker, start_us + second_us / 10), 1 + 6);
    assert_int_equal(take_all(&ticker, start_us + 7200 * second_us), 1 + 15);
}

TEST(a_write_belongs_to_the_running_tick_or_else_the_next) {
    bt_ticker ticker = ticker_at(5);
    assert_int_equal(bt_ticker_open_tick(&ticker), 6);
    bt_ticker_take(&ticker, start_us);
    assert_int_equal(bt_ticker_open_tick(&ticker), 6);
}

TEST(a_small_error_moves_the_next_tick_and_no_number) {
    static const uint64_t host_ticks[] = {995, 999, 1001, 1005};
    uint64_t due_us[4];
    for (size_t i = 0; i < 4; i++) {
        bt_ticker ticker = ticker_at(1000);
        bt_ticker_follow(&ticker, host_ticks[i]);
        assert_int_equal(ticker.tick, 1000);
        due_us[i] = bt_ticker_due_us(&ticker);
    }
    assert_in_range(due_us[0], start_us + 1, start_us + second_us / 60);
    assert_int_equal(due_us[1], start_us);
    assert_int_equal(due_us[2], start_us);
    assert_in_range(due_us[3], start_us - second_us / 60, start_us - 1);
}

TEST(a_large_error_is_reseated_and_the_number_never_falls) {
    bt_ticker ticker = ticker_at(1000);
    bt_ticker_follow(&ticker, 1100);
    assert_int_equal(ticker.tick, 1100);
    bt_ticker_follow(&ticker, 500);
    bt_ticker_follow(&ticker, 500);
    assert_int_equal(ticker.tick, 1100);
    assert_int_equal(bt_ticker_due_us(&ticker), start_us);
    bt_ticker_follow(&ticker, 1200);
    assert_int_equal(ticker.tick, 1200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_hour_of_ticks_ends_on_the_microsecond),
        cmocka_unit_test(at_most_a_quarter_of_a_second_is_made_up),
        cmocka_unit_test(a_write_belongs_to_the_running_tick_or_else_the_next),
        cmocka_unit_test(a_small_error_moves_the_next_tick_and_no_number),
        cmocka_unit_test(a_large_error_is_reseated_and_the_number_never_falls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
