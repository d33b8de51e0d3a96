/* Links through a relay, which here is a bare forwarder: punching, falling back, and the cap. */
#include "base/address.h"
#include "base/numbers.h"
#include "link/probe.h"
#include "link/rig.h"

#include <stdlib.h>

enum {
    CAP_BYTES_PER_S = 100000,
    HOLD_MS = 500
};

/* A node's alias and its pass are both its number, from 1. */
typedef struct scene {
    rig *rig;
    node *a, *b;
    baton_machine relay_machine;
    baton_transport *relay;
    baton_address seen[3];  /* Where the relay sees each node. */
    size_t forwarded_bytes; /* From a. */
    size_t direct_datagrams;
    uint64_t heard_ms, longest_silence_ms; /* Between two messages at b. */
    baton_datagram probe;                  /* The latest from a. */
} scene;

static void forward(scene *self) {
    for (baton_datagram datagram; baton_transport_receive(self->relay, &datagram, 1);) {
        assert_true(bt_is_forwarded(&datagram));
        bt_forwarded header = bt_read_forwarded(&datagram);
        self->seen[header.pass] = datagram.peer;
        if (!header.alias) continue;
        bt_write_forwarded(datagram.data, &(bt_forwarded){BT_FORWARDED, header.alias, header.pass});
        datagram.peer = self->seen[header.alias];
        baton_transport_send(self->relay, &datagram, 1);
        if (header.pass == 1) self->forwarded_bytes += datagram.length;
    }
}

static void pass_ms(scene *self, uint64_t ms) {
    for (; ms > 0; ms--) {
        run_for_ms(self->rig, 1);
        forward(self);
    }
}

/* Each end sends on a stream and unreliably, thirty times a second. */
static void play_for_ms(scene *self, uint64_t ms) {
    for (uint64_t at = 0; at < ms; at += 33) {
        for (node *each = self->a; each <= self->b; each++) {
            assert_ok(send_numbered(each, 0, 40));
            assert_ok(send_numbered(each, UNRELIABLE, 100));
        }
        pass_ms(self, 33);
    }
}

static bool watch(void *context, baton_machine from, baton_machine to,
                  const baton_datagram *datagram) {
    scene *self = context;
    assert_in_range(datagram->length, 1, BATON_MAX_DATAGRAM_BYTES);
    self->direct_datagrams += from != self->relay_machine && to != self->relay_machine;
    if (from == self->a->machine && datagram->data[0] == BT_PROBE) self->probe = *datagram;
    return true;
}

static void time_silence(node *hearer, const bt_link_event *event) {
    scene *self = hearer->context;
    uint64_t now_ms = rig_now_ms(self->rig);
    if (event->kind != BT_LINK_MESSAGE) return;
    if (self->heard_ms) {
        self->longest_silence_ms = BT_MAX(self->longest_silence_ms, now_ms - self->heard_ms);
    }
    self->heard_ms = now_ms;
}

static void introduce_to_relay(scene *self, node *member, uint64_t pass, baton_nat nat) {
    bt_detour_config config = {.pass = pass,
                               .cap_bytes_per_s = CAP_BYTES_PER_S,
                               .link_cap_bytes_per_s = CAP_BYTES_PER_S * 7 / 8,
                               .patience_us = 150000};
    baton_transport_address(self->relay, &config.relay);
    bt_endpoint_set_detour(member->endpoint, &config);
    assert_ok(baton_sim_set_nat(self->rig->sim, member->machine, nat));
    baton_datagram hello = {.peer = config.relay, .length = BT_FORWARDED_HEADER_BYTES};
    bt_write_forwarded(hello.data, &(bt_forwarded){BT_FORWARDED, pass, 0});
    baton_transport_send(member->transport, &hello, 1);
}

/* a has dialled b through the relay. Each hop takes 50 ms. */
static scene *scene_of(uint64_t seed, baton_nat nat_of_a, baton_nat nat_of_b, double loss) {
    scene *self = calloc(1, sizeof *self);
    assert_non_null(self);
    self->rig = rig_of((rig_config){.seed = seed, .delay_ms = 50});
    self->a = self->rig->a;
    self->b = self->rig->b;
    assert_ok(baton_sim_add_machine(self->rig->sim, &self->relay_machine));
    assert_ok(baton_sim_open(self->rig->sim, self->relay_machine, RIG_PORT, &self->relay));
    baton_sim_set_tap(self->rig->sim, watch, self);
    introduce_to_relay(self, self->a, 1, nat_of_a);
    introduce_to_relay(self, self->b, 2, nat_of_b);
    pass_ms(self, 60);
    rig_set_loss(self->rig, loss);

    baton_address address = bt_relayed_address(2);
    assert_ok(bt_link_dial(self->a->endpoint, &address, &self->b->identity.key, &self->a->link));
    for (int i = 0; i < 50 && !self->b->opened; i++) pass_ms(self, 100);
    assert_true(info_of(self->a).relayed && info_of(self->b).relayed);
    self->b->on_event = time_silence;
    self->b->context = self;
    return self;
}

static void punch(scene *self) {
    bt_link_punch(self->a->endpoint, self->a->link, &self->seen[2], 1);
    bt_link_punch(self->b->endpoint, self->b->link, &self->seen[1], 1);
}

static void assert_relayed(const scene *self, bool relayed) {
    assert_int_equal(info_of(self->a).relayed, relayed);
    assert_int_equal(info_of(self->b).relayed, relayed);
}

static void scene_end(scene *self) {
    pass_ms(self, 2000);
    assert_int_equal(self->b->received[0], self->a->sent[0]);
    assert_int_equal(self->a->received[0], self->b->sent[0]);
    assert_int_equal(self->a->closed + self->b->closed, 0);
    baton_transport_close(self->relay);
    rig_destroy(self->rig);
    free(self);
}

TEST(a_link_goes_direct_unless_a_random_nat_meets_another_nat) {
    for (baton_nat a = BATON_NAT_NONE; a <= BATON_NAT_RANDOM; a++) {
        for (baton_nat b = BATON_NAT_NONE; b <= BATON_NAT_RANDOM; b++) {
            scene *self = scene_of(1, a, b, 0.05);
            punch(self);
            play_for_ms(self, 1500);
            assert_relayed(self, a + b > BATON_NAT_RANDOM);
            assert_true(bt_is_relayed((baton_address[]){info_of(self->a).peer_address}));
            scene_end(self);
        }
    }
}

TEST(a_direct_link_costs_the_relay_nothing_busy_or_idle) {
    scene *self = scene_of(1, BATON_NAT_ORDINARY, BATON_NAT_ORDINARY, 0);
    punch(self);
    play_for_ms(self, 1500);
    self->forwarded_bytes = 0;
    play_for_ms(self, 2000);
    assert_int_equal(self->forwarded_bytes, 0);
    pass_ms(self, 2000);
    self->forwarded_bytes = 0;
    pass_ms(self, 10000);
    assert_int_equal(self->forwarded_bytes, 0);
    scene_end(self);
}

TEST(ends_that_punch_far_apart_in_time_still_meet) {
    scene *self = scene_of(1, BATON_NAT_ORDINARY, BATON_NAT_ORDINARY, 0);
    bt_link_punch(self->a->endpoint, self->a->link, &self->seen[2], 1);
    pass_ms(self, 45000);
    assert_relayed(self, true);
    punch(self);
    pass_ms(self, 500);
    assert_relayed(self, false);
    scene_end(self);
}

TEST(a_link_falls_back_before_a_hold_would_start_and_returns) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        scene *self = scene_of(seed, BATON_NAT_ORDINARY, BATON_NAT_ORDINARY, 0.05);
        punch(self);
        play_for_ms(self, 1500);
        assert_relayed(self, false);
        if (seed % 3 != 1) baton_sim_cut(self->rig->sim, self->a->machine, self->b->machine);
        if (seed % 3 != 2) baton_sim_cut(self->rig->sim, self->b->machine, self->a->machine);
        play_for_ms(self, 3500);
        assert_relayed(self, true);
        baton_sim_heal(self->rig->sim);
        play_for_ms(self, 7000);
        assert_relayed(self, false);
        assert_in_range(self->longest_silence_ms, 1, HOLD_MS - 1);
        scene_end(self);
    }
}

TEST(a_direct_link_outlives_the_relay_and_a_peer_that_stalls) {
    scene *self = scene_of(1, BATON_NAT_ORDINARY, BATON_NAT_ORDINARY, 0);
    punch(self);
    play_for_ms(self, 1000);
    assert_ok(baton_sim_crash(self->rig->sim, self->relay_machine));
    assert_ok(baton_sim_stall(self->rig->sim, self->b->machine));
    play_for_ms(self, 3000);
    assert_ok(baton_sim_resume(self->rig->sim, self->b->machine));
    for (int i = 0; i < 30; i++) {
        play_for_ms(self, 33);
        assert_relayed(self, false);
    }
    scene_end(self);
}

TEST(pulses_go_by_every_route_that_a_link_has) {
    enum {
        RELAYED,
        RELAY_GONE,
        DIRECT_GONE,
        CASES
    };
    for (int each = 0; each < CASES; each++) {
        scene *self = scene_of(1, BATON_NAT_ORDINARY, BATON_NAT_ORDINARY, 0);
        bt_endpoint_allow_absence(self->a->endpoint, 100000, 30000000);
        if (each != RELAYED) punch(self);
        pass_ms(self, 1000);
        assert_ok(baton_sim_stall(self->rig->sim, self->a->machine));
        if (each == RELAY_GONE) baton_sim_crash(self->rig->sim, self->relay_machine);
        if (each == DIRECT_GONE) baton_sim_cut(self->rig->sim, self->a->machine, self->b->machine);
        pass_ms(self, 15000);
        assert_true(baton_transport_now_us(self->b->transport) - info_of(self->b).pulsed_us <
                    150000);
        assert_ok(baton_sim_resume(self->rig->sim, self->a->machine));
        scene_end(self);
    }
}

TEST(an_end_that_has_not_punched_sends_only_to_the_relay) {
    scene *self = scene_of(1, BATON_NAT_NONE, BATON_NAT_NONE, 0);
    bt_link_punch(self->a->endpoint, self->a->link, &self->seen[2], 1);
    play_for_ms(self, 200);
    assert_ok(baton_sim_pause(self->rig->sim, self->a->machine));
    self->direct_datagrams = 0;
    pass_ms(self, 1000);
    assert_int_equal(self->direct_datagrams, 0);
    assert_ok(baton_sim_resume(self->rig->sim, self->a->machine));
    play_for_ms(self, 1000);
    assert_relayed(self, true);
    scene_end(self);
}

TEST(a_probe_that_is_replayed_or_altered_gets_no_echo) {
    scene *self = scene_of(1, BATON_NAT_NONE, BATON_NAT_NONE, 0);
    punch(self);
    pass_ms(self, 1000);
    assert_ok(baton_sim_pause(self->rig->sim, self->a->machine));
    assert_ok(baton_sim_inject(self->rig->sim, &self->probe, 0));
    self->probe.data[5] = 0x7F;
    assert_ok(baton_sim_inject(self->rig->sim, &self->probe, 0));
    bt_endpoint_counters before = *counters_of(self->b);
    pass_ms(self, 20);
    assert_int_equal(counters_of(self->b)->dropped_replayed, before.dropped_replayed + 1);
    assert_int_equal(counters_of(self->b)->dropped_forged, before.dropped_forged + 1);
    assert_ok(baton_sim_resume(self->rig->sim, self->a->machine));
    scene_end(self);
}

TEST(a_peer_cannot_have_loopback_or_a_group_probed) {
    scene *self = scene_of(1, BATON_NAT_NONE, BATON_NAT_NONE, 0);
    baton_address addresses[] = {{BATON_FAMILY_IPV4, 53, .bytes = {127, 0, 0, 1}},
                                 {BATON_FAMILY_IPV4, 1900, .bytes = {239, 255, 255, 250}}};
    bt_link_punch(self->a->endpoint, self->a->link, addresses, 2);
    pass_ms(self, 1000);
    assert_int_equal(self->direct_datagrams, 0);
    scene_end(self);
}

TEST(a_transfer_is_paced_to_the_cap_and_a_flood_is_cut_to_it) {
    scene *self = scene_of(1, BATON_NAT_RANDOM, BATON_NAT_RANDOM, 0);
    for (int i = 0; i < 10; i++) assert_ok(send_numbered(self->a, 0, 50000));
    pass_ms(self, 3000);
    self->forwarded_bytes = 0;
    pass_ms(self, 2000);
    assert_in_range(self->forwarded_bytes / 2, CAP_BYTES_PER_S * 3 / 4, CAP_BYTES_PER_S);
    pass_ms(self, 3000);
    assert_true(info_of(self->a).loss < 0.02);

    for (int i = 0; i < 2500; i++) {
        if (i == 500) self->forwarded_bytes = 0;
        assert_ok(send_numbered(self->a, UNRELIABLE, BT_ONE_PACKET_BYTES));
        pass_ms(self, 1);
    }
    assert_in_range(self->forwarded_bytes / 2, 1, CAP_BYTES_PER_S * 101 / 100);
    scene_end(self);
}

/* 1,200 bytes with the headers of UDP and IPv6 are 1,248. */
static bool fit_a_tunnel(void *context, baton_machine from, baton_machine to,
                         const baton_datagram *datagram) {
    assert_in_range(datagram->length, 1, 1200);
    return watch(context, from, to, datagram);
}

TEST(messages_around_a_full_packet_all_fit_a_tunnel_by_either_route) {
    for (int relayed = 0; relayed < 2; relayed++) {
        scene *self = scene_of(1, BATON_NAT_ORDINARY, BATON_NAT_ORDINARY, 0);
        baton_sim_set_tap(self->rig->sim, fit_a_tunnel, self);
        if (!relayed) punch(self);
        play_for_ms(self, 1000);
        assert_relayed(self, relayed);
        for (size_t length = 1100; length <= 1300; length++) {
            assert_ok(send_numbered(self->a, length % 2 ? 0 : UNRELIABLE, length));
            assert_ok(send_numbered(self->b, length % 2 ? UNRELIABLE : 0, length));
            pass_ms(self, 33);
        }
        pass_ms(self, 500);
        assert_int_equal(self->b->received[UNRELIABLE], self->a->sent[UNRELIABLE]);
        assert_int_equal(self->a->received[UNRELIABLE], self->b->sent[UNRELIABLE]);
        scene_end(self);
    }
}

static baton_address ipv6_of(baton_machine machine) {
    return (baton_address){BATON_FAMILY_IPV6, RIG_PORT,
                           .bytes = {0x20, 0x01, 0x0D, 0xB8, [15] = (uint8_t)machine}};
}

/* The simulator has no IPv6, so this tap carries it between the two ends. It is their only direct
 * way. */
static bool carry_ipv6(void *context, baton_machine from, baton_machine to,
                       const baton_datagram *datagram) {
    scene *self = context;
    if (from == self->relay_machine || to == self->relay_machine) return true;
    const node *other = from == self->a->machine ? self->b : self->a;
    baton_address wanted = ipv6_of(other->machine);
    assert_true(bt_address_equal(&datagram->peer, &wanted));
    baton_datagram copy = *datagram;
    copy.local = ipv6_of(from);
    baton_transport_address(other->transport, &copy.peer);
    assert_ok(baton_sim_inject(self->rig->sim, &copy, 20000));
    return false;
}

TEST(a_link_that_came_through_an_ipv4_relay_goes_direct_over_ipv6) {
    scene *self = scene_of(1, BATON_NAT_NONE, BATON_NAT_NONE, 0);
    baton_sim_set_tap(self->rig->sim, carry_ipv6, self);
    baton_address addresses[] = {ipv6_of(self->a->machine), ipv6_of(self->b->machine)};
    bt_link_punch(self->a->endpoint, self->a->link, &addresses[1], 1);
    bt_link_punch(self->b->endpoint, self->b->link, &addresses[0], 1);
    play_for_ms(self, 1000);
    assert_relayed(self, false);
    size_t forwarded_bytes = self->forwarded_bytes;
    play_for_ms(self, 1000);
    assert_int_equal(self->forwarded_bytes, forwarded_bytes);
    scene_end(self);
}

TEST(a_peer_cannot_have_ipv6_loopback_a_group_or_a_mapped_address_probed) {
    static const baton_address addresses[] = {
        {BATON_FAMILY_IPV6, RIG_PORT, .bytes = {[15] = 1}},
        {BATON_FAMILY_IPV6, RIG_PORT, .bytes = {0}},
        {BATON_FAMILY_IPV6, RIG_PORT, .bytes = {0xFF, 2, [15] = 1}},
        {BATON_FAMILY_IPV6, RIG_PORT, .bytes = {[10] = 0xFF, 0xFF, 224, 0, 0, 1}}};
    scene *self = scene_of(1, BATON_NAT_NONE, BATON_NAT_NONE, 0);
    for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) {
        bt_link_punch(self->a->endpoint, self->a->link, &addresses[i], 1);
        pass_ms(self, 300);
    }
    assert_int_equal(self->direct_datagrams, 0);
    bt_link_punch(self->a->endpoint, self->a->link, (baton_address[]){ipv6_of(9)}, 1);
    pass_ms(self, 300);
    assert_int_not_equal(self->direct_datagrams, 0);
    scene_end(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_goes_direct_unless_a_random_nat_meets_another_nat),
        cmocka_unit_test(a_direct_link_costs_the_relay_nothing_busy_or_idle),
        cmocka_unit_test(ends_that_punch_far_apart_in_time_still_meet),
        cmocka_unit_test(a_link_falls_back_before_a_hold_would_start_and_returns),
        cmocka_unit_test(a_direct_link_outlives_the_relay_and_a_peer_that_stalls),
        cmocka_unit_test(pulses_go_by_every_route_that_a_link_has),
        cmocka_unit_test(an_end_that_has_not_punched_sends_only_to_the_relay),
        cmocka_unit_test(a_probe_that_is_replayed_or_altered_gets_no_echo),
        cmocka_unit_test(a_peer_cannot_have_loopback_or_a_group_probed),
        cmocka_unit_test(a_transfer_is_paced_to_the_cap_and_a_flood_is_cut_to_it),
        cmocka_unit_test(messages_around_a_full_packet_all_fit_a_tunnel_by_either_route),
        cmocka_unit_test(a_link_that_came_through_an_ipv4_relay_goes_direct_over_ipv6),
        cmocka_unit_test(a_peer_cannot_have_ipv6_loopback_a_group_or_a_mapped_address_probed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
