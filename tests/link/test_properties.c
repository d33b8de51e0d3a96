/* Random traffic over random bad networks: every promise of the two channels holds. */
#include "link/rig.h"

#include "base/numbers.h"

#include <baton/maths.h>

static bool check_size(void *context, baton_machine from, baton_machine to,
                       const baton_datagram *datagram) {
    (void)from, (void)to;
    uint64_t *digest = context;
    assert_in_range(datagram->length, 1, BATON_MAX_DATAGRAM_BYTES - 32);
    *digest = *digest * 31 + datagram->data[datagram->length - 1];
    return true;
}

static void send_at_random(node *from, baton_random *random) {
    static const size_t longest[] = {20, 20, 300, 1300, BT_MAX_UNRELIABLE_BYTES, 32000};
    unsigned channel = (unsigned)baton_random_below(random, CHANNELS);
    size_t most = longest[baton_random_below(random, BT_COUNT_OF(longest))];
    if (channel == UNRELIABLE) most = BT_MIN(most, (size_t)BT_MAX_UNRELIABLE_BYTES);
    size_t extra = (size_t)baton_random_below(random, most - LEAST_NUMBERED_BYTES + 1);
    assert_ok(send_numbered(from, channel, LEAST_NUMBERED_BYTES + extra));
}

static bool all_delivered(const node *from, const node *to) {
    bt_link_info info = info_of(from);
    for (size_t i = 0; i < BT_LINK_STREAMS; i++) {
        if (to->received[i] != from->sent[i] || info.queued_bytes[i] != 0) return false;
    }
    return true;
}

/* Returns a digest of every datagram sent. */
static uint64_t play(uint64_t seed) {
    static const uint64_t first_numbers[] = {0, 0xFFF0, 0xFFFFFFF0, 0x7FF0};
    baton_random random;
    baton_random_seed(&random, seed);
    rig_config config = {.seed = seed, .first_number = first_numbers[seed % 4]};
    config.delay_ms = (uint32_t)baton_random_below(&random, 120);
    config.jitter_ms = (uint32_t)baton_random_below(&random, 30);
    config.loss = 0.25 * baton_random_unit(&random);
    config.duplication = 0.1 * baton_random_unit(&random);
    config.reordering = 0.2 * baton_random_unit(&random);
    config.bandwidth_bytes_per_s = seed % 3 ? 0 : 300000;
    config.frame_ms = 1 + (uint32_t)baton_random_below(&random, 60);
    rig *net = linked_rig_of(config);
    uint64_t digest = 0;
    baton_sim_set_tap(net->sim, check_size, &digest);

    for (size_t step = 0; step < 100; step++) {
        if (step == 40 && seed % 2) assert_ok(baton_sim_partition(net->sim, &net->a->machine, 1));
        if (step == 70) baton_sim_heal(net->sim);
        send_at_random(baton_random_below(&random, 2) ? net->a : net->b, &random);
        run_for_ms(net, baton_random_below(&random, 60));
    }
    while (!all_delivered(net->a, net->b) || !all_delivered(net->b, net->a)) {
        if (rig_now_ms(net) > 30000) fail_msg("seed %llu is stuck", (unsigned long long)seed);
        run_for_ms(net, 50);
    }
    assert_int_equal(counters_of(net->a)->dropped_forged + counters_of(net->b)->dropped_forged, 0);

    bt_link_close(net->a->endpoint, net->a->link, BT_CLOSE_FIRST_OWN, "that is all.");
    run_until(net, &net->b->closed, 1, 2000);
    assert_string_equal(net->b->close_reason, "that is all.");
    rig_destroy(net);
    return digest;
}

TEST(streams_deliver_everything_in_order_and_nothing_comes_twice) {
    for (uint64_t seed = 0; seed < 40; seed++) play(seed);
}

TEST(a_seed_replays_to_the_byte) {
    uint64_t digest = play(100);
    assert_int_equal(play(100), digest);
    assert_int_not_equal(play(101), digest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_deliver_everything_in_order_and_nothing_comes_twice),
        cmocka_unit_test(a_seed_replays_to_the_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
