/* Logbooks on simulated machines, 100 ms apart with 5% loss, and `baton logs` on their files. Each
 * machine logs marks that hold the simulator's own time, against which the merge is judged. */
#define _POSIX_C_SOURCE 200809L

#include "session/party.h"
#include "telemetry/fixtures.h"
#include "telemetry/jotter.h"

#include <baton/door.h>
#include <baton/flow.h>
#include <baton/interest.h>
#include <baton/match.h>
#include <baton/players.h>

#include <stdlib.h>

enum {
    MACHINES = 4
};

static const char *const names[MACHINES] = {"Annabel", "Boris", "Cathy", "Dmitri"};
static const char *const paths[MACHINES] = {"a.jsonl", "b.jsonl", "c.jsonl", "d.jsonl"};

typedef struct logged_party {
    party *group;
    hand_clock hands[MACHINES];
    baton_transport *clocks[MACHINES];
    baton_logbook *books[MACHINES];
} logged_party;

static peer *arrive(logged_party *self, double drift, baton_logbook_config config) {
    size_t i = self->group->count;
    peer *added = party_add(self->group);
    self->hands[i] = (hand_clock){.sim = self->group->sim, .drift = drift};
    config.path = paths[i];
    config.clock = self->clocks[i] = open_clock(&self->hands[i]);
    self->books[i] = open_logbook(config);
    added->config.logger = baton_logbook_logger(self->books[i]);
    added->config.name = names[i];
    if (i) {
        join(added, host_of(self->group));
    } else {
        host(added);
    }
    assert_ok(baton_logbook_follow(self->books[i], added->session));
    return added;
}

static void play(logged_party *self, int seconds) {
    for (int second = 0; second < seconds; second++) {
        run_for_ms(self->group, 1000);
        baton_log_field truth = {"true_ms", .integer = (int64_t)now_ms(self->group),
                                 .kind = BATON_LOG_KIND_INTEGER};
        baton_log_entry mark = {
            .size = sizeof mark, .event = "mark", .fields = &truth, .field_count = 1};
        for (size_t i = 0; i < self->group->count; i++) {
            if (is_live(&self->group->peers[i])) {
                assert_ok(baton_logbook_record(self->books[i], &mark));
            }
        }
    }
}

static void gather(logged_party *self, uint64_t seed, baton_logbook_config config) {
    *self = (logged_party){.group = party_empty(rough(seed))};
    for (int i = 0; i < 3; i++) {
        arrive(self, 0, config);
        play(self, 1);
    }
    run_until(self->group, is_in_order(self->group), 10000);
    play(self, 3);
}

static void disperse(logged_party *self) {
    for (size_t i = 0; i < self->group->count; i++) baton_logbook_follow(self->books[i], NULL);
    for (size_t i = 0; i < self->group->count; i++) {
        self->hands[i] = (hand_clock){.now_us = baton_transport_now_us(self->clocks[i])};
    }
    party_destroy(self->group);
    for (size_t i = 0; i < MACHINES; i++) {
        baton_logbook_close(self->books[i]);
        baton_transport_close(self->clocks[i]);
    }
}

/* Gives a file a wall clock that is `error_s` ahead, and `jump_s` more from its third second. */
static void set_wall_clock(const char *path, long long error_s, long long jump_s) {
    json_t *lines = parse_lines(read_file(path));
    FILE *file = fopen(path, "wb");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_t *line = json_array_get(lines, i);
        long long ms = number_in(line, "us") / 1000;
        char buffer[32];
        bt_jotter date = BT_JOTTER(buffer);
        long long origin_s = 1900000000 + (path[0] - 'a');
        bt_jot_date(&date, (uint64_t)(ms + (origin_s + error_s + (ms > 3000) * jump_s) * 1000));
        json_object_set_new(line, "time", json_string(buffer));
        json_dumpf(line, file, JSON_COMPACT);
        fputs("\r\n", file);
    }
    fclose(file);
    json_decref(lines);
}

static long long ms_of_day(const char *date) {
    long long minutes = strtoll(date + 11, NULL, 10) * 60 + strtoll(date + 14, NULL, 10);
    return (minutes * 60 + strtoll(date + 17, NULL, 10)) * 1000 + strtoll(date + 20, NULL, 10);
}

/* The most by which two marks of one moment lie apart on the timeline. */
static long long worst_error_ms(const char *files, size_t least_marks) {
    json_t *lines = parse_lines(said(run(0, "baton logs --json %s", files), OUT));
    long long truth_ms = -1;
    long long first_ms = 0;
    long long worst_ms = 0;
    size_t marks = 0;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        assert_int_equal(number_in(line, "group"), 1);
        if (strcmp(text_in(line, "event"), "mark") != 0) continue;
        long long true_ms = number_in(json_object_get(line, "fields"), "true_ms");
        long long at_ms = ms_of_day(text_in(line, "at"));
        assert_true(true_ms >= truth_ms);
        if (true_ms > truth_ms) first_ms = at_ms;
        truth_ms = true_ms;
        if (at_ms - first_ms > worst_ms) worst_ms = at_ms - first_ms;
        marks++;
    }
    assert_true(marks >= least_marks);
    json_decref(lines);
    print_message("%s: within %lld ms\n", files, worst_ms);
    return worst_ms;
}

static void assert_in_order(const char *text, const char *const *words) {
    for (; *words; words++) {
        assert_contains(text, *words);
        text = strstr(text, *words);
    }
}

TEST(a_session_is_logged_without_any_code_of_the_games) {
    logged_party self;
    gather(&self, 1, (baton_logbook_config){.levels = "debug"});
    peer *peers = self.group->peers;
    baton_player_info info = {.size = sizeof info};
    assert_ok(baton_describe_player(peers[0].session, player_of(&peers[2]), &info));
    assert_ok(baton_travel(peers[0].session, "cave"));
    play(&self, 1);
    assert_ok(baton_new_run(peers[0].session));
    play(&self, 1);
    crash(&peers[0]);
    play(&self, 4);
    peer *late = arrive(&self, 0, (baton_logbook_config){0});
    play(&self, 3);
    assert_ok(baton_kick(host_of(self.group)->session, player_of(late), "too late"));
    play(&self, 1);
    char session[17];
    snprintf(session, sizeof session, "%016llx",
             (unsigned long long)status_of(&peers[1]).session_id);
    peer *successor = host_of(self.group);
    const char *successor_path = paths[successor - peers];
    disperse(&self);

    const char *text = read_file(successor_path);
    assert_in_order(text, (const char *[]){"\"joined\"", "{\"scene\":\"cave\"}", "{\"run\":2}",
                                           "\"hold\"", "\"host_changed\"", "\"player_left\"",
                                           "\"resume\"", "was kicked: too late", NULL});
    json_t *lines = parse_lines(text);
    const json_t *hold = find_event(lines, "hold");
    const json_t *change = find_event(lines, "host_changed");
    assert_string_equal(text_in(hold, "role"), "heir");
    assert_string_equal(text_in(change, "role"), "host");
    assert_string_equal(text_in(change, "session"), session);
    assert_int_equal(number_in(hold, "epoch"), 1);
    assert_int_equal(number_in(change, "epoch"), 2);
    assert_int_equal(number_in(hold, "party"), 3);
    assert_in_range(number_in(hold, "tick"), 8 * 60, 10 * 60);
    assert_in_range(number_in(json_object_get(change, "fields"), "ticks_lost"), 0, 30);
    assert_int_equal(strlen(text_in(change, "player")), 16);
    assert_string_equal(text_in(json_object_get(change, "fields"), "host"),
                        text_in(change, "player"));
    json_decref(lines);
    assert_contains(read_file("d.jsonl"), "\"kicked\",\"fields\":{\"reason\":\"too late\"}");

    const char *all = said(run(0, "cat *.jsonl"), OUT);
    assert_contains(all, "\\\"<name>\\\" joined from <address>:7777");
    for (size_t i = 0; i < MACHINES; i++) assert_lacks(all, names[i]);
    info.identity[16] = '\0';
    assert_lacks(all, info.identity);
}

static void log_failure(baton_logbook *logbook, baton_result result) {
    assert_int_equal(result, BATON_ERROR_STALE);
    assert_ok(baton_logbook_write(logbook, BATON_LOG_ERROR, "game", baton_error_text()));
}

TEST(a_refusal_and_the_errors_that_a_game_logs_have_no_names) {
    logged_party self;
    gather(&self, 6, (baton_logbook_config){.levels = "debug"});
    peer *peers = self.group->peers;
    baton_session *session = peers[0].session;
    baton_player kicked = player_of(&peers[2]);
    assert_ok(baton_kick(session, kicked, "too late"));
    assert_ok(baton_set_password(session, "open sesame"));
    arrive(&self, 0, (baton_logbook_config){.levels = "debug"});
    play(&self, 3);
    log_failure(self.books[0], baton_kick(session, kicked, NULL));
    log_failure(self.books[0], baton_view_checksum(session, kicked, &(uint64_t){0}));
    baton_view_report view = {.size = sizeof view};
    log_failure(self.books[0], baton_describe_view(session, kicked, &view));
    disperse(&self);

    const char *all = said(run(0, "cat *.jsonl"), OUT);
    assert_contains(all, "\\\"<name>\\\" was refused");
    assert_int_equal(occurrences(all, "player \\\"<name>\\\""), 3);
    for (size_t i = 0; i < MACHINES; i++) assert_lacks(all, names[i]);
}

TEST(a_salt_changes_the_hashes_and_a_personal_log_has_names) {
    char hashes[2][17];
    for (uint32_t i = 0; i < 2; i++) {
        logged_party self = {.group = party_empty(rough(2))};
        arrive(&self, 0, (baton_logbook_config){.salt = i ? "pepper" : NULL, .personal = i});
        play(&self, 1);
        disperse(&self);
        const char *text = read_file("a.jsonl");
        assert_int_equal(occurrences(text, "Annabel"), i);
        json_t *lines = parse_lines(text);
        snprintf(hashes[i], sizeof hashes[i], "%s", text_in(find_event(lines, "mark"), "player"));
        json_decref(lines);
        assert_int_equal(remove("a.jsonl"), 0);
    }
    assert_string_not_equal(hashes[0], hashes[1]);
}

TEST(wrong_and_jumping_wall_clocks_do_not_disturb_a_takeover_and_a_late_join) {
    logged_party self;
    gather(&self, 3, (baton_logbook_config){0});
    crash(&self.group->peers[0]);
    play(&self, 5);
    arrive(&self, 0, (baton_logbook_config){0});
    play(&self, 6);
    disperse(&self);
    set_wall_clock("a.jsonl", -7200, 0);
    set_wall_clock("b.jsonl", 0, 0);
    set_wall_clock("c.jsonl", -3600, 3600);
    set_wall_clock("d.jsonl", 86400LL * 400, 0);
    assert_in_range(worst_error_ms("*.jsonl", 40), 0, 40);
    assert_in_range(worst_error_ms("d.jsonl c.jsonl b.jsonl", 30), 0, 40);

    const char *text = said(run(0, "baton logs *.jsonl"), OUT);
    assert_in_order(text, (const char *[]){"its clock is 2.0 hours behind",
                                           "its clock jumps forward 60.0 minutes",
                                           "its clock is 400.0 days ahead", "2030-03-17", "17:46:4",
                                           "hold", "host_changed", "player_left who=a ",
                                           "player_joined who=d", NULL});
}

TEST(a_partition_and_a_clock_that_runs_fast_stay_in_step) {
    logged_party self;
    gather(&self, 4, (baton_logbook_config){0});
    arrive(&self, 0.002, (baton_logbook_config){0}); /* It gains 140 ms. */
    play(&self, 30);
    cut_off(&self.group->peers[0]);
    play(&self, 8);
    baton_sim_heal(self.group->sim);
    play(&self, 32);
    disperse(&self);
    assert_in_range(worst_error_ms("*.jsonl", 280), 0, 50);
    assert_in_order(
        said(run(0, "baton logs *.jsonl --level warning"), OUT),
        (const char *[]){"hold", "host_changed", "1~", "adrift", "yielded ticks_lost=", NULL});
}

static bool slip_at_tick_100(peer *self, const baton_event *event) {
    const arena *game = self->party->arena;
    if (event->kind == BATON_EVENT_STEP && event->type == game->tally && event->number == 100) {
        baton_entity fighter = baton_next(world_of(self), game->fighter, 0);
        assert_ok(baton_set_int(world_of(self), fighter, game->fighter_health, 777));
    }
    return false;
}

TEST(a_match_and_its_desync_are_logged_with_the_machine_at_fault) {
    logged_party self = {.group = party_empty(rough(5))};
    party *group = self.group;
    group->arena = arena_open(group->market.schema, 5);
    group->arena->fighters = group->arena->may_differ = group->market.still = true;
    for (int i = 0; i < 3; i++) arrive(&self, 0, (baton_logbook_config){0});
    run_until(group, is_in_order(group), 10000);
    group->peers[1].hook = slip_at_tick_100;
    play(&self, 1);
    assert_ok(baton_start_match(group->peers[0].session));
    play(&self, 5);
    assert_ok(baton_end_match(group->peers[0].session));
    play(&self, 2);
    disperse(&self);

    for (size_t i = 0; i < 3; i++) {
        const char *text = read_file(paths[i]);
        assert_in_order(
            text, (const char *[]){"\"match_started\"", "\"desync\"", "\"match_ended\"", NULL});
        for (size_t j = 0; j < 3; j++) assert_lacks(text, names[j]);
    }
    process *merge = run(0, "baton logs --level error *.jsonl");
    await_line(merge, OUT, "desync who=b match_tick=100 reason=...Fighter.health...777");
    assert_int_equal(occurrences(said(merge, OUT), "timeline: error: desync who=b "), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_session_is_logged_without_any_code_of_the_games),
        scratch_test(a_refusal_and_the_errors_that_a_game_logs_have_no_names),
        scratch_test(a_salt_changes_the_hashes_and_a_personal_log_has_names),
        scratch_test(wrong_and_jumping_wall_clocks_do_not_disturb_a_takeover_and_a_late_join),
        scratch_test(a_partition_and_a_clock_that_runs_fast_stay_in_step),
        scratch_test(a_match_and_its_desync_are_logged_with_the_machine_at_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
