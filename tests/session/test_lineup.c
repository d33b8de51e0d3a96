/* The host's changes to the line, and which tick they let it call confirmed. */
#include "dynasty.h"
#include "session/lineup.h"

enum {
    OTHERS = 8,
    WITNESS = OTHERS + 1,
    SECOND_US = 1000000
};

/* A host and the members from 1 to `electorate.count`. */
typedef struct court {
    bt_rules rules;
    bt_line line;
    bt_lineup lineup;
    bt_elector members[OTHERS + 1];
    bt_elector *others[OTHERS];
    bt_goodbyes goodbyes;
    bt_electorate electorate;
    bool relayed;
} court;

static void acknowledge(court *self, size_t member) {
    bt_elector *elector = &self->members[member];
    elector->heard_us = elector->caught_up_us = self->electorate.now_us;
    elector->line_count = self->line.revision.count;
    if (elector->mirrored) elector->mirror_tick = self->electorate.tick;
}

/* A tick, in which the members whose bits are set acknowledge everything. */
static bool step(court *self, unsigned members) {
    size_t voters = self->line.voter_count + self->line.witnessed;
    self->electorate.tick++;
    self->electorate.now_us += SECOND_US / 10;
    for (size_t i = 1; i <= self->electorate.count; i++) {
        if (members >> i & 1) acknowledge(self, i);
    }
    if (self->relayed && members >> WITNESS & 1) {
        self->lineup.witness.heard_us = self->electorate.now_us;
        self->lineup.witness.line_count = self->line.revision.count;
    }
    bt_lineup_tally(&self->lineup, &self->line, &self->electorate);
    bool changed = bt_lineup_revise(&self->lineup, &self->line, &self->electorate);
    self->line.revision.count += changed;
    assert_in_range(self->line.voter_count + self->line.witnessed, voters - 1, voters + 1);
    return changed;
}

static void run(court *self, unsigned members, size_t ticks) {
    for (size_t i = 0; i < ticks; i++) step(self, members);
}

static void convene(court *self, size_t others) {
    *self = (court){.line = dynasty_line(1, 0)};
    assert_ok(bt_rules_from_config(&self->rules, &(baton_session_config){0}));
    self->electorate = (bt_electorate){self->others, others, &self->goodbyes, &self->rules,
                                       .now_us = 9 * SECOND_US};
    for (size_t i = 1; i <= OTHERS; i++) {
        self->members[i] =
            (bt_elector){.voter = dynasty_voter(i), .may_vote = true, .may_inherit = true};
        self->others[i - 1] = &self->members[i];
    }
    bt_lineup_begin(&self->lineup, &self->line, self->electorate.now_us);
    run(self, ~0U, 20);
}

static size_t rank_of(const court *self, size_t member) {
    return bt_line_rank_of_key(&self->line, &self->members[member].voter.key);
}

TEST(the_line_fills_one_voter_at_a_time_in_the_order_of_joining) {
    court all;
    convene(&all, OTHERS);
    assert_int_equal(all.line.heir_count, 2);
    assert_int_equal(all.line.voter_count, BT_MAX_VOTERS);
    assert_int_equal(rank_of(&all, 1), 1);
    assert_int_equal(rank_of(&all, 2), 2);
    assert_int_equal(rank_of(&all, OTHERS), BT_UNRANKED);
    for (size_t i = 1; i <= OTHERS; i++) assert_int_equal(all.members[i].mirrored, i <= 2);
    assert_false(step(&all, ~0U));
}

TEST(a_tick_is_confirmed_once_every_heir_has_it_or_at_once_with_no_heirs) {
    court all;
    convene(&all, 0);
    assert_int_equal(all.lineup.confirmed_tick, 20);
    convene(&all, 4);
    run(&all, ~(1U << 2), 5);
    assert_int_equal(all.lineup.confirmed_tick, 20);
    step(&all, 1U << 2);
    assert_int_equal(all.lineup.confirmed_tick, 25);
}

TEST(a_silent_heir_holds_up_confirmation_until_a_majority_has_the_line_without_it) {
    court all;
    convene(&all, 4);
    run(&all, ~(1U << 1), 14);
    assert_int_equal(rank_of(&all, 1), 1);
    assert_true(step(&all, ~(1U << 1)));
    assert_int_equal(rank_of(&all, 1), BT_UNRANKED);

    assert_false(step(&all, 1U << 2));
    assert_int_equal(all.lineup.confirmed_tick, 20);
    step(&all, 1U << 2 | 1U << 4);
    assert_true(all.lineup.confirmed_tick > 20);
}

TEST(a_member_becomes_an_heir_only_with_everything_confirmed) {
    court all;
    convene(&all, 1);
    all.electorate.count = 2;
    run(&all, ~0U, 1);
    assert_true(all.members[2].mirrored);
    for (size_t i = 0; i < 5; i++) {
        acknowledge(&all, 2);
        all.members[2].mirror_tick = 3;
        step(&all, 1U << 1);
        assert_int_equal(all.line.heir_count, 1);
    }
    run(&all, ~0U, 3);
    assert_int_equal(all.line.heir_count, 2);
}

TEST(an_heir_that_falls_behind_is_demoted_unless_it_is_the_last) {
    for (size_t others = 1; others <= 2; others++) {
        court all;
        convene(&all, others);
        for (size_t i = 0; i < 30; i++) {
            all.members[1].heard_us = all.electorate.now_us;
            all.members[1].line_count = all.line.revision.count;
            step(&all, 1U << 2);
        }
        assert_int_equal(bt_line_is_heir(&all.line, rank_of(&all, 1)), others == 1);
        assert_int_equal(all.lineup.confirmed_tick, others == 1 ? 20 : 50);
    }
}

TEST(steady_and_preferred_members_inherit_first) {
    court all;
    convene(&all, OTHERS);
    all.members[1].lapses = 1;
    run(&all, ~0U, 3);
    assert_int_equal(rank_of(&all, 2), 1);
    all.members[OTHERS].preferred = true;
    run(&all, ~0U, 10);
    assert_int_equal(rank_of(&all, OTHERS), 1);
    assert_int_equal(rank_of(&all, 2), 2);
}

TEST(a_host_that_has_voted_confirms_and_changes_nothing) {
    court all;
    convene(&all, 2);
    all.electorate.count = 4;
    all.electorate.host_has_voted = true;
    run(&all, ~0U, 10);
    assert_int_equal(all.lineup.confirmed_tick, 20);
    assert_int_equal(all.line.voter_count, 3);
}

static void convene_with_relay(court *self, size_t others) {
    convene(self, others);
    self->relayed = true;
    run(self, ~0U, 3);
}

TEST(the_witness_is_in_the_line_only_while_the_voters_could_split_in_half) {
    court all;
    convene_with_relay(&all, 0);
    for (size_t others = 0; others <= OTHERS; others++) {
        all.electorate.count = others;
        run(&all, ~0U, 8);
        assert_int_equal(all.line.witnessed, others == 1 || others == 3 || others == 5);
    }
}

TEST(with_the_witness_a_host_outlasts_half_of_its_voters) {
    for (size_t others = 1; others <= 5; others += 2) {
        court all;
        convene_with_relay(&all, others);
        run(&all, ((1U << (others + 1) / 2) - 1) | 1U << WITNESS, 30);
        assert_int_equal(all.line.voter_count, (others + 1) / 2);
        assert_int_equal(all.lineup.majority_heard_us, all.electorate.now_us);
        assert_int_equal(all.lineup.confirmed_tick, all.electorate.tick);
    }
}

TEST(a_silent_witness_holds_nothing_up_and_is_taken_out) {
    court all;
    convene_with_relay(&all, 1);
    for (size_t i = 0; i < 20; i++) {
        step(&all, ~(1U << WITNESS));
        assert_int_equal(all.lineup.confirmed_tick, all.electorate.tick);
    }
    assert_false(all.line.witnessed);
}

TEST(a_witness_with_a_new_key_does_not_count_until_a_majority_readmits_it) {
    court all;
    convene_with_relay(&all, 1);
    all.lineup.witness.key.bytes[0] ^= 1;
    run(&all, 1U << WITNESS, 30);
    assert_int_equal(all.lineup.agreed.voter_count, 2);
    assert_true(all.electorate.now_us - all.lineup.majority_heard_us > 2 * SECOND_US);
    run(&all, ~0U, 5);
    assert_true(bt_line_has_witness(&all.lineup.agreed, &all.lineup.witness.key));
}

TEST(a_resignation_needs_no_witness_however_many_others_leave) {
    court all;
    convene_with_relay(&all, 1);
    all.electorate.count = 0;
    const bt_voter *leaver = &all.members[1].voter;
    for (uint64_t i = 0; i < 3 * BT_GOODBYES_KEPT; i++) {
        bt_goodbyes_add(&all.goodbyes, &all.line,
                        &(bt_goodbye){leaver->key, 1, leaver->ticket + i});
    }
    run(&all, 0, 3);
    assert_int_equal(all.lineup.agreed.voter_count, 1);
    assert_int_equal(all.lineup.confirmed_tick, all.electorate.tick);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_line_fills_one_voter_at_a_time_in_the_order_of_joining),
        cmocka_unit_test(a_tick_is_confirmed_once_every_heir_has_it_or_at_once_with_no_heirs),
        cmocka_unit_test(
            a_silent_heir_holds_up_confirmation_until_a_majority_has_the_line_without_it),
        cmocka_unit_test(a_member_becomes_an_heir_only_with_everything_confirmed),
        cmocka_unit_test(an_heir_that_falls_behind_is_demoted_unless_it_is_the_last),
        cmocka_unit_test(steady_and_preferred_members_inherit_first),
        cmocka_unit_test(a_host_that_has_voted_confirms_and_changes_nothing),
        cmocka_unit_test(the_witness_is_in_the_line_only_while_the_voters_could_split_in_half),
        cmocka_unit_test(with_the_witness_a_host_outlasts_half_of_its_voters),
        cmocka_unit_test(a_silent_witness_holds_nothing_up_and_is_taken_out),
        cmocka_unit_test(a_witness_with_a_new_key_does_not_count_until_a_majority_readmits_it),
        cmocka_unit_test(a_resignation_needs_no_witness_however_many_others_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
