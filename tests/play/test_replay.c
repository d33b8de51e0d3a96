/* Recording a session, and playing the file back. */
#include "games.h"

#include "base/reader.h"
#include "base/writer.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct reel {
    uint8_t bytes[1 << 18];
    size_t length;
    const peer *recorder;
    size_t first_tick;
    uint64_t marks[ARENA_TICKS]; /* Of the recorder's world, by tick of the recording. */
} reel;

static uint64_t mark_of(const party *all, baton_session *session) {
    baton_world *world = baton_session_world(session);
    uint64_t mark = (uint64_t)int_of(session, BATON_SHARED, all->market.shadow);
    for (baton_entity each = 0; (each = baton_next(world, all->market.crate, each));)
        mark = mark * 31 + each;
    for (baton_entity each = 0; (each = baton_next(world, all->arena->runner, each));)
        mark = mark * 31 + (uint64_t)int_of(session, each, all->arena->runner_steps);
    return mark * 31 + baton_count(world, all->arena->dart);
}

static void keep(reel *file, const void *data, size_t length) {
    assert_true(file->length + length <= sizeof file->bytes);
    memcpy(file->bytes + file->length, data, length);
    file->length += length;
}

static void take(peer *self) {
    reel *file = self->party->context;
    if (self != file->recorder) return;
    const void *data;
    size_t length;
    assert_ok(baton_take_recording(self->session, &data, &length));
    keep(file, data, length);
    uint64_t *mark = &file->marks[self->events[BATON_EVENT_TICK] - file->first_tick];
    if (!*mark) *mark = mark_of(self->party, self->session);
}

static reel *record(const peer *recorder) {
    reel *file = calloc(1, sizeof *file);
    assert_non_null(file);
    file->recorder = recorder;
    file->first_tick = recorder->events[BATON_EVENT_TICK];
    recorder->party->context = file;
    recorder->party->after_frame = take;
    baton_replay_label label = {sizeof label, "1.0", "a note", 6};
    assert_ok(baton_start_recording(recorder->session, &label));
    return file;
}

static void stop(reel *file) {
    const void *data;
    size_t length;
    assert_ok(baton_stop_recording(file->recorder->session, &data, &length));
    keep(file, data, length);
    file->recorder->party->after_frame = NULL;
}

typedef struct viewer {
    party *all;
    baton_session_config config;
    baton_session *session;
    arena_view view;
    bool ended, faulty;
} viewer;

static viewer *viewer_for(party *all) {
    viewer *self = calloc(1, sizeof *self);
    assert_non_null(self);
    *self = (viewer){.all = all, .config = all->rules};
    assert_ok(baton_sim_open(all->sim, party_add(all)->machine, 0, &self->config.transport));
    return self;
}

static void open_reel(viewer *self, const reel *file, size_t length) {
    baton_session_destroy(self->session);
    memset(&self->view, 0, sizeof self->view);
    assert_ok(baton_play_replay(&self->config, file->bytes, length, "1.0", &self->session));
}

static baton_replay_status show_frame(viewer *self) {
    baton_sim_advance(self->all->sim, PARTY_FRAME_US);
    assert_ok(baton_receive(self->session));
    for (baton_event event; baton_poll(self->session, &event);) {
        self->ended = self->ended || event.kind == BATON_EVENT_REPLAY_ENDED;
        assert_int_not_equal(event.kind, BATON_EVENT_RUN);
        if (self->faulty && event.kind == BATON_EVENT_STEP && event.number == 200) continue;
        arena_play(self->all->arena, &self->view, self->session, &event);
    }
    assert_ok(baton_send(self->session));
    arena_compare(self->all->arena, &self->view, self->session);
    baton_replay_status status = {.size = sizeof status};
    assert_ok(baton_get_replay_status(self->session, &status));
    return status;
}

static baton_replay_status seek(viewer *self, uint64_t tick) {
    assert_ok(baton_seek_replay(self->session, tick));
    return show_frame(self);
}

static void finish(viewer *self, reel *file) {
    baton_session_destroy(self->session);
    baton_transport_close(self->config.transport);
    party_destroy(self->all);
    free(self);
    free(file);
}

TEST(a_match_records_in_kilobytes_and_plays_back_the_same) {
    party *all = fighters(3, (network){1, 40, 0.05});
    reel *file = record(&all->peers[2]);
    run_for_ms(all, 8000);
    crash(all->peers);
    run_for_ms(all, 12000);
    stop(file);
    print_message("20 s of three players took %zu bytes\n", file->length);
    assert_in_range(file->length, 500, 8000);

    viewer *self = viewer_for(all);
    open_reel(self, file, file->length);
    size_t comparisons = all->arena->comparisons;
    baton_replay_status status = seek(self, UINT64_MAX);
    assert_true(self->ended && status.finished);
    assert_int_equal(status.tick, status.ticks);
    assert_true(status.checksums > 20);
    assert_int_equal(status.diverged_tick, 0);
    assert_true(all->arena->comparisons > comparisons + 400);

    self->faulty = true;
    assert_in_range(seek(self, 1).tick, 1, 1);
    all->arena->may_differ = true;
    assert_in_range(seek(self, UINT64_MAX).diverged_tick, 150, 260);
    finish(self, file);
}

TEST(a_match_that_was_recorded_in_slow_frames_plays_back_a_step_to_a_tick) {
    party *all = fighters(1, rough(5));
    reel *file = record(all->peers);
    run_for_ms(all, 200);
    all->frame_us = 5 * (uint64_t)PARTY_FRAME_US;
    run_for_ms(all, 1500);
    stop(file);

    viewer *self = viewer_for(all);
    open_reel(self, file, file->length);
    uint64_t first = 0;
    for (uint64_t tick = 10; tick < 80; tick++) {
        assert_int_equal(seek(self, tick).tick, tick);
        baton_match_status match = {.size = sizeof match};
        assert_ok(baton_get_match_status(self->session, &match));
        if (!first) first = match.tick;
        assert_int_equal(match.tick, first + tick - 10);
    }
    finish(self, file);
}

static reel *record_runners(party *all, size_t recorder) {
    all->market.still = false;
    reel *file = record(&all->peers[recorder]);
    run_for_ms(all, 5000);
    stop(file);
    return file;
}

TEST(any_session_plays_back_as_its_recorder_saw_it_and_seeks) {
    for (size_t recorder = 0; recorder < 2; recorder++) {
        party *all = runners(3, rough(2));
        reel *file = record_runners(all, recorder);
        viewer *self = viewer_for(all);
        open_reel(self, file, file->length);
        size_t compared = 0;
        for (size_t frames = 0; !self->ended; frames++) {
            assert_true(frames < 320);
            uint64_t tick = show_frame(self).tick;
            if (!tick || !file->marks[tick]) continue;
            assert_int_equal(mark_of(all, self->session), file->marks[tick]);
            compared++;
        }
        assert_true(compared > 280);
        static const uint64_t ticks[] = {200, 17, 17, 290, 1};
        for (size_t i = 0; i < 5; i++) {
            assert_int_equal(seek(self, ticks[i]).tick, ticks[i]);
            assert_int_equal(mark_of(all, self->session), file->marks[ticks[i]]);
        }
        finish(self, file);
    }
}

TEST(a_file_that_is_cut_short_or_damaged_plays_as_far_as_it_is_whole) {
    party *all = runners(2, rough(3));
    reel *file = record_runners(all, 0);
    viewer *self = viewer_for(all);
    uint64_t furthest = 0;
    for (size_t length = file->length / 2; length < file->length; length += 211) {
        open_reel(self, file, length);
        baton_replay_status status = seek(self, UINT64_MAX);
        assert_false(status.finished);
        assert_int_equal(status.diverged_tick, 0);
        assert_in_range(status.tick, furthest, 300);
        assert_int_equal(mark_of(all, self->session), file->marks[furthest = status.tick]);
    }
    assert_true(furthest >= 240);
    file->bytes[file->length / 2] ^= 1;
    open_reel(self, file, file->length);
    baton_replay_status status = seek(self, UINT64_MAX);
    assert_in_range(status.tick, 60, 180);
    assert_true(status.lost_bytes > 0);
    finish(self, file);
}

TEST(a_file_from_another_build_is_refused_with_the_reason) {
    party *all = runners(1, rough(4));
    reel *file = record_runners(all, 0);
    viewer *self = viewer_for(all);
    baton_replay_label label = {.size = sizeof label};
    assert_ok(baton_describe_replay(file->bytes, file->length, &label));
    assert_string_equal(label.build, "1.0");
    assert_memory_equal(label.note, "a note", label.note_length);
    assert_fails(baton_play_replay(&self->config, file->bytes, file->length, "1.1", &self->session),
                 BATON_ERROR_SCHEMA, "recorded by the build \"1.0\"");
    assert_fails(baton_play_replay(&self->config, "PK\3\4 and so on", 14, NULL, &self->session),
                 BATON_ERROR_DATA, "replay");
    baton_field_config luck = {sizeof luck, "luck", .kind = BATON_KIND_INT};
    assert_ok(baton_schema_add_field(all->market.schema, all->arena->runner, &luck, NULL));
    assert_fails(baton_play_replay(&self->config, file->bytes, file->length, NULL, &self->session),
                 BATON_ERROR_SCHEMA, "luck");
    finish(self, file);
}

TEST(a_change_of_owner_is_played_back_and_undone_by_seeking) {
    party *all = runners(2, rough(20));
    peer *leader = host_of(all);
    baton_player heir = player_of(&all->peers[1]);
    baton_entity cart = baton_next(world_of(leader), all->market.cart, 0);
    reel *file = record(leader);
    run_for_ms(all, 500);
    assert_ok(baton_set_owner(world_of(leader), cart, heir));
    run_for_ms(all, 500);
    stop(file);

    viewer *self = viewer_for(all);
    open_reel(self, file, file->length);
    assert_int_equal(seek(self, UINT64_MAX).diverged_tick, 0);
    assert_int_equal(baton_owner_of(baton_session_world(self->session), cart), heir);
    uint64_t request = 1;
    assert_ok(baton_request(self->session, "buy", NULL, 0, &request));
    assert_int_equal(request, 0);
    seek(self, 10);
    assert_true(baton_exists(baton_session_world(self->session), cart));
    assert_int_equal(baton_owner_of(baton_session_world(self->session), cart), 0);
    finish(self, file);
}

/* The label follows four letters and its length, starts with the format, and ends with its hash. */
TEST(a_later_format_is_too_new_where_the_same_change_unsealed_is_damage) {
    party *all = runners(1, rough(21));
    reel *file = record(all->peers);
    run_for_ms(all, 100);
    stop(file);
    bt_reader head = bt_reader_over(file->bytes + 4, 4);
    size_t length = (size_t)bt_read_uint(&head, 4);
    uint8_t *label = file->bytes + 8;
    baton_replay_label read = {.size = sizeof read};
    label[0]++;
    assert_fails(baton_describe_replay(file->bytes, file->length, &read), BATON_ERROR_DATA,
                 "cut short or damaged");
    bt_writer seal = bt_writer_over(label + length, 8);
    bt_write_u64(&seal, XXH3_64bits(label, length));
    assert_fails(baton_describe_replay(file->bytes, file->length, &read), BATON_ERROR_TOO_NEW,
                 "Play it with a newer build");
    party_destroy(all);
    free(file);
}

TEST(a_recording_with_64_mib_untaken_stops_and_what_came_before_plays_back) {
    enum {
        MURAL_BYTES = 8 << 20
    };
    party *all = arena_party(rough(1));
    baton_field mural;
    baton_field_config field = {sizeof field, "mural", BATON_KIND_BYTES, .max_bytes = MURAL_BYTES};
    assert_ok(baton_schema_add_field(all->market.schema, BATON_TYPE_SHARED, &field, &mural));
    party_fill(all, 1);
    baton_session *session = all->peers->session;
    reel *file = record(all->peers);
    all->after_frame = NULL;
    run_for_ms(all, 1100);
    uint8_t *paint = calloc(1, MURAL_BYTES);
    assert_non_null(paint);
    for (int coat = 1; coat <= BATON_MAX_UNTAKEN_REPLAY_BYTES / MURAL_BYTES; coat++) {
        paint[0] = (uint8_t)coat;
        assert_ok(baton_set_bytes(world_of(all->peers), BATON_SHARED, mural, paint, MURAL_BYTES));
        run_for_ms(all, 34);
    }
    free(paint);
    run_for_ms(all, 1000);

    const void *data;
    size_t length;
    assert_ok(baton_take_recording(session, &data, &length));
    keep(file, data, length);
    assert_fails(baton_take_recording(session, &data, &length), BATON_ERROR_LIMIT, "over 64 MiB");
    assert_fails(baton_take_recording(session, &data, &length), BATON_ERROR_STATE, "not being");
    assert_ok(baton_start_recording(session, NULL));
    viewer *watcher = viewer_for(all);
    open_reel(watcher, file, file->length);
    assert_int_equal(show_frame(watcher).ticks, 60);
    finish(watcher, file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_records_in_kilobytes_and_plays_back_the_same),
        cmocka_unit_test(a_match_that_was_recorded_in_slow_frames_plays_back_a_step_to_a_tick),
        cmocka_unit_test(any_session_plays_back_as_its_recorder_saw_it_and_seeks),
        cmocka_unit_test(a_file_that_is_cut_short_or_damaged_plays_as_far_as_it_is_whole),
        cmocka_unit_test(a_file_from_another_build_is_refused_with_the_reason),
        cmocka_unit_test(a_change_of_owner_is_played_back_and_undone_by_seeking),
        cmocka_unit_test(a_later_format_is_too_new_where_the_same_change_unsealed_is_damage),
        cmocka_unit_test(a_recording_with_64_mib_untaken_stops_and_what_came_before_plays_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
