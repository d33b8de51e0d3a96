/* What the two channels carry, what it costs, and their limits. */
#include "link/rig.h"

TEST(messages_of_every_awkward_length_arrive_whole) {
    static const size_t lengths[] = {9,    126,  127,  128,  129,  1129, 1130, 1131, 1132,
                                     1133, 1134, 2266, 2267, 7931, 7932, 8191, 8192};
    rig *net = linked_rig_of((rig_config){.delay_ms = 10});
    size_t count = 0;
    for (; count < sizeof lengths / sizeof *lengths; count++) {
        assert_ok(send_numbered(net->a, UNRELIABLE, lengths[count]));
        assert_ok(send_numbered(net->a, 1, lengths[count]));
        if (count % 2) run_for_ms(net, 50);
    }
    for (size_t length = 0; length < 2; length++, count++) {
        assert_ok(bt_link_send_unreliable(net->a->endpoint, net->a->link, "x", length));
        assert_ok(bt_link_send_reliable(net->a->endpoint, net->a->link, 0, "x", length));
    }
    run_for_ms(net, 500);
    assert_int_equal(net->b->messages, 2 * count);
    rig_destroy(net);
}

static void check_alphabetical(node *self, const bt_link_event *event) {
    assert_int_equal(event->data.data[0], 'a' + self->messages - 1);
}

TEST(unreliable_messages_go_first_and_then_the_streams_from_the_lowest) {
    rig *net = linked_rig_of((rig_config){0});
    net->b->on_event = check_alphabetical;
    assert_ok(bt_link_send_reliable(net->a->endpoint, net->a->link, 3, "d", 1));
    assert_ok(bt_link_send_unreliable(net->a->endpoint, net->a->link, "a", 1));
    assert_ok(bt_link_send_reliable(net->a->endpoint, net->a->link, 0, "c", 1));
    assert_ok(bt_link_send_unreliable(net->a->endpoint, net->a->link, "b", 1));
    run_until(net, &net->b->messages, 4, 100);
    rig_destroy(net);
}

TEST(a_small_state_frame_costs_a_28_byte_header_and_one_byte_more) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    run_for_ms(net, 500);
    bt_endpoint_counters before = *counters_of(net->a);
    for (size_t i = 0; i < 200; i++) {
        assert_ok(send_numbered(net->a, UNRELIABLE, 20));
        assert_ok(send_numbered(net->b, UNRELIABLE, 10));
        run_for_ms(net, 48);
    }
    uint64_t datagrams = counters_of(net->a)->datagrams_sent - before.datagrams_sent;
    uint64_t header_bytes = counters_of(net->a)->header_bytes_sent - before.header_bytes_sent;
    assert_in_range(datagrams, 200, 202);
    assert_int_equal(header_bytes, 28 * datagrams);
    assert_int_equal(counters_of(net->a)->bytes_sent - before.bytes_sent - header_bytes, 200 * 21);
    rig_destroy(net);
}

TEST(acks_of_reliable_messages_ride_on_a_busy_links_own_data) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    run_for_ms(net, 500);
    uint64_t before = counters_of(net->b)->datagrams_sent;
    for (size_t i = 0; i < 200; i++) {
        assert_ok(send_numbered(net->a, 0, 200));
        run_for_ms(net, 16);
        assert_ok(send_numbered(net->b, UNRELIABLE, 10));
        run_for_ms(net, 16);
    }
    assert_in_range(counters_of(net->b)->datagrams_sent - before, 200, 205);
    rig_destroy(net);
}

TEST(long_unreliable_messages_are_put_together_from_shuffled_pieces) {
    rig *net = linked_rig_of((rig_config){.reordering = 0.5, .duplication = 0.2});
    for (size_t i = 0; i < 50; i++) {
        assert_ok(send_numbered(net->a, UNRELIABLE, 3000 + 100 * i));
        run_for_ms(net, 16);
    }
    run_until(net, &net->b->messages, 50, 200);
    rig_destroy(net);
}

TEST(what_is_too_much_to_send_is_refused_and_the_link_goes_on) {
    rig *net = linked_rig_of((rig_config){0});
    assert_fails(send_numbered(net->a, UNRELIABLE, BT_MAX_UNRELIABLE_BYTES + 1), BATON_ERROR_LIMIT,
                 "8193 bytes");
    for (size_t i = 0; i < 127; i++) assert_ok(send_numbered(net->a, UNRELIABLE, 8192));
    assert_fails(send_numbered(net->a, UNRELIABLE, 8192), BATON_ERROR_LIMIT, "1048576");

    bt_link_set_limits(net->a->endpoint, net->a->link, 1000, 1000);
    assert_ok(send_numbered(net->a, 0, 1000));
    assert_fails(send_numbered(net->a, 1, 10), BATON_ERROR_LIMIT, "limit of 1000");
    assert_int_equal(info_of(net->a).queued_bytes[0], 1002);
    run_for_ms(net, 500);
    assert_ok(send_numbered(net->a, 1, 10));
    run_until(net, &net->b->messages, 129, 200);
    rig_destroy(net);
}

TEST(a_message_over_the_receivers_limit_ends_the_link_before_it_has_all_come) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 20});
    bt_link_set_limits(net->b->endpoint, net->b->link, 1000, 1000);
    assert_ok(send_numbered(net->a, 0, 1000));
    assert_ok(send_numbered(net->a, 0, 5000000));
    run_until(net, &net->a->closed, 1, 500);
    assert_int_equal(net->b->messages, 1);
    assert_int_equal(net->b->close_code, BT_CLOSE_VIOLATION);
    assert_int_equal(net->a->close_code, BT_CLOSE_VIOLATION);
    assert_contains(net->a->close_reason, "5000000 bytes was sent; the receiver's limit is 1000");
    assert_in_range(counters_of(net->b)->bytes_received, 0, 200000);
    rig_destroy(net);
}

static void raise_limit(node *self, const bt_link_event *event) {
    bt_link_set_limits(self->endpoint, event->link, 500, 500);
}

TEST(a_limit_raised_on_one_message_holds_for_the_next_in_the_same_packet) {
    rig *net = linked_rig_of((rig_config){0});
    bt_link_set_limits(net->b->endpoint, net->b->link, 10, 10);
    net->b->on_event = raise_limit;
    assert_ok(send_numbered(net->a, 0, 10));
    assert_ok(send_numbered(net->a, 0, 500));
    run_until(net, &net->b->messages, 2, 100);
    rig_destroy(net);
}

TEST(numbers_pass_each_wire_width_unnoticed) {
    static const uint64_t widths[] = {(uint64_t)1 << 15, (uint64_t)1 << 16, (uint64_t)1 << 32};
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        rig *net = linked_rig_of(
            (rig_config){.loss = 0.1, .reordering = 0.2, .first_number = widths[i] - 20});
        assert_ok(send_numbered(net->a, 0, 100000));
        run_until(net, &net->b->messages, 1, 2000);
        assert_int_equal(counters_of(net->b)->dropped_forged, 0);
        rig_destroy(net);
    }
}

TEST(numbers_pass_each_wire_width_while_the_link_is_idle) {
    static const uint64_t widths[] = {(uint64_t)1 << 15, (uint64_t)1 << 16, (uint64_t)1 << 32};
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        rig *net = linked_rig_of((rig_config){.loss = 0.1, .first_number = widths[i] - 10});
        run_for_ms(net, 30000);
        assert_true(counters_of(net->a)->datagrams_sent > 20);
        assert_ok(send_numbered(net->a, 0, 20));
        run_until(net, &net->b->messages, 1, 1000);
        assert_int_equal(counters_of(net->b)->dropped_forged, 0);
        rig_destroy(net);
    }
}

TEST(a_link_survives_more_losses_in_a_row_than_a_short_number_can_count) {
    static const uint8_t filling[600];
    rig *net = linked_rig_of((rig_config){.first_number = ((uint64_t)1 << 32) - 40000});
    run_for_ms(net, 100);
    assert_ok(baton_sim_cut(net->sim, net->a->machine, net->b->machine));
    for (size_t i = 0; i < 70000; i++) {
        assert_ok(bt_link_send_unreliable(net->a->endpoint, net->a->link, filling, sizeof filling));
        if (i % 500 != 0) continue;
        assert_ok(send_numbered(net->a, 0, 20));
        assert_ok(send_numbered(net->b, 0, 20));
        run_for_ms(net, 16);
    }
    run_for_ms(net, 32);
    baton_sim_heal(net->sim);
    run_for_ms(net, 1000);
    assert_int_equal(net->b->received[0], 140);
    assert_int_equal(info_of(net->a).queued_bytes[0] + info_of(net->b).queued_bytes[0], 0);
    rig_destroy(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_of_every_awkward_length_arrive_whole),
        cmocka_unit_test(unreliable_messages_go_first_and_then_the_streams_from_the_lowest),
        cmocka_unit_test(a_small_state_frame_costs_a_28_byte_header_and_one_byte_more),
        cmocka_unit_test(acks_of_reliable_messages_ride_on_a_busy_links_own_data),
        cmocka_unit_test(long_unreliable_messages_are_put_together_from_shuffled_pieces),
        cmocka_unit_test(what_is_too_much_to_send_is_refused_and_the_link_goes_on),
        cmocka_unit_test(a_message_over_the_receivers_limit_ends_the_link_before_it_has_all_come),
        cmocka_unit_test(a_limit_raised_on_one_message_holds_for_the_next_in_the_same_packet),
        cmocka_unit_test(numbers_pass_each_wire_width_unnoticed),
        cmocka_unit_test(numbers_pass_each_wire_width_while_the_link_is_idle),
        cmocka_unit_test(a_link_survives_more_losses_in_a_row_than_a_short_number_can_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
