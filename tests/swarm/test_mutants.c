/* The swarm can fail: each test breaks one rule, and the swarm must catch it. The linker sends the
 * session's calls here first, under the names that its --wrap option fixes. */
#include "batch.h"

#include "relay/ballot.h"
#include "session/lineup.h"
#include "session/marks.h"

#include <inttypes.h>

typedef enum rule {
    VOTE,
    CONFIRMATION,
    MARKS,
    NONE
} rule;

static rule broken = NONE;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
bt_verdict __real_bt_ballot_answer(bt_ballot *ballot, const bt_voter_view *view,
                                   const bt_key *candidate, const bt_ask *ask);
bt_verdict __wrap_bt_ballot_answer(bt_ballot *ballot, const bt_voter_view *view,
                                   const bt_key *candidate, const bt_ask *ask);
void __real_bt_lineup_tally(bt_lineup *lineup, const bt_line *line,
                            const bt_electorate *electorate);
void __wrap_bt_lineup_tally(bt_lineup *lineup, const bt_line *line,
                            const bt_electorate *electorate);
baton_result __real_bt_marks_write(const bt_books *books, baton_entity marks, uint64_t sequence,
                                   const bt_mark *mark);
baton_result __wrap_bt_marks_write(const bt_books *books, baton_entity marks, uint64_t sequence,
                                   const bt_mark *mark);

/* A voter backs a candidate with an older line, or a second one in the same round. */
bt_verdict __wrap_bt_ballot_answer(bt_ballot *ballot, const bt_voter_view *view,
                                   const bt_key *candidate, const bt_ask *ask) {
    bt_verdict verdict = __real_bt_ballot_answer(ballot, view, candidate, ask);
    bool refused = verdict == BT_VERDICT_STALE || verdict == BT_VERDICT_PROMISED;
    return broken == VOTE && refused ? BT_VERDICT_GRANTED : verdict;
}

/* A tick is confirmed before the heirs have it. */
void __wrap_bt_lineup_tally(bt_lineup *lineup, const bt_line *line,
                            const bt_electorate *electorate) {
    __real_bt_lineup_tally(lineup, line, electorate);
    if (broken == CONFIRMATION) lineup->confirmed_tick = electorate->tick;
}

/* The reply is kept, but not that the request ran. */
baton_result __wrap_bt_marks_write(const bt_books *books, baton_entity marks, uint64_t sequence,
                                   const bt_mark *mark) {
    baton_result result = __real_bt_marks_write(books, marks, sequence, mark);
    if (broken == MARKS) bt_books_set_number(books, marks, BT_MARKS_LAST_REQUEST, 0);
    return result;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void assert_caught(rule to_break) {
    enum {
        SEEDS = 300
    };
    swarm_tally tally = {0};
    broken = to_break;
    uint64_t seed = batch_run(0, SEEDS, &tally);
    assert_true(seed < SEEDS);
    print_message("caught by seed %" PRIu64 "\n", seed);
    broken = NONE;
    swarm_run(seed, &tally);
}

TEST(a_broken_vote_rule_is_caught) {
    assert_caught(VOTE);
}

TEST(a_broken_confirmation_rule_is_caught) {
    assert_caught(CONFIRMATION);
}

TEST(broken_request_marks_are_caught) {
    assert_caught(MARKS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broken_vote_rule_is_caught),
        cmocka_unit_test(a_broken_confirmation_rule_is_caught),
        cmocka_unit_test(broken_request_marks_are_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
