/* Damaged frames and acknowledgements, and memory that runs out. */
#include "base/bits.h"
#include "base/numbers.h"
#include "stream.h"
#include "support/counting_allocator.h"

#include <stdlib.h>
#include <string.h>

static void start_busy(game *played, stream *link, uint64_t seed) {
    *played = game_start(seed);
    for (int i = 0; i < 40; i++) play_at_random(played);
    link->config.world = played->world;
    link->config.mirror = seed % 2 == 0;
    link->config.viewer = link->config.mirror ? 0 : played->players[0];
    link->config.interest_radius = 12;
}

/* The copy is exactly as long as it says, so that the sanitizer sees a read past its end. */
static bt_span mutate(baton_random *random, const bt_writer *bytes) {
    size_t length = bytes->length;
    if (one_in(random, 4)) length = 1 + (size_t)baton_random_below(random, length + 2);
    uint8_t *copy = calloc(length, 1);
    assert_non_null(copy);
    memcpy(copy, bytes->data, BT_MIN(length, bytes->length));
    for (uint64_t flips = 1 + baton_random_below(random, 3); flips > 0; flips--) {
        copy[baton_random_below(random, length)] ^= (uint8_t)(1U << baton_random_below(random, 8));
    }
    return (bt_span){copy, length};
}

/* Returns whether the receiver took it: damage can make another sound frame. */
static bool offer_mutant(stream *link, baton_random *random, size_t *refusals) {
    bt_span mutant = mutate(random, &link->frame);
    uint64_t revision = baton_world_revision(link->view);
    bt_frame_report report;
    baton_result result =
        bt_receiver_read(link->receiver, mutant, link->delivery == BT_DELIVER_RELIABLY, &report);
    free((void *)mutant.data);
    assert_true(result == BATON_OK || result == BATON_ERROR_DATA);
    *refusals += result == BATON_ERROR_DATA;
    if (!report.applied) assert_int_equal(baton_world_revision(link->view), revision);
    return report.applied;
}

TEST(a_refused_frame_changes_nothing_and_the_sound_one_still_applies) {
    size_t refusals = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        game played;
        stream link = {0};
        start_busy(&played, &link, seed);
        stream_open(&link);
        for (int tick = 0; tick < 400; tick++) {
            play_at_random(&played);
            write_next(&link, &played);
            bool misled = false;
            for (int i = 0; i < 3 && !misled; i++) {
                misled = offer_mutant(&link, &played.random, &refusals);
            }
            if (misled) {
                baton_world_destroy(link.view);
                link.view = viewer_world(link.config.viewer, false, NULL);
                stream_restart(&link);
                continue;
            }
            assert_true(stream_deliver(&link).applied);
            if (link.config.mirror) assert_caught_up(&link);
            if (one_in(&played.random, 2)) stream_acknowledge(&link);
        }
        stream_close(&link);
        game_end(&played);
    }
    assert_true(refusals > 1000);
}

TEST(a_receiver_that_has_been_misled_goes_on_safely) {
    size_t refusals = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        game played;
        stream link = {0};
        start_busy(&played, &link, seed);
        stream_open(&link);
        run(&link, &played, 2);
        for (int tick = 0; tick < 30; tick++) {
            play_at_random(&played);
            write_next(&link, &played);
            for (int i = 0; i < 30; i++) offer_mutant(&link, &played.random, &refusals);
        }
        stream_close(&link);
        game_end(&played);
    }
    assert_true(refusals > 1000);
}

TEST(a_count_that_the_frame_is_too_short_for_is_refused_before_any_memory_is_taken) {
    game played = game_start(1);
    counting_allocator counter;
    counting_allocator_start(&counter);
    stream link = {.config = {.world = played.world, .allocator = &counter.allocator}};
    stream_open(&link);
    bt_bit_writer bits = {.bytes = &link.frame};
    bt_write_bits(&bits, 0, 11);
    bt_write_bits(&bits, 3, 2); /* Nothing skipped, and the usual header. */
    bt_write_number(&bits, type_named(link.view, "rule")->rank + 1);
    bt_write_bit(&bits, false);
    bt_write_number(&bits, 0);
    bt_write_number(&bits, UINT64_C(1) << 50);
    bt_finish_writing_bits(&bits);
    bt_frame_report report;
    assert_fails(bt_receiver_read(link.receiver, (bt_span){link.frame.data, link.frame.length},
                                  true, &report),
                 BATON_ERROR_DATA, "frame 0 is damaged");
    assert_fails(bt_receiver_read(link.receiver, (bt_span){link.frame.data, 0}, true, &report),
                 BATON_ERROR_DATA, "header");
    stream_close(&link);
    game_end(&played);
}

TEST(a_world_takes_in_no_more_than_twice_its_limit) {
    game played = game_start(1);
    stream link = {0};
    stream_join(&link, &played);
    bt_world_set_max_entities(link.view, 5);
    for (int i = 0; i < 11; i++) spawn(&played, "rule", 0);
    write_next(&link, &played);
    bt_frame_report report;
    assert_fails(bt_receiver_read(link.receiver, (bt_span){link.frame.data, link.frame.length},
                                  false, &report),
                 BATON_ERROR_DATA, "limit of 5");
    stream_close(&link);
    game_end(&played);
}

TEST(an_acknowledgement_of_a_frame_not_yet_written_or_cut_short_is_refused) {
    game played = game_start(1);
    stream link = {0};
    stream_join(&link, &played);
    write_next(&link, &played);
    bt_reader early = bt_reader_over("\x03\x00\x00", 3);
    bt_reader cut = bt_reader_over("\x02\x00", 2);
    bt_sender_read_ack(link.sender, &early);
    bt_sender_read_ack(link.sender, &cut);
    assert_true(early.failed && cut.failed);
    assert_int_equal(bt_sender_acknowledged_tick(link.sender), 1);
    stream_close(&link);
    game_end(&played);
}

TEST(a_viewer_that_lies_in_its_acknowledgements_harms_only_its_own_view) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        game played;
        stream link = {.budget_bytes = seed % 3 * 50};
        start_busy(&played, &link, seed);
        stream_open(&link);
        for (int tick = 0; tick < 400; tick++) {
            play_at_random(&played);
            write_next(&link, &played);
            uint8_t bytes[32];
            bt_writer lie = bt_writer_over(bytes, sizeof bytes);
            bt_write_varint(&lie, played.tick + 1 - baton_random_below(&played.random, 12));
            bt_write_varint(&lie, baton_random_next(&played.random));
            bt_write_varint(&lie, baton_random_next(&played.random));
            bt_reader reader = bt_reader_over(bytes, lie.length);
            bt_sender_read_ack(link.sender, &reader);
        }
        link.budget_bytes = 0;
        stream_restart(&link);
        run(&link, &played, 1);
        assert_caught_up(&link);
        stream_close(&link);
        game_end(&played);
    }
}

static baton_result exchange(stream *link, uint64_t tick) {
    bt_writer_reset(&link->frame);
    baton_result result = bt_survey_update(&link->survey);
    if (result != BATON_OK) return result;
    result = bt_sender_write(link->sender, link->draft, tick, 150, &link->frame, &link->delivery);
    if (result != BATON_OK) return result;
    result = bt_receiver_read(link->receiver, (bt_span){link->frame.data, link->frame.length},
                              link->delivery == BT_DELIVER_RELIABLY, &link->report);
    if (result != BATON_OK || tick % 2) return result;
    uint8_t bytes[32];
    bt_writer ack = bt_writer_over(bytes, sizeof bytes);
    bt_receiver_write_ack(link->receiver, &ack);
    bt_reader reader = bt_reader_over(bytes, ack.length);
    bt_sender_read_ack(link->sender, &reader);
    return BATON_OK;
}

/* Plays a short stream in which one allocation is refused, and returns whether it got that far. */
static bool survives_refusal(size_t refuse_at) {
    counting_allocator counter;
    counting_allocator_start(&counter);
    game played;
    stream link = {.config.allocator = &counter.allocator};
    start_busy(&played, &link, 1);
    link.view = viewer_world(link.config.viewer, false, &counter.allocator);
    stream_open(&link);
    link.frame = bt_writer_growing(&counter.allocator);
    stream_destroy_sender(&link);
    bt_receiver_destroy(link.receiver);
    link.receiver = NULL;

    counter.refuse_at = counter.calls + refuse_at;
    bt_receiver_config receiving = {link.view, &counter.allocator, false, link.config.viewer, 0};
    baton_result result = stream_create_sender(&link);
    if (result == BATON_OK) result = bt_receiver_create(&receiving, &link.receiver);
    for (int tick = 0; tick < 12 && result == BATON_OK; tick++) {
        play_at_random(&played);
        result = exchange(&link, ++played.tick);
    }
    bool refused = counter.calls >= counter.refuse_at;
    assert_int_equal(result, refused ? BATON_ERROR_MEMORY : BATON_OK);

    counter.refuse_at = 0;
    if (link.receiver) {
        stream_restart(&link);
        run(&link, &played, 1);
        assert_int_equal(baton_count(link.view, type_named(link.view, "rule")->id),
                         baton_count(played.world, type_named(played.world, "rule")->id));
    }
    stream_close(&link);
    game_end(&played);
    assert_int_equal(counter.live, 0);
    return refused;
}

TEST(each_allocation_can_be_refused_and_a_new_stream_recovers) {
    size_t refuse_at = 1;
    while (survives_refusal(refuse_at)) refuse_at++;
    assert_true(refuse_at > 50);
}

TEST(steady_play_allocates_nothing) {
    counting_allocator counter;
    counting_allocator_start(&counter);
    game played = game_start(1);
    stream link = {.config = {.allocator = &counter.allocator, .interest_radius = 20},
                   .weather.delay = 2};
    baton_entity units[60];
    for (int i = 0; i < 60; i++) units[i] = spawn_unit_at(&played, i ? 0 : played.players[0], i);
    stream_join(&link, &played);
    size_t warm_calls = 0;
    for (int tick = 0; tick < 600; tick++) {
        if (tick == 200) warm_calls = counter.calls;
        for (int i = 0; i < 60; i++) move_to(played.world, units[i], (tick + i) % 60);
        set_text(played.world, units[0], "name", tick % 2 ? "odd" : "even");
        run(&link, &played, 1);
    }
    assert_int_equal(counter.calls, warm_calls);
    stream_close(&link);
    game_end(&played);
}

/* Offers frame `number`, made by hand, which names `count` rules at one bit each. An even one is
 * reliable and brings new rules. An odd one recalls them, and the next does not build on it. */
static baton_result offer_rules(stream *link, unsigned number, unsigned count) {
    bool brings = number % 2 == 0;
    unsigned skipped = brings && number > 0;
    bt_writer_reset(&link->frame);
    bt_bit_writer bits = {.bytes = &link->frame};
    bt_write_bits(&bits, number, 11);
    bt_write_number(&bits, skipped);
    bt_write_bits(&bits, 6, 3); /* Not usual; complete and current. */
    bt_write_number(&bits, skipped + 1);
    bt_write_number(&bits, type_named(link->view, "rule")->rank + 1);
    bt_write_bit(&bits, false);
    if (number > 0) bt_write_bits(&bits, 2, 2); /* No departures. */
    if (brings) bt_write_number(&bits, 0);
    bt_write_number(&bits, count);
    bt_write_bit(&bits, false);
    bt_write_number(&bits, bt_zigzag(brings ? 1 : 1 - (int64_t)count));
    bt_write_number(&bits, 0);
    for (unsigned i = 1; i < count; i++) bt_write_bit(&bits, true);
    bt_write_bit(&bits, true);                  /* Plain contents, or no arrivals. */
    if (number > 0) bt_write_bits(&bits, 2, 2); /* No updates. */
    bt_write_number(&bits, 0);
    bt_finish_writing_bits(&bits);
    bt_frame_report report;
    return bt_receiver_read(link->receiver, (bt_span){link->frame.data, link->frame.length}, brings,
                            &report);
}

TEST(a_frame_that_names_far_too_many_entities_is_refused_before_memory_is_taken_for_them) {
    game played = game_start(1);
    counting_allocator counter;
    counting_allocator_start(&counter);
    stream link = {.config = {.world = played.world, .allocator = &counter.allocator}};
    stream_open(&link);
    bt_world_set_max_entities(link.view, 5);
    size_t calls = counter.calls;
    assert_fails(offer_rules(&link, 0, 70000), BATON_ERROR_DATA, "limit of 5");
    assert_in_range(counter.calls - calls, 0, 2); /* For the empty groups before them. */
    stream_close(&link);
    game_end(&played);
}

TEST(entities_that_leave_the_world_but_not_the_baseline_cannot_pile_up) {
    game played = game_start(1);
    stream link = {.config.world = played.world};
    stream_open(&link);
    bt_world_set_max_entities(link.view, 4000);
    for (unsigned number = 0; number < 17; number++) assert_ok(offer_rules(&link, number, 8000));
    assert_fails(offer_rules(&link, 17, 8000), BATON_ERROR_DATA, "limit of 4000");
    stream_close(&link);
    game_end(&played);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_frame_changes_nothing_and_the_sound_one_still_applies),
        cmocka_unit_test(a_receiver_that_has_been_misled_goes_on_safely),
        cmocka_unit_test(
            a_count_that_the_frame_is_too_short_for_is_refused_before_any_memory_is_taken),
        cmocka_unit_test(a_world_takes_in_no_more_than_twice_its_limit),
        cmocka_unit_test(an_acknowledgement_of_a_frame_not_yet_written_or_cut_short_is_refused),
        cmocka_unit_test(a_viewer_that_lies_in_its_acknowledgements_harms_only_its_own_view),
        cmocka_unit_test(each_allocation_can_be_refused_and_a_new_stream_recovers),
        cmocka_unit_test(steady_play_allocates_nothing),
        cmocka_unit_test(
            a_frame_that_names_far_too_many_entities_is_refused_before_memory_is_taken_for_them),
        cmocka_unit_test(entities_that_leave_the_world_but_not_the_baseline_cannot_pile_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
