/* A timer is named by its place in the market's ledger, past every order. That place holds the run
 * in which it was set, and then FIRED. */
#include "timers.h"

#include "session/state.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FIRED = -1,
    NAME_BYTES = 24
};

static void enter(const peer *leader, size_t place, int64_t state) {
    baton_value key = {.kind = BATON_KIND_INT, .as.integer = (int64_t)place};
    baton_value value = {.kind = BATON_KIND_INT, .as.integer = state};
    assert_ok(baton_map_set(world_of(leader), BATON_SHARED, leader->party->market.ledger, &key,
                            &value, 1));
}

static int64_t run_of(const peer *leader) {
    return (int64_t)bt_record_number(&leader->session->books, BT_RECORD_RUN);
}

void timers_set(swarm *self, const peer *leader) {
    char name[NAME_BYTES];
    size_t place = MARKET_MAX_ORDERS + self->timer_count++;
    (void)snprintf(name, sizeof name, "%zu", place);
    assert_ok(baton_set_timer(leader->session, name, between(self, 0, 4000000)));
    enter(leader, place, run_of(leader));
}

void timers_on_fired(const peer *leader, const char *name) {
    size_t place = strtoul(name, NULL, 10);
    assert_int_equal(times_run(&leader->party->market, leader->session, place), run_of(leader));
    enter(leader, place, FIRED);
}

void timers_check(const swarm *self, const peer *leader) {
    for (size_t place = MARKET_MAX_ORDERS; place < MARKET_MAX_ORDERS + self->timer_count; place++) {
        char name[NAME_BYTES];
        uint64_t left_us;
        (void)snprintf(name, sizeof name, "%zu", place);
        bool waiting = baton_timer_left(leader->session, name, &left_us) == BATON_OK;
        assert_int_equal(waiting,
                         times_run(&self->all->market, leader->session, place) == run_of(leader));
    }
}
