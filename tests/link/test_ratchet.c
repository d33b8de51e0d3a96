/* Keys that roll over. */
#include "link/puppet.h"
#include "link/ratchet.h"

#include <sodium.h>
#include <string.h>

static const uint64_t rollover = BT_GENERATION_PACKETS;
static const uint8_t greeting[] = {2, 'h', 'i'};
static const bt_cipher first_key = {{1, 2, 3}};

/* From the protocol's page, without the link's code: block 0 of the stream is Poly1305's. */
static bt_cipher key_after(bt_cipher key, uint64_t generations) {
    uint8_t nonce[12] = {0};
    memset(nonce + 4, 0xFF, 8);
    for (; generations > 0; generations--) {
        uint8_t stream[64 + sizeof key.key];
        crypto_stream_chacha20_ietf(stream, sizeof stream, nonce, key.key);
        memcpy(key.key, stream + 64, sizeof key.key);
    }
    return key;
}

static bool opens_under(bt_ratchet *receiver, uint64_t number, bt_cipher key) {
    uint8_t sealed[sizeof greeting + BT_TAG_BYTES];
    uint8_t plain[sizeof greeting];
    bt_span header = {greeting, 1};
    bt_encrypt(&key, number, header, (bt_span){greeting, sizeof greeting}, sealed);
    return bt_ratchet_open(receiver, number, header, (bt_span){sealed, sizeof sealed}, plain);
}

static bool opens(bt_ratchet *receiver, uint64_t number) {
    return opens_under(receiver, number, key_after(first_key, number / rollover));
}

static bool holds(const bt_ratchet *ratchet, bt_cipher key) {
    return memcmp(ratchet->current.key, key.key, sizeof key.key) == 0 ||
           memcmp(ratchet->previous.key, key.key, sizeof key.key) == 0;
}

TEST(a_sender_wipes_a_key_with_the_first_packet_of_the_next) {
    bt_ratchet sender = {.current = first_key};
    uint8_t sealed[BT_TAG_BYTES];
    bt_span nothing = {greeting, 0};
    bt_ratchet_seal(&sender, rollover - 1, nothing, nothing, sealed);
    assert_true(holds(&sender, first_key));
    bt_ratchet_seal(&sender, rollover, nothing, nothing, sealed);
    assert_false(holds(&sender, first_key));
    assert_true(holds(&sender, key_after(first_key, 1)));
}

TEST(a_receiver_keeps_a_key_for_exactly_as_long_as_the_replay_window_needs_it) {
    bt_ratchet receiver = {.current = first_key};
    assert_true(opens(&receiver, rollover + 1022));
    assert_true(opens(&receiver, rollover - 1));
    assert_true(opens(&receiver, rollover + 1023));
    assert_false(holds(&receiver, first_key));
    assert_false(opens(&receiver, rollover - 1));
    assert_false(opens_under(&receiver, rollover - 1, (bt_cipher){{0}}));
}

TEST(a_forged_number_moves_no_key_and_a_real_one_may_skip_16_generations) {
    bt_ratchet receiver = {.current = first_key};
    assert_false(opens_under(&receiver, rollover + 2000, first_key));
    assert_false(opens(&receiver, 17 * rollover));
    assert_true(opens(&receiver, 5));
    assert_true(opens(&receiver, 16 * rollover));
    assert_true(opens(&receiver, 16 * rollover - 1));
    assert_false(holds(&receiver, first_key));
}

TEST(late_packets_cross_a_rollover_once_and_the_old_key_seals_no_new_one) {
    rig *net = rig_of((rig_config){.first_number = rollover - 4});
    puppet peer = puppet_of(net->a);
    puppet_shake_hands(&peer, true);
    bt_cipher keys[] = {peer.sending, key_after(peer.sending, 1)};
    static const struct {
        uint64_t after_first;
        size_t key, messages;
    } steps[] = {{0, 0, 1}, {4, 0, 1}, {5, 1, 2}, {3, 0, 3}, {3, 0, 3}, {2, 1, 3}, {4, 1, 4}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        peer.number = rollover - 4 + steps[i].after_first;
        peer.sending = keys[steps[i].key];
        puppet_send_frames(&peer, (bt_span){0}, (bt_span){greeting, sizeof greeting});
        puppet_await(&peer);
        assert_int_equal(net->a->messages, steps[i].messages);
    }
    assert_int_equal(counters_of(net->a)->dropped_forged, 2);
    assert_int_equal(counters_of(net->a)->dropped_replayed, 1);
    baton_transport_close(peer.transport);
    rig_destroy(net);
}

TEST(a_rollover_goes_unnoticed_on_a_bad_network) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        rig *net = linked_rig_of((rig_config){.seed = seed,
                                              .delay_ms = 30,
                                              .loss = 0.2,
                                              .duplication = 0.2,
                                              .reordering = 0.3,
                                              .first_number = 3 * rollover - 1 - 8 * seed});
        assert_ok(send_numbered(net->a, 0, 150000));
        assert_ok(send_numbered(net->b, 0, 150000));
        run_until(net, &net->a->messages, 1, 10000);
        run_until(net, &net->b->messages, 1, 10000);
        assert_int_equal(counters_of(net->a)->dropped_forged, 0);
        assert_int_equal(counters_of(net->b)->dropped_forged, 0);
        rig_destroy(net);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sender_wipes_a_key_with_the_first_packet_of_the_next),
        cmocka_unit_test(a_receiver_keeps_a_key_for_exactly_as_long_as_the_replay_window_needs_it),
        cmocka_unit_test(a_forged_number_moves_no_key_and_a_real_one_may_skip_16_generations),
        cmocka_unit_test(late_packets_cross_a_rollover_once_and_the_old_key_seals_no_new_one),
        cmocka_unit_test(a_rollover_goes_unnoticed_on_a_bad_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
