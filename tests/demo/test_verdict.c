/* The demo's checks can fail: each test spoils one thing in a run that passed. */
#include "demo/summary.h"
#include "simulated.h"
#include "support/check.h"

static tally good_run(void) {
    trace crowd = small_crowd(1);
    script story = script_write(&crowd, 0, 1);
    director show = {.story = &story};
    simulate(&show, NULL);
    assert_passes(&show);
    trace_free(&crowd);
    return show.run;
}

/* The last, so that a check that looks only at the first would be caught. */
static size_t survivor(const tally *run) {
    size_t index = ACTORS - 1;
    while (run->actors[index].killed) index--;
    return index;
}

static audit *books_of_survivor(tally *run) {
    return &run->actors[survivor(run)].books;
}

static int64_t confirmed_trade(const tally *run, size_t sender) {
    int64_t number = 0;
    while (run->actors[sender].fates[number] != TRADE_CONFIRMED) number++;
    return number;
}

/* The first host is killed, and its account is the first. */
static uint8_t *runs_of_a_dead_players_trade(tally *run) {
    assert_true(run->actors[0].killed);
    account *first = &books_of_survivor(run)->accounts[0];
    assert_int_equal(first->player, run->actors[0].player);
    return &first->runs[confirmed_trade(run, 0)];
}

static void assert_breaks(const tally *run, promise broken) {
    verdict judged = verdict_judge(run);
    assert_false(judged.kept[broken]);
    assert_false(verdict_passes(&judged));

    char text[4096] = "";
    FILE *out = tmpfile();
    assert_non_null(out);
    summary_print(out, run, &judged);
    assert_int_equal(fseek(out, 0, SEEK_SET), 0);
    assert_true(fread(text, 1, sizeof text - 1, out) > 0);
    fclose(out);
    assert_contains(text, broken == PROMISE_FINISHED ? run->fault : " FAILED\n");
}

TEST(a_long_pause_fails_and_so_does_one_that_never_ends) {
    tally run = good_run();
    run.takeovers[1].pause_us[survivor(&run)] = 2000001;
    assert_breaks(&run, PROMISE_SHORT_PAUSES);
    run.takeovers[1].pause_us[survivor(&run)] = 0;
    assert_breaks(&run, PROMISE_SHORT_PAUSES);
}

TEST(a_confirmed_trade_that_was_lost_or_ran_twice_fails) {
    tally run = good_run();
    *runs_of_a_dead_players_trade(&run) = 0;
    assert_breaks(&run, PROMISE_EXACTLY_ONCE);
    *runs_of_a_dead_players_trade(&run) = 2;
    assert_breaks(&run, PROMISE_EXACTLY_ONCE);
}

TEST(a_trade_that_ran_though_refused_or_never_sent_fails) {
    tally run = good_run();
    trade_fate *fate = &run.actors[0].fates[confirmed_trade(&run, 0)];
    *fate = TRADE_REFUSED;
    assert_breaks(&run, PROMISE_EXACTLY_ONCE);
    *fate = TRADE_UNSENT;
    assert_breaks(&run, PROMISE_EXACTLY_ONCE);
}

TEST(a_trade_may_go_unanswered_only_if_its_sender_was_killed) {
    tally run = good_run();
    run.actors[0].fates[confirmed_trade(&run, 0)] = TRADE_OPEN;
    verdict judged = verdict_judge(&run);
    assert_true(verdict_passes(&judged));

    size_t living = survivor(&run);
    run.actors[living].fates[confirmed_trade(&run, living)] = TRADE_OPEN;
    assert_breaks(&run, PROMISE_ANSWERED);
}

TEST(a_second_answer_fails) {
    tally run = good_run();
    tally_add(&run, &(report){.kind = REPORT_ANSWERED,
                              .as.answer = {confirmed_trade(&run, 0), TRADE_CONFIRMED}});
    assert_breaks(&run, PROMISE_ANSWERED);
}

TEST(a_coin_that_was_made_fails) {
    tally run = good_run();
    books_of_survivor(&run)->coins++;
    assert_breaks(&run, PROMISE_COINS);
}

TEST(a_coin_that_moved_without_a_trade_fails) {
    tally run = good_run();
    books_of_survivor(&run)->accounts[0].coins--;
    books_of_survivor(&run)->accounts[1].coins++;
    assert_breaks(&run, PROMISE_COINS);
}

TEST(a_walker_that_is_out_of_place_or_missing_fails) {
    tally run = good_run();
    books_of_survivor(&run)->last_frame = (frame_match){.worst_m = 0.0101};
    assert_breaks(&run, PROMISE_LAST_FRAME);
    books_of_survivor(&run)->last_frame = (frame_match){.strays = 1};
    assert_breaks(&run, PROMISE_LAST_FRAME);
}

TEST(worlds_that_differ_fail) {
    tally run = good_run();
    books_of_survivor(&run)->checksum++;
    assert_breaks(&run, PROMISE_AGREEMENT);
}

TEST(a_network_that_carries_nothing_ends_the_story_with_a_reason) {
    const baton_conditions dead = {.size = sizeof dead, .loss = 1};
    trace crowd = small_crowd(1);
    script story = script_write(&crowd, 0, 1);
    director show = {.story = &story};
    simulate(&show, &dead);
    trace_free(&crowd);
    assert_contains(show.run.fault, "Green: ");
    assert_breaks(&show.run, PROMISE_FINISHED);
}

TEST(a_story_that_stalls_is_ended) {
    trace crowd = small_crowd(1);
    script story = script_write(&crowd, 0, 1);
    director show = {.story = &story};
    assert_int_equal(director_cue(&show, 0).kind, CUE_START);
    assert_int_equal(director_cue(&show, 15000000).kind, CUE_WAIT);
    assert_int_equal(director_cue(&show, 15000001).kind, CUE_END);
    assert_contains(show.run.fault, "after tick 0 of 360, play had not gone on");
    trace_free(&crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_pause_fails_and_so_does_one_that_never_ends),
        cmocka_unit_test(a_confirmed_trade_that_was_lost_or_ran_twice_fails),
        cmocka_unit_test(a_trade_that_ran_though_refused_or_never_sent_fails),
        cmocka_unit_test(a_trade_may_go_unanswered_only_if_its_sender_was_killed),
        cmocka_unit_test(a_second_answer_fails),
        cmocka_unit_test(a_coin_that_was_made_fails),
        cmocka_unit_test(a_coin_that_moved_without_a_trade_fails),
        cmocka_unit_test(a_walker_that_is_out_of_place_or_missing_fails),
        cmocka_unit_test(worlds_that_differ_fail),
        cmocka_unit_test(a_network_that_carries_nothing_ends_the_story_with_a_reason),
        cmocka_unit_test(a_story_that_stalls_is_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
