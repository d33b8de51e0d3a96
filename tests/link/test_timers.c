/* The heap of timers, against a plain search. */
#include "link/timers.h"
#include "support/check.h"

#include <baton/maths.h>

enum {
    TIMERS = 50
};

TEST(the_earliest_is_found_however_timers_are_added_set_and_removed) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_timers timers = {0};
    bt_timer each[TIMERS];
    bool added[TIMERS] = {false};
    baton_random random;
    baton_random_seed(&random, 1);
    for (size_t step = 0; step < 20000; step++) {
        size_t at = (size_t)baton_random_below(&random, TIMERS);
        if (!added[at]) {
            assert_true(bt_timers_reserve(&allocator, &timers));
            bt_timers_add(&timers, &each[at], (struct bt_link *)&each[at]);
            added[at] = true;
        } else if (step % 5 == 0) {
            bt_timers_remove(&timers, &each[at]);
            added[at] = false;
        } else {
            bt_timers_set(&timers, &each[at], baton_random_below(&random, 200));
        }
        uint64_t earliest_us = UINT64_MAX;
        for (size_t i = 0; i < TIMERS; i++) {
            if (added[i] && each[i].due_us < earliest_us) earliest_us = each[i].due_us;
        }
        assert_int_equal(bt_timers_next_us(&timers), earliest_us);
        const bt_timer *due = (const bt_timer *)bt_timers_due(&timers, 10);
        assert_true(due ? due->due_us == earliest_us && earliest_us <= 10 : earliest_us > 10);
    }
    bt_timers_free(&allocator, &timers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_earliest_is_found_however_timers_are_added_set_and_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
