/* The rules for a vote. */
#include "dynasty.h"
#include "relay/ballot.h"

typedef struct booth {
    bt_line line;
    bt_ballot ballot;
    bool host_lost;
    uint64_t now_us;
} booth;

static booth open_booth(void) {
    booth self = {.line = dynasty_line(5, 2), .ballot.promised_round = 1, .host_lost = true};
    self.line.revision.count = 4;
    return self;
}

static bt_ask ask_of(size_t member, uint64_t round) {
    return (bt_ask){true, round, dynasty_voter(member).ticket, DYNASTY_FIRST_SIDE, {1, 4}};
}

static bt_verdict answer(booth *self, size_t member, bt_ask ask) {
    bt_voter_view view = {&self->line, self->host_lost, self->now_us, .patience_us = 500};
    bt_voter candidate = dynasty_voter(member);
    return bt_ballot_answer(&self->ballot, &view, &candidate.key, &ask);
}

TEST(a_voter_votes_once_in_a_round_and_then_acknowledges_nothing_older) {
    booth voter = open_booth();
    assert_true(bt_ballot_may_acknowledge(&voter.ballot, &voter.line));
    assert_int_equal(answer(&voter, 1, ask_of(1, 2)), BT_VERDICT_GRANTED);
    assert_false(bt_ballot_may_acknowledge(&voter.ballot, &voter.line));
    assert_int_equal(answer(&voter, 1, ask_of(1, 2)), BT_VERDICT_GRANTED);
    assert_int_equal(answer(&voter, 2, ask_of(2, 2)), BT_VERDICT_PROMISED);
    assert_int_equal(answer(&voter, 2, ask_of(2, 3)), BT_VERDICT_GRANTED);
    assert_int_equal(answer(&voter, 1, ask_of(1, 2)), BT_VERDICT_PROMISED);
}

TEST(a_voter_that_hears_the_host_votes_for_no_one_else) {
    booth voter = open_booth();
    voter.host_lost = false;
    assert_int_equal(answer(&voter, 1, ask_of(1, 2)), BT_VERDICT_HOST_ALIVE);
    assert_int_equal(voter.ballot.promised_round, 1);
    assert_int_equal(answer(&voter, 0, ask_of(0, 2)), BT_VERDICT_GRANTED);
}

TEST(a_sounding_binds_no_one_and_waits_for_the_last_candidate) {
    booth voter = open_booth();
    bt_ask sounding = ask_of(2, 3);
    sounding.binding = false;
    assert_int_equal(answer(&voter, 2, sounding), BT_VERDICT_GRANTED);
    assert_int_equal(answer(&voter, 1, ask_of(1, 2)), BT_VERDICT_GRANTED);
    voter.now_us = 499;
    assert_int_equal(answer(&voter, 2, sounding), BT_VERDICT_PROMISED);
    voter.now_us = 500;
    assert_int_equal(answer(&voter, 2, sounding), BT_VERDICT_GRANTED);
}

TEST(only_an_heir_with_its_ticket_and_a_line_no_older_gets_a_vote) {
    booth voter = open_booth();
    bt_ask asks[] = {ask_of(1, 2), ask_of(1, 2), ask_of(1, 2), ask_of(3, 2), ask_of(1, 3)};
    asks[0].revision.count = 3;
    asks[1].ticket++;
    asks[2].side++;
    asks[3].revision.count = 5;
    asks[4].revision = (bt_revision){2, 1};
    assert_int_equal(answer(&voter, 1, asks[0]), BT_VERDICT_STALE);
    assert_int_equal(answer(&voter, 1, asks[1]), BT_VERDICT_NONE);
    assert_int_equal(answer(&voter, 1, asks[2]), BT_VERDICT_NONE);
    assert_int_equal(answer(&voter, 3, asks[3]), BT_VERDICT_BEHIND);
    assert_int_equal(answer(&voter, 1, asks[4]), BT_VERDICT_BEHIND);
    assert_int_equal(answer(&voter, 3, ask_of(3, 2)), BT_VERDICT_NONE);
    assert_int_equal(answer(&voter, 3, ask_of(1, 2)), BT_VERDICT_NONE);
    assert_int_equal(answer(&voter, 1, ask_of(1, 1)), BT_VERDICT_NONE);
    assert_int_equal(voter.ballot.promised_round, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_voter_votes_once_in_a_round_and_then_acknowledges_nothing_older),
        cmocka_unit_test(a_voter_that_hears_the_host_votes_for_no_one_else),
        cmocka_unit_test(a_sounding_binds_no_one_and_waits_for_the_last_candidate),
        cmocka_unit_test(only_an_heir_with_its_ticket_and_a_line_no_older_gets_a_vote),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
