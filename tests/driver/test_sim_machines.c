/* Simulated machines: their addresses, clocks and randomness, and the simulator's memory. */
#include "driver/post.h"
#include "driver/trio.h"
#include "support/check.h"
#include "support/counting_allocator.h"

static const baton_conditions rough = {.size = sizeof rough,
                                       .delay_us = 20000,
                                       .jitter_us = 9000,
                                       .loss = 0.1,
                                       .duplication = 0.1,
                                       .reordering = 0.1,
                                       .bandwidth_bytes_per_s = 70001};

TEST(a_machine_is_dialled_by_its_address_text) {
    trio net = trio_from((baton_sim_config){0});
    char text[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(net.sim, B, PORT, text, sizeof text);
    assert_address_is(address_of(net.at[B]), text);
    post(net.at[A], resolved(net.at[A], text), 0, 1, 4);
    assert_int_equal(trio_count_after(&net, 0, B), 1);
    assert_address_is(resolved(net.at[C], "localhost:5"), "10.0.0.3:5");
    assert_string_equal(baton_sim_address_text(net.sim, 9, PORT, text, sizeof text), "no address");

    baton_address address;
    size_t count;
    assert_fails(baton_transport_resolve(net.at[A], "host.test:5", &address, 1, &count),
                 BATON_ERROR_NOT_FOUND, "no names");
    assert_fails(baton_transport_resolve(net.at[A], "10.0.0.2", &address, 1, &count),
                 BATON_ERROR_ARGUMENT, "no port");
    trio_end(&net);
}

TEST(a_port_has_one_transport_and_automatic_ports_go_round) {
    trio net = trio_from((baton_sim_config){0});
    baton_transport *other;
    assert_fails(baton_sim_open(net.sim, A, PORT, &other), BATON_ERROR_SYSTEM, "7777 is in use");
    assert_fails(baton_sim_open(net.sim, A, 70000, &other), BATON_ERROR_ARGUMENT, "70000");
    assert_fails(baton_sim_open(net.sim, 0, 0, &other), BATON_ERROR_ARGUMENT, "no machine 0");
    assert_ok(baton_sim_open(net.sim, A, 0, &other));
    baton_address first = address_of(other);
    baton_transport_close(other);
    assert_ok(baton_sim_open(net.sim, A, 0, &other));
    post(net.at[B], first, 0, 1, 4);
    post(net.at[B], address_of(other), 0, 2, 4);
    assert_int_equal(collect(other, NULL, 0), 2);
    assert_int_equal(trio_counters(&net).dropped_unreachable, 1);
    baton_transport_close(other);
    trio_end(&net);
}

TEST(clocks_have_their_own_origins_and_drift_and_waiting_takes_no_time) {
    trio net = trio_from((baton_sim_config){0});
    baton_sim_advance(net.sim, 999);
    uint64_t a_us = baton_transport_now_us(net.at[A]);
    uint64_t b_us = baton_transport_now_us(net.at[B]);
    assert_int_not_equal(a_us, b_us);
    assert_ok(baton_sim_set_drift(net.sim, B, -100));
    assert_fails(baton_sim_set_drift(net.sim, B, -1000000), BATON_ERROR_ARGUMENT, "-1000000");
    baton_transport_wait(net.at[A], UINT64_MAX);
    baton_sim_advance(net.sim, 2500000);
    assert_int_equal(baton_transport_now_us(net.at[A]) - a_us, 2500000);
    assert_int_equal(baton_transport_now_us(net.at[B]) - b_us, 2499750);
    baton_sim_advance(net.sim, UINT64_MAX);
    assert_true(baton_transport_now_us(net.at[A]) > a_us + 2500000);
    trio_end(&net);
}

TEST(no_two_transports_have_the_same_randomness) {
    trio net = trio_from((baton_sim_config){0});
    uint8_t bytes[3][13];
    baton_transport_random(net.at[A], bytes[0], sizeof bytes[0]);
    baton_transport_random(net.at[B], bytes[1], sizeof bytes[1]);
    baton_transport_close(net.at[A]);
    assert_ok(baton_sim_open(net.sim, A, PORT, &net.at[A]));
    baton_transport_random(net.at[A], bytes[2], sizeof bytes[2]);
    assert_memory_not_equal(bytes[0], bytes[1], sizeof bytes[0]);
    assert_memory_not_equal(bytes[0], bytes[2], sizeof bytes[0]);
    trio_end(&net);
}

/* A hash of when each of A's datagrams reaches B, on B's clock. */
static uint64_t hash_of_run(uint64_t seed, bool with_other_traffic) {
    trio net = trio_from((baton_sim_config){.seed = seed, .conditions = &rough});
    uint64_t hash = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        uint8_t length;
        baton_transport_random(net.at[A], &length, 1);
        post(net.at[A], address_of(net.at[B]), i, 1, 4U + length);
        if (with_other_traffic) trio_post(&net, A, C, 1, 4);
        baton_sim_advance(net.sim, 2000);
        for (baton_datagram got; baton_transport_receive(net.at[B], &got, 1);) {
            hash = hash * 1000003 + number_of(&got) + baton_transport_now_us(net.at[B]);
        }
    }
    trio_end(&net);
    return hash;
}

TEST(a_seed_gives_one_run_whatever_the_platform_and_the_other_traffic) {
    assert_int_equal(hash_of_run(7, false), UINT64_C(0x287A4A136228D38B));
    assert_int_equal(hash_of_run(7, true), hash_of_run(7, false));
    assert_int_not_equal(hash_of_run(8, false), hash_of_run(7, false));
}

TEST(steady_traffic_allocates_nothing) {
    counting_allocator counter;
    counting_allocator_start(&counter);
    trio net = trio_from((baton_sim_config){.allocator = &counter.allocator, .conditions = &rough});
    trio_post(&net, A, B, 200, 4);
    trio_count_after(&net, 1000000, B);
    size_t calls = counter.calls;
    for (int i = 0; i < 2000; i++) {
        trio_post(&net, A, B, 1, 4);
        trio_count_after(&net, 1000, B);
    }
    assert_int_equal(counter.calls, calls);
    trio_end(&net);
    assert_int_equal(counter.live, 0);
}

static baton_result use_everything(baton_sim *sim, baton_transport **transport) {
    static const uint32_t times_ms[] = {1};
    baton_capacity_trace trace = {.size = sizeof trace, .times_ms = times_ms, .count = 1};
    baton_machine machine;
    baton_result result = baton_sim_add_machine(sim, &machine);
    if (!result) result = baton_sim_add_machine(sim, &machine);
    if (!result) result = baton_sim_set_uplink(sim, A, &trace);
    if (!result) result = baton_sim_cut(sim, B, A);
    if (!result) result = baton_sim_open(sim, A, PORT, transport);
    if (result) return result;
    baton_datagram datagram = numbered(resolved(*transport, "10.0.0.2:1"), 0, 4);
    result = baton_sim_inject(sim, &datagram, 0);
    baton_transport_send(*transport, &datagram, 1);
    baton_sim_counters counters = {.size = sizeof counters};
    assert_ok(baton_sim_get_counters(sim, &counters));
    return counters.dropped_at_limit ? BATON_ERROR_MEMORY : result;
}

TEST(each_allocation_may_fail_and_a_transport_may_outlive_its_simulator) {
    for (size_t refuse_at = 1;; refuse_at++) {
        counting_allocator counter;
        counting_allocator_start(&counter);
        counter.refuse_at = refuse_at;
        baton_sim_config config = {.size = sizeof config, .allocator = &counter.allocator};
        baton_sim *sim = NULL;
        baton_transport *transport = NULL;
        baton_result result = baton_sim_create(&config, &sim);
        if (!result) result = use_everything(sim, &transport);
        baton_sim_destroy(sim);
        assert_int_equal(collect(transport, NULL, 0), 0);
        baton_transport_close(transport);
        assert_int_equal(counter.live, 0);
        assert_int_equal(result, counter.calls < refuse_at ? BATON_OK : BATON_ERROR_MEMORY);
        if (result == BATON_OK) break;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_machine_is_dialled_by_its_address_text),
        cmocka_unit_test(a_port_has_one_transport_and_automatic_ports_go_round),
        cmocka_unit_test(clocks_have_their_own_origins_and_drift_and_waiting_takes_no_time),
        cmocka_unit_test(no_two_transports_have_the_same_randomness),
        cmocka_unit_test(a_seed_gives_one_run_whatever_the_platform_and_the_other_traffic),
        cmocka_unit_test(steady_traffic_allocates_nothing),
        cmocka_unit_test(each_allocation_may_fail_and_a_transport_may_outlive_its_simulator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
