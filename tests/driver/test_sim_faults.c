/* Partitions, pauses, crashes, changes of address, and the tap. */
#include "driver/post.h"
#include "driver/trio.h"
#include "support/check.h"

TEST(a_partition_separates_its_sides_until_healed) {
    trio net = trio_under((baton_conditions){.delay_us = 1000});
    trio_post(&net, A, C, 1, 4);
    assert_ok(baton_sim_partition(net.sim, (baton_machine[]){A, B}, 2));
    assert_int_equal(trio_count_after(&net, 1000, C), 0);
    assert_true(trio_reaches(&net, A, B));
    assert_false(trio_reaches(&net, C, A));
    assert_fails(baton_sim_partition(net.sim, (baton_machine[]){A, 9}, 2), BATON_ERROR_ARGUMENT,
                 "machine 9");
    assert_true(trio_reaches(&net, A, B));
    assert_ok(baton_sim_partition(net.sim, (baton_machine[]){A}, 1));
    assert_false(trio_reaches(&net, A, B));
    assert_false(trio_reaches(&net, B, C));

    trio_post(&net, A, C, 1, 4);
    baton_sim_heal(net.sim);
    assert_int_equal(trio_count_after(&net, 1000, C), 0);
    assert_true(trio_reaches(&net, A, C));
    trio_end(&net);
}

TEST(a_cut_stops_one_direction) {
    static const baton_machine cuts[][2] = {
        {A, B}, {A, BATON_ANY_MACHINE}, {BATON_ANY_MACHINE, B}, {0, 0}};
    trio net = trio_from((baton_sim_config){0});
    for (size_t i = 0; i < 4; i++) {
        baton_machine from = cuts[i][0];
        baton_machine to = cuts[i][1];
        assert_ok(baton_sim_cut(net.sim, from, to));
        assert_false(trio_reaches(&net, A, B));
        assert_int_equal(trio_reaches(&net, B, A), from || to);
        assert_int_equal(trio_reaches(&net, A, C), to != BATON_ANY_MACHINE);
        assert_int_equal(trio_reaches(&net, C, B), from != BATON_ANY_MACHINE);
        baton_sim_heal(net.sim);
        assert_true(trio_reaches(&net, A, B));
    }
    trio_end(&net);
}

TEST(a_paused_machine_keeps_time_and_its_oldest_datagrams) {
    trio net = trio_from((baton_sim_config){.socket_buffer_datagrams = 3});
    uint64_t before_us = baton_transport_now_us(net.at[B]);
    assert_ok(baton_sim_pause(net.sim, B));
    assert_false(baton_sim_is_running(net.sim, B));
    trio_post(&net, A, B, 5, 4);
    baton_sim_advance(net.sim, 700);
    assert_ok(baton_sim_resume(net.sim, B));
    assert_true(baton_sim_is_running(net.sim, B));
    assert_int_equal(baton_transport_now_us(net.at[B]) - before_us, 700);
    uint32_t numbers[3] = {0};
    assert_int_equal(collect(net.at[B], numbers, 3), 3);
    assert_int_equal(numbers[2], 2);
    assert_int_equal(trio_counters(&net).dropped_buffer_full, 2);
    trio_end(&net);
}

TEST(a_crash_kills_transports_for_good_and_a_restart_frees_their_ports) {
    trio net = trio_under((baton_conditions){.delay_us = 1000});
    trio_post(&net, B, A, 1, 4);
    baton_sim_advance(net.sim, 1000);
    trio_post(&net, A, B, 1, 4);
    assert_fails(baton_sim_restart(net.sim, A), BATON_ERROR_STATE, "has not crashed");
    assert_ok(baton_sim_crash(net.sim, A));
    assert_false(baton_sim_is_running(net.sim, A));
    assert_int_equal(trio_count_after(&net, 1000, A), 0);
    assert_int_equal(trio_count_after(&net, 0, B), 1);

    baton_transport *dead = net.at[A];
    assert_fails(baton_sim_open(net.sim, A, PORT, &net.at[A]), BATON_ERROR_STATE, "crashed");
    assert_fails(baton_sim_resume(net.sim, A), BATON_ERROR_STATE, "crashed");
    assert_ok(baton_sim_restart(net.sim, A));
    assert_false(trio_reaches(&net, A, B));
    assert_false(trio_reaches(&net, B, A));
    assert_ok(baton_sim_open(net.sim, A, PORT, &net.at[A]));
    baton_transport_close(dead);
    assert_true(trio_reaches(&net, B, A));
    trio_end(&net);
}

TEST(a_machine_that_moves_loses_what_is_bound_for_its_old_address) {
    trio net = trio_under((baton_conditions){.delay_us = 1000});
    baton_address old = address_of(net.at[A]);
    post(net.at[B], old, 0, 1, 4);
    assert_ok(baton_sim_change_address(net.sim, A));
    post(net.at[B], old, 1, 1, 4);
    trio_post(&net, A, B, 1, 4);
    assert_int_equal(trio_count_after(&net, 1000, A), 0);
    baton_datagram got;
    assert_int_equal(baton_transport_receive(net.at[B], &got, 1), 1);
    assert_address_is(got.peer, "10.1.0.1:7777");
    post(net.at[B], got.peer, 2, 1, 4);
    assert_int_equal(trio_count_after(&net, 1000, A), 1);
    trio_end(&net);
}

static bool drop_odd_and_replay_even(void *sim, baton_machine from, baton_machine to,
                                     const baton_datagram *datagram) {
    assert_int_equal(from, A);
    assert_int_equal(to, B);
    assert_address_is(datagram->local, "10.0.0.1:7777");
    if (number_of(datagram) % 2) return false;
    assert_ok(baton_sim_inject(sim, datagram, 5000));
    return true;
}

TEST(a_tap_drops_and_replays_and_an_injection_passes_a_cut) {
    trio net = trio_from((baton_sim_config){0});
    baton_sim_set_tap(net.sim, drop_odd_and_replay_even, net.sim);
    trio_post(&net, A, B, 4, 4);
    assert_int_equal(trio_count_after(&net, 4999, B), 2);
    assert_ok(baton_sim_cut(net.sim, A, B));
    baton_sim_advance(net.sim, 1);
    baton_datagram got[3];
    assert_int_equal(baton_transport_receive(net.at[B], got, 3), 2);
    assert_int_equal(number_of(&got[1]), 2);
    assert_address_is(got[1].peer, "10.0.0.1:7777");
    trio_end(&net);
}

static bool crash_on_second(void *sim, baton_machine from, baton_machine to,
                            const baton_datagram *datagram) {
    (void)to;
    if (number_of(datagram) == 1) assert_ok(baton_sim_crash(sim, from));
    return true;
}

TEST(a_tap_can_crash_a_machine_in_the_middle_of_a_batch) {
    trio net = trio_from((baton_sim_config){0});
    baton_sim_set_tap(net.sim, crash_on_second, net.sim);
    baton_datagram batch[4];
    for (uint32_t i = 0; i < 4; i++) batch[i] = numbered(address_of(net.at[B]), i, 4);
    baton_transport_send(net.at[A], batch, 4);
    assert_int_equal(trio_count_after(&net, 0, B), 2);
    trio_end(&net);
}

TEST(datagrams_past_a_limit_are_dropped_and_counted) {
    trio net = trio_from((baton_sim_config){.max_datagrams = 2});
    trio_post(&net, A, B, 1, BATON_MAX_DATAGRAM_BYTES + 1);
    trio_post(&net, A, B, 3, 4);
    baton_datagram extra = numbered(address_of(net.at[B]), 0, 4);
    assert_fails(baton_sim_inject(net.sim, &extra, 0), BATON_ERROR_LIMIT, "max_datagrams");
    extra.length = 5000;
    assert_fails(baton_sim_inject(net.sim, &extra, 0), BATON_ERROR_ARGUMENT, "5000 bytes");
    assert_int_equal(trio_count_after(&net, 0, B), 2);
    assert_int_equal(trio_counters(&net).dropped_at_limit, 2);
    assert_true(trio_reaches(&net, A, B));
    trio_end(&net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_partition_separates_its_sides_until_healed),
        cmocka_unit_test(a_cut_stops_one_direction),
        cmocka_unit_test(a_paused_machine_keeps_time_and_its_oldest_datagrams),
        cmocka_unit_test(a_crash_kills_transports_for_good_and_a_restart_frees_their_ports),
        cmocka_unit_test(a_machine_that_moves_loses_what_is_bound_for_its_old_address),
        cmocka_unit_test(a_tap_drops_and_replays_and_an_injection_passes_a_cut),
        cmocka_unit_test(a_tap_can_crash_a_machine_in_the_middle_of_a_batch),
        cmocka_unit_test(datagrams_past_a_limit_are_dropped_and_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
