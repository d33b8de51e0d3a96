/* A port that many dial at once, and not all of them to play. */
#include "link/admission.h"
#include "link/puppet.h"
#include "link/stamp.h"

#include "base/numbers.h"

#include <baton/maths.h>

#include <string.h>

/* Diallers at addresses where no machine is. Each returns its cookie, and never finishes. */
typedef struct crowd {
    node *target;
    bool degenerate; /* Their ephemeral keys are all zeros. */
    unsigned level;  /* Of the stamps that they find for their cookies. */
    uint32_t hellos;
    size_t welcomes;
} crowd;

static void inject_hello(const crowd *self, baton_address from, const uint8_t *id,
                         const uint8_t *cookie) {
    baton_datagram hello = {address_of(self->target), from, 201, {1, 'B', 'T', 'N', 1}};
    memcpy(hello.data + 5, id, 4);
    memset(hello.data + 9, self->degenerate ? 0 : 9, BT_NOISE_KEY_BYTES);
    if (cookie) memcpy(hello.data + 41, cookie, 16);
    uint64_t stamp = 0;
    while (cookie && bt_stamp_level(cookie, stamp) != self->level) stamp++;
    bt_writer writer = bt_writer_over(hello.data + 57, sizeof stamp);
    bt_write_u64(&writer, stamp);
    assert_ok(baton_sim_inject(self->target->rig->sim, &hello, 0));
}

static bool return_cookies(void *context, baton_machine from, baton_machine to,
                           const baton_datagram *datagram) {
    (void)from;
    crowd *self = context;
    if (to != 0) return true;
    const uint8_t *data = datagram->data;
    if (data[0] == 3) inject_hello(self, datagram->peer, data + 1, data + 13);
    if (data[0] == 4) self->welcomes++;
    return false;
}

static void knock(crowd *self, baton_address from) {
    uint8_t id[4];
    bt_writer writer = bt_writer_over(id, sizeof id);
    bt_write_uint(&writer, ++self->hellos, sizeof id);
    from.port = (uint16_t)(1 + self->hellos % 60000);
    inject_hello(self, from, id, NULL);
}

static baton_address ipv4(size_t host) {
    return (baton_address){BATON_FAMILY_IPV4, .bytes = {192, 0, 2, (uint8_t)host}};
}

static baton_address ipv6(size_t network, size_t host) {
    return (baton_address){BATON_FAMILY_IPV6,
                           .bytes = {0x20, 1, 0x0D, 0xB8, [7] = (uint8_t)network, (uint8_t)host}};
}

static baton_address one_address(size_t index) {
    (void)index;
    return ipv4(1);
}

static baton_address one_network(size_t index) {
    return ipv6(1, index);
}

static baton_address many_networks(size_t index) {
    return ipv6(index, 1);
}

static baton_address four_addresses(size_t index) {
    return ipv4(index % 4);
}

static baton_address loopback(size_t index) {
    (void)index;
    return (baton_address){BATON_FAMILY_IPV4, .bytes = {127, 0, 0, 1}};
}

static size_t welcomes_for(baton_address (*address_at)(size_t index)) {
    rig *net = rig_of((rig_config){0});
    crowd diallers = {.target = net->a};
    baton_sim_set_tap(net->sim, return_cookies, &diallers);
    for (size_t i = 0; i < 100; i++) knock(&diallers, address_at(i));
    run_for_ms(net, 100);
    rig_destroy(net);
    return diallers.welcomes;
}

TEST(handshakes_are_shared_out_by_ipv4_address_and_ipv6_network) {
    assert_int_equal(welcomes_for(one_address), BT_MAX_HALF_OPEN_PER_SOURCE);
    assert_int_equal(welcomes_for(one_network), BT_MAX_HALF_OPEN_PER_SOURCE);
    assert_int_equal(welcomes_for(four_addresses), BT_SHARED_HALF_OPEN);
    assert_int_equal(welcomes_for(ipv4), BT_MAX_HALF_OPEN);
    assert_int_equal(welcomes_for(many_networks), BT_MAX_HALF_OPEN);
    assert_int_equal(welcomes_for(loopback), BT_MAX_HALF_OPEN);
}

TEST(when_every_place_is_taken_the_oldest_makes_way_after_a_second) {
    rig *net = rig_of((rig_config){0});
    crowd diallers = {.target = net->b};
    baton_sim_set_tap(net->sim, return_cookies, &diallers);
    for (size_t i = 0; i < BT_MAX_HALF_OPEN; i++) knock(&diallers, ipv4(i));
    run_for_ms(net, 100);
    for (size_t ms = 100; ms <= 1100; ms += 100) {
        assert_int_equal(diallers.welcomes, BT_MAX_HALF_OPEN);
        knock(&diallers, ipv4(100));
        run_for_ms(net, 100);
        if (ms >= 1000 && diallers.welcomes > BT_MAX_HALF_OPEN) break;
    }
    assert_int_equal(diallers.welcomes, BT_MAX_HALF_OPEN + 1);
    rig_destroy(net);
}

/* Each round has the same HELLOs, from the same ports. */
static void knock_again(crowd *self, size_t count, uint64_t then_ms) {
    self->hellos = 0;
    for (size_t i = 0; i < count; i++) knock(self, ipv4(1));
    run_for_ms(self->target->rig, then_ms);
}

TEST(a_stamp_wins_a_place_of_its_level_and_only_once) {
    rig *net = rig_of((rig_config){0});
    crowd diallers = {.target = net->b, .level = 1};
    baton_sim_set_tap(net->sim, return_cookies, &diallers);
    size_t places = BT_MAX_HALF_OPEN_PER_SOURCE + BT_STAMP_PLACES;
    bt_endpoint_set_timeout(net->b->endpoint, 200000);
    knock_again(&diallers, places, 300);
    assert_int_equal(diallers.welcomes, places);
    knock_again(&diallers, places, 300);
    assert_int_equal(diallers.welcomes, places + BT_MAX_HALF_OPEN_PER_SOURCE);

    diallers.welcomes = 0;
    for (size_t i = 0; i < 2 * places; i++) knock(&diallers, ipv4(1));
    run_for_ms(net, 100);
    assert_int_equal(diallers.welcomes, places);
    rig_destroy(net);
}

TEST(a_newcomer_works_its_way_past_a_crowd_that_takes_each_place_as_it_comes_free) {
    rig *net = rig_of((rig_config){.delay_ms = 20});
    crowd diallers = {.target = net->b};
    baton_sim_set_tap(net->sim, return_cookies, &diallers);
    for (size_t ms = 0; !net->b->opened; ms++) {
        assert_in_range(ms, 0, 1100);
        if (ms == 100) dial(net->a, net->b);
        for (size_t i = 0; i < 10; i++) knock(&diallers, ipv6(diallers.hellos % 250, 1));
        run_for_ms(net, 1);
    }
    assert_true(diallers.welcomes >= BT_MAX_HALF_OPEN);
    rig_destroy(net);
}

TEST(a_degenerate_key_uses_up_its_sources_share_and_gets_no_answer) {
    rig *net = rig_of((rig_config){0});
    crowd diallers = {.target = net->a, .degenerate = true};
    baton_sim_set_tap(net->sim, return_cookies, &diallers);
    for (size_t round = 0; round < 2; round++) {
        diallers.hellos = 0;
        for (size_t i = 0; i < 100; i++) knock(&diallers, ipv4(1));
        run_for_ms(net, 100);
    }
    assert_int_equal(counters_of(net->a)->dropped_forged, BT_MAX_HALF_OPEN_PER_SOURCE);
    assert_int_equal(diallers.welcomes, 0);
    rig_destroy(net);
}

TEST(a_party_behind_one_address_gets_in_until_256_are_not_vouched_for) {
    rig *net = rig_of((rig_config){.nodes = 3, .max_links = 300});
    dial(net->a, net->b);
    run_until(net, &net->b->opened, 1, 200);
    bt_link_id first = net->b->link;
    for (size_t i = 1; i < BT_MAX_UNVOUCHED_PER_SOURCE; i++) dial(net->a, net->b);
    run_until(net, &net->b->opened, BT_MAX_UNVOUCHED_PER_SOURCE, 3000);
    dial(net->a, net->b);
    run_until(net, &net->a->closed, 1, 200);
    assert_int_equal(net->a->close_code, BT_CLOSE_TURNED_AWAY);
    assert_contains(net->a->close_reason, "too many links from this address");

    bt_link_set_limits(net->b->endpoint, net->b->link, 1000, 1000);
    dial(net->a, net->b);
    dial(&net->nodes[2], net->b);
    run_until(net, &net->b->opened, BT_MAX_UNVOUCHED_PER_SOURCE + 2, 200);

    bt_link_vouch(net->b->endpoint, first, true);
    bt_link_vouch(net->b->endpoint, first, false);
    dial(net->a, net->b);
    run_until(net, &net->a->closed, 2, 200);
    rig_destroy(net);
}

typedef struct finishes {
    size_t count;
    baton_datagram held[BT_MAX_HALF_OPEN];
} finishes;

static bool hold_finishes(void *context, baton_machine from, baton_machine to,
                          const baton_datagram *datagram) {
    (void)from, (void)to;
    finishes *self = context;
    if (datagram->data[0] != 5) return true;
    assert_in_range(self->count, 0, BT_COUNT_OF(self->held) - 1);
    self->held[self->count++] = *datagram;
    return false;
}

/* Puts a message of a's behind all that waits for b, and runs b's next frame. */
static void check_that_one_receive_reaches_a_member(rig *net) {
    assert_ok(send_numbered(net->a, UNRELIABLE, 20));
    bt_endpoint_flush(net->a->endpoint, baton_transport_now_us(net->a->transport));
    baton_sim_advance(net->sim, 0);
    net->b->next_frame_ms = 0;
    run_for_ms(net, 1);
    assert_int_equal(net->b->messages, 1);
}

TEST(a_receive_that_has_done_its_key_exchanges_starts_no_more_and_reads_on) {
    static finishes wire;
    rig *net = linked_rig_of((rig_config){.frame_ms = 2, .max_links = 100});
    run_for_ms(net, 100);
    baton_sim_set_tap(net->sim, hold_finishes, &wire);
    for (size_t i = 0; i < BT_COUNT_OF(wire.held); i++) {
        puppet peer = puppet_of(net->b);
        puppet_shake_hands(&peer, true);
        baton_transport_close(peer.transport);
    }
    puppet late = puppet_of(net->b);
    puppet_fetch_cookie(&late);
    for (size_t i = 0; i < wire.count; i++) assert_ok(baton_sim_inject(net->sim, &wire.held[i], 0));
    puppet_send_hello(&late, 1);
    check_that_one_receive_reaches_a_member(net);
    assert_int_equal(net->b->opened, 1 + wire.count);
    assert_int_equal(puppet_await(&late).length, 0);
    puppet_send_hello(&late, 1);
    assert_int_equal(puppet_await(&late).length, 201);
    baton_transport_close(late.transport);
    rig_destroy(net);
}

TEST(a_forged_finish_is_tried_once_in_a_receive_however_often_it_comes) {
    static finishes wire;
    rig *net = linked_rig_of((rig_config){0});
    run_for_ms(net, 100);
    baton_sim_set_tap(net->sim, hold_finishes, &wire);
    puppet liar = puppet_of(net->b);
    puppet_shake_hands(&liar, false);
    for (size_t i = 0; i < 1000; i++) assert_ok(baton_sim_inject(net->sim, &wire.held[0], 0));
    check_that_one_receive_reaches_a_member(net);
    assert_int_equal(counters_of(net->b)->dropped_forged, 1);
    baton_transport_close(liar.transport);
    rig_destroy(net);
}

/* Each millisecond: 20 of junk, and 15 HELLOs that come twice, from 24 addresses. The members send
 * each other a message every 20 ms. Returns the most blocks that b held. */
static size_t play_in_a_flood(rig *net, crowd *diallers, baton_random *random, size_t duration_ms) {
    size_t most_blocks = 0;
    baton_datagram junk = {.peer = address_of(net->b), .local = ipv4(200)};
    for (size_t ms = 0; ms < duration_ms; ms++) {
        for (size_t i = 0; i < 20; i++) {
            junk.length = (uint32_t)baton_random_below(random, BATON_MAX_DATAGRAM_BYTES + 1);
            for (size_t at = 0; at < 16; at++) junk.data[at] = (uint8_t)baton_random_next(random);
            assert_ok(baton_sim_inject(net->sim, &junk, 0));
        }
        for (size_t i = 0; i < 15; i++) knock(diallers, ipv4(diallers->hellos % 24));
        if (ms % 20 == 0) {
            assert_ok(send_numbered(net->a, 0, 100));
            assert_ok(send_numbered(net->b, 0, 100));
        }
        run_for_ms(net, 1);
        most_blocks = BT_MAX(most_blocks, net->b->memory.live);
    }
    return most_blocks;
}

static void keep_the_first_link(node *self, const bt_link_event *event) {
    (void)event;
    self->link = *(const bt_link_id *)self->context;
}

TEST(members_play_and_a_newcomer_gets_in_through_50000_datagrams_a_second) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 20, .nodes = 3});
    bt_link_id member = net->b->link;
    net->b->context = &member;
    net->b->on_event = keep_the_first_link;
    crowd diallers = {.target = net->b};
    baton_sim_set_tap(net->sim, return_cookies, &diallers);
    baton_random random;
    baton_random_seed(&random, 1);

    size_t early_blocks = play_in_a_flood(net, &diallers, &random, 1500);
    assert_in_range(play_in_a_flood(net, &diallers, &random, 2500), 1, early_blocks);
    assert_true(counters_of(net->b)->datagrams_received > 199000);
    assert_in_range(diallers.welcomes, BT_SHARED_HALF_OPEN, 4 * BT_MAX_HALF_OPEN);

    dial(&net->nodes[2], net->b);
    play_in_a_flood(net, &diallers, &random, 200);
    assert_int_equal(net->b->opened, 2);
    run_for_ms(net, 40);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(net->nodes[i].received[0], 210);
        assert_in_range(percentile_ms(&net->nodes[i], 1), 20, 20 + 2 * 16);
    }
    rig_destroy(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handshakes_are_shared_out_by_ipv4_address_and_ipv6_network),
        cmocka_unit_test(when_every_place_is_taken_the_oldest_makes_way_after_a_second),
        cmocka_unit_test(a_stamp_wins_a_place_of_its_level_and_only_once),
        cmocka_unit_test(
            a_newcomer_works_its_way_past_a_crowd_that_takes_each_place_as_it_comes_free),
        cmocka_unit_test(a_degenerate_key_uses_up_its_sources_share_and_gets_no_answer),
        cmocka_unit_test(a_party_behind_one_address_gets_in_until_256_are_not_vouched_for),
        cmocka_unit_test(a_receive_that_has_done_its_key_exchanges_starts_no_more_and_reads_on),
        cmocka_unit_test(a_forged_finish_is_tried_once_in_a_receive_however_often_it_comes),
        cmocka_unit_test(members_play_and_a_newcomer_gets_in_through_50000_datagrams_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
