/* Hosts that get SIGKILL. */
#include "real/inquiry.h"

static void assert_only_confirmed(const troupe *all) {
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        assert_int_equal(each->told[BATON_OUTCOME_PROVISIONAL], 0);
        assert_int_equal(each->told[BATON_OUTCOME_FAILED], 0);
        assert_int_equal(each->told[BATON_OUTCOME_UNKNOWN], 0);
    }
}

TROUPE_TEST(a_session_outlives_each_host_down_to_the_last_player) {
    gather(all, 5);
    for (size_t alive = 5; alive > 2; alive--) {
        kill_peer(all, host_of(all));
        await_order(all);
    }
    assert_only_confirmed(all);

    /* One of two is no majority. */
    const peer *last = first_heir_of(all);
    kill_peer(all, host_of(all));
    await(all, last->status.adrift && last->status.host == last->player);
    await(all, last->told[BATON_OUTCOME_PROVISIONAL] > 0);
    assert_nothing_confirmed_is_lost(all);
}

TROUPE_TEST(the_second_heir_takes_over_when_the_first_dies_with_the_host) {
    gather(all, 5);
    peer *host = host_of(all);
    peer *heir = first_heir_of(all);
    kill_peer(all, host);
    kill_peer(all, heir);
    await_order(all);
    assert_nothing_confirmed_is_lost(all);
    assert_only_confirmed(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        troupe_test(a_session_outlives_each_host_down_to_the_last_player),
        troupe_test(the_second_heir_takes_over_when_the_first_dies_with_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
