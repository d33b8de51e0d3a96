/* Reading recordings as people save them, and saying where a malformed one goes wrong. */
#define _POSIX_C_SOURCE 200809L

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/check.h"
#include "trace/csv.h"

#define HEADER "tick,id,x,y,z\n"
#define ROWS "0,7,1.5,0,-2.25\n1,7,1.75,0,-2\n"

static bool read_bytes(const char *bytes, size_t length, trace *recording, problem *why) {
    char path[] = "recording-XXXXXX";
    int file = mkstemp(path);
    assert_true(file >= 0);
    assert_int_equal(write(file, bytes, length), length);
    close(file);
    bool accepted = trace_read_csv(path, recording, why);
    unlink(path);
    return accepted;
}

static trace read_good(const char *bytes, size_t length) {
    trace recording;
    problem why;
    if (!read_bytes(bytes, length, &recording, &why)) fail_msg("%s\n%s", bytes, why.text);
    return recording;
}

static void assert_bytes_are_the_rows(const char *bytes, size_t length) {
    const baton_vec3 positions[] = {{1.5, 0, -2.25}, {1.75, 0, -2}};
    trace recording = read_good(bytes, length);
    assert_int_equal(recording.row_count, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(recording.rows[i].tick, i);
        assert_int_equal(recording.rows[i].id, 7);
        assert_memory_equal(&recording.rows[i].position, &positions[i], sizeof positions[i]);
    }
    trace_free(&recording);
}

static void assert_is_the_rows(const char *text) {
    assert_bytes_are_the_rows(text, strlen(text));
}

static void assert_malformed(const char *text, size_t line, const char *words) {
    trace recording;
    problem why;
    assert_false(read_bytes(text, strlen(text), &recording, &why));
    assert_contains(why.text, words);
    assert_int_equal(why.line, line);
    assert_null(recording.rows);
}

TEST(line_ends_blank_lines_and_comments_make_no_difference) {
    assert_is_the_rows(HEADER ROWS);
    assert_is_the_rows("tick,id,x,y,z\r\n0,7,1.5,0,-2.25\r\n1,7,1.75,0,-2\r\n");
    assert_is_the_rows("tick,id,x,y,z\r0,7,1.5,0,-2.25\r1,7,1.75,0,-2");
    assert_is_the_rows("\n# a \"note\n" HEADER "  \n,,,,\n" ROWS "\n\n");
}

TEST(quotes_and_spaces_make_no_difference) {
    assert_is_the_rows("\"tick\",\"id\", \"x\" ,y , z\n \"0\",7 ,\t1.5,0\xC2\xA0,\" -2.25\",\n"
                       "1,7,1.75,0,-2,,\n");
}

TEST(any_usual_delimiter_will_do) {
    assert_is_the_rows("tick;id;x;y;z\n0;7;1.5;0;-2.25\n1;7;1.75;0;-2\n");
    assert_is_the_rows("0\t7\t1.5\t0\t-2.25\n1\t7\t1.75\t0\t-2\n");
    assert_is_the_rows("tick|id|x|y|z\n0|7|1.5|0|-2.25\n1|7|1.75|0|-2\n");
    assert_is_the_rows("  0  7  1.5   0 -2.25\n  1  7  1.75  0 -2 \n");
    assert_is_the_rows("0, 7, 1.5, 0, -2.25\n1, 7, 1.75, 0, -2\n");
}

TEST(the_header_may_be_absent_repeated_reordered_or_under_a_title) {
    assert_is_the_rows(ROWS);
    assert_is_the_rows(HEADER "0,7,1.5,0,-2.25\n" HEADER "1,7,1.75,0,-2\n");
    assert_is_the_rows("Z,note,ID,Tick,X,Y\n-2.25,\"a,\n\"\"b\"\"\",7,0,1.5,0\n-2,,7,1,1.75,0\n");
    assert_is_the_rows("# id tick x y z\n7 0 1.5 0 -2.25\n# 7 5 0 0 0\n7 1 1.75 0 -2\n");
    assert_is_the_rows("sep=,\nCorridor, run 2\n\n" HEADER ROWS);
}

TEST(numbers_may_be_spelled_in_other_ways) {
    assert_is_the_rows("0.0,7e0,+1.50,0,\xE2\x88\x92"
                       "2.25\n1,07,175E-2,.0,-2.\n");
    assert_is_the_rows("0;7;1,500;0;-2,250\n1;7;1,750;0;-2\n");
    assert_is_the_rows(HEADER "0,7,\"1,5\",0,\"-2,25\"\n1,7,\"1,750\",0,-2\n");
}

TEST(byte_order_marks_and_utf16_are_read) {
    assert_is_the_rows("\xEF\xBB\xBF" HEADER ROWS);
    static const char text[] = HEADER ROWS;
    for (size_t low = 0; low < 2; low++) {
        char wide[2 * sizeof text] = {0};
        wide[low] = '\xFF';
        wide[1 - low] = '\xFE';
        for (size_t i = 0; text[i]; i++) wide[2 + 2 * i + low] = text[i];
        assert_bytes_are_the_rows(wide, sizeof wide);
        assert_bytes_are_the_rows(wide + 2, sizeof wide - 2);
    }
}

TEST(rows_may_come_in_any_order_and_ticks_may_skip) {
    static const char text[] = "120,9007199254740993,0,0,0\n100,9007199254740993,0,0,0\n"
                               "110,-4,0,0,0\n100,-4,0,0,0\n";
    trace recording = read_good(text, strlen(text));
    assert_int_equal(recording.frame_count, 3);
    assert_int_equal(recording.thing_count, 2);
    assert_true(trace_find(trace_frame_at(&recording, 0), 9007199254740993)->first);
    assert_false(trace_find(trace_frame_at(&recording, 0), -4)->last);
    assert_true(trace_find(trace_frame_at(&recording, 1), -4)->last);
    assert_null(trace_find(trace_frame_at(&recording, 2), -4));
    trace_free(&recording);
}

TEST(a_bad_value_is_named_with_its_column_and_line) {
    assert_malformed(HEADER ROWS "\r\n2,7,1.5m,0,0\n", 5, "x is \"1.5m\"");
    assert_malformed(HEADER "0,7,0,nan,0\n", 2, "y is \"nan\"");
    assert_malformed(HEADER "0,7,0,0,1e999\n", 2, "z is \"1e999\"");
    assert_malformed(HEADER "0,7,0,0,1e30\n", 2, "\"1e30\", which is over the limit");
    assert_malformed(HEADER "0.5,7,0,0,0\n", 2, "tick is \"0.5\"");
    assert_malformed(HEADER "0,99999999999999999999,0,0,0\n", 2, "id is \"99999999999999999999\"");
    assert_malformed(HEADER ROWS "#REF!,7,0,0,0\n", 4, "tick is \"#REF!\"");
    assert_malformed("0,ball,0,0,0\n" ROWS, 1, "id is \"ball\"");
    assert_malformed(HEADER "0,7,\x1B[2J,0,0\n", 2, "x is \" [2J\"");
}

TEST(a_row_of_the_wrong_shape_is_refused) {
    assert_malformed(HEADER "0,7,1.5,0\n", 2, "the row has no z");
    assert_malformed(HEADER "0,7,,0,0\n", 2, "the row has no x");
    assert_malformed(HEADER "0,7,1,5,0,-2,25\n", 2, "7 values, not 5");
    assert_malformed(HEADER "0,7,\"1.5,0,0\n" ROWS, 2, "never closed");
    assert_malformed(HEADER "0,7,\"1\"5,0,0\n", 2, "after the quotes");
    assert_malformed(HEADER ROWS "0,7,9,9,9\n", 4, "id 7 already has a row for tick 0, on line 2");
}

TEST(a_wrong_header_is_refused) {
    assert_malformed("frame,id,x,y,z\n" ROWS, 1, "no column \"tick\"");
    assert_malformed("tick,id,x,y,z,x\n" ROWS, 1, "more than one column \"x\"");
    assert_malformed("a,b,c,d,e\n" ROWS, 1, "\"a,b,c,d,e\" is neither the header");
}

TEST(a_comma_that_could_mean_two_things_is_not_guessed) {
    assert_malformed(HEADER "0,7,\"1,500\",0,0\n", 2, "could mark decimals or thousands");
    assert_malformed(HEADER ROWS "\"1,000\",8,0,0,0\n", 4, "\"1.5\" on line 2 has a point");
    assert_malformed("0;7;1.234,5;0;0\n", 1, "x is \"1.234,5\"");
}

TEST(a_file_that_is_no_recording_says_what_it_is) {
    assert_malformed("", 0, "no rows");
    assert_malformed(HEADER, 0, "no rows");
    assert_malformed("PK\x03\x04", 0, "save it as CSV");
    assert_malformed("\x1F\x8B\x08", 0, "gunzip");
    assert_malformed("\xFF\xFE\x30", 0, "middle of a character");

    trace recording;
    problem why;
    assert_false(read_bytes(ROWS "\0" ROWS, 2 * sizeof ROWS - 1, &recording, &why));
    assert_contains(why.text, "zero bytes");
    assert_false(trace_read_csv("no such file.csv", &recording, &why));
    assert_contains(why.text, "cannot be opened");
    assert_false(trace_read_csv(".", &recording, &why));
    assert_contains(why.text, "cannot be read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_blank_lines_and_comments_make_no_difference),
        cmocka_unit_test(quotes_and_spaces_make_no_difference),
        cmocka_unit_test(any_usual_delimiter_will_do),
        cmocka_unit_test(the_header_may_be_absent_repeated_reordered_or_under_a_title),
        cmocka_unit_test(numbers_may_be_spelled_in_other_ways),
        cmocka_unit_test(byte_order_marks_and_utf16_are_read),
        cmocka_unit_test(rows_may_come_in_any_order_and_ticks_may_skip),
        cmocka_unit_test(a_bad_value_is_named_with_its_column_and_line),
        cmocka_unit_test(a_row_of_the_wrong_shape_is_refused),
        cmocka_unit_test(a_wrong_header_is_refused),
        cmocka_unit_test(a_comma_that_could_mean_two_things_is_not_guessed),
        cmocka_unit_test(a_file_that_is_no_recording_says_what_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
