/* Summaries of frame times and traces, on clocks that the tests move. */
#include "session/party.h"
#include "support/counting_allocator.h"
#include "telemetry/fixtures.h"

#include <baton/flow.h>
#include <baton/performance.h>

static hand_clock hands;
static baton_transport *hand_transport;

static baton_perf *open_perf(baton_perf_config config) {
    baton_perf *perf = NULL;
    config.size = sizeof config;
    config.clock = hand_transport;
    assert_ok(baton_perf_open(&config, &perf));
    return perf;
}

static void add_frames(baton_perf *perf, int count, uint64_t frame_us) {
    for (int i = 0; i < count; i++) {
        hands.now_us += frame_us;
        assert_ok(baton_perf_frame(perf, frame_us));
    }
}

static baton_perf_summary summary_of(const baton_perf *perf, size_t index) {
    baton_perf_summary summary = {.size = sizeof summary};
    assert_ok(baton_perf_describe_scene(perf, index, &summary));
    return summary;
}

TEST(a_hitch_is_above_both_limits_and_a_stall_is_in_no_mean) {
    baton_perf *perf = open_perf((baton_perf_config){.own_frames = 1});
    assert_ok(baton_perf_set_scene(perf, "quick"));
    add_frames(perf, 196, 10000);
    add_frames(perf, 2, 50000);
    add_frames(perf, 1, 50001);
    add_frames(perf, 1, 1000000);
    add_frames(perf, 1, 1000001);
    assert_ok(baton_perf_set_scene(perf, "slow"));
    add_frames(perf, 3, 80001); /* They are judged by the median that the scene ends with. */
    add_frames(perf, 2, 80000);
    add_frames(perf, 20, 40000);

    baton_perf_summary quick = summary_of(perf, 0);
    assert_string_equal(quick.scene, "quick");
    assert_int_equal(quick.frames, 201);
    assert_int_equal(quick.mean_us, (1960000 + 100000 + 50001 + 1000000) / 200);
    assert_int_equal(quick.median_us, 10000);
    assert_int_equal(quick.p99_us, 50000);
    assert_int_equal(quick.max_us, 1000001);
    assert_int_equal(quick.hitches, 2);
    assert_int_equal(quick.stalls, 1);
    assert_int_equal(summary_of(perf, 1).hitches, 3);
    assert_fails(baton_perf_describe_scene(perf, 2, &quick), BATON_ERROR_NOT_FOUND, "no scene 2");
    baton_perf_close(perf);
}

TEST(the_file_has_a_row_a_second_and_its_scenes_before_it_is_closed) {
    baton_perf_note note = {"gpu", "Voodoo, \"3\""};
    baton_perf *perf = open_perf(
        (baton_perf_config){.path = "a.csv", .notes = &note, .note_count = 1, .own_frames = 1});
    assert_ok(baton_perf_set_scene(perf, "cave"));
    add_frames(perf, 149, 20000);
    add_frames(perf, 1, 2500000);
    add_frames(perf, 1, 900000);
    const char *text = read_file("a.csv");
    assert_contains(text, "\r\n\"threads\",");
    assert_contains(text, "\r\n\"gpu\",\"Voodoo, \"\"3\"\"\"\r\n\r\nsecond,time,scene,frames,");
    assert_int_equal(occurrences(text, "Z,\"cave\",50,20.000,20.000,20.000,20.000,0,0,"), 2);
    assert_contains(text, "\r\n5,");
    assert_contains(text, "Z,\"cave\",1,,,,2500.000,0,1,");
    assert_contains(text, "hitches,stalls\r\n\"cave\",150,20.000,20.000,20.000,2500.000,0,1\r\n");
    baton_perf_close(perf);

    baton_perf_close(open_perf((baton_perf_config){.path = "a.csv"}));
    text = read_file("a.1.csv");
    assert_int_equal(occurrences(text, "\r\nscene,frames,"), 1);
    assert_contains(text, "\r\n\"cave\",151,25.866,20.000,20.000,2500.000,1,1\r\n");
}

static baton_perf *open_run(const char *scene) {
    baton_perf *perf = open_perf((baton_perf_config){.path = "a.csv", .own_frames = 1});
    assert_ok(baton_perf_set_scene(perf, scene));
    return perf;
}

TEST(twenty_runs_are_kept_even_if_they_overlap_or_a_spreadsheet_has_saved_one) {
    put_file("a.csv", "w", "baton performance;1;;\r\n");
    baton_perf *runs[] = {open_run("first"), open_run("second")};
    for (size_t i = 0; i < 2; i++) {
        add_frames(runs[i], 3, 500000);
        baton_perf_close(runs[i]);
    }
    assert_lacks(read_file("a.csv"), "first");
    for (int i = 0; i < 17; i++) baton_perf_close(open_run("later"));
    assert_string_equal(read_file("a.19.csv"), "baton performance;1;;\r\n");
    baton_perf_close(open_run("last"));
    assert_contains(read_file("a.19.csv"), "\r\n\"first\",3,500.000,");
    assert_contains(read_file("a.18.csv"), "\r\n\"second\",3,500.000,");
    assert_false(exists("a.20.csv"));
}

TEST(a_full_disk_pushes_out_no_earlier_run) {
    baton_perf *perf = open_run("earlier");
    add_frames(perf, 3, 500000);
    baton_perf_close(perf);
    fill_disk(30);
    perf = open_run("later");
    add_frames(perf, 60, 500000);
    clear_disk();
    baton_perf_close(perf);
    assert_contains(read_file("a.1.csv"), "\r\n\"earlier\",3,");
    assert_contains(read_file("a.csv"), "\r\n\"later\",60,");
}

TEST(no_name_is_a_formula) {
    static const char *const cases[][2] = {{"=1+1", "\"'=1+1\""},
                                           {"+1", "\"'+1\""},
                                           {"-1", "\"'-1\""},
                                           {" @SUM(1)", "\"' @SUM(1)\""},
                                           {"\t=1\n=2", "\"?=1?=2\""},
                                           {"＝1", "\"'＝1\""},
                                           {"a\",=1;=2;\"=3", "\"a\"\",=1;'=2;'\"\"=3\""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        baton_perf_note note = {cases[i][0], cases[i][0]};
        baton_perf *perf = open_perf(
            (baton_perf_config){.path = "a.csv", .notes = &note, .note_count = 1, .own_frames = 1});
        assert_ok(baton_perf_set_scene(perf, cases[i][0]));
        add_frames(perf, 1, 1000);
        baton_perf_close(perf);
        assert_int_equal(occurrences(read_file("a.csv"), cases[i][1]), 4);
    }
}

TEST(memory_and_files_are_bounded_whatever_the_scenes) {
    counting_allocator counter;
    counting_allocator_start(&counter);
    baton_perf *perf = open_perf((baton_perf_config){.path = "a.csv",
                                                     .allocator = &counter.allocator,
                                                     .max_file_bytes = 65536,
                                                     .max_files = 2,
                                                     .own_frames = 1});
    for (int i = 0; i < 200; i++) {
        char scene[400] = "";
        memset(scene, '"', sizeof scene - 1);
        scene[0] = (char)('0' + i % 64);
        scene[1] = (char)('0' + i / 64);
        assert_ok(baton_perf_set_scene(perf, scene));
        add_frames(perf, 1, 1000000);
    }
    assert_int_equal(counter.calls, 1 + BATON_MAX_PERF_SCENES);
    baton_perf_close(perf);
    assert_int_equal(counter.live, 0);
    assert_in_range(size_of("a.csv"), 1, 65536);
    assert_in_range(size_of("a.1.csv"), 60000, 65536);
    assert_false(exists("a.2.csv"));
    assert_contains(read_file("a.csv"), "\r\n\"(other scenes)\",137,1000.000,");
}

static baton_trace *open_trace(uint32_t max_file_bytes, const baton_logger *logger) {
    baton_trace_config config = {.size = sizeof config,
                                 .path = "a.json",
                                 .logger = logger,
                                 .clock = hand_transport,
                                 .max_file_bytes = max_file_bytes};
    baton_trace *trace = NULL;
    assert_ok(baton_trace_open(&config, &trace));
    return trace;
}

static size_t count_events(const char *path) {
    json_t *events = json_load_file(path, 0, NULL);
    assert_true(json_is_array(events));
    size_t count = json_array_size(events);
    json_decref(events);
    return count;
}

TEST(a_session_gives_its_scenes_and_its_work_through_a_takeover) {
    party *group = party_of(3, rough(1));
    hands = (hand_clock){.sim = group->sim};
    baton_session *heir = heir_of(group, 0)->session;
    baton_perf *perf = open_perf((baton_perf_config){.path = "a.csv"});
    baton_trace *trace = open_trace(0, NULL);
    assert_ok(baton_perf_follow(perf, heir));
    assert_ok(baton_trace_follow(trace, heir));
    assert_fails(baton_perf_frame(perf, 1), BATON_ERROR_STATE, "own_frames");
    run_for_ms(group, 2500);
    crash(host_of(group));
    run_until(group, is_in_order(group), 10000);
    assert_ok(baton_travel(heir, "cave"));
    run_for_ms(group, 2500);
    hands = (hand_clock){.now_us = baton_transport_now_us(hand_transport)};
    party_destroy(group);

    assert_string_equal(summary_of(perf, 1).scene, "cave");
    assert_int_equal(summary_of(perf, 1).mean_us, PARTY_FRAME_US);
    assert_contains(read_file("a.csv"), ",heir,3,");
    assert_contains(read_file("a.csv"), ",host,2,");
    assert_true(count_events("a.json") > 1000);
    const char *text = read_file("a.json");
    const char *takeover = strstr(text, "\"host_changed\"");
    assert_non_null(takeover);
    assert_true(strstr(text, "\"views\"") > takeover);
    assert_true(strstr(text, "\"receive\"") < takeover);
    baton_perf_close(perf);
    baton_trace_close(trace);
}

static void add_spans(baton_trace *trace, int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(baton_trace_begin(trace, "outer"));
        assert_ok(baton_trace_begin(trace, "in\"ner\n"));
        hands.now_us += 3000;
        assert_ok(baton_trace_end(trace));
        hands.now_us += 1000;
        assert_ok(baton_trace_end(trace));
    }
}

TEST(a_trace_is_bounded_and_whole_at_any_moment) {
    heard ear;
    baton_trace *trace = open_trace(65536, listen_to(&ear));
    assert_int_equal(count_events("a.json"), 1);
    add_spans(trace, 100);
    assert_contains(read_file("a.json"),
                    "\"outer\",\"pid\":1,\"tid\":1,\"ts\":4000,\"cat\":\"game\",\"ph\":\"X\","
                    "\"dur\":4000},\n{\"name\":\"in\\\"ner?\",\"pid\":1,\"tid\":1,\"ts\":4000,");
    size_t before = count_events("a.json");
    fill_disk(size_of("a.json") + 100);
    add_spans(trace, 100);
    clear_disk();
    assert_int_equal(count_events("a.json"), before);
    assert_contains(ear.text, "the trace cannot be written");

    assert_ok(baton_trace_begin(trace, "to the end"));
    add_spans(trace, 3000);
    for (int i = 1; i < BATON_MAX_TRACE_DEPTH; i++) assert_ok(baton_trace_begin(trace, "deep"));
    assert_fails(baton_trace_begin(trace, "deep"), BATON_ERROR_LIMIT, "32 spans");
    baton_trace_close(trace);
    assert_true(count_events("a.json") > 1 && count_events("a.1.json") > 500);
    assert_true(size_of("a.json") <= 65536 && size_of("a.1.json") <= 65536);
    assert_contains(read_file("a.json"), "\"dur\":12000000}");
    assert_false(exists("a.2.json"));
}

static void sleep_until(void *context, uint64_t until_us) {
    ((hand_clock *)context)->now_us = until_us;
}

static uint64_t read_hands(void *context) {
    return ((hand_clock *)context)->now_us;
}

static void count_up(void *context, void *bytes, size_t length) {
    memset(bytes, (int)(++((hand_clock *)context)->now_us % 255) + 1, length);
}

TEST(time_asleep_is_no_part_of_a_frame) {
    baton_driver driver = {.size = sizeof driver,
                           .context = &hands,
                           .now_us = read_hands,
                           .random = count_up,
                           .wait = sleep_until};
    baton_schema *schema = NULL;
    baton_session *session = NULL;
    baton_session_config config = {.size = sizeof config, .tick_rate_hz = 10};
    assert_ok(baton_schema_create(NULL, &schema));
    assert_ok(baton_transport_open(&driver, NULL, &config.transport));
    config.schema = schema;
    assert_ok(baton_play_offline(&config, &session));
    baton_perf *perf = open_perf((baton_perf_config){0});
    assert_ok(baton_perf_follow(perf, session));
    uint64_t began_us = hands.now_us;
    for (int frame = 0; frame < 50; frame++) {
        assert_ok(baton_receive(session));
        for (baton_event event; baton_poll(session, &event);) continue;
        hands.now_us += 2000;
        assert_ok(baton_send(session));
        baton_wait(session, 1000000);
    }
    assert_true(hands.now_us - began_us > 1000000);
    assert_int_equal(summary_of(perf, 0).frames, 49);
    assert_int_equal(summary_of(perf, 0).max_us, 2000);
    baton_perf_close(perf);
    baton_session_destroy(session);
    baton_transport_close(config.transport);
    baton_schema_destroy(schema);
}

int main(void) {
    hand_transport = open_clock(&hands);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hitch_is_above_both_limits_and_a_stall_is_in_no_mean),
        scratch_test(the_file_has_a_row_a_second_and_its_scenes_before_it_is_closed),
        scratch_test(twenty_runs_are_kept_even_if_they_overlap_or_a_spreadsheet_has_saved_one),
        scratch_test(a_full_disk_pushes_out_no_earlier_run),
        scratch_test(no_name_is_a_formula),
        scratch_test(memory_and_files_are_bounded_whatever_the_scenes),
        scratch_test(a_session_gives_its_scenes_and_its_work_through_a_takeover),
        scratch_test(a_trace_is_bounded_and_whole_at_any_moment),
        cmocka_unit_test(time_asleep_is_no_part_of_a_frame),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    baton_transport_close(hand_transport);
    return failed;
}
