/* Opening links, and being turned away. */
#include "link/admission.h"
#include "link/puppet.h"

#include <string.h>

TEST(each_end_learns_the_others_key_and_address) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    bt_link_info at_a = info_of(net->a);
    bt_link_info at_b = info_of(net->b);
    baton_address of_a = address_of(net->a);
    assert_true(bt_key_equal(&at_a.peer_key, &net->b->identity.key));
    assert_true(bt_key_equal(&at_b.peer_key, &net->a->identity.key));
    assert_memory_equal(&at_b.peer_address, &of_a, sizeof of_a);
    rig_destroy(net);
}

TEST(two_endpoints_can_have_several_links_either_way) {
    rig *net = rig_of((rig_config){.delay_ms = 10});
    bt_link_id first = dial(net->a, net->b);
    bt_link_id second = dial(net->a, net->b);
    dial(net->b, net->a);
    run_for_ms(net, 500);
    assert_int_equal(net->a->opened, 3);
    assert_int_equal(net->b->opened, 3);

    bt_link_close(net->a->endpoint, first, BT_CLOSE_FIRST_OWN, "one too many.");
    assert_ok(bt_link_send_reliable(net->a->endpoint, second, 0, "hi", 2));
    run_for_ms(net, 500);
    assert_int_equal(net->b->closed, 1);
    assert_int_equal(net->b->messages, 1);
    rig_destroy(net);
}

typedef struct one_loss {
    size_t seen, drop_at;
} one_loss;

static bool drop_one(void *context, baton_machine from, baton_machine to,
                     const baton_datagram *datagram) {
    (void)from, (void)to, (void)datagram;
    one_loss *loss = context;
    return ++loss->seen != loss->drop_at;
}

static uint64_t time_first_message(size_t drop_at) {
    rig *net = rig_of((rig_config){.delay_ms = 50});
    one_loss loss = {.drop_at = drop_at};
    baton_sim_set_tap(net->sim, drop_one, &loss);
    net->a->link = dial(net->a, net->b);
    assert_ok(send_numbered(net->a, 0, 50));
    uint64_t took_ms = run_until(net, &net->b->messages, 1, 2000);
    rig_destroy(net);
    return took_ms;
}

TEST(any_one_loss_delays_the_first_message_by_at_most_250_ms) {
    uint64_t clean_ms = time_first_message(0);
    assert_in_range(clean_ms, 250, 330);
    for (size_t at = 1; at <= 14; at++) assert_in_range(time_first_message(at), 0, clean_ms + 250);
}

TEST(a_pinned_key_admits_its_holder_and_no_one_else) {
    rig *net = rig_of((rig_config){.nodes = 3});
    baton_address address = address_of(net->b);
    bt_link_id link;
    assert_ok(bt_link_dial(net->a->endpoint, &address, &net->nodes[2].identity.key, &link));
    run_for_ms(net, 500);
    assert_int_equal(net->a->close_code, BT_CLOSE_WRONG_KEY);
    assert_int_equal(net->a->opened + net->b->opened, 0);

    assert_ok(bt_link_dial(net->a->endpoint, &address, &net->b->identity.key, &link));
    run_until(net, &net->b->opened, 1, 500);
    rig_destroy(net);
}

TEST(an_unanswered_dial_is_retried_until_it_times_out) {
    rig *net = rig_of((rig_config){.frame_ms = 60});
    assert_ok(baton_sim_crash(net->sim, net->b->machine));
    bt_link_id link = dial(net->a, net->b);
    assert_false(bt_link_describe(net->a->endpoint, link, &(bt_link_info){0}));
    assert_in_range(run_until(net, &net->a->closed, 1, 11000), 10000, 10100);
    assert_int_equal(net->a->close_code, BT_CLOSE_TIMED_OUT);
    assert_contains(net->a->close_reason, "did not answer within 10000 ms");
    assert_in_range(counters_of(net->a)->datagrams_sent, 40, 100);
    rig_destroy(net);
}

TEST(a_full_endpoint_turns_diallers_away_and_dials_no_more) {
    rig *net = rig_of((rig_config){.delay_ms = 20, .nodes = 4, .max_links = 1});
    /* Both are welcomed before either finishes. */
    dial(&net->nodes[1], net->a);
    dial(&net->nodes[2], net->a);
    run_for_ms(net, 500);
    assert_int_equal(net->a->opened, 1);
    assert_int_equal(net->a->closed, 0);
    assert_int_equal(net->nodes[1].close_code + net->nodes[2].close_code, BT_CLOSE_TURNED_AWAY);

    dial(&net->nodes[3], net->a);
    run_until(net, &net->nodes[3].closed, 1, 500);
    assert_int_equal(net->nodes[3].close_code, BT_CLOSE_TURNED_AWAY);
    assert_contains(net->nodes[3].close_reason, "is full");

    baton_address address = address_of(net->b);
    bt_link_id link;
    assert_fails(bt_link_dial(net->a->endpoint, &address, NULL, &link), BATON_ERROR_LIMIT,
                 "all 1 links");
    rig_destroy(net);
}

TEST(another_version_is_refused_and_the_dialler_says_so) {
    rig *net = rig_of((rig_config){0});
    puppet stranger = puppet_of(net->a);
    puppet_send_hello(&stranger, 2);
    baton_datagram refusal = puppet_await(&stranger);
    assert_int_equal(refusal.length, 15);
    assert_memory_equal(refusal.data, "\x02\x01\0\0\0", 5);
    assert_memory_equal(refusal.data + 13, "\x01\x01", 2);

    baton_address address;
    baton_transport_address(stranger.transport, &address);
    bt_link_id link;
    assert_ok(bt_link_dial(net->a->endpoint, &address, NULL, &link));
    memcpy(refusal.data + 1, puppet_await(&stranger).data + 5, 12);
    refusal.data[14] = 7;
    puppet_send(&stranger, refusal.data, refusal.length);
    run_until(net, &net->a->closed, 1, 100);
    assert_int_equal(net->a->close_code, BT_CLOSE_TURNED_AWAY);
    assert_contains(net->a->close_reason, "speaks version 7");
    assert_contains(net->a->close_reason, "This machine must update");
    baton_transport_close(stranger.transport);
    rig_destroy(net);
}

TEST(nothing_is_kept_without_a_cookie_that_is_fresh_and_for_that_address) {
    rig *net = rig_of((rig_config){0});
    puppet owner = puppet_of(net->a);
    puppet other = puppet_of(net->a);
    puppet_fetch_cookie(&owner);
    other.noise = owner.noise;
    memcpy(other.cookie, owner.cookie, sizeof other.cookie);
    puppet_fetch_cookie(&other);
    run_for_ms(net, 20000);
    puppet_fetch_cookie(&owner);

    assert_int_equal(net->a->memory.calls, 0);
    assert_true(counters_of(net->a)->bytes_sent < counters_of(net->a)->bytes_received);
    baton_transport_close(owner.transport);
    baton_transport_close(other.transport);
    rig_destroy(net);
}

TEST(half_open_handshakes_are_capped_and_make_way_for_an_honest_dialler) {
    rig *net = rig_of((rig_config){.frame_ms = 1});
    puppet idler = puppet_of(net->b);
    size_t welcomed = 0;
    for (uint32_t id = 1; id <= BT_MAX_HALF_OPEN_PER_SOURCE + 10; id++) {
        puppet_restart(&idler, id);
        puppet_fetch_cookie(&idler);
        puppet_send_hello(&idler, 1);
        if (puppet_await(&idler).length) welcomed++;
    }
    assert_int_equal(welcomed, BT_MAX_HALF_OPEN_PER_SOURCE);
    dial(net->a, net->b);
    run_until(net, &net->b->opened, 1, 20);

    run_for_ms(net, 1000);
    puppet_send_hello(&idler, 1);
    assert_int_equal(puppet_await(&idler).length, 201);

    run_for_ms(net, 11000);
    assert_in_range(net->b->memory.live, 1, 10);
    assert_int_equal(net->b->closed, 0);
    baton_transport_close(idler.transport);
    rig_destroy(net);
}

TEST(an_identity_that_did_not_sign_the_link_key_opens_nothing) {
    rig *net = rig_of((rig_config){0});
    puppet liar = puppet_of(net->a);
    puppet_shake_hands(&liar, false);
    assert_int_equal(net->a->opened, 0);
    assert_int_equal(counters_of(net->a)->dropped_forged, 1);

    puppet_restart(&liar, 2);
    puppet_shake_hands(&liar, true);
    assert_int_equal(net->a->opened, 1);
    baton_transport_close(liar.transport);
    rig_destroy(net);
}

/* Stands in for a transport with several addresses, all of whose datagrams come to port 1. */
typedef struct many_homes {
    baton_transport *inner;
    size_t answers;
} many_homes;

static uint64_t homes_now_us(void *context) {
    return baton_transport_now_us(((many_homes *)context)->inner);
}

static void homes_random(void *context, void *bytes, size_t length) {
    baton_transport_random(((many_homes *)context)->inner, bytes, length);
}

static size_t homes_receive(void *context, baton_datagram *datagrams, size_t capacity) {
    size_t count = baton_transport_receive(((many_homes *)context)->inner, datagrams, capacity);
    for (size_t i = 0; i < count; i++) datagrams[i].local.port = 1;
    return count;
}

static void homes_send(void *context, const baton_datagram *datagrams, size_t count) {
    many_homes *homes = context;
    for (size_t i = 0; i < count; i++, homes->answers++) {
        baton_datagram plain = datagrams[i];
        assert_int_equal(plain.local.port, 1);
        plain.local = (baton_address){0};
        baton_transport_send(homes->inner, &plain, 1);
    }
}

TEST(every_answer_leaves_from_the_address_that_was_dialled) {
    rig *net = rig_of((rig_config){0});
    many_homes homes = {.inner = net->b->transport};
    baton_driver driver = {sizeof driver, &homes,        homes_now_us,
                           homes_random,  homes_receive, .send = homes_send};
    bt_endpoint_config config = {
        .identity = &net->b->identity, .max_links = 1, .timeout_us = 9000000};
    assert_ok(baton_transport_open(&driver, NULL, &config.transport));
    bt_endpoint_destroy(net->b->endpoint);
    assert_ok(bt_endpoint_create(&config, &net->b->endpoint));
    dial(net->a, net->b);
    run_for_ms(net, 2000);
    assert_int_equal(net->b->opened, 1);
    assert_true(homes.answers > 3);
    rig_destroy(net);
    baton_transport_close(config.transport);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_end_learns_the_others_key_and_address),
        cmocka_unit_test(two_endpoints_can_have_several_links_either_way),
        cmocka_unit_test(any_one_loss_delays_the_first_message_by_at_most_250_ms),
        cmocka_unit_test(a_pinned_key_admits_its_holder_and_no_one_else),
        cmocka_unit_test(an_unanswered_dial_is_retried_until_it_times_out),
        cmocka_unit_test(a_full_endpoint_turns_diallers_away_and_dials_no_more),
        cmocka_unit_test(another_version_is_refused_and_the_dialler_says_so),
        cmocka_unit_test(nothing_is_kept_without_a_cookie_that_is_fresh_and_for_that_address),
        cmocka_unit_test(half_open_handshakes_are_capped_and_make_way_for_an_honest_dialler),
        cmocka_unit_test(an_identity_that_did_not_sign_the_link_key_opens_nothing),
        cmocka_unit_test(every_answer_leaves_from_the_address_that_was_dialled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
