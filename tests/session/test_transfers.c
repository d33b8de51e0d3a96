/* Bulk transfers between a member and the host. */
#include "cargo.h"

#include <stdlib.h>

enum {
    MEGABYTE = 1000 * 1000
};

static party *cargo_party(size_t players, network conditions) {
    party *all = party_of(players, conditions);
    cargo_attach(all);
    return all;
}

static void set_bandwidth(party *all, uint32_t bytes_per_s) {
    baton_conditions conditions = {
        .size = sizeof conditions, .delay_us = 20000, .bandwidth_bytes_per_s = bytes_per_s};
    assert_ok(
        baton_sim_set_conditions(all->sim, BATON_ANY_MACHINE, BATON_ANY_MACHINE, &conditions));
}

static void await_both(party *all, const consignment *sent, const consignment *got,
                       baton_transfer_state outcome) {
    run_until(all, sent->outcome && got->outcome, 60000);
    assert_int_equal(sent->outcome, outcome);
    assert_int_equal(got->outcome, outcome);
}

TEST(a_five_megabyte_image_goes_each_way_with_progress_at_both_ends) {
    party *all = cargo_party(2, rough(1));
    peer *a = &all->peers[0];
    peer *b = &all->peers[1];
    const consignment *down = ship(a, b, "noise", (size_t)5 * MEGABYTE);
    const consignment *up = ship(b, NULL, "noise", (size_t)5 * MEGABYTE + 1);
    const consignment *ends[] = {down, await_offer(b, 0), up, await_offer(a, 0)};
    await_both(all, ends[0], ends[1], BATON_TRANSFER_DONE);
    await_both(all, ends[2], ends[3], BATON_TRANSFER_DONE);
    assert_true(ends[1]->intact && ends[3]->intact);
    assert_int_equal(ends[1]->other_end, 0);
    assert_int_equal(ends[3]->other_end, player_of(b));
    for (size_t i = 0; i < 4; i++) assert_true(ends[i]->progress_events >= 5);
    assert_story(b, "");
    cargo_close(all);
}

TEST(on_a_fast_path_with_loss_little_is_sent_twice_either_way) {
    party *all = cargo_party(2, (network){1, 50, 0.05});
    for (size_t i = 0; i < 2; i++) {
        peer *from = &all->peers[i];
        peer *to = &all->peers[1 - i];
        uint64_t before = counters_of(from).bytes_sent;
        const consignment *sent = ship(from, i ? NULL : to, "noise", (size_t)5 * MEGABYTE);
        await_both(all, sent, await_offer(to, 0), BATON_TRANSFER_DONE);
        assert_in_range(counters_of(from).bytes_sent - before, 5 * MEGABYTE, 6 * MEGABYTE);
    }
    cargo_close(all);
}

TEST(what_can_be_compressed_is_and_the_limit_itself_is_allowed) {
    party *all = cargo_party(2, (network){2, 10, 0});
    peer *b = &all->peers[1];
    uint64_t before = counters_of(b).bytes_sent;
    const consignment *up = ship(b, NULL, "text", BATON_DEFAULT_TRANSFER_BYTES);
    await_both(all, up, await_offer(&all->peers[0], 0), BATON_TRANSFER_DONE);
    assert_true(counters_of(b).bytes_sent - before < BATON_DEFAULT_TRANSFER_BYTES / 4);
    cargo_close(all);
}

TEST(sizes_around_a_block_arrive_whole) {
    static const size_t sizes[] = {0, 1, 255, 256, 32767, 32768, 32769, 65536};
    party *all = cargo_party(2, rough(3));
    for (size_t i = 0; i < 16; i++)
        ship(&all->peers[1], NULL, i % 2 ? "noise" : "text", sizes[i / 2]);
    for (size_t i = 0; i < 16; i++) {
        await_both(all, &manifest_of(&all->peers[1])->all[i], await_offer(&all->peers[0], i),
                   BATON_TRANSFER_DONE);
    }
    cargo_close(all);
}

TEST(no_data_flows_before_the_offer_is_accepted_or_after_it_is_refused) {
    party *all = cargo_party(2, rough(4));
    peer *a = &all->peers[0];
    peer *b = &all->peers[1];
    manifest_of(a)->waits = true;
    uint64_t before = counters_of(b).bytes_sent;
    const consignment *first = ship(b, NULL, "noise", MEGABYTE);
    const consignment *second = ship(b, NULL, "noise", MEGABYTE);
    const consignment *offer = await_offer(a, 0);
    assert_int_equal(offer->total_bytes, MEGABYTE);
    assert_fails(baton_accept_transfer(b->session, first->id), BATON_ERROR_STATE, "its receiver");
    run_for_ms(all, 1000);
    assert_ok(baton_cancel_transfer(a->session, offer->id, "no\nroom"));
    await_both(all, first, offer, BATON_TRANSFER_REFUSED);
    assert_string_equal(first->reason, "no?room");
    assert_true(counters_of(b).bytes_sent - before < 10000);
    assert_fails(baton_accept_transfer(a->session, offer->id), BATON_ERROR_STALE, "has ended");

    await_both(all, second, await_offer(a, 1), BATON_TRANSFER_REFUSED);
    assert_contains(second->reason, "did not answer");
    cargo_close(all);
}

TEST(either_end_can_cancel_and_the_link_falls_quiet) {
    party *all = cargo_party(2, (network){5, 20, 0});
    peer *b = &all->peers[1];
    set_bandwidth(all, 300000);
    for (size_t i = 0; i < 2; i++) {
        const consignment *sent = ship(&all->peers[0], b, "noise", (size_t)4 * MEGABYTE);
        const consignment *got = await_offer(b, i);
        run_until(all, sent->done_bytes > 200000, 5000);
        baton_transfer_info info = {.size = sizeof info};
        assert_ok(baton_describe_transfer(b->session, got->id, &info));
        assert_true(info.incoming && info.state == BATON_TRANSFER_MOVING);
        assert_int_equal(info.done_bytes, got->done_bytes);
        assert_string_equal(info.name, "noise");

        uint64_t before = counters_of(b).bytes_received;
        assert_ok(baton_cancel_transfer(all->peers[i].session, i ? got->id : sent->id, "enough"));
        await_both(all, sent, got, BATON_TRANSFER_CANCELLED);
        assert_string_equal(sent->reason, "enough");
        assert_string_equal(got->reason, "enough");
        run_for_ms(all, 3000);
        assert_in_range(counters_of(b).bytes_received - before, 0, MEGABYTE);
    }
    cargo_close(all);
}

static uint64_t time_message_ms(const peer *to) {
    size_t before = to->events[BATON_EVENT_MESSAGE];
    uint64_t start_ms = now_ms(to->party);
    assert_ok(baton_message(host_of(to->party)->session, player_of(to), "ping", NULL, 0));
    run_until(to->party, to->events[BATON_EVENT_MESSAGE] > before, 5000);
    return now_ms(to->party) - start_ms;
}

TEST(messages_and_a_small_transfer_pass_a_large_one) {
    party *all = cargo_party(2, (network){6, 20, 0});
    peer *b = &all->peers[1];
    set_bandwidth(all, 250000);
    uint64_t quiet_ms = 0;
    uint64_t busy_ms = 0;
    for (size_t i = 0; i < 20; i++) quiet_ms += time_message_ms(b);
    const consignment *large = ship(&all->peers[0], b, "noise", (size_t)5 * MEGABYTE);
    run_for_ms(all, 2000);
    for (size_t i = 0; i < 20; i++) busy_ms += time_message_ms(b);
    assert_in_range(busy_ms / 20, 0, quiet_ms / 20 + 100);

    const consignment *small = ship(&all->peers[0], b, "noise", 40000);
    run_until(all, small->outcome == BATON_TRANSFER_DONE, 3000);
    assert_int_equal(large->outcome, 0);
    assert_story(b, "");
    cargo_close(all);
}

TEST(the_hosts_own_player_sends_and_receives_like_any_other) {
    party *all = cargo_party(1, rough(7));
    peer *a = &all->peers[0];
    const consignment *up = ship(a, NULL, "text", (size_t)3 * MEGABYTE);
    await_both(all, up, await_offer(a, 0), BATON_TRANSFER_DONE);
    assert_int_equal(await_offer(a, 0)->other_end, player_of(a));
    const consignment *down = ship(a, a, "noise", 1000);
    await_both(all, down, await_offer(a, 1), BATON_TRANSFER_DONE);
    assert_int_equal(await_offer(a, 1)->other_end, 0);
    cargo_close(all);
}

TEST(a_takeover_loses_what_had_begun_and_delivers_what_was_offered_in_the_hold) {
    party *all = cargo_party(4, rough(8));
    peer *heir = heir_of(all, 0);
    peer *other = commoner_of(all);
    const consignment *up = ship(other, NULL, "noise", (size_t)8 * MEGABYTE);
    ship(host_of(all), other, "noise", (size_t)8 * MEGABYTE);
    const consignment *down = await_offer(other, 0);
    run_until(all, up->done_bytes && down->done_bytes, 5000);
    crash(host_of(all));
    run_until(all, other->events[BATON_EVENT_HOLD] && heir->events[BATON_EVENT_HOLD], 1000);
    const consignment *late = ship(other, NULL, "text", 100000);
    const consignment *own = ship(heir, NULL, "text", 100000);
    await_both(all, up, down, BATON_TRANSFER_LOST);
    assert_contains(up->reason, "the host changed");

    run_until(all, host_of(all) == heir, 5000);
    const consignment *fresh = ship(heir, other, "noise", 100000);
    await_both(all, fresh, await_offer(other, 1), BATON_TRANSFER_DONE);
    await_both(all, late, own, BATON_TRANSFER_DONE);
    cargo_close(all);
}

TEST(a_hand_over_ends_a_transfer_at_both_ends) {
    party *all = cargo_party(3, (network){9, 20, 0});
    peer *a = &all->peers[0];
    peer *c = heir_of(all, 1);
    set_bandwidth(all, 300000);
    const consignment *sent = ship(a, c, "noise", (size_t)4 * MEGABYTE);
    const consignment *got = await_offer(c, 0);
    assert_ok(baton_hand_over(a->session, player_of(heir_of(all, 0)), NULL));
    await_both(all, sent, got, BATON_TRANSFER_LOST);
    cargo_close(all);
}

TEST(a_player_who_leaves_or_crashes_ends_their_transfers) {
    party *all = cargo_party(3, (network){10, 20, 0});
    peer *a = &all->peers[0];
    set_bandwidth(all, 100000);
    const consignment *sent = ship(&all->peers[1], NULL, "noise", MEGABYTE);
    const consignment *got = await_offer(a, 0);
    assert_ok(baton_leave(all->peers[1].session));
    await_both(all, sent, got, BATON_TRANSFER_LOST);
    assert_string_equal(got->reason, "the player left.");

    sent = ship(a, &all->peers[2], "noise", MEGABYTE);
    await_offer(&all->peers[2], 0);
    crash(&all->peers[2]);
    run_until(all, sent->outcome == BATON_TRANSFER_LOST, 11000);
    cargo_close(all);
}

TEST(borrowed_bytes_go_to_many_and_are_let_go_at_a_cancel) {
    party *all = cargo_party(3, rough(11));
    peer *a = &all->peers[0];
    a->hook = NULL;
    uint8_t *bytes = make_cargo("noise", 300000);
    baton_transfer_config config = {
        .size = sizeof config, .name = "noise", .data = bytes, .length = 300000, .borrow = 1};
    for (size_t i = 1; i < 3; i++) {
        config.to = player_of(&all->peers[i]);
        assert_ok(baton_send_transfer(a->session, &config, NULL));
    }
    run_until(all, a->events[BATON_EVENT_TRANSFER_ENDED] == 2, 10000);
    assert_true(await_offer(&all->peers[1], 0)->intact && await_offer(&all->peers[2], 0)->intact);

    baton_transfer id;
    assert_ok(baton_send_transfer(a->session, &config, &id));
    const consignment *got = await_offer(&all->peers[2], 1);
    assert_ok(baton_cancel_transfer(a->session, id, NULL));
    free(bytes);
    run_until(all, got->outcome == BATON_TRANSFER_CANCELLED, 2000);
    cargo_close(all);
}

TEST(a_bad_transfer_is_refused_with_its_cause) {
    party *all = party_empty(rough(12));
    all->rules.max_transfer_bytes = 1000;
    party_fill(all, 2);
    static const char bytes[1001];
    baton_session *member = all->peers[1].session;
    baton_transfer_config good = {
        .size = sizeof good, .name = "map", .data = bytes, .length = 1000};
    baton_transfer_config bad[] = {good, good, good, good, good};
    bad[0].length++;
    bad[1].name = "two\nlines";
    bad[2].data = NULL;
    bad[3].to = player_of(&all->peers[0]);
    bad[4].to = 12345;
    assert_fails(baton_send_transfer(member, &bad[0], NULL), BATON_ERROR_LIMIT,
                 "its limit is 1000");
    assert_fails(baton_send_transfer(member, &bad[1], NULL), BATON_ERROR_ARGUMENT, "needs a name");
    assert_fails(baton_send_transfer(member, &bad[2], NULL), BATON_ERROR_ARGUMENT, "no data");
    assert_fails(baton_send_transfer(member, &bad[3], NULL), BATON_ERROR_DENIED, "only the host");
    assert_fails(baton_send_transfer(all->peers[0].session, &bad[4], NULL), BATON_ERROR_STALE,
                 "no player");
    assert_fails(baton_send_transfer(member, NULL, NULL), BATON_ERROR_ARGUMENT, "");
    assert_fails(baton_cancel_transfer(member, 99, NULL), BATON_ERROR_STALE, "no transfer");
    for (size_t i = 0; i < BATON_MAX_OPEN_TRANSFERS; i++) {
        assert_ok(baton_send_transfer(member, &good, NULL));
    }
    assert_fails(baton_send_transfer(member, &good, NULL), BATON_ERROR_LIMIT, "16 are open");

    peer *joiner = party_add(all);
    join(joiner, host_of(all));
    assert_fails(baton_send_transfer(joiner->session, &good, NULL), BATON_ERROR_STATE,
                 "not joined");
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_five_megabyte_image_goes_each_way_with_progress_at_both_ends),
        cmocka_unit_test(on_a_fast_path_with_loss_little_is_sent_twice_either_way),
        cmocka_unit_test(what_can_be_compressed_is_and_the_limit_itself_is_allowed),
        cmocka_unit_test(sizes_around_a_block_arrive_whole),
        cmocka_unit_test(no_data_flows_before_the_offer_is_accepted_or_after_it_is_refused),
        cmocka_unit_test(either_end_can_cancel_and_the_link_falls_quiet),
        cmocka_unit_test(messages_and_a_small_transfer_pass_a_large_one),
        cmocka_unit_test(the_hosts_own_player_sends_and_receives_like_any_other),
        cmocka_unit_test(a_takeover_loses_what_had_begun_and_delivers_what_was_offered_in_the_hold),
        cmocka_unit_test(a_hand_over_ends_a_transfer_at_both_ends),
        cmocka_unit_test(a_player_who_leaves_or_crashes_ends_their_transfers),
        cmocka_unit_test(borrowed_bytes_go_to_many_and_are_let_go_at_a_cancel),
        cmocka_unit_test(a_bad_transfer_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
