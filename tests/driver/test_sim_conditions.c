/* What the simulated network does to datagrams. */
#include "driver/post.h"
#include "driver/trio.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MANY = 4000,
    SECOND_US = 1000000
};

static size_t count_out_of_order(const uint32_t *numbers, size_t count) {
    size_t falls = 0;
    for (size_t i = 1; i < count; i++) falls += numbers[i] < numbers[i - 1];
    return falls;
}

TEST(a_perfect_network_delivers_at_once_with_both_addresses) {
    trio net = trio_from((baton_sim_config){0});
    trio_post(&net, A, B, 1, BATON_MAX_DATAGRAM_BYTES);
    baton_datagram got;
    assert_int_equal(baton_transport_receive(net.at[B], &got, 1), 1);
    assert_int_equal(got.length, BATON_MAX_DATAGRAM_BYTES);
    assert_address_is(got.peer, "10.0.0.1:7777");
    assert_address_is(got.local, "10.0.0.2:7777");
    assert_int_equal(trio_counters(&net).bytes_delivered, BATON_MAX_DATAGRAM_BYTES);
    trio_end(&net);
}

TEST(a_delay_is_exact) {
    trio net = trio_under((baton_conditions){.delay_us = 50000});
    assert_true(baton_sim_next_arrival_us(net.sim) == UINT64_MAX);
    trio_post(&net, A, B, 1, 4);
    assert_int_equal(baton_sim_next_arrival_us(net.sim), 50000);
    assert_int_equal(trio_count_after(&net, 49999, B), 0);
    assert_int_equal(trio_count_after(&net, 1, B), 1);
    trio_end(&net);
}

TEST(jitter_spreads_arrivals_within_its_bounds) {
    trio net = trio_under((baton_conditions){.delay_us = 10000, .jitter_us = 4000});
    size_t early = 0;
    for (int i = 0; i < 1000; i++) {
        trio_post(&net, A, B, 1, 4);
        assert_int_equal(trio_count_after(&net, 9999, B), 0);
        size_t first_half = trio_count_after(&net, 2001, B);
        assert_int_equal(first_half + trio_count_after(&net, 2000, B), 1);
        early += first_half;
    }
    assert_in_range(early, 440, 560);
    trio_end(&net);
}

static size_t disorder_under(baton_conditions conditions) {
    trio net = trio_under(conditions);
    for (uint32_t i = 0; i < MANY; i++) {
        post(net.at[A], address_of(net.at[B]), i, 1, 4);
        baton_sim_advance(net.sim, 1000);
    }
    baton_sim_advance(net.sim, SECOND_US);
    uint32_t numbers[MANY];
    assert_int_equal(collect(net.at[B], numbers, MANY), MANY);
    trio_end(&net);
    return count_out_of_order(numbers, MANY);
}

TEST(only_reordering_changes_the_order) {
    assert_int_equal(disorder_under((baton_conditions){.jitter_us = 30000}), 0);
    assert_in_range(disorder_under((baton_conditions){.reordering = 0.1}), 300, 460);
}

TEST(loss_and_duplication_happen_at_their_rates) {
    trio net = trio_under((baton_conditions){.loss = 0.25, .duplication = 0.1});
    size_t got = 0;
    for (int i = 0; i < 100; i++) {
        trio_post(&net, A, B, 1000, 4);
        got += trio_count_after(&net, SECOND_US, B);
    }
    baton_sim_counters counters = trio_counters(&net);
    assert_in_range(counters.dropped_by_loss, 24400, 25600);
    assert_in_range(counters.duplicated, 7150, 7850);
    assert_int_equal(got, 100000 - counters.dropped_by_loss + counters.duplicated);
    trio_end(&net);
}

TEST(bandwidth_paces_and_its_queue_drops_the_tail) {
    trio net = trio_under((baton_conditions){.bandwidth_bytes_per_s = 100000, .queue_bytes = 5000});
    trio_post(&net, A, B, 8, 1000 - 28);
    assert_int_equal(trio_counters(&net).dropped_queue_full, 3);
    for (uint32_t i = 0; i < 5; i++) {
        uint32_t number = UINT32_MAX;
        assert_int_equal(trio_count_after(&net, 9999, B), 0);
        baton_sim_advance(net.sim, 1);
        assert_int_equal(collect(net.at[B], &number, 1), 1);
        assert_int_equal(number, i);
    }
    trio_end(&net);
}

static uint64_t time_to_cross_us(trio *net, baton_machine from, baton_machine to) {
    uint64_t start_us = baton_sim_now_us(net->sim);
    trio_post(net, from, to, 1, 4);
    uint64_t elapsed_us = baton_sim_next_arrival_us(net->sim) - start_us;
    assert_int_equal(trio_count_after(net, elapsed_us, to), 1);
    return elapsed_us;
}

static void set_delay(trio *net, baton_machine from, baton_machine to, uint32_t delay_us) {
    baton_conditions conditions = {.size = sizeof conditions, .delay_us = delay_us};
    assert_ok(baton_sim_set_conditions(net->sim, from, to, &conditions));
}

TEST(the_most_particular_conditions_win) {
    trio net = trio_under((baton_conditions){.delay_us = 1});
    set_delay(&net, A, B, 4);
    set_delay(&net, A, BATON_ANY_MACHINE, 3);
    set_delay(&net, BATON_ANY_MACHINE, B, 2);
    assert_int_equal(time_to_cross_us(&net, A, B), 4);
    assert_int_equal(time_to_cross_us(&net, A, C), 3);
    assert_int_equal(time_to_cross_us(&net, C, B), 2);
    assert_int_equal(time_to_cross_us(&net, B, A), 1);
    assert_int_equal(time_to_cross_us(&net, A, A), 0);
    assert_ok(baton_sim_set_conditions(net.sim, A, B, NULL));
    assert_int_equal(time_to_cross_us(&net, A, B), 3);
    trio_end(&net);
}

static baton_capacity_trace trace_of(const uint32_t *times_ms, size_t count) {
    return (baton_capacity_trace){
        .size = sizeof(baton_capacity_trace), .times_ms = times_ms, .count = count};
}

TEST(an_uplink_sends_1500_bytes_at_each_chance_and_repeats) {
    static const uint32_t times_ms[] = {10, 10, 100};
    baton_capacity_trace trace = trace_of(times_ms, 3);
    trio net = trio_from((baton_sim_config){0});
    baton_sim_advance(net.sim, 12345);
    assert_ok(baton_sim_set_uplink(net.sim, A, &trace));
    trio_post(&net, A, B, 10, 500 - 28);
    assert_int_equal(trio_count_after(&net, 9999, B), 0);
    assert_int_equal(trio_count_after(&net, 1, B), 6);
    assert_int_equal(trio_count_after(&net, 89999, B), 0);
    assert_int_equal(trio_count_after(&net, 1, B), 3);
    assert_int_equal(trio_count_after(&net, 10000, B), 1);

    baton_sim_advance(net.sim, 1);
    assert_int_equal(time_to_cross_us(&net, A, B), 89999); /* Unused chances are not saved up. */
    assert_int_equal(time_to_cross_us(&net, A, B), 0);     /* The end of a lap is still in it. */
    assert_ok(baton_sim_set_uplink(net.sim, A, NULL));
    baton_sim_advance(net.sim, 1);
    assert_int_equal(time_to_cross_us(&net, A, B), 0);
    trio_end(&net);
}

TEST(a_downlink_is_shared_by_all_senders_and_its_queue_is_bounded) {
    static const uint32_t times_ms[] = {100};
    baton_capacity_trace trace = trace_of(times_ms, 1);
    trace.start_ms = 30;
    trace.queue_bytes = 3000;
    trio net = trio_under((baton_conditions){.delay_us = 1000});
    assert_ok(baton_sim_set_downlink(net.sim, C, &trace));
    trio_post(&net, A, C, 3, 750 - 28);
    trio_post(&net, B, C, 3, 750 - 28);
    assert_int_equal(trio_count_after(&net, 69999, C), 0);
    assert_int_equal(trio_count_after(&net, 1, C), 2);
    assert_int_equal(trio_count_after(&net, SECOND_US, C), 2);
    assert_int_equal(trio_counters(&net).dropped_queue_full, 2);
    trio_end(&net);
}

/* The recording is by K. Winstein, A. Sivaraman and H. Balakrishnan (NSDI 2013). */
TEST(a_saturated_cellular_uplink_carries_what_was_recorded) {
    FILE *file = fopen(SHARED_DIRECTORY "/links/ATT-LTE-driving-2016.up", "r");
    if (!file) {
        print_message("The recordings of cellular links are absent.\n");
        skip();
        return;
    }
    static uint32_t times_ms[32768];
    size_t count = 0;
    for (char line[32]; count < 32768 && fgets(line, sizeof line, file);) {
        times_ms[count++] = (uint32_t)strtoul(line, NULL, 10);
    }
    assert_int_equal(fclose(file), 0);
    baton_capacity_trace trace = trace_of(times_ms, count);
    trace.queue_bytes = UINT32_MAX;
    trio net = trio_from((baton_sim_config){0});
    assert_ok(baton_sim_set_uplink(net.sim, A, &trace));

    trio_post(&net, A, B, 2 * (uint32_t)count, 750 - 28);
    size_t got = trio_count_after(&net, 0, B);
    size_t chances = 0;
    for (uint32_t now_ms = 100; now_ms < 120000; now_ms += 100) {
        got += trio_count_after(&net, 100000, B);
        while (chances < count && times_ms[chances] <= now_ms) chances++;
        assert_int_equal(got, 2 * chances);
    }
    assert_true(chances > 10000);
    trio_end(&net);
}

TEST(bad_conditions_and_traces_are_refused_by_name) {
    trio net = trio_from((baton_sim_config){0});
    baton_conditions conditions = {.size = sizeof conditions, .loss = 5};
    assert_fails(baton_sim_set_conditions(net.sim, A, B, &conditions), BATON_ERROR_ARGUMENT,
                 "loss is 5");
    conditions = (baton_conditions){.size = sizeof conditions, .reordering = NAN};
    assert_fails(baton_sim_set_conditions(net.sim, A, B, &conditions), BATON_ERROR_ARGUMENT,
                 "reordering");
    assert_fails(baton_sim_set_conditions(net.sim, A, 9, NULL), BATON_ERROR_ARGUMENT, "machine 9");
    static const uint32_t times_ms[] = {0, 5, 4};
    baton_capacity_trace trace = trace_of(times_ms, 3);
    assert_fails(baton_sim_set_uplink(net.sim, A, &trace), BATON_ERROR_ARGUMENT, "4 after 5");
    trace.count = 1;
    assert_fails(baton_sim_set_downlink(net.sim, A, &trace), BATON_ERROR_ARGUMENT, "above 0 ms");
    assert_true(trio_reaches(&net, A, B));
    trio_end(&net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_perfect_network_delivers_at_once_with_both_addresses),
        cmocka_unit_test(a_delay_is_exact),
        cmocka_unit_test(jitter_spreads_arrivals_within_its_bounds),
        cmocka_unit_test(only_reordering_changes_the_order),
        cmocka_unit_test(loss_and_duplication_happen_at_their_rates),
        cmocka_unit_test(bandwidth_paces_and_its_queue_drops_the_tail),
        cmocka_unit_test(the_most_particular_conditions_win),
        cmocka_unit_test(an_uplink_sends_1500_bytes_at_each_chance_and_repeats),
        cmocka_unit_test(a_downlink_is_shared_by_all_senders_and_its_queue_is_bounded),
        cmocka_unit_test(a_saturated_cellular_uplink_carries_what_was_recorded),
        cmocka_unit_test(bad_conditions_and_traces_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
