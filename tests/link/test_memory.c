/* How much memory a link takes, and what it does when there is none. */
#include "base/memory.h"
#include "link/puppet.h"
#include "link/transfers.h"

#include <stdlib.h>
#include <string.h>

/* An allocator that knows how many bytes are out. Each block has its size before it. */
static void *resize_and_weigh(void *context, void *block, size_t bytes) {
    size_t *total = context;
    max_align_t *whole = block ? (max_align_t *)block - 1 : NULL;
    size_t before = 0;
    if (whole) memcpy(&before, whole, sizeof before);
    *total = *total - before + bytes;
    if (bytes == 0) {
        free(whole);
        return NULL;
    }
    whole = realloc(whole, sizeof *whole + bytes);
    if (!whole) abort();
    memcpy(whole, &bytes, sizeof bytes);
    return whole + 1;
}

static void weigh(node *self, void *total) {
    baton_allocator allocator = {total, resize_and_weigh};
    bt_endpoint_config config = {self->transport, &allocator, NULL,     &self->identity,  8,
                                 10000000,        SIZE_MAX,   SIZE_MAX, .first_number = 0};
    bt_endpoint_destroy(self->endpoint);
    assert_ok(bt_endpoint_create(&config, &self->endpoint));
}

TEST(an_idle_link_holds_at_most_16_kib_whatever_it_once_carried) {
    rig *net = rig_of((rig_config){.delay_ms = 20, .loss = 0.05});
    size_t total = 0;
    weigh(net->b, &total);
    size_t empty = total;
    dial(net->a, net->b);
    run_for_ms(net, 2000);
    assert_in_range(total - empty, 1, 16 * 1024);

    for (unsigned channel = 0; channel < CHANNELS; channel++) {
        size_t length = channel < BT_TRANSFER_TALK_STREAM ? 300000 : 8000;
        assert_ok(send_numbered(net->a, channel, length));
        assert_ok(send_numbered(net->b, channel, length));
    }
    run_for_ms(net, 20000);
    assert_int_equal(net->b->received[3], 1);
    /* The endpoint's queue of arrivals keeps its size, and is not the link's. */
    size_t with_link = total;
    bt_link_close(net->a->endpoint, net->a->link, BT_CLOSE_FIRST_OWN, "");
    run_for_ms(net, 5000);
    assert_in_range(with_link - total, 1, 16 * 1024);
    assert_in_range(total - empty, 0, 64 * 1024);
    rig_destroy(net);
}

TEST(memory_follows_what_has_come_and_not_what_is_announced) {
    static const uint8_t announcement[] = {0xA0, 5, 0, 0, 0x80, 0x80, 0x80, 0x80, 0x01};
    static const uint8_t far_ahead[] = {0xA0, 1, 0xFF, 0x0F, 'x'};
    rig *net = rig_of((rig_config){0});
    size_t total = 0;
    weigh(net->a, &total);
    puppet peer = puppet_of(net->a);
    puppet_shake_hands(&peer, true);
    size_t before = total;
    puppet_send_frames(&peer, (bt_span){0}, (bt_span){announcement, sizeof announcement});
    puppet_send_frames(&peer, (bt_span){0}, (bt_span){far_ahead, sizeof far_ahead});
    puppet_await(&peer);
    assert_int_equal(net->a->closed, 0);
    assert_in_range(total - before, 1, 40 * 1024);
    baton_transport_close(peer.transport);
    rig_destroy(net);
}

/* Weighs the target, and links to it a puppet whose messages may be 100,000 bytes. */
static puppet limited_puppet_of(node *target, size_t *total) {
    weigh(target, total);
    puppet peer = puppet_of(target);
    puppet_shake_hands(&peer, true);
    bt_link_set_limits(target->endpoint, target->link, 100000, 0);
    return peer;
}

/* Sends segments of 1 KiB on streams 1 to 3, and never the first of each. */
static void send_early(rig *net, puppet *peer, unsigned first, unsigned end) {
    for (unsigned i = 3 + first; i < 3 + end; i++) {
        unsigned number = i / 3;
        uint8_t segment[4 + 1024] = {(uint8_t)(0xA4 | (1 + i % 3) << 3), 0, (uint8_t)number,
                                     (uint8_t)(number >> 8)};
        puppet_send_frames(peer, (bt_span){0}, (bt_span){segment, sizeof segment});
        run_for_ms(net, 1);
    }
}

TEST(a_peer_that_withholds_segments_is_kept_to_about_its_limit) {
    rig *net = rig_of((rig_config){.frame_ms = 1});
    size_t total = 0;
    puppet peer = limited_puppet_of(net->a, &total);
    size_t before = total;
    send_early(net, &peer, 0, 4000);
    assert_int_equal(net->a->closed, 0);
    assert_in_range(total - before, 90000, 220000);

    /* A length over the limit is noticed even in a packet whose next segment finds no room. */
    static const uint8_t smuggled[7 + 4 + 1024] = {0xA0, 3, 0, 0, 0x80, 0x80, 0x40, 0xAC, 0, 0, 8};
    puppet_send_frames(&peer, (bt_span){0}, (bt_span){smuggled, sizeof smuggled});
    puppet_await(&peer);
    assert_contains(net->a->close_reason, "limit is 100000");
    baton_transport_close(peer.transport);
    rig_destroy(net);
}

TEST(a_transfer_lets_more_early_segments_in_only_from_its_accept_to_its_end) {
    rig *net = rig_of((rig_config){.frame_ms = 1});
    size_t total = 0;
    puppet peer = limited_puppet_of(net->a, &total);
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_transfers transfers;
    bt_transfers_start(&transfers, &allocator);
    transfers.endpoint = net->a->endpoint;
    transfers.max_bytes = SIZE_MAX;
    static const uint8_t offer[] = {1, 1, 0x80, 0x80, 0x80, 2, 0}; /* Of 4 MiB, with no name. */
    bt_transfers_take(&transfers, &(bt_transfer_source){.link = net->a->link},
                      (bt_span){offer, sizeof offer});
    const bt_transfer *offered;
    assert_int_equal(bt_transfers_poll(&transfers, 0, &offered), BT_TRANSFER_WAS_OFFERED);

    size_t before = total;
    send_early(net, &peer, 0, 600);
    assert_in_range(total - before, 90000, 220000);
    assert_ok(bt_transfers_accept(&transfers, offered->id));
    send_early(net, &peer, 0, 600);
    size_t held = total - before;
    assert_in_range(held, 600 * 1024, 2 * 700 * 1024);
    assert_ok(bt_transfers_cancel(&transfers, offered->id, NULL));
    send_early(net, &peer, 600, 3000);
    assert_in_range(total - before, 0, held + 10000);

    assert_int_equal(net->a->closed, 0);
    bt_transfers_free(&transfers);
    baton_transport_close(peer.transport);
    rig_destroy(net);
}

TEST(streams_that_outrun_a_small_limit_under_loss_still_arrive) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        rig *net = linked_rig_of(
            (rig_config){.seed = seed, .delay_ms = 30, .loss = 0.1, .reordering = 0.1});
        for (size_t side = 0; side < 2; side++) {
            node *from = &net->nodes[side];
            bt_link_set_limits(from->endpoint, from->link, 1000, SIZE_MAX);
            for (unsigned i = 0; i < 1000; i++) assert_ok(send_numbered(from, i % 4, 1000));
        }
        run_until(net, &net->a->messages, 1000, 20000);
        run_until(net, &net->b->messages, 1000, 20000);
        rig_destroy(net);
    }
}

static void play(rig *net, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        assert_ok(send_numbered(net->a, UNRELIABLE, i % 10 ? 200 : 3000));
        assert_ok(send_numbered(net->a, 1, 700));
        assert_ok(send_numbered(net->b, 0, 40));
        run_for_ms(net, 16);
    }
}

TEST(steady_traffic_allocates_nothing) {
    rig *net = linked_rig_of((rig_config){.delay_ms = 50});
    play(net, 500);
    size_t calls = net->a->memory.calls + net->b->memory.calls;
    play(net, 2000);
    assert_int_equal(net->a->memory.calls + net->b->memory.calls, calls);

    /* Under loss, only a run of bad luck that beats every earlier one takes more. */
    rig_set_loss(net, 0.05);
    play(net, 2000);
    calls = net->a->memory.calls + net->b->memory.calls;
    play(net, 2000);
    assert_in_range(net->a->memory.calls + net->b->memory.calls, calls, calls + 8);
    rig_destroy(net);
}

static void echo(node *self, const bt_link_event *event) {
    if (event->kind != BT_LINK_MESSAGE) return;
    assert_ok(bt_link_send_reliable(self->endpoint, event->link, 0, event->data.data,
                                    event->data.length));
}

TEST(a_server_with_busy_and_idle_links_allocates_nothing_through_its_trims_and_keep_alives) {
    rig *net = rig_of((rig_config){.delay_ms = 20, .max_links = 64});
    net->b->on_event = echo;
    bt_link_id links[64];
    for (size_t i = 0; i < 64; i++) links[i] = dial(net->a, net->b);
    run_until(net, &net->b->opened, 64, 1000);
    size_t calls = 0;
    for (size_t frame = 0; frame < 1400; frame++) {
        if (frame == 700) calls = net->a->memory.calls + net->b->memory.calls;
        for (size_t i = 0; i < 8; i++) {
            assert_ok(bt_link_send_unreliable(net->a->endpoint, links[i], "input", 5));
        }
        run_for_ms(net, 16);
    }
    assert_true(net->a->messages > 11000);
    assert_int_equal(net->a->memory.calls + net->b->memory.calls, calls);
    rig_destroy(net);
}

static void send_despite_refusal(node *from, unsigned channel, size_t length) {
    baton_result result = send_numbered(from, channel, length);
    if (result == BATON_ERROR_MEMORY) result = send_numbered(from, channel, length);
    assert_ok(result);
}

/* Whether the refusal was reached. Either way, nothing reliable may be lost. */
static bool converse_refusing(size_t side, size_t call) {
    rig_config config = {.delay_ms = 20, .loss = 0.1, .duplication = 0.2, .reordering = 0.2};
    config.refuse_at[side] = call;
    rig *net = rig_of(config);
    baton_address address = address_of(net->b);
    bt_link_id link;
    if (bt_link_dial(net->a->endpoint, &address, NULL, &link) == BATON_ERROR_MEMORY) {
        dial(net->a, net->b);
    }
    run_until(net, &net->b->opened, 1, 2000);
    for (size_t i = 0; i < 4; i++) {
        node *from = &net->nodes[i % 2];
        send_despite_refusal(from, UNRELIABLE, 20);
        send_despite_refusal(from, UNRELIABLE, 2000);
        send_despite_refusal(from, 0, 20);
        send_despite_refusal(from, 1, 15000);
        run_for_ms(net, 30);
    }
    run_for_ms(net, 2000);
    for (size_t i = 0; i < 4; i++) assert_int_equal(net->nodes[i % 2].received[i / 2], 2);
    bt_link_close(net->a->endpoint, net->a->link, BT_CLOSE_FIRST_OWN, "done.");
    run_until(net, &net->b->closed, 1, 2000);
    assert_int_equal(net->a->opened + net->b->opened, 2);
    bool reached = net->nodes[side].memory.calls >= call;
    rig_destroy(net);
    return reached;
}

TEST(each_allocation_can_fail_in_turn) {
    for (size_t side = 0; side < 2; side++) {
        size_t call = 1;
        while (converse_refusing(side, call)) call++;
        assert_true(call > 20);
    }
}

TEST(an_endpoint_that_cannot_be_allocated_says_so) {
    rig *net = rig_of((rig_config){0});
    counting_allocator memory;
    counting_allocator_start(&memory);
    memory.refuse_at = 1;
    bt_endpoint_config config = {.transport = net->a->transport,
                                 .allocator = &memory.allocator,
                                 .identity = &net->a->identity};
    bt_endpoint *endpoint = NULL;
    assert_fails(bt_endpoint_create(&config, &endpoint), BATON_ERROR_MEMORY, "out of memory");
    rig_destroy(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_link_holds_at_most_16_kib_whatever_it_once_carried),
        cmocka_unit_test(memory_follows_what_has_come_and_not_what_is_announced),
        cmocka_unit_test(a_peer_that_withholds_segments_is_kept_to_about_its_limit),
        cmocka_unit_test(a_transfer_lets_more_early_segments_in_only_from_its_accept_to_its_end),
        cmocka_unit_test(streams_that_outrun_a_small_limit_under_loss_still_arrive),
        cmocka_unit_test(steady_traffic_allocates_nothing),
        cmocka_unit_test(
            a_server_with_busy_and_idle_links_allocates_nothing_through_its_trims_and_keep_alives),
        cmocka_unit_test(each_allocation_can_fail_in_turn),
        cmocka_unit_test(an_endpoint_that_cannot_be_allocated_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
