/* Partitions between network namespaces. */
#include "real/inquiry.h"
#include "real/network.h"

TROUPE_TEST(an_unplugged_host_plays_on_adrift_and_then_yields_to_its_successor) {
    gather_on_network(all, 3);
    peer *host = host_of(all);
    unplug(all, host);
    await_order(all);
    const peer *successor = host_of(all);
    await(all, host->told[BATON_OUTCOME_PROVISIONAL] > 0);

    plug_in(all, host);
    await_order(all);
    assert_true(has_said(host, "yielded"));
    assert_ptr_equal(host_of(all), successor);
    assert_nothing_confirmed_is_lost(all);
}

TROUPE_TEST(a_host_and_its_first_heir_yield_to_the_three_that_they_were_cut_off_from) {
    gather_on_network(all, 5);
    peer *minority[] = {host_of(all), first_heir_of(all)};
    minority[0]->away = minority[1]->away = true;
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        for (size_t i = 0; i < 2 && !each->away; i++) {
            cut(all, each, minority[i]);
            cut(all, minority[i], each);
        }
    }
    await_order(all);
    const peer *successor = host_of(all);
    for (size_t i = 0; i < 2; i++) await(all, minority[i]->told[BATON_OUTCOME_PROVISIONAL] > 0);

    heal(all);
    await_order(all);
    for (size_t i = 0; i < 2; i++) assert_true(has_said(minority[i], "yielded"));
    assert_ptr_equal(host_of(all), successor);
    assert_nothing_confirmed_is_lost(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        troupe_test(an_unplugged_host_plays_on_adrift_and_then_yields_to_its_successor),
        troupe_test(a_host_and_its_first_heir_yield_to_the_three_that_they_were_cut_off_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
