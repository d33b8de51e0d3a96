/* Hosts that are only away: the whole process, or just the game's thread. */
#include "real/inquiry.h"

TROUPE_TEST(a_stopped_host_is_replaced_and_comes_back_in_its_own_seat) {
    gather(all, 4);
    peer *sleeper = host_of(all);
    stop_peer(sleeper);
    await_order(all);
    const peer *successor = host_of(all);

    continue_peer(sleeper);
    await_order(all);
    assert_ptr_equal(host_of(all), successor);
    assert_int_equal(sleeper->status.me, sleeper->player);
    assert_nothing_confirmed_is_lost(all);
}

TROUPE_TEST(the_pulse_carries_a_host_through_a_hitch_of_five_seconds) {
    gather(all, 3);
    const peer *host = host_of(all);
    uint64_t term = host->status.term;
    command(host, 'h');
    await(all, has_said(host, "woke"));
    await_order(all);

    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        assert_true(each == host || has_said(each, "hold"));
        assert_int_equal(each->status.term, term);
        assert_false(has_said(each, "host changed"));
        assert_false(has_said(each, "adrift"));
        assert_false(has_said(each, "player left"));
    }
    assert_nothing_confirmed_is_lost(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        troupe_test(a_stopped_host_is_replaced_and_comes_back_in_its_own_seat),
        troupe_test(the_pulse_carries_a_host_through_a_hitch_of_five_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
