/* Cuts between network namespaces that stop only one direction. */
#include "real/inquiry.h"
#include "real/network.h"

TROUPE_TEST(an_heir_that_alone_cannot_hear_the_host_does_not_depose_it) {
    gather_on_network(all, 3);
    const peer *host = host_of(all);
    peer *heir = first_heir_of(all);
    uint64_t term = host->status.term;
    cut(all, host, heir);
    heir->away = true;
    await(all, has_said(heir, "hold"));
    await_order(all);

    heal(all);
    await_order(all);
    assert_ptr_equal(host_of(all), host);
    assert_int_equal(host->status.term, term);
    assert_nothing_confirmed_is_lost(all);
}

static void assert_host_is_replaced(troupe *all, bool deaf) {
    gather_on_network(all, 3);
    peer *host = host_of(all);
    host->away = true;
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        if (each != host) cut(all, deaf ? each : host, deaf ? host : each);
    }
    await_order(all);
    const peer *successor = host_of(all);

    heal(all);
    await_order(all);
    assert_ptr_equal(host_of(all), successor);
    assert_nothing_confirmed_is_lost(all);
}

TROUPE_TEST(a_host_that_no_one_can_hear_is_replaced) {
    assert_host_is_replaced(all, false);
}

TROUPE_TEST(a_host_that_can_hear_no_one_is_replaced) {
    assert_host_is_replaced(all, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        troupe_test(an_heir_that_alone_cannot_hear_the_host_does_not_depose_it),
        troupe_test(a_host_that_no_one_can_hear_is_replaced),
        troupe_test(a_host_that_can_hear_no_one_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
