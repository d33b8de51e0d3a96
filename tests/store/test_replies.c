/* Replies that wait for the disk. The request "earn" adds a coin to its sender's purse, and commits
 * its reply. */
#include "homestead.h"

static homestead *party_of(size_t count, uint64_t seed) {
    homestead *home = homestead_open(seed);
    settle_party(home, count);
    return home;
}

static void ask(const settler *self, const char *name) {
    assert_ok(baton_request(self->session, name, NULL, 0, NULL));
}

static baton_outcome await_reply(settler *self) {
    size_t before = self->events[BATON_EVENT_REPLY];
    pass_until(self->home, self->events[BATON_EVENT_REPLY] > before, 8000);
    return self->last[BATON_EVENT_REPLY].outcome;
}

static int64_t purse_after_a_crash(settler *host, const settler *owner) {
    baton_player player = baton_me(owner->session);
    for (size_t i = 0; i < host->home->count; i++) kill_settler(&host->home->settlers[i]);
    assert_ok(start_hosting(host));
    return int_at(host, player, host->home->purse);
}

TEST(what_a_committed_reply_told_of_survives_a_restart) {
    for (size_t asker = 0; asker < 2; asker++) {
        homestead *home = party_of(2, 1);
        ask(&home->settlers[asker], "earn");
        assert_int_equal(await_reply(&home->settlers[asker]), BATON_OUTCOME_CONFIRMED);
        assert_int_equal(purse_after_a_crash(home->settlers, &home->settlers[asker]), 1);
        homestead_close(home);
    }
}

TEST(a_failed_write_makes_it_unknown_and_holds_up_nothing_more) {
    homestead *home = party_of(2, 2);
    settler *ann = home->settlers;
    settler *bob = ann + 1;
    assert_fails(baton_commit_reply(ann->session), BATON_ERROR_STATE, "no request");
    ann->cellar.write_failure = BATON_ERROR_SYSTEM;
    ask(bob, "earn");
    assert_int_equal(await_reply(bob), BATON_OUTCOME_UNKNOWN);
    ask(bob, "wave");
    assert_int_equal(await_reply(bob), BATON_OUTCOME_CONFIRMED);
    ann->cellar.write_failure = BATON_OK;
    pass_ms(home, 600);
    ask(bob, "earn");
    assert_int_equal(await_reply(bob), BATON_OUTCOME_CONFIRMED);
    assert_int_equal(purse_after_a_crash(ann, bob), 2);
    homestead_close(home);
}

TEST(after_a_takeover_it_waits_for_the_successors_disk) {
    homestead *home = party_of(3, 3);
    settler *ann = home->settlers;
    settler *cat = ann + 2;
    for (size_t i = 0; i < 3; i++) home->settlers[i].cellar.write_failure = BATON_ERROR_UNAVAILABLE;
    ask(cat, "earn");
    pass_ms(home, 1000);
    assert_int_equal(int_at(cat, baton_me(cat->session), home->purse), 1);
    kill_settler(ann);
    pass_until(home, successor_of(ann), 6000);
    pass_ms(home, 2000);
    assert_int_equal(cat->events[BATON_EVENT_REPLY], 0);

    settler *heir = successor_of(ann);
    heir->cellar.write_failure = BATON_OK;
    assert_int_equal(await_reply(cat), BATON_OUTCOME_CONFIRMED);
    assert_int_equal(purse_after_a_crash(heir, cat), 1);
    homestead_close(home);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_committed_reply_told_of_survives_a_restart),
        cmocka_unit_test(a_failed_write_makes_it_unknown_and_holds_up_nothing_more),
        cmocka_unit_test(after_a_takeover_it_waits_for_the_successors_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
