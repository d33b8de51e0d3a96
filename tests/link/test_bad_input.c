/* Datagrams that are junk, cut, replayed or forged; and a peer that has the keys but lies. */
#include "link/puppet.h"

#include <baton/maths.h>

#include <string.h>

#define SPAN(text) ((bt_span){(const uint8_t *)(text), sizeof(text) - 1})

/* Hands the receiver every cut and one-bit change of a datagram, and checks that each is dropped.
 */
static void offer_mutations(node *to, const baton_datagram *datagram, size_t free_from,
                            size_t free_to) {
    bt_endpoint_counters before = *counters_of(to);
    uint64_t dropped = dropped_by(to);
    size_t calls = to->memory.calls;
    uint64_t now_us = baton_transport_now_us(to->transport);
    for (uint32_t at = 0; at < 2 * datagram->length; at++) {
        baton_datagram changed = *datagram;
        if (at % 2) {
            changed.length = at / 2;
        } else {
            if (at / 2 >= free_from && at / 2 < free_to) continue;
            changed.data[at / 2] ^= (uint8_t)(1U << at / 2 % 8);
        }
        assert_ok(baton_sim_inject(to->rig->sim, &changed, 0));
        baton_sim_advance(to->rig->sim, 0);
        bt_endpoint_receive(to->endpoint, now_us);
        assert_int_equal(dropped_by(to), ++dropped);
        assert_false(bt_endpoint_poll(to->endpoint, &(bt_link_event){0}));
    }
    assert_int_equal(counters_of(to)->datagrams_sent, before.datagrams_sent);
    assert_in_range(to->memory.calls, calls, calls + 1); /* Room for the notice of an opening. */
}

typedef struct interceptor {
    size_t count, next;
    baton_datagram held[128];
} interceptor;

static bool intercept(void *context, baton_machine from, baton_machine to,
                      const baton_datagram *datagram) {
    (void)from, (void)to;
    interceptor *self = context;
    assert_in_range(self->count, 0, 127);
    self->held[self->count++] = *datagram;
    return false;
}

static node *receiver_of(rig *net, const baton_datagram *datagram) {
    baton_address of_a = address_of(net->a);
    return memcmp(&datagram->peer, &of_a, sizeof of_a) == 0 ? net->a : net->b;
}

/* Passes each datagram on after its mutations. Returns a bit for each kind of packet seen. */
static unsigned relay_with_mutations(rig *net, interceptor *wire, size_t frames) {
    unsigned kinds = 0;
    for (; frames > 0; frames--) {
        run_for_ms(net, 2);
        if (wire->next == wire->count) continue;
        const baton_datagram *datagram = &wire->held[wire->next++];
        unsigned kind = datagram->data[0] & 0x80 ? 0 : datagram->data[0];
        kinds |= 1U << kind;
        /* A HELLO with another version, id, key, cookie or stamp is still a HELLO, and is answered
         * statelessly. Nor can a dialler tell what a cookie should be. */
        size_t free_from = kind == 1 ? 4 : 13;
        size_t free_to = kind == 1 || kind == 3 ? 65 : 0;
        offer_mutations(receiver_of(net, datagram), datagram, free_from, free_to);
        assert_ok(baton_sim_inject(net->sim, datagram, 0));
    }
    return kinds;
}

TEST(every_kind_of_packet_is_dropped_when_cut_or_changed_and_the_real_one_still_works) {
    static interceptor wire;
    rig *net = rig_of((rig_config){.frame_ms = 1});
    baton_sim_set_tap(net->sim, intercept, &wire);
    dial(net->a, net->b);
    assert_int_equal(relay_with_mutations(net, &wire, 20), 0x3B);

    assert_ok(send_numbered(net->a, 0, 30));
    assert_ok(send_numbered(net->a, UNRELIABLE, 1200));
    relay_with_mutations(net, &wire, 20);
    assert_int_equal(net->b->messages, 2);
    bt_link_close(net->a->endpoint, net->a->link, BT_CLOSE_FIRST_OWN, "done.");
    relay_with_mutations(net, &wire, 20);
    assert_string_equal(net->b->close_reason, "done.");
    rig_destroy(net);
}

TEST(a_refusal_is_dropped_when_cut_or_changed) {
    static interceptor wire;
    rig *net = linked_rig_of((rig_config){.frame_ms = 1, .nodes = 3, .max_links = 2});
    dial(&net->nodes[2], net->b);
    run_for_ms(net, 100);
    baton_sim_set_tap(net->sim, intercept, &wire);
    dial(net->a, net->b);
    assert_int_equal(relay_with_mutations(net, &wire, 20), 0x0E);
    assert_int_equal(net->a->close_code, BT_CLOSE_TURNED_AWAY);
    rig_destroy(net);
}

static bool keep_copy(void *context, baton_machine from, baton_machine to,
                      const baton_datagram *datagram) {
    return !intercept(context, from, to, datagram);
}

TEST(a_whole_conversation_replayed_changes_nothing) {
    static interceptor wire;
    rig *net = rig_of((rig_config){0});
    baton_sim_set_tap(net->sim, keep_copy, &wire);
    dial(net->a, net->b);
    run_for_ms(net, 200);
    assert_ok(send_numbered(net->a, UNRELIABLE, 2000));
    assert_ok(send_numbered(net->b, 0, 20));
    run_for_ms(net, 200);
    baton_sim_set_tap(net->sim, NULL, NULL);

    uint64_t heard_us = info_of(net->b).heard_us;
    uint64_t before = dropped_by(net->a) + dropped_by(net->b);
    /* The first HELLO has no cookie, so it earns one, which is dropped in its turn. */
    for (size_t i = 0; i < wire.count; i++) assert_ok(baton_sim_inject(net->sim, &wire.held[i], 0));
    run_for_ms(net, 100);
    assert_int_equal(counters_of(net->a)->dropped_replayed + counters_of(net->b)->dropped_replayed,
                     before + wire.count);
    assert_int_equal(info_of(net->b).heard_us, heard_us);
    assert_int_equal(net->a->messages + net->b->messages + net->b->opened, 3);
    rig_destroy(net);
}

TEST(a_flood_of_junk_is_counted_and_takes_no_memory) {
    rig *net = linked_rig_of((rig_config){0});
    run_for_ms(net, 100);
    size_t calls = net->b->memory.calls;
    baton_datagram junk = {.peer = address_of(net->b), .local = address_of(net->a)};
    baton_random random;
    baton_random_seed(&random, 1);
    for (size_t i = 0; i < 3000; i++) {
        junk.length = (uint32_t)baton_random_below(&random, BATON_MAX_DATAGRAM_BYTES + 1);
        baton_transport_random(net->a->transport, junk.data, junk.length);
        assert_ok(baton_sim_inject(net->sim, &junk, 0));
    }
    run_for_ms(net, 100);
    assert_int_equal(dropped_by(net->b), 3000);
    assert_int_equal(net->b->memory.calls, calls);
    assert_ok(send_numbered(net->a, 0, 20));
    run_until(net, &net->b->messages, 1, 100);
    rig_destroy(net);
}

static uint64_t read_time(void *context) {
    return *(const uint64_t *)context;
}

static void not_random(void *context, void *bytes, size_t length) {
    (void)context;
    memset(bytes, 7, length);
}

static size_t receive_endless_junk(void *context, baton_datagram *datagrams, size_t capacity) {
    (void)context;
    for (size_t i = 0; i < capacity; i++) datagrams[i].length = 0;
    return capacity;
}

TEST(endless_junk_holds_up_neither_a_receive_nor_a_timeout) {
    uint64_t now_us = 0;
    baton_driver driver = {sizeof driver, &now_us, read_time, not_random,
                           .receive = receive_endless_junk};
    bt_identity identity;
    assert_ok(bt_identity_from_seed(&identity, (uint8_t[BT_KEY_BYTES]){0}));
    bt_endpoint_config config = {.identity = &identity, .max_links = 1, .timeout_us = 1000};
    assert_ok(baton_transport_open(&driver, NULL, &config.transport));
    bt_endpoint *endpoint = NULL;
    assert_ok(bt_endpoint_create(&config, &endpoint));
    bt_link_id link;
    assert_ok(bt_link_dial(endpoint, &(baton_address){0}, NULL, &link));

    now_us = 2000;
    bt_link_event event;
    for (uint64_t receives = 1; !bt_endpoint_poll(endpoint, &event); receives++) {
        assert_in_range(receives, 1, 32);
        bt_endpoint_receive(endpoint, now_us);
        assert_int_equal(bt_endpoint_counters_of(endpoint)->dropped_malformed, 4096 * receives);
    }
    assert_int_equal(event.code, BT_CLOSE_TIMED_OUT);
    bt_endpoint_destroy(endpoint);
    baton_transport_close(config.transport);
}

TEST(a_packet_is_taken_until_it_is_1024_packets_late) {
    rig *net = rig_of((rig_config){0});
    puppet peer = puppet_of(net->a);
    puppet_shake_hands(&peer, true);
    static const uint64_t numbers[] = {2000, 2000 - 1023, 2000 - 1024, 2000 - 1023};
    for (size_t i = 0; i < 4; i++) {
        peer.number = numbers[i];
        puppet_send_frames(&peer, SPAN(""), SPAN("\x02hi"));
    }
    puppet_await(&peer);
    assert_int_equal(net->a->messages, 2);
    assert_int_equal(counters_of(net->a)->dropped_replayed, 2);
    baton_transport_close(peer.transport);
    rig_destroy(net);
}

static void check_violation(bt_span ack, bt_span frames, const char *words) {
    rig *net = rig_of((rig_config){0});
    puppet peer = puppet_of(net->a);
    puppet_shake_hands(&peer, true);
    puppet_send_frames(&peer, ack, frames);
    puppet_await(&peer);
    assert_int_equal(net->a->messages, 0);
    assert_int_equal(net->a->close_code, BT_CLOSE_VIOLATION);
    assert_contains(net->a->close_reason, words);
    baton_transport_close(peer.transport);
    rig_destroy(net);
}

TEST(a_peer_that_breaks_the_protocol_is_closed_with_the_cause) {
    bt_span none = SPAN("");
    check_violation(none, SPAN("\x02hi\xFF"), "malformed frame");
    check_violation(none, SPAN("\x05hi"), "malformed frame");
    check_violation(none, SPAN("\x8F\x00\x10x"), "malformed frame");
    check_violation(none, SPAN("\xA0\x00\x00\x00"), "malformed frame");
    check_violation(none, SPAN("\xA0\x01\x00\x10x"), "beyond the window");
    check_violation(none, SPAN("\xA0\x0A\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"),
                    "malformed message length");
    check_violation(SPAN("\x00\x01\0\0\0"), none, "never sent");
}

/* Frames that are well formed, but whose numbers and contents are chosen at random. */
static void write_random_frame(bt_writer *writer, baton_random *random) {
    uint64_t choice = baton_random_next(random);
    uint8_t data[1133];
    for (size_t i = 0; i < sizeof data; i++) data[i] = (uint8_t)(choice >> i % 57 & 7);
    size_t length = 1 + (size_t)baton_random_below(random, 8);
    if (choice % 4 == 0) {
        size_t total = 1134 + (size_t)baton_random_below(random, 3) * 1133;
        size_t index = (size_t)baton_random_below(random, total / 1133 + 1);
        bt_write_u8(writer, 0x88 | (unsigned)index);
        bt_write_uint(writer, total, 2);
        length = index == total / 1133 ? 1 : 1133;
    } else if (choice % 4 == 1) {
        bt_write_u8(writer, 0xC0);
        bt_write_u8(writer, (unsigned)length);
    } else {
        bt_write_u8(writer, 0xA0 | (unsigned)(choice & 0x18));
        bt_write_u8(writer, (unsigned)length);
        bt_write_uint(writer, baton_random_below(random, 10), 2);
    }
    bt_write_bytes(writer, data, length);
}

TEST(random_frames_from_a_peer_with_the_keys_do_no_harm) {
    rig *net = rig_of((rig_config){.frame_ms = 1, .max_links = 100});
    net->a->unnumbered = true;
    baton_random random;
    baton_random_seed(&random, 1);
    for (size_t peers = 0; peers < 20; peers++) {
        puppet peer = puppet_of(net->a);
        puppet_shake_hands(&peer, true);
        assert_ok(send_numbered(net->a, 0, 30000));
        run_for_ms(net, 2);
        for (size_t i = 0; i < 200; i++) {
            uint8_t frames[1136];
            bt_writer writer = bt_writer_over(frames, sizeof frames);
            write_random_frame(&writer, &random);
            uint8_t ack[5];
            baton_transport_random(peer.transport, ack, sizeof ack);
            ack[0] %= 20;
            ack[1] = 0;
            if (i > 150) frames[baton_random_below(&random, 4)] ^= ack[2];
            puppet_send_frames(&peer, (bt_span){ack, sizeof ack}, (bt_span){frames, writer.length});
            run_for_ms(net, 1);
        }
        baton_transport_close(peer.transport);
    }
    assert_true(net->a->messages > 100);
    assert_true(net->a->closed > 0);
    rig_destroy(net);
}

/* A byte of zero is a whole message, so a few packets could fill a receive by themselves. */
TEST(a_peer_that_sends_a_flood_of_tiny_messages_holds_up_no_one_else) {
    rig *net = linked_rig_of((rig_config){0});
    net->a->unnumbered = true;
    puppet peer = puppet_of(net->a);
    puppet_shake_hands(&peer, true);
    static const uint8_t empty_messages[1136];
    for (size_t i = 0; i < 200; i++) {
        puppet_send_frames(&peer, SPAN(""), (bt_span){empty_messages, sizeof empty_messages});
    }
    baton_sim_advance(net->sim, 1000);
    assert_ok(bt_link_send_unreliable(net->b->endpoint, net->b->link, "hi", 2));
    bt_endpoint_flush(net->b->endpoint, baton_transport_now_us(net->b->transport));
    baton_sim_advance(net->sim, 1000);

    bt_endpoint_receive(net->a->endpoint, baton_transport_now_us(net->a->transport));
    size_t bytes = 0;
    for (bt_link_event event; bt_endpoint_poll(net->a->endpoint, &event);) {
        bytes += event.data.length;
    }
    assert_int_equal(bytes, 2);

    puppet_send_frames(&peer, SPAN(""), SPAN("\x02hi"));
    puppet_await(&peer);
    assert_int_equal(net->a->messages, 1);
    baton_transport_close(peer.transport);
    rig_destroy(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            every_kind_of_packet_is_dropped_when_cut_or_changed_and_the_real_one_still_works),
        cmocka_unit_test(a_refusal_is_dropped_when_cut_or_changed),
        cmocka_unit_test(a_whole_conversation_replayed_changes_nothing),
        cmocka_unit_test(a_flood_of_junk_is_counted_and_takes_no_memory),
        cmocka_unit_test(endless_junk_holds_up_neither_a_receive_nor_a_timeout),
        cmocka_unit_test(a_packet_is_taken_until_it_is_1024_packets_late),
        cmocka_unit_test(a_peer_that_breaks_the_protocol_is_closed_with_the_cause),
        cmocka_unit_test(random_frames_from_a_peer_with_the_keys_do_no_harm),
        cmocka_unit_test(a_peer_that_sends_a_flood_of_tiny_messages_holds_up_no_one_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
