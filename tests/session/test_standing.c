/* Which of two sides gives way when they meet. */
#include "dynasty.h"
#include "session/standing.h"

typedef struct side {
    bt_proof proof;
    uint64_t ticks, members;
    bool regathered;
} side;

static side side_of(uint64_t ticks, uint64_t members) {
    return (side){dynasty_found(), ticks, members, false};
}

static side adrift(size_t founder, uint64_t id, uint64_t ticks, uint64_t members) {
    side self = side_of(ticks, members);
    dynasty_drift(&self.proof, founder, id);
    return self;
}

static side settled(side self) {
    self.proof.line.lineage = self.proof.line.side;
    return self;
}

static void assert_meeting(side first, side second, bool second_yields) {
    bt_standing ours = {&first.proof, first.ticks, first.members, first.regathered};
    bt_standing theirs = {&second.proof, second.ticks, second.members, second.regathered};
    assert_false(bt_standing_yields(&ours, &theirs));
    assert_int_equal(bt_standing_yields(&theirs, &ours), second_yields);
    dynasty_free(&first.proof);
    dynasty_free(&second.proof);
}

static void assert_beats(side winner, side loser) {
    assert_meeting(winner, loser, true);
}

TEST(a_majority_beats_any_side_adrift) {
    assert_beats(side_of(1, 1), adrift(1, 7, 1000, 4));
}

TEST(the_newer_epoch_beats_more_play) {
    side newer = side_of(1, 1);
    dynasty_elect(&newer.proof, 1, 0x18);
    dynasty_drift(&newer.proof, 0, 8);
    assert_beats(newer, adrift(0, 7, 1000, 4));
}

TEST(a_side_that_has_regathered_most_of_the_voters_beats_more_play) {
    side gathered = adrift(1, 8, 1, 3);
    gathered.regathered = true;
    assert_beats(gathered, adrift(0, 7, 1000, 2));
}

TEST(then_come_ticks_played_members_and_the_lower_id) {
    assert_beats(adrift(1, 8, 101, 1), adrift(0, 7, 100, 4));
    assert_beats(adrift(1, 8, 100, 3), adrift(0, 7, 100, 2));
    assert_beats(adrift(1, 7, 100, 2), adrift(0, 8, 100, 2));
}

/* The host's side, which went adrift after it had dropped its first heir. */
static side without_first_heir(void) {
    side self = side_of(1, 1);
    bt_line_remove(&self.proof.line, 1);
    dynasty_revise(&self.proof);
    dynasty_drift(&self.proof, 0, 8);
    return self;
}

TEST(a_side_begun_by_a_dropped_heir_loses_however_long_it_played) {
    assert_beats(without_first_heir(), adrift(1, 7, 1000, 4));
}

TEST(a_settled_side_beats_one_adrift_unless_it_lacks_what_that_one_confirmed) {
    assert_beats(settled(adrift(1, 8, 1, 1)), adrift(0, 7, 1000, 4));
    assert_meeting(settled(adrift(1, 7, 1000, 4)), without_first_heir(), false);
}

TEST(two_lineages_never_merge) {
    assert_meeting(settled(adrift(1, 8, 1, 1)), settled(adrift(0, 7, 1000, 4)), false);
    assert_meeting(side_of(1000, 4), settled(adrift(1, 7, 1, 1)), false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_majority_beats_any_side_adrift),
        cmocka_unit_test(the_newer_epoch_beats_more_play),
        cmocka_unit_test(a_side_that_has_regathered_most_of_the_voters_beats_more_play),
        cmocka_unit_test(then_come_ticks_played_members_and_the_lower_id),
        cmocka_unit_test(a_side_begun_by_a_dropped_heir_loses_however_long_it_played),
        cmocka_unit_test(a_settled_side_beats_one_adrift_unless_it_lacks_what_that_one_confirmed),
        cmocka_unit_test(two_lineages_never_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
