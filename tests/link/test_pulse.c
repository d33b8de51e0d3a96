/* The pulse, on simulated time. */
#include "link/rig.h"

enum {
    INTERVAL_US = 100000,
    LIMIT_US = 10000000,
    LOAD_US = 120000000,
    FRAME_US = 16000,
    PULSE_KIND = 6,
    PULSE_BYTES = 29
};

typedef struct watch {
    size_t pulses;
    baton_datagram latest;
    bool drop;
} watch;

static bool see(void *context, baton_machine from, baton_machine to,
                const baton_datagram *datagram) {
    (void)from;
    (void)to;
    watch *seen = context;
    if (datagram->data[0] != PULSE_KIND) return true;
    seen->pulses++;
    seen->latest = *datagram;
    return !seen->drop;
}

/* A linked rig in which a pulses. */
static rig *watched_rig_of(rig_config config, watch *seen) {
    rig *net = linked_rig_of(config);
    *seen = (watch){0};
    baton_sim_set_tap(net->sim, see, seen);
    bt_endpoint_allow_absence(net->a->endpoint, INTERVAL_US, LIMIT_US);
    run_for_ms(net, 500);
    return net;
}

/* Resumes the node and runs its first frame. */
static void come_back(node *self) {
    assert_ok(baton_sim_resume(self->rig->sim, self->machine));
    self->next_frame_ms = 0;
    run_for_ms(self->rig, 1);
}

static void stall_for_ms(node *self, uint64_t duration_ms) {
    assert_ok(baton_sim_stall(self->rig->sim, self->machine));
    run_for_ms(self->rig, duration_ms);
    come_back(self);
}

static uint64_t ago_us(const node *self, uint64_t then_us) {
    return baton_transport_now_us(self->transport) - then_us;
}

TEST(nothing_pulses_unless_it_is_allowed_and_away) {
    watch seen;
    rig *net = watched_rig_of((rig_config){0}, &seen);
    run_for_ms(net, 3000);
    assert_int_equal(bt_endpoint_silence_us(net->a->endpoint), FRAME_US);
    stall_for_ms(net->b, 3000);
    assert_int_equal(seen.pulses, 0);
    assert_int_equal(info_of(net->a).pulsed_us, 0);
    assert_in_range(bt_endpoint_silence_us(net->b->endpoint), 3000000, 3000000 + FRAME_US);
    rig_destroy(net);
}

TEST(a_stalled_machine_is_heard_for_longer_than_the_timeout) {
    watch seen;
    rig *net = watched_rig_of((rig_config){.delay_ms = 30, .timeout_ms = 1000}, &seen);
    stall_for_ms(net->a, 5050);
    assert_int_equal(seen.pulses, 50);
    assert_int_equal(seen.latest.length, PULSE_BYTES);
    assert_int_equal(bt_endpoint_silence_us(net->a->endpoint), INTERVAL_US);
    bt_link_info info = info_of(net->b);
    assert_in_range(ago_us(net->b, info.pulsed_us), 0, INTERVAL_US + FRAME_US);
    assert_int_equal(info.heard_us, info.pulsed_us);
    run_for_ms(net, 3000);
    assert_int_equal(seen.pulses, 50);
    assert_int_equal(net->a->closed + net->b->closed + dropped_by(net->b), 0);
    rig_destroy(net);
}

TEST(pulses_stop_at_the_limit_and_the_rest_is_silence) {
    watch seen;
    rig *net = watched_rig_of((rig_config){.timeout_ms = 2000}, &seen);
    stall_for_ms(net->a, 13000);
    assert_int_equal(seen.pulses, LIMIT_US / INTERVAL_US);
    assert_in_range(bt_endpoint_silence_us(net->a->endpoint), 3000000, 3000000 + FRAME_US);
    assert_int_equal(net->b->close_code, BT_CLOSE_TIMED_OUT);
    rig_destroy(net);
}

TEST(a_load_that_is_declared_needs_no_frame_after_it) {
    watch seen;
    rig *net = watched_rig_of((rig_config){.loss = 0.1}, &seen);
    bt_endpoint_allow_absence(net->a->endpoint, INTERVAL_US, LOAD_US);
    stall_for_ms(net->a, 119000);
    assert_ok(send_numbered(net->a, 0, 20));
    run_until(net, &net->b->messages, 1, 1000);
    assert_int_equal(net->a->closed + net->b->closed, 0);
    rig_destroy(net);
}

TEST(a_pause_in_a_stall_is_not_covered) {
    watch seen;
    rig *net = watched_rig_of((rig_config){0}, &seen);
    assert_ok(baton_sim_stall(net->sim, net->a->machine));
    run_for_ms(net, 1000);
    assert_ok(baton_sim_pause(net->sim, net->a->machine));
    run_for_ms(net, 2000);
    assert_int_equal(seen.pulses, 10);
    stall_for_ms(net->a, 1000);
    assert_in_range(bt_endpoint_silence_us(net->a->endpoint), 2000000, 2000000 + INTERVAL_US);
    run_for_ms(net, 20);
    assert_int_equal(bt_endpoint_silence_us(net->a->endpoint), FRAME_US);
    rig_destroy(net);
}

TEST(a_stop_just_after_the_clock_was_read_is_reported_with_its_gap) {
    watch seen;
    rig *net = watched_rig_of((rig_config){0}, &seen);
    uint64_t read_us = baton_transport_now_us(net->a->transport);
    baton_sim_advance(net->sim, 3000000);
    bt_endpoint_receive(net->a->endpoint, read_us);
    bt_endpoint_receive(net->a->endpoint, read_us + 3000000);
    assert_int_equal(bt_endpoint_silence_us(net->a->endpoint), 3000000);
    rig_destroy(net);
}

TEST(a_covered_absence_is_not_held_against_a_peer_that_was_not_heard) {
    watch seen;
    rig *net = watched_rig_of((rig_config){.timeout_ms = 2000}, &seen);
    assert_ok(baton_sim_cut(net->sim, net->b->machine, net->a->machine));
    stall_for_ms(net->a, 8000);
    baton_sim_heal(net->sim);
    assert_true(ago_us(net->a, info_of(net->a).heard_us) >= 8000000);
    run_for_ms(net, 5000);
    assert_int_equal(net->a->closed + net->b->closed, 0);

    assert_ok(baton_sim_crash(net->sim, net->b->machine));
    assert_in_range(run_until(net, &net->a->closed, 1, 2100), 1700, 2100);
    rig_destroy(net);
}

TEST(a_game_whose_frames_are_all_slow_still_loses_a_dead_peer) {
    watch seen;
    rig *net = watched_rig_of((rig_config){.timeout_ms = 2000}, &seen);
    assert_ok(baton_sim_crash(net->sim, net->b->machine));
    for (size_t frame = 0; frame < 8; frame++) stall_for_ms(net->a, 1000);
    assert_int_equal(net->a->close_code, BT_CLOSE_TIMED_OUT);
    rig_destroy(net);
}

static void deliver(rig *net, const baton_datagram *datagram) {
    assert_ok(baton_sim_inject(net->sim, datagram, 0));
    run_for_ms(net, 20);
}

TEST(only_a_new_and_untouched_pulse_is_heard) {
    watch seen;
    rig *net = watched_rig_of((rig_config){0}, &seen);
    seen.drop = true;
    stall_for_ms(net->a, 150);
    baton_datagram older = seen.latest;
    stall_for_ms(net->a, 150);
    for (size_t at = 0; at < PULSE_BYTES; at++) {
        baton_datagram altered = seen.latest;
        altered.data[at] ^= 0x10;
        deliver(net, &altered);
        altered = seen.latest;
        altered.length = at ? (uint32_t)at : PULSE_BYTES + 1;
        deliver(net, &altered);
    }
    assert_int_equal(dropped_by(net->b), 2 * PULSE_BYTES);
    assert_int_equal(info_of(net->b).pulsed_us, 0);

    deliver(net, &seen.latest);
    uint64_t pulsed_us = info_of(net->b).pulsed_us;
    assert_int_not_equal(pulsed_us, 0);
    deliver(net, &seen.latest);
    deliver(net, &older);
    assert_int_equal(counters_of(net->b)->dropped_replayed, 2);
    assert_int_equal(info_of(net->b).pulsed_us, pulsed_us);
    rig_destroy(net);
}

TEST(pulses_follow_a_change_of_address_at_either_end) {
    watch seen;
    rig *net = watched_rig_of((rig_config){.delay_ms = 10}, &seen);
    assert_ok(baton_sim_change_address(net->sim, net->b->machine));
    run_for_ms(net, 2000);
    assert_ok(baton_sim_change_address(net->sim, net->a->machine));
    stall_for_ms(net->a, 1000);
    assert_in_range(ago_us(net->b, info_of(net->b).pulsed_us), 0, INTERVAL_US + FRAME_US);
    rig_destroy(net);
}

TEST(only_open_links_pulse) {
    watch seen;
    rig *net = watched_rig_of((rig_config){.nodes = 4}, &seen);
    bt_link_id first = net->a->link;
    dial(net->a, &net->nodes[2]);
    run_until(net, &net->nodes[2].opened, 1, 1000);
    assert_ok(baton_sim_crash(net->sim, net->nodes[3].machine));
    dial(net->a, &net->nodes[3]);
    stall_for_ms(net->a, 1050);
    assert_int_equal(seen.pulses, 20);
    bt_link_close(net->a->endpoint, first, BT_CLOSE_FIRST_OWN, "done.");
    stall_for_ms(net->a, 1050);
    assert_int_equal(seen.pulses, 30);
    assert_int_equal(seen.latest.peer.bytes[3], net->nodes[2].machine);

    bt_endpoint_destroy(net->a->endpoint);
    net->a->endpoint = NULL;
    baton_transport_allow_absence(net->a->transport, INTERVAL_US, LIMIT_US, 0);
    assert_ok(baton_sim_stall(net->sim, net->a->machine));
    run_for_ms(net, 1000);
    assert_int_equal(seen.pulses, 30);
    rig_destroy(net);
}

static void assert_estimates_hold(const node *self, const bt_link_info *before) {
    bt_link_info now = info_of(self);
    assert_in_range(now.round_trip_us, 60000, before->round_trip_us + FRAME_US);
    assert_in_range(now.rate_bytes_per_s, before->rate_bytes_per_s * 3 / 4, UINT32_MAX);
}

TEST(hitches_leave_the_round_trip_alone_at_both_ends) {
    watch seen;
    rig *net = watched_rig_of((rig_config){.delay_ms = 30}, &seen);
    run_for_ms(net, 10000);
    bt_link_info before[] = {info_of(net->a), info_of(net->b)};
    for (size_t hitch = 0; hitch < 10; hitch++) {
        assert_ok(send_numbered(net->a, 0, 20));
        assert_ok(send_numbered(net->b, UNRELIABLE, 20));
        run_for_ms(net, 17);
        stall_for_ms(net->a, 700);
        run_for_ms(net, 100);
        assert_estimates_hold(net->a, &before[0]);
        assert_estimates_hold(net->b, &before[1]);
    }
    rig_destroy(net);
}

TEST(a_transfer_keeps_its_rate_through_a_hitch_at_either_end) {
    for (size_t sender = 0; sender < 2; sender++) {
        watch seen;
        rig *net =
            watched_rig_of((rig_config){.delay_ms = 30, .bandwidth_bytes_per_s = 400000}, &seen);
        node *from = &net->nodes[sender];
        const node *to = &net->nodes[1 - sender];
        for (size_t i = 0; i < 300; i++) assert_ok(send_numbered(from, 3, 10000));
        run_for_ms(net, 3000);
        bt_link_info before = info_of(from);
        stall_for_ms(net->a, 8000);
        size_t messages = to->messages;
        run_for_ms(net, 2000);
        assert_in_range(to->messages - messages, 65, 100);
        assert_in_range(info_of(from).rate_bytes_per_s, before.rate_bytes_per_s * 3 / 4,
                        before.rate_bytes_per_s * 5 / 4);
        rig_destroy(net);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_pulses_unless_it_is_allowed_and_away),
        cmocka_unit_test(a_stalled_machine_is_heard_for_longer_than_the_timeout),
        cmocka_unit_test(pulses_stop_at_the_limit_and_the_rest_is_silence),
        cmocka_unit_test(a_load_that_is_declared_needs_no_frame_after_it),
        cmocka_unit_test(a_pause_in_a_stall_is_not_covered),
        cmocka_unit_test(a_stop_just_after_the_clock_was_read_is_reported_with_its_gap),
        cmocka_unit_test(a_covered_absence_is_not_held_against_a_peer_that_was_not_heard),
        cmocka_unit_test(a_game_whose_frames_are_all_slow_still_loses_a_dead_peer),
        cmocka_unit_test(only_a_new_and_untouched_pulse_is_heard),
        cmocka_unit_test(pulses_follow_a_change_of_address_at_either_end),
        cmocka_unit_test(only_open_links_pulse),
        cmocka_unit_test(hitches_leave_the_round_trip_alone_at_both_ends),
        cmocka_unit_test(a_transfer_keeps_its_rate_through_a_hitch_at_either_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
