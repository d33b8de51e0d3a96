/* How quickly and cheaply data crosses a lossy or narrow path. All times are simulated. */
#include "link/rig.h"

#include "base/numbers.h"

enum {
    MEBIBYTE = 1 << 20,
    FIFTY_MBIT = 6250000
};

TEST(a_mebibyte_crosses_within_two_seconds_at_five_or_ten_percent_loss) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        rig *net = linked_rig_of((rig_config){.seed = seed,
                                              .delay_ms = 50,
                                              .loss = seed % 2 ? 0.05 : 0.1,
                                              .bandwidth_bytes_per_s = FIFTY_MBIT});
        run_for_ms(net, 3000);
        assert_ok(send_numbered(net->a, 2, MEBIBYTE));
        run_until(net, &net->b->messages, 1, 2000);
        assert_in_range(counters_of(net->a)->bytes_sent, MEBIBYTE, MEBIBYTE * 3 / 2);
        rig_destroy(net);
    }
}

TEST(a_message_longer_than_a_streams_window_arrives) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 20, .loss = 0.05});
    assert_ok(send_numbered(net->a, 3, (size_t)12 * MEBIBYTE));
    run_until(net, &net->b->messages, 1, 3000);
    rig_destroy(net);
}

TEST(an_idle_link_sends_a_whole_view_in_its_first_flush) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    run_for_ms(net, 30000);
    assert_ok(send_numbered(net->a, 0, 35000));
    run_until(net, &net->b->messages, 1, 50 + 2 * 16);
    rig_destroy(net);
}

/* Sends 100 bytes each frame, and returns the bytes that each message cost. */
static uint64_t chatter(rig *net, size_t count) {
    uint64_t before = counters_of(net->a)->bytes_sent;
    for (size_t i = 0; i < count; i++) {
        assert_ok(send_numbered(net->a, 0, 100));
        run_for_ms(net, 16);
    }
    return (counters_of(net->a)->bytes_sent - before) / count;
}

TEST(spare_copies_follow_the_loss_and_keep_small_messages_prompt) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50, .loss = 0.05});
    assert_in_range(chatter(net, 2000), 200, 400);
    assert_in_range(percentile_ms(net->b, 0.99), 50, 100);
    rig_set_loss(net, 0.1);
    assert_in_range(chatter(net, 2000), 200, 400);
    assert_in_range(percentile_ms(net->b, 0.99), 50, 150);
    rig_set_loss(net, 0);
    chatter(net, 2000);
    assert_int_equal(chatter(net, 100), 28 + 4 + 1 + 100);
    rig_destroy(net);
}

static bool drop_next_long(void *context, baton_machine from, baton_machine to,
                           const baton_datagram *datagram) {
    (void)from, (void)to;
    bool *dropped = context;
    if (*dropped || datagram->length < 800) return true;
    *dropped = true;
    return false;
}

TEST(a_lost_last_packet_is_sent_again_after_about_a_round_trip) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    run_for_ms(net, 5000);
    bool dropped = false;
    baton_sim_set_tap(net->sim, drop_next_long, &dropped);
    assert_ok(send_numbered(net->a, 0, 1000));
    assert_in_range(run_until(net, &net->b->messages, 1, 1000), 150, 230);
    rig_destroy(net);
}

TEST(a_stream_does_not_wait_for_anothers_loss) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    run_for_ms(net, 1000);
    bool dropped = false;
    baton_sim_set_tap(net->sim, drop_next_long, &dropped);
    assert_ok(send_numbered(net->a, 0, 1000));
    run_for_ms(net, 16);
    assert_ok(send_numbered(net->a, 1, 20));
    run_until(net, &net->b->messages, 1, 50 + 2 * 16);
    assert_int_equal(net->b->received[0], 0);
    rig_destroy(net);
}

TEST(a_transfer_finds_a_narrow_paths_rate_and_lets_small_messages_by) {
    rig *net = linked_rig_of((rig_config){
        .delay_ms = 25, .loss = 0.05, .bandwidth_bytes_per_s = 250000, .queue_bytes = MEBIBYTE});
    assert_ok(send_numbered(net->a, 3, (size_t)4 * MEBIBYTE));
    chatter(net, 600);
    assert_in_range(info_of(net->a).rate_bytes_per_s, 200000, 300000);
    assert_in_range(percentile_ms(net->b, 0.5), 25, 200);
    assert_in_range(counters_of(net->b)->bytes_received, 1900000, 2500000);
    rig_destroy(net);
}

TEST(the_rate_stays_above_what_a_link_with_little_to_send_is_using) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50, .loss = 0.05});
    chatter(net, 1000);
    assert_true(info_of(net->a).rate_bytes_per_s >= 256 * 1024);
    for (size_t i = 0; i < 100; i++) {
        assert_ok(send_numbered(net->a, UNRELIABLE, 8000));
        run_for_ms(net, 16);
    }
    assert_true(info_of(net->a).rate_bytes_per_s > 8000 * 1000 / 16);
    rig_destroy(net);
}

TEST(the_round_trip_leaves_out_the_time_that_an_ack_was_held) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50, .frame_ms = 1});
    for (size_t i = 0; i < 100; i++) {
        assert_ok(send_numbered(net->a, 0, 20));
        run_for_ms(net, 5);
        assert_ok(send_numbered(net->b, 0, 20));
        run_for_ms(net, 75);
    }
    assert_in_range(info_of(net->a).round_trip_us, 100000, 102000);
    assert_in_range(info_of(net->b).round_trip_us, 100000, 102000);
    rig_destroy(net);
}

static uint64_t wait_at_most_us(const node *self, uint64_t most_us) {
    uint64_t now_us = baton_transport_now_us(self->transport);
    uint64_t due_us = bt_endpoint_deadline_us(self->endpoint);
    return due_us > now_us ? BT_MIN(due_us - now_us, most_us) : 0;
}

TEST(frames_run_only_at_deadlines_and_arrivals_are_enough) {
    rig *net = linked_rig_of(
        (rig_config){.delay_ms = 50, .loss = 0.1, .frame_ms = 1, .bandwidth_bytes_per_s = 1000000});
    assert_ok(send_numbered(net->a, 0, 300000));
    size_t frames = 0;
    for (; rig_now_ms(net) < 30000; frames++) {
        uint64_t now_us = baton_sim_now_us(net->sim);
        uint64_t arrival_us = baton_sim_next_arrival_us(net->sim);
        uint64_t wait_us = BT_MAX(arrival_us, now_us) - now_us;
        baton_sim_advance(net->sim, wait_at_most_us(net->a, wait_at_most_us(net->b, wait_us)));
        run_for_ms(net, 2);
    }
    assert_int_equal(net->b->messages, 1);
    assert_int_equal(net->a->closed + net->b->closed, 0);
    assert_in_range(frames, 100, 1000);
    rig_destroy(net);
}

TEST(twelve_megabytes_at_once_are_paced_and_small_messages_pass) {
    rig *net = linked_rig_of(
        (rig_config){.delay_ms = 20, .bandwidth_bytes_per_s = 4000000, .queue_bytes = 200000});
    assert_ok(send_numbered(net->a, 3, 12000000));
    for (size_t sent = 1; sent <= 20; sent++) {
        run_for_ms(net, 50);
        assert_ok(send_numbered(net->a, 0, 50));
        run_until(net, &net->b->messages, sent, 300);
    }
    assert_int_equal(net->b->received[3], 0);
    run_until(net, &net->b->messages, 21, 5000);
    assert_int_equal(net->a->closed + net->b->closed, 0);
    rig_destroy(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mebibyte_crosses_within_two_seconds_at_five_or_ten_percent_loss),
        cmocka_unit_test(a_message_longer_than_a_streams_window_arrives),
        cmocka_unit_test(an_idle_link_sends_a_whole_view_in_its_first_flush),
        cmocka_unit_test(spare_copies_follow_the_loss_and_keep_small_messages_prompt),
        cmocka_unit_test(a_lost_last_packet_is_sent_again_after_about_a_round_trip),
        cmocka_unit_test(a_stream_does_not_wait_for_anothers_loss),
        cmocka_unit_test(a_transfer_finds_a_narrow_paths_rate_and_lets_small_messages_by),
        cmocka_unit_test(the_rate_stays_above_what_a_link_with_little_to_send_is_using),
        cmocka_unit_test(the_round_trip_leaves_out_the_time_that_an_ack_was_held),
        cmocka_unit_test(frames_run_only_at_deadlines_and_arrivals_are_enough),
        cmocka_unit_test(twelve_megabytes_at_once_are_paced_and_small_messages_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
