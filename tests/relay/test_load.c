/* A load against a relay, and both with each of their allocations refused in turn. */
#include "plaza.h"

#include "support/counting_allocator.h"

#include <baton/relay_load.h>

#include <string.h>

enum {
    MEMBERS = 3
};

typedef struct trial {
    plaza *p;
    baton_transport *transports[MEMBERS];
    baton_relay_load *load;
} trial;

static baton_result start(trial *t, uint32_t lobbies, const baton_allocator *allocator) {
    for (size_t i = 0; i < MEMBERS; i++) {
        baton_machine machine;
        assert_ok(baton_sim_add_machine(t->p->sim, &machine));
        assert_ok(baton_sim_open(t->p->sim, machine, 0, &t->transports[i]));
    }
    baton_relay_load_config config = {
        sizeof config, allocator, t->transports, t->p->tether.relay.address,
        "k1",          MEMBERS,   lobbies};
    return baton_relay_load_create(&config, &t->load);
}

static baton_result fill(const trial *t) {
    baton_result result = BATON_PENDING;
    for (int i = 0; i < 3000 && result == BATON_PENDING; i++) {
        result = baton_relay_load_step(t->load);
        plaza_run_ms(t->p, PLAZA_STEP_MS);
    }
    return result;
}

static baton_relay_load_report exchange(const trial *t, size_t count) {
    assert_ok(baton_relay_load_send(t->load, count, BATON_MAX_DATAGRAM_BYTES));
    plaza_run_ms(t->p, 100);
    assert_ok(baton_relay_load_step(t->load));
    baton_relay_load_report report = {.size = sizeof report};
    assert_ok(baton_relay_load_get_report(t->load, &report));
    return report;
}

static void finish(trial *t) {
    baton_relay_load_destroy(t->load);
    for (size_t i = 0; i < MEMBERS; i++) baton_transport_close(t->transports[i]);
    plaza_close(t->p);
}

static bool spoil(void *context, baton_machine from, baton_machine to,
                  const baton_datagram *datagram) {
    const plaza *p = context;
    if (from != p->machine || !to || !bt_is_forwarded(datagram)) return true;
    baton_datagram spoilt = *datagram;
    spoilt.data[spoilt.length - 1] ^= 1;
    assert_ok(baton_sim_inject(p->sim, &spoilt, 0));
    return false;
}

TEST(a_load_gets_back_what_it_sent_and_notices_damage) {
    trial t = {plaza_open((baton_relay_config){0}, 0), {0}, NULL};
    assert_ok(start(&t, 10, NULL));
    assert_fails(baton_relay_load_send(t.load, 1, 100), BATON_ERROR_STATE, "0 of the load's 10");
    assert_ok(fill(&t));
    assert_fails(baton_relay_load_send(t.load, 1, 1201), BATON_ERROR_ARGUMENT, "not 1201");
    exchange(&t, 7);
    baton_relay_load_report report = exchange(&t, 193);
    char key[BATON_KEY_TEXT_BYTES];
    assert_string_equal(report.relay_key, baton_relay_key(t.p->relay, key));
    assert_true(report.placed == 30 && report.received == 200 && report.damaged == 0);

    baton_sim_set_tap(t.p->sim, spoil, t.p);
    report = exchange(&t, 5);
    assert_true(report.sent == 205 && report.received == 200 && report.damaged == 5);
    finish(&t);
}

TEST(a_load_that_meets_a_limit_gives_the_relays_sentence) {
    trial t = {plaza_open((baton_relay_config){0}, 0), {0}, NULL};
    assert_ok(start(&t, 11, NULL));
    assert_fails(fill(&t), BATON_ERROR_DENIED, "10 lobbies a minute");
    finish(&t);
}

static bool worked(baton_result result) {
    assert_true(result == BATON_OK || result == BATON_ERROR_MEMORY);
    return result == BATON_OK;
}

static bool start_starved_relay(plaza *p, const baton_allocator *allocator) {
    baton_relay_destroy(p->relay);
    p->relay = NULL;
    p->config.allocator = allocator;
    return worked(baton_relay_create(&p->config, &p->relay)) &&
           worked(baton_relay_set_game_keys(p->relay, "dash k1", strlen("dash k1"))) &&
           worked(plaza_reserve(p, "WORLD", 70));
}

TEST(a_relay_that_is_refused_memory_says_so_and_goes_on) {
    counting_allocator counter = {0};
    for (size_t refused = 1; counter.calls + 1 >= refused; refused++) {
        counting_allocator_start(&counter);
        counter.refuse_at = refused;
        trial t = {plaza_open((baton_relay_config){0}, 0), {0}, NULL};
        assert_ok(start(&t, 1, NULL));
        if (start_starved_relay(t.p, &counter.allocator)) {
            if (fill(&t) == BATON_OK) {
                assert_int_equal(exchange(&t, MEMBERS).received, MEMBERS);
            } else {
                assert_contains(baton_error_text(), "short of memory");
                t.p->tether.game_key = "k1";
                assert_true(plaza_host(t.p, 0)->status->hosting);
            }
        }
        finish(&t);
        assert_int_equal(counter.live, 0);
    }
}

TEST(members_that_are_refused_memory_say_so_or_recover) {
    counting_allocator counter = {0};
    for (size_t refused = 1; counter.calls + 1 >= refused; refused++) {
        counting_allocator_start(&counter);
        counter.refuse_at = refused;
        trial t = {plaza_open((baton_relay_config){0}, 0), {0}, NULL};
        if (worked(start(&t, 1, &counter.allocator))) {
            if (fill(&t) == BATON_OK) {
                assert_int_equal(exchange(&t, MEMBERS).received, MEMBERS);
            } else {
                assert_contains(baton_error_text(), "out of memory");
            }
        }
        finish(&t);
        assert_int_equal(counter.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_gets_back_what_it_sent_and_notices_damage),
        cmocka_unit_test(a_load_that_meets_a_limit_gives_the_relays_sentence),
        cmocka_unit_test(a_relay_that_is_refused_memory_says_so_and_goes_on),
        cmocka_unit_test(members_that_are_refused_memory_say_so_or_recover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
