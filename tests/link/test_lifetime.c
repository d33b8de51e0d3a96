/* Staying alive, moving, timing out and closing. */
#include "link/rig.h"

TEST(an_idle_lossy_link_stays_up_cheaply_and_knows_its_round_trip) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50, .loss = 0.05});
    run_for_ms(net, 300000);
    assert_int_equal(net->a->closed + net->b->closed, 0);
    assert_in_range(counters_of(net->a)->datagrams_sent, 300, 650);
    assert_in_range(info_of(net->a).round_trip_us, 100000, 132000);
    assert_in_range(info_of(net->b).round_trip_us, 100000, 132000);
    rig_destroy(net);
}

TEST(a_silent_peer_times_out_at_the_timeout_in_force) {
    rig *net = linked_rig_of((rig_config){0});
    run_for_ms(net, 100);
    assert_ok(baton_sim_crash(net->sim, net->b->machine));
    bt_endpoint_set_timeout(net->a->endpoint, 3000000);
    assert_in_range(run_until(net, &net->a->closed, 1, 4000), 2880, 3020);
    assert_int_equal(net->a->close_code, BT_CLOSE_TIMED_OUT);
    assert_contains(net->a->close_reason, "was silent for 3000 ms");
    assert_fails(send_numbered(net->a, 0, 10), BATON_ERROR_STALE, "is closed");
    run_for_ms(net, 100);
    assert_int_equal(bt_endpoint_deadline_us(net->a->endpoint), UINT64_MAX);
    rig_destroy(net);
}

TEST(a_stalled_process_reads_what_waits_before_it_judges_its_peer) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50, .timeout_ms = 2000});
    bt_endpoint_set_timeout(net->b->endpoint, 60000000);
    run_for_ms(net, 3000);
    assert_ok(baton_sim_pause(net->sim, net->a->machine));
    run_for_ms(net, 15000);
    assert_ok(baton_sim_resume(net->sim, net->a->machine));
    run_for_ms(net, 1000);
    assert_int_equal(net->a->closed + net->b->closed, 0);
    assert_in_range(info_of(net->b).round_trip_us, 100000, 200000);
    rig_destroy(net);
}

TEST(a_stall_in_the_middle_of_a_dial_does_not_time_it_out) {
    rig *net = rig_of((rig_config){.delay_ms = 50});
    dial(net->a, net->b);
    run_for_ms(net, 20);
    assert_ok(baton_sim_pause(net->sim, net->a->machine));
    run_for_ms(net, 25000);
    assert_ok(baton_sim_resume(net->sim, net->a->machine));
    run_until(net, &net->b->opened, 1, 500);
    rig_destroy(net);
}

TEST(a_month_of_uptime_changes_nothing) {
    rig *net = rig_of((rig_config){.delay_ms = 50, .loss = 0.05});
    baton_sim_advance(net->sim, (uint64_t)31 * 24 * 3600 * 1000000);
    dial(net->a, net->b);
    run_until(net, &net->b->opened, 1, 1000);
    assert_ok(send_numbered(net->a, 0, 100000));
    run_until(net, &net->b->messages, 1, 1000);
    assert_in_range(info_of(net->a).round_trip_us, 100000, 132000);
    rig_destroy(net);
}

static void check_move(bool dialler_moves, bool idle) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    node *mover = dialler_moves ? net->a : net->b;
    node *stayer = dialler_moves ? net->b : net->a;
    run_for_ms(net, 500);
    assert_ok(baton_sim_change_address(net->sim, mover->machine));
    assert_ok(send_numbered(stayer, 0, 20));
    if (!idle) assert_ok(send_numbered(mover, UNRELIABLE, 20));
    run_until(net, &mover->messages, 1, idle ? 1500 : 400);
    baton_address moved_to = address_of(mover);
    bt_link_info info = info_of(stayer);
    assert_memory_equal(&info.peer_address, &moved_to, sizeof moved_to);
    rig_destroy(net);
}

TEST(a_link_follows_either_end_to_a_new_address) {
    check_move(true, false);
    check_move(false, false);
    check_move(true, true);
}

/* Sends a copy of each of a's packets ahead of it, from an address where no one listens. */
typedef struct racer {
    rig *net;
    uint64_t bytes_sent, bytes_answered;
} racer;

static bool race(void *context, baton_machine from, baton_machine to,
                 const baton_datagram *datagram) {
    (void)to;
    racer *self = context;
    if (datagram->peer.port != RIG_PORT) self->bytes_answered += datagram->length;
    if (from != self->net->a->machine) return true;
    baton_datagram copy = *datagram;
    copy.local.port++;
    self->bytes_sent += copy.length;
    assert_ok(baton_sim_inject(self->net->sim, &copy, 0));
    return true;
}

TEST(an_address_that_does_not_answer_is_not_followed_or_flooded) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    racer copier = {.net = net};
    baton_sim_set_tap(net->sim, race, &copier);
    assert_ok(send_numbered(net->b, 0, 200000));
    run_for_ms(net, 5000);
    assert_int_equal(net->a->messages, 1);
    assert_int_equal(info_of(net->b).peer_address.port, RIG_PORT);
    assert_in_range(copier.bytes_answered, 1, copier.bytes_sent);
    rig_destroy(net);
}

TEST(a_reason_arrives_under_heavy_loss_and_then_everything_is_forgotten) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        rig *net = linked_rig_of((rig_config){.seed = seed, .delay_ms = 50, .loss = 0.4});
        bt_link_close(net->b->endpoint, net->b->link, 200, "kicked for\n100%s cheating.");
        assert_true(bt_endpoint_is_closing(net->b->endpoint));
        run_until(net, &net->a->closed, 1, 2000);
        assert_int_equal(net->a->close_code, 200);
        assert_string_equal(net->a->close_reason, "kicked for?100%s cheating.");
        run_for_ms(net, 2100);
        assert_int_equal(net->a->closed + net->b->closed, 1);
        assert_int_equal(bt_endpoint_deadline_us(net->a->endpoint), UINT64_MAX);
        assert_int_equal(bt_endpoint_deadline_us(net->b->endpoint), UINT64_MAX);
        rig_destroy(net);
    }
}

TEST(closing_is_over_in_a_round_trip_even_if_both_ends_close_at_once) {
    for (size_t both = 0; both < 2; both++) {
        rig *net = linked_rig_of((rig_config){.delay_ms = 50});
        bt_link_close(net->a->endpoint, net->a->link, BT_CLOSE_FIRST_OWN, "bye.");
        if (both) bt_link_close(net->b->endpoint, net->b->link, BT_CLOSE_FIRST_OWN, "bye.");
        run_for_ms(net, 150);
        assert_false(bt_endpoint_is_closing(net->a->endpoint));
        assert_false(bt_endpoint_is_closing(net->b->endpoint));
        rig_destroy(net);
    }
}

static void check_open_until_closed(node *self, const bt_link_event *event) {
    bt_link_info info;
    bool open = bt_link_describe(self->endpoint, event->link, &info);
    assert_int_equal(open, event->kind != BT_LINK_CLOSED);
    if (!open) assert_int_equal(self->messages, 2);
}

TEST(messages_that_came_with_a_close_are_delivered_before_it) {
    rig *net = linked_rig_of((rig_config){0});
    net->b->on_event = check_open_until_closed;
    assert_ok(baton_sim_pause(net->sim, net->b->machine));
    assert_ok(send_numbered(net->a, 0, 5000));
    assert_ok(send_numbered(net->a, UNRELIABLE, 20));
    run_for_ms(net, 20);
    bt_link_close(net->a->endpoint, net->a->link, BT_CLOSE_FIRST_OWN, "bye.");
    run_for_ms(net, 20);
    assert_ok(baton_sim_resume(net->sim, net->b->machine));
    run_until(net, &net->b->closed, 1, 20);
    rig_destroy(net);
}

static void close_and_read(node *self, const bt_link_event *event) {
    assert_ok(send_numbered(self, 0, 100000));
    bt_link_close(self->endpoint, event->link, BT_CLOSE_FIRST_OWN, "enough.");
    assert_memory_equal(event->data.data, "first", 5);
}

TEST(an_events_data_outlives_a_close_and_no_event_follows_it) {
    rig *net = linked_rig_of((rig_config){0});
    net->b->on_event = close_and_read;
    assert_ok(bt_link_send_reliable(net->a->endpoint, net->a->link, 0, "first", 5));
    assert_ok(bt_link_send_reliable(net->a->endpoint, net->a->link, 0, "second", 6));
    run_for_ms(net, 3000);
    assert_int_equal(net->b->messages, 1);
    assert_int_equal(net->b->closed + net->a->messages, 0);
    assert_string_equal(net->a->close_reason, "enough.");
    rig_destroy(net);
}

TEST(a_dial_can_be_given_up) {
    rig *net = rig_of((rig_config){.delay_ms = 50});
    bt_link_id link = dial(net->a, net->b);
    run_for_ms(net, 150);
    bt_link_close(net->a->endpoint, link, BT_CLOSE_FIRST_OWN, "never mind.");
    assert_false(bt_endpoint_is_closing(net->a->endpoint));
    run_for_ms(net, 11000);
    assert_int_equal(net->a->opened + net->a->closed + net->b->opened + net->b->closed, 0);
    rig_destroy(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_lossy_link_stays_up_cheaply_and_knows_its_round_trip),
        cmocka_unit_test(a_silent_peer_times_out_at_the_timeout_in_force),
        cmocka_unit_test(a_stalled_process_reads_what_waits_before_it_judges_its_peer),
        cmocka_unit_test(a_stall_in_the_middle_of_a_dial_does_not_time_it_out),
        cmocka_unit_test(a_month_of_uptime_changes_nothing),
        cmocka_unit_test(a_link_follows_either_end_to_a_new_address),
        cmocka_unit_test(an_address_that_does_not_answer_is_not_followed_or_flooded),
        cmocka_unit_test(a_reason_arrives_under_heavy_loss_and_then_everything_is_forgotten),
        cmocka_unit_test(closing_is_over_in_a_round_trip_even_if_both_ends_close_at_once),
        cmocka_unit_test(messages_that_came_with_a_close_are_delivered_before_it),
        cmocka_unit_test(an_events_data_outlives_a_close_and_no_event_follows_it),
        cmocka_unit_test(a_dial_can_be_given_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
