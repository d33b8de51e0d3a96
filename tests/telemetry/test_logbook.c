/* A logbook with no session: its lines, levels, files and what it keeps out of them. */
#define _POSIX_C_SOURCE 200809L

#include "base/log.h"
#include "support/counting_allocator.h"
#include "telemetry/fixtures.h"
#include "telemetry/jotter.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

#define PATH "l'été 1.jsonl"

static void say(baton_logbook *logbook, const char *text) {
    assert_ok(baton_logbook_write(logbook, BATON_LOG_INFO, "game", text));
}

TEST(an_entry_is_in_the_file_and_the_sink_at_once) {
    heard ear;
    baton_logbook *logbook =
        open_logbook((baton_logbook_config){.path = PATH, .sink = listen_to(&ear)});
    const baton_log_field fields[] = {
        {"item", .text = "a \"sword\"\\\n\x1b\xff é"},
        {"gold", .integer = INT64_MIN, .kind = BATON_LOG_KIND_INTEGER},
        {"share", .number = 0.1 + 0.2, .kind = BATON_LOG_KIND_NUMBER},
        {"speed", .number = NAN, .kind = BATON_LOG_KIND_NUMBER},
        {"first", .integer = 1, .kind = BATON_LOG_KIND_BOOLEAN},
        {"who", .integer = 7, .kind = BATON_LOG_KIND_PLAYER}};
    baton_log_entry entry = {.size = sizeof entry,
                             .event = "bought",
                             .text = "at last",
                             .fields = fields,
                             .field_count = 6};
    assert_ok(baton_logbook_record(logbook, &entry));

    json_t *lines = parse_lines(read_file(PATH));
    const json_t *line = find_event(lines, "bought");
    assert_string_equal(text_in(line, "tag"), "game");
    assert_string_equal(text_in(line, "level"), "info");
    assert_string_equal(text_in(line, "role"), "none");
    const json_t *logged = json_object_get(line, "fields");
    assert_string_equal(text_in(logged, "item"), "a \"sword\"\\ ?? é");
    assert_true(number_in(logged, "gold") == INT64_MIN);
    assert_true(json_real_value(json_object_get(logged, "share")) == 0.1 + 0.2);
    assert_contains(ear.text, "2 game bought: at last item=");
    assert_contains(ear.text, " speed=null first=true who=null\n");
    json_decref(lines);
    baton_logbook_close(logbook);
}

TEST(the_longest_entry_is_still_one_line_of_json) {
    baton_logbook *logbook = open_logbook((baton_logbook_config){.path = PATH});
    static char quotes[5000];
    memset(quotes, '"', sizeof quotes - 1);
    char names[BATON_MAX_LOG_FIELDS][BATON_MAX_NAME_BYTES + 1];
    baton_log_field fields[BATON_MAX_LOG_FIELDS];
    for (int i = 0; i < BATON_MAX_LOG_FIELDS; i++) {
        snprintf(names[i], sizeof names[i], "%c%s", 'a' + i, quotes);
        fields[i] = (baton_log_field){names[i], .text = quotes};
    }
    baton_log_entry entry = {sizeof entry, names[0], names[1],
                             quotes,       fields,   .field_count = BATON_MAX_LOG_FIELDS};
    assert_ok(baton_logbook_record(logbook, &entry));
    baton_logbook_close(logbook);
    json_t *lines = parse_lines(read_file(PATH));
    const json_t *line = find_event(lines, names[1]);
    assert_int_equal(strlen(text_in(line, "text")), BATON_MAX_LOG_TEXT_BYTES);
    assert_int_equal(strlen(text_in(json_object_get(line, "fields"), names[15])),
                     BATON_MAX_LOG_VALUE_BYTES);
    json_decref(lines);
}

TEST(a_games_decimal_comma_stays_out_of_the_numbers) {
    put_file("source", "w",
             "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    run(0, "localedef -c -i source ./comma || true"); /* It warns of each missing category. */
    setenv("LOCPATH", ".", 1);
    bool is_set = setlocale(LC_NUMERIC, "comma") != NULL;
    unsetenv("LOCPATH");
    if (!is_set) skip();
    char buffer[128];
    bt_jotter text = BT_JOTTER(buffer);
    bt_jot(&text, "%g", 0.5);
    const double numbers[] = {-1234.5, 0.1, 2.5e-7, 1e21};
    for (size_t i = 0; i < 4; i++) {
        bt_jot(&text, " ");
        bt_jot_number(&text, numbers[i]);
    }
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(buffer, "0,5 -1234.5 0.1 2.5e-07 1e+21");
}

TEST(dates_are_right_around_leap_days) {
    char buffer[128];
    bt_jotter text = BT_JOTTER(buffer);
    bt_jot_date(&text, 951868799999);
    bt_jot_date(&text, 1735689599000);
    bt_jot_date(&text, 4107542400000);
    assert_string_equal(buffer, "2000-02-29T23:59:59.999Z2024-12-31T23:59:59.000Z"
                                "2100-03-01T00:00:00.000Z");
}

TEST(each_tag_has_its_own_level) {
    heard ear;
    baton_logbook *logbook = open_logbook((baton_logbook_config){
        .levels = "warning, link = debug,shop=off", .sink = listen_to(&ear)});
    const baton_logger *logger = baton_logbook_logger(logbook);
    logger->write(logger->context, BATON_LOG_DEBUG, "link", "a");
    logger->write(logger->context, BATON_LOG_INFO, "session", "b");
    logger->write(logger->context, BATON_LOG_WARNING, "session", "c");
    assert_ok(baton_logbook_write(logbook, BATON_LOG_ERROR, "shop", "d"));
    assert_fails(baton_logbook_set_levels(logbook, "shop=info,loud"), BATON_ERROR_ARGUMENT,
                 "\"loud\" is not a level");
    assert_false(baton_logbook_wants(logbook, BATON_LOG_ERROR, "shop"));
    assert_ok(baton_logbook_set_levels(logbook, "shop=info"));
    assert_ok(baton_logbook_write(logbook, BATON_LOG_INFO, "shop", "e"));
    assert_string_equal(ear.text, "1 link a\n3 session c\n2 shop e\n");

    for (int i = 2; i < BATON_MAX_LOG_TAGS; i++) {
        char levels[32];
        snprintf(levels, sizeof levels, "t%d=off", i);
        assert_ok(baton_logbook_set_levels(logbook, levels));
    }
    assert_fails(baton_logbook_set_levels(logbook, "more=off"), BATON_ERROR_LIMIT, "64 tags");
    baton_logbook_close(logbook);
}

TEST(a_playtest_logs_everything) {
    baton_logbook *asked = open_logbook((baton_logbook_config){.levels = "off", .playtest = 1});
    setenv("BATON_PLAYTEST", "1", 1);
    baton_logbook *switched = open_logbook((baton_logbook_config){.levels = "off"});
    setenv("BATON_PLAYTEST", "0", 1);
    baton_logbook *usual = open_logbook((baton_logbook_config){0});
    assert_true(baton_logbook_wants(asked, BATON_LOG_DEBUG, "link"));
    assert_true(baton_logbook_wants(switched, BATON_LOG_DEBUG, "link"));
    assert_false(baton_logbook_wants(usual, BATON_LOG_DEBUG, "link"));
    baton_logbook_close(asked);
    baton_logbook_close(switched);
    baton_logbook_close(usual);
}

static void assert_logged_as(bool personal, const char *tag, const char *text, const char *wanted) {
    heard ear;
    baton_logbook *logbook =
        open_logbook((baton_logbook_config){.sink = listen_to(&ear), .personal = personal});
    assert_ok(baton_logbook_hide(logbook, "open sesame"));
    assert_ok(baton_logbook_write(logbook, BATON_LOG_INFO, tag, text));
    char line[512];
    snprintf(line, sizeof line, "2 %s %s\n", tag, wanted ? wanted : text);
    assert_string_equal(ear.text, line);
    baton_logbook_close(logbook);
}

TEST(secrets_and_what_is_personal_are_kept_out) {
    static const char *const cases[][3] = {
        {"game", "it is \"open sesame\".", "it is \"<hidden>\"."},
        {"game", "192.0.2.1:77, [2001:db8::1]:77 or ::ffff:192.0.2.1.",
         "<address>:77, [<address>]:77 or <address>."},
        {"game", "2001:db8:1:2:3:4:5:6", "<address>"},
        {"game", "key=00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff",
         "key=<key>"},
        {"game", "\"Ann\" ran Face::add in 1.2.3 at 12:30:15, main.c:12; reopen sesame", NULL},
        {"session", "@\"Ann\" joined from steam:76561198000000001", "\"<name>\" joined from <id>"},
        {"profile", "profiles/steam-76561198000000001/a", "profiles/<id>/a"},
        {"game", "it was cut at @\"An", "it was cut at \"<name>\""},
        {"game", "@\"open sesame II\" won", "\"<name>\" won"},
        {"game", "a stray @\" before @\"Ann\" won", "a stray \"<name>\"\"<name>\" won"},
        {"session", "no answer from ann.example.org:7777", "no answer from <address>:7777"},
        {"session", "it waits at gate \"map\" of main.lua:12", NULL}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_logged_as(false, cases[i][0], cases[i][1], cases[i][2]);
    }
    assert_logged_as(true, "session", "@\"Ann\" at 192.0.2.1 said open sesame",
                     "@\"Ann\" at 192.0.2.1 said <hidden>");
}

TEST(a_claim_is_hidden_though_no_one_has_said_to) {
    const uint8_t issuer[BATON_KEY_BYTES] = {1};
    char key[BATON_KEY_TEXT_BYTES];
    char claim[BATON_MAX_CLAIM_BYTES + 1];
    char text[sizeof claim + 32];
    assert_ok(baton_public_key(issuer, key));
    assert_ok(baton_sign_claim(
        &(baton_claim){sizeof(baton_claim), key, "raft", "ann", .expires_unix_s = 1}, issuer,
        claim));
    snprintf(text, sizeof text, "got claim=%s. Joining", claim);
    for (int personal = 0; personal < 2; personal++)
        assert_logged_as(personal, "game", text, "got claim=<hidden>. Joining");
}

TEST(no_name_gets_out_of_its_mark_whatever_the_sentence) {
    char longest[BATON_MAX_ID_BYTES + 1] = "";
    memset(longest, 'n', BATON_MAX_ID_BYTES);
    const char *const names[] = {"Ann", "", "A\" n", "\"", "Ann@", "@\"Ann", "A\\", "é\n", longest};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char text[256];
        snprintf(text, sizeof text, "by%s, at \"map\"", bt_mark_name(names[i]).text);
        assert_logged_as(false, "shop", text, "by\"<name>\", at \"map\"");
    }
}

TEST(an_event_and_a_fields_name_keep_nothing_that_text_would_not) {
    heard ear;
    baton_logbook *logbook =
        open_logbook((baton_logbook_config){.path = PATH, .sink = listen_to(&ear)});
    assert_ok(baton_logbook_hide(logbook, "t0ken"));
    baton_log_field field = {"seen.192.0.2.1", .text = "t0ken"};
    baton_log_entry entry = {sizeof entry, .event = "t0ken", .fields = &field, .field_count = 1};
    assert_ok(baton_logbook_record(logbook, &entry));
    baton_logbook_close(logbook);
    assert_string_equal(ear.text, "2 game <hidden> seen.<address>=\"<hidden>\"\n");
    assert_contains(read_file(PATH), "\"<hidden>\",\"fields\":{\"seen.<address>\":\"<hidden>\"}");
}

static size_t count_lines(const char *words) {
    const char *const paths[] = {"a.jsonl", "a.1.jsonl", "a.2.jsonl"};
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        assert_in_range(size_of(paths[i]), 1, 65536);
        json_decref(parse_lines(read_file(paths[i])));
        count += occurrences(read_file(paths[i]), words);
    }
    return count;
}

TEST(two_logbooks_share_their_files_within_the_bound) {
    baton_logbook_config config = {.path = "a.jsonl", .max_file_bytes = 65536, .max_files = 3};
    baton_logbook *busy = open_logbook(config);
    baton_logbook *quiet = open_logbook(config);
    for (int i = 0; i < 1500; i++) say(busy, "busy"); /* The first file is gone by now. */
    say(quiet, "at last");
    assert_int_equal(count_lines("at last"), 1);
    for (int i = 0; i < 300; i++) {
        say(busy, "together");
        say(quiet, "together");
    }
    assert_int_equal(count_lines("together"), 600);
    baton_logbook_close(busy);
    baton_logbook_close(quiet);
}

TEST(files_are_bounded_and_keep_the_newest_lines_without_a_gap) {
    baton_logbook *logbook = open_logbook(
        (baton_logbook_config){.path = "a.jsonl", .max_file_bytes = 65536, .max_files = 3});
    for (int i = 0; i < 1500; i++) say(logbook, "a line");
    baton_logbook_close(logbook);
    assert_false(exists("a.3.jsonl"));
    long long next = 1502;
    const char *const paths[] = {"a.jsonl", "a.1.jsonl", "a.2.jsonl"};
    for (size_t i = 0; i < 3; i++) {
        assert_in_range(size_of(paths[i]), i ? 65000 : 1, 65536);
        json_t *lines = parse_lines(read_file(paths[i]));
        for (size_t j = json_array_size(lines); j-- > 0;) {
            assert_int_equal(number_in(json_array_get(lines, j), "seq"), next--);
        }
        json_decref(lines);
    }
    assert_true(next > 0);
}

TEST(a_gap_among_the_files_is_filled_before_an_old_one_goes) {
    static const char old[] = "{\"time\":\"2030\"}\n";
    put_file("a.2.jsonl", "w", old);
    put_file("a.3.jsonl", "w", old);
    baton_logbook *logbook =
        open_logbook((baton_logbook_config){.path = "a.jsonl", .max_file_bytes = 65536});
    while (!exists("a.1.jsonl")) say(logbook, "a line");
    baton_logbook_close(logbook);
    assert_string_equal(read_file("a.2.jsonl"), old);
    assert_string_equal(read_file("a.3.jsonl"), old);
}

TEST(a_later_run_adds_to_a_log_and_any_other_file_is_left_alone) {
    put_file(PATH, "w", "{\"time\":\"2030-");
    baton_logbook_close(open_logbook((baton_logbook_config){.path = PATH}));
    assert_contains(read_file(PATH), "{\"time\":\"2030-\n{\"time\":\"");

    put_file(PATH, "w", "\xEF\xBB\xBF{\"ti\n{\"time\":\"2030\"}\r\n");
    baton_logbook_close(open_logbook((baton_logbook_config){.path = PATH}));
    assert_contains(read_file(PATH), "2030\"}\r\n{\"time\":\"");

    put_file("main.lua", "w", "print(1)\n");
    baton_logbook *logbook = NULL;
    baton_logbook_config config = {.size = sizeof config, .path = "main.lua"};
    assert_fails(baton_logbook_open(&config, &logbook), BATON_ERROR_ARGUMENT, "is not a log");
    assert_string_equal(read_file("main.lua"), "print(1)\n");
    put_file(config.path = "package.json", "w", "{\n  \"name\": \"dash\"\n}\n");
    assert_fails(baton_logbook_open(&config, &logbook), BATON_ERROR_ARGUMENT, "is not a log");
    put_file("notes.3.txt", "w", "it crashed\n");
    config.path = "notes.txt";
    assert_fails(baton_logbook_open(&config, &logbook), BATON_ERROR_ARGUMENT, "\"notes.3.txt\" is");
    config.path = "nowhere/a.jsonl";
    assert_fails(baton_logbook_open(&config, &logbook), BATON_ERROR_SYSTEM, "No such file");
    config.max_file_bytes = 10;
    assert_fails(baton_logbook_open(&config, &logbook), BATON_ERROR_ARGUMENT, "from 65536");
    assert_null(logbook);
}

TEST(a_full_disk_costs_only_lines_and_the_log_says_how_many) {
    heard ear;
    hand_clock hands = {0};
    baton_transport *clock = open_clock(&hands);
    baton_logbook *logbook =
        open_logbook((baton_logbook_config){.path = PATH, .clock = clock, .sink = listen_to(&ear)});
    fill_disk(size_of(PATH) + 20);
    for (int i = 0; i < 12; i++, hands.now_us += 1000000) say(logbook, "unheard");
    clear_disk();
    hands.now_us += 5000000;
    say(logbook, "heard");
    assert_int_equal(baton_logbook_lost(logbook), 12);
    assert_int_equal(occurrences(ear.text, "the log cannot be written"), 1);
    assert_int_equal(occurrences(ear.text, "unheard"), 12);
    baton_logbook_close(logbook);
    baton_transport_close(clock);

    json_t *lines = parse_lines(strchr(strchr(read_file(PATH), '\n') + 1, '\n') + 1);
    assert_int_equal(number_in(json_object_get(find_event(lines, "lost"), "fields"), "lines"), 12);
    assert_string_equal(text_in(json_array_get(lines, 1), "text"), "heard");
    json_decref(lines);
}

TEST(bad_entries_are_refused_with_the_cause) {
    baton_logbook *logbook = open_logbook((baton_logbook_config){0});
    assert_fails(baton_logbook_write(logbook, 0, NULL, NULL), BATON_ERROR_ARGUMENT,
                 "event or text");
    assert_fails(baton_logbook_write(logbook, 0, "a\nb", "c"), BATON_ERROR_ARGUMENT, "\"a?b\"");
    baton_log_field field = {"gold", .integer = 3};
    baton_log_entry entry = {
        .size = sizeof entry, .event = "e", .fields = &field, .field_count = 1};
    assert_fails(baton_logbook_record(logbook, &entry), BATON_ERROR_ARGUMENT, "set its kind");
    entry.field_count = 17;
    assert_fails(baton_logbook_record(logbook, &entry), BATON_ERROR_LIMIT, "limit is 16");
    baton_logbook_close(logbook);
}

TEST(each_allocation_may_fail_and_a_line_needs_none) {
    for (size_t refused = 1;; refused++) {
        counting_allocator counter;
        counting_allocator_start(&counter);
        counter.refuse_at = refused;
        baton_logbook *logbook = NULL;
        baton_logbook_config config = {
            .size = sizeof config, .path = PATH, .allocator = &counter.allocator};
        baton_result result = baton_logbook_open(&config, &logbook);
        if (result == BATON_OK) result = baton_logbook_hide(logbook, "secret");
        size_t calls = counter.calls;
        if (result == BATON_OK) say(logbook, "a line");
        assert_int_equal(counter.calls, calls);
        baton_logbook_close(logbook);
        assert_int_equal(counter.live, 0);
        if (result == BATON_OK) break;
        assert_int_equal(result, BATON_ERROR_MEMORY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_entry_is_in_the_file_and_the_sink_at_once),
        scratch_test(the_longest_entry_is_still_one_line_of_json),
        scratch_test(a_games_decimal_comma_stays_out_of_the_numbers),
        cmocka_unit_test(dates_are_right_around_leap_days),
        cmocka_unit_test(each_tag_has_its_own_level),
        cmocka_unit_test(a_playtest_logs_everything),
        cmocka_unit_test(secrets_and_what_is_personal_are_kept_out),
        cmocka_unit_test(a_claim_is_hidden_though_no_one_has_said_to),
        cmocka_unit_test(no_name_gets_out_of_its_mark_whatever_the_sentence),
        scratch_test(an_event_and_a_fields_name_keep_nothing_that_text_would_not),
        scratch_test(two_logbooks_share_their_files_within_the_bound),
        scratch_test(files_are_bounded_and_keep_the_newest_lines_without_a_gap),
        scratch_test(a_gap_among_the_files_is_filled_before_an_old_one_goes),
        scratch_test(a_later_run_adds_to_a_log_and_any_other_file_is_left_alone),
        scratch_test(a_full_disk_costs_only_lines_and_the_log_says_how_many),
        cmocka_unit_test(bad_entries_are_refused_with_the_cause),
        scratch_test(each_allocation_may_fail_and_a_line_needs_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
