/* Full paths: how long a queue a link keeps, what rate it offers, and how two links share. */
#include "link/rig.h"

#include "base/numbers.h"

enum {
    FRAME_MS = 16,
    BULK_STREAM = 3,
    PIECE_BYTES = 16000
};

static void keep_transfer_going(node *from) {
    while (info_of(from).queued_bytes[BULK_STREAM] < 500000) {
        static const uint8_t piece[PIECE_BYTES];
        assert_ok(
            bt_link_send_reliable(from->endpoint, from->link, BULK_STREAM, piece, PIECE_BYTES));
    }
}

/* As replication does: whatever the link offers, in messages that never wait. */
static void send_state(node *from) {
    static const uint8_t state[1000];
    size_t left = info_of(from).rate_bytes_per_s * FRAME_MS / 1000;
    for (size_t length; (length = BT_MIN(left, sizeof state)) > 0; left -= length) {
        assert_ok(bt_link_send_unreliable(from->endpoint, from->link, state, length));
    }
}

static rig *path_of(rig_config config) {
    rig *net = linked_rig_of(config);
    net->b->unnumbered = true;
    run_for_ms(net, 500);
    return net;
}

typedef struct outcome {
    uint64_t bytes_per_s, mean_round_trip_ms;
} outcome;

static outcome load_for_ms(rig *net, void (*load)(node *from), uint64_t duration_ms) {
    uint64_t before = counters_of(net->b)->bytes_received;
    uint64_t frames = duration_ms / FRAME_MS;
    uint64_t total_us = 0;
    for (uint64_t i = 0; i < frames; i++) {
        load(net->a);
        run_for_ms(net, FRAME_MS);
        total_us += info_of(net->a).round_trip_us;
    }
    uint64_t bytes = counters_of(net->b)->bytes_received - before;
    return (outcome){bytes * 1000 / duration_ms, total_us / frames / 1000};
}

static void set_bandwidth(rig *net, uint32_t bytes_per_s) {
    net->config.bandwidth_bytes_per_s = bytes_per_s;
    rig_set_loss(net, net->config.loss);
}

static const rig_config deep_buffer = {
    .delay_ms = 25, .bandwidth_bytes_per_s = 250000, .queue_bytes = 4000000};

TEST(a_long_transfer_keeps_a_short_queue_in_a_deep_buffer) {
    rig *net = path_of(deep_buffer);
    load_for_ms(net, keep_transfer_going, 40000);
    outcome late = load_for_ms(net, keep_transfer_going, 10000);
    assert_in_range(late.bytes_per_s, 220000, 250000);
    assert_in_range(late.mean_round_trip_ms, 50, 150);
    rig_destroy(net);
}

TEST(a_transfer_follows_the_bandwidth_down_and_up) {
    rig *net = path_of(deep_buffer);
    set_bandwidth(net, 1000000);
    load_for_ms(net, keep_transfer_going, 2000);
    set_bandwidth(net, 100000);
    load_for_ms(net, keep_transfer_going, 3000);
    assert_in_range(load_for_ms(net, keep_transfer_going, 2000).mean_round_trip_ms, 50, 200);
    set_bandwidth(net, 1000000);
    load_for_ms(net, keep_transfer_going, 2000);
    assert_in_range(load_for_ms(net, keep_transfer_going, 1000).bytes_per_s, 800000, 1000000);
    rig_destroy(net);
}

TEST(random_loss_does_not_pass_for_a_full_path) {
    rig_config config = deep_buffer;
    config.loss = 0.2;
    rig *net = path_of(config);
    assert_in_range(load_for_ms(net, keep_transfer_going, 8000).bytes_per_s, 160000, 250000);
    rig_destroy(net);
}

TEST(a_buffer_too_small_to_show_a_queue_is_not_flooded) {
    rig *net = path_of((rig_config){
        .delay_ms = 25, .bandwidth_bytes_per_s = 500000, .queue_bytes = 4000, .frame_ms = 1});
    load_for_ms(net, keep_transfer_going, 2000);
    uint64_t before = counters_of(net->a)->bytes_sent;
    assert_in_range(load_for_ms(net, keep_transfer_going, 4000).bytes_per_s, 400000, 500000);
    assert_in_range((counters_of(net->a)->bytes_sent - before) / 4, 400000, 600000);
    rig_destroy(net);
}

TEST(state_alone_finds_a_slow_paths_rate_and_a_faster_ones) {
    rig *net = path_of(deep_buffer);
    set_bandwidth(net, 50000);
    load_for_ms(net, send_state, 4000);
    outcome slow = load_for_ms(net, send_state, 20000);
    assert_in_range(slow.bytes_per_s, 35000, 50000);
    assert_in_range(slow.mean_round_trip_ms, 50, 200);
    set_bandwidth(net, 500000);
    load_for_ms(net, send_state, 3000);
    assert_in_range(load_for_ms(net, send_state, 2000).bytes_per_s, 350000, 500000);
    rig_destroy(net);
}

TEST(state_slows_to_a_trickle_while_no_ack_comes_and_recovers) {
    rig *net = path_of(deep_buffer);
    load_for_ms(net, send_state, 3000);
    assert_ok(baton_sim_cut(net->sim, net->a->machine, net->b->machine));
    load_for_ms(net, send_state, 1000);
    assert_in_range(info_of(net->a).rate_bytes_per_s, 1, 6144);
    baton_sim_heal(net->sim);
    load_for_ms(net, send_state, 2000);
    assert_in_range(load_for_ms(net, send_state, 2000).bytes_per_s, 150000, 250000);
    rig_destroy(net);
}

static void send_too_much_state(node *from) {
    static const uint8_t state[4000];
    assert_ok(bt_link_send_unreliable(from->endpoint, from->link, state, sizeof state));
}

TEST(a_window_full_of_unreliable_messages_does_not_stop_a_stream) {
    rig *net = path_of((rig_config){.delay_ms = 25, .bandwidth_bytes_per_s = 260000});
    load_for_ms(net, send_too_much_state, 1000);
    assert_ok(send_numbered(net->a, BULK_STREAM, 20000));
    load_for_ms(net, send_too_much_state, 6000);
    assert_int_equal(info_of(net->a).queued_bytes[BULK_STREAM], 0);
    rig_destroy(net);
}

TEST(a_late_transfer_from_further_away_gets_its_share_of_a_bottleneck) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        rig *net = path_of((rig_config){.seed = seed, .delay_ms = 15, .nodes = 3});
        node *late = &net->nodes[2];
        baton_conditions far = {.size = sizeof far, .delay_us = 80000};
        assert_ok(baton_sim_set_conditions(net->sim, late->machine, BATON_ANY_MACHINE, &far));
        static const uint32_t half_megabyte_a_second[] = {3};
        baton_capacity_trace narrow = {sizeof narrow, half_megabyte_a_second, 1, 0, 4000000};
        assert_ok(baton_sim_set_downlink(net->sim, net->b->machine, &narrow));
        dial(late, net->b);
        load_for_ms(net, keep_transfer_going, 3000);

        uint64_t early_before = 0;
        uint64_t late_before = 0;
        for (unsigned frame = 0; frame < 1200; frame++) {
            if (frame == 400) {
                early_before = counters_of(net->a)->bytes_sent;
                late_before = counters_of(late)->bytes_sent;
            }
            keep_transfer_going(late);
            load_for_ms(net, keep_transfer_going, FRAME_MS);
        }
        uint64_t early_bytes = counters_of(net->a)->bytes_sent - early_before;
        uint64_t late_bytes = counters_of(late)->bytes_sent - late_before;
        assert_in_range(100 * late_bytes / (early_bytes + late_bytes), 34, 66);
        rig_destroy(net);
    }
}

TEST(the_figures_of_a_link_are_those_of_its_path) {
    rig *net = path_of((rig_config){.delay_ms = 40, .jitter_ms = 20, .loss = 0.1, .frame_ms = 1});
    for (int i = 0; i < 1000; i++) {
        assert_ok(send_numbered(net->a, UNRELIABLE, 970));
        assert_ok(send_numbered(net->b, UNRELIABLE, 70));
        run_for_ms(net, 20);
    }
    bt_link_info info = info_of(net->a);
    assert_in_range(info.round_trip_us, 90000, 112000);
    assert_in_range(info.jitter_us, 2000, 15000);
    assert_in_range(info.loss * 100, 6, 14);
    assert_in_range(info.sent_bytes_per_s, 48000, 54000);
    assert_in_range(info.received_bytes_per_s, 3500, 7000);
    run_for_ms(net, 3000);
    assert_in_range(info_of(net->a).sent_bytes_per_s, 0, 200);
    rig_destroy(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_transfer_keeps_a_short_queue_in_a_deep_buffer),
        cmocka_unit_test(a_transfer_follows_the_bandwidth_down_and_up),
        cmocka_unit_test(random_loss_does_not_pass_for_a_full_path),
        cmocka_unit_test(a_buffer_too_small_to_show_a_queue_is_not_flooded),
        cmocka_unit_test(state_alone_finds_a_slow_paths_rate_and_a_faster_ones),
        cmocka_unit_test(state_slows_to_a_trickle_while_no_ack_comes_and_recovers),
        cmocka_unit_test(a_window_full_of_unreliable_messages_does_not_stop_a_stream),
        cmocka_unit_test(a_late_transfer_from_further_away_gets_its_share_of_a_bottleneck),
        cmocka_unit_test(the_figures_of_a_link_are_those_of_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
