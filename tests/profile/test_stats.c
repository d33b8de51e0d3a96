/* Stats, awards and lifetimes, alone and in sessions at 100 ms and 5% loss. */
#include "device.h"
#include "store/homestead.h"
#include "store/profile_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

TEST(awards_are_saved_at_once_and_told_once) {
    clear_sky();
    device pc = device_at("pc", &cloud.provider);
    assert_ok(launch(&pc));
    assert_ok(baton_profile_record(pc.profile, "boss", 9));
    assert_ok(baton_profile_record(pc.profile, "depth", 40));
    assert_ok(baton_profile_record(pc.profile, "depth", 30));
    assert_string_equal(news_of(&pc), "");
    assert_ok(baton_profile_record(pc.profile, "kill", 1));
    assert_ok(launch(&pc));
    assert_int_equal(stat_of(&pc, "depth"), 40);
    assert_string_equal(news_of(&pc), "a slayer;U axe;");
    assert_ok(baton_profile_record(pc.profile, "depth", 50));
    assert_ok(baton_profile_tag(pc.profile, "wizard"));
    assert_string_equal(news_of(&pc), "U lamp;U hat;");
    assert_ok(launch(&pc));
    assert_ok(baton_profile_tag(pc.profile, "wizard"));
    assert_string_equal(news_of(&pc), "");
    assert_fails(baton_profile_record(pc.profile, "kil", 1), BATON_ERROR_NOT_FOUND, "\"kil\"");
    assert_fails(baton_profile_record(pc.profile, "kill", -1), BATON_ERROR_ARGUMENT, "0 or more");
    assert_fails(baton_profile_tag(pc.profile, ""), BATON_ERROR_NOT_FOUND, "no unlock");
    close_game(&pc);

    device deck = device_at("deck", &cloud.provider);
    bool earned;
    assert_ok(launch(&deck));
    assert_ok(baton_profile_has_unlocked(deck.profile, "axe", &earned));
    assert_true(earned);
    assert_ok(baton_profile_has_achieved(deck.profile, "spree", &earned));
    assert_false(earned);
    assert_string_equal(news_of(&deck), "");
    crash(&deck);
}

static char calls[512];
static bool kills_unreadable;

static baton_result note(const char *name, const char *what) {
    size_t length = strlen(calls);
    snprintf(calls + length, sizeof calls - length, "%s%s ", name, what);
    return BATON_OK;
}

static baton_result get_stat(void *context, const char *name, int64_t *value) {
    (void)context;
    bool kills = strcmp(name, "kills") == 0;
    *value = kills ? 500 : 0;
    return kills && kills_unreadable ? BATON_ERROR_UNAVAILABLE : BATON_OK;
}

static baton_result set_stat(void *context, const char *name, int64_t value) {
    (void)context;
    char text[32];
    snprintf(text, sizeof text, "=%" PRId64, value);
    return note(name, text);
}

static baton_result achieve(void *context, const char *name) {
    (void)context;
    return note(name, "!");
}

static baton_result store(void *context) {
    (void)context;
    return note("store", "");
}

static device devices[MAX_SETTLERS];

static homestead *open_party(size_t count, uint64_t seed, const baton_stats_platform *platform) {
    homestead *home = homestead_open(seed);
    for (size_t i = 0; i < MAX_SETTLERS; i++) {
        devices[i] = device_at(i == 1 && seed == 1 ? "bob" : NULL, NULL);
        devices[i].platform = platform;
        assert_ok(launch(&devices[i]));
        home->settlers[i].profile = devices[i].profile;
    }
    settle_party(home, count);
    return home;
}

static void close_party(homestead *home) {
    homestead_close(home);
    for (size_t i = 0; i < MAX_SETTLERS; i++) crash(&devices[i]);
}

TEST(a_platform_judges_before_and_after_a_boundary_and_gets_no_stat_that_it_did_not_give) {
    kills_unreadable = true;
    baton_stats_platform platform = {sizeof platform, NULL, get_stat, set_stat, achieve, store};
    homestead *home = open_party(1, 1, &platform);
    assert_ok(baton_profile_record(devices->profile, "kill", 3));
    assert_ok(baton_new_run(home->settlers->session));
    pass_ms(home, 100);
    assert_string_equal(calls, "streak=3 spree! store streak=0 store ");
    calls[0] = '\0';
    kills_unreadable = false;
    assert_ok(baton_profile_update(devices->profile, 1000000));
    assert_string_equal(calls, "kills=503 store ");
    close_party(home);
}

static void fill(const device *self) {
    for (baton_field field = TITLE; field <= KEYS; field++) set_value(self, field, 1);
}

/* A digit for each lifetime, the longest first. */
static int64_t what_is_left(const device *self) {
    int64_t digits = 0;
    for (baton_field field = TITLE; field <= KEYS; field++) {
        digits = digits * 10 + value_of(self, field);
    }
    return digits;
}

TEST(lifetimes_end_at_boundaries_and_not_at_a_takeover_or_a_return) {
    homestead *home = open_party(4, 1, NULL);
    settler *bob = &home->settlers[1];
    fill(&devices[1]);
    kill_settler(home->settlers);
    pass_ms(home, 4000);
    assert_ok(quit(bob));
    close_game(&devices[1]);
    assert_ok(launch(&devices[1]));
    bob->profile = devices[1].profile;
    pass_ms(home, 1000);
    settler *host = successor_of(bob);
    start_joining(bob, host);
    pass_until(home, bob->events[BATON_EVENT_JOINED], 5000);
    assert_int_equal(what_is_left(&devices[1]), 1111);
    assert_ok(baton_travel(host->session, "cave"));
    pass_until(home, bob->events[BATON_EVENT_SCENE], 5000);
    assert_int_equal(what_is_left(&devices[1]), 1110);
    fill(&devices[1]);
    assert_ok(baton_new_run(host->session));
    pass_until(home, bob->events[BATON_EVENT_RUN], 5000);
    assert_int_equal(what_is_left(&devices[1]), 1100);
    assert_ok(start_hosting(bob));
    pass_ms(home, 50);
    assert_int_equal(what_is_left(&devices[1]), 1000);
    close_party(home);
}

/* The boss dies once, in whichever host's world still has it alive. */
static void slay_boss(settler *host) {
    if (int_at(host, BATON_SHARED, host->home->days)) return;
    set_int_at(host, BATON_SHARED, host->home->days, 1);
    assert_ok(baton_tally(host->session, "boss", 1));
}

TEST(a_team_event_counts_once_for_each_player_whenever_the_host_dies) {
    for (uint64_t seed = 2; seed <= 13; seed++) {
        homestead *home = open_party(4, seed, NULL);
        settler *ann = home->settlers;
        slay_boss(ann);
        pass_ms(home, 16 * (seed / 2));
        kill_settler(ann);
        pass_until(home, successor_of(ann), 5000);
        settler *heir = successor_of(ann);
        pass_ms(home, 300);
        slay_boss(heir);
        settler *late = add_settler(home);
        start_joining(late, heir);
        pass_until(home, late->events[BATON_EVENT_JOINED], 5000);
        assert_ok(baton_tally(heir->session, "boss", 10));
        assert_fails(baton_tally(late->session, "boss", 1), BATON_ERROR_DENIED, "host");
        pass_ms(home, 600);
        for (size_t i = 1; i < 5; i++)
            assert_int_equal(stat_of(&devices[i], "kills"), 10 + (i < 4));
        start_joining(late, heir);
        pass_until(home, late->events[BATON_EVENT_JOINED], 5000);
        pass_ms(home, 300);
        assert_int_equal(stat_of(&devices[4], "kills"), 10);
        close_party(home);
    }
}

/* As another build might have saved it. */
static void store_as_text(const device *self, const char *name) {
    uint8_t bytes[16];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_scalar_write(&writer, &(baton_value){BATON_KIND_STRING, 4, .as.data = "many"});
    bt_variable variable = {.rule = BATON_MERGE_LARGER,
                            .lifetime = BATON_LIFETIME_PERMANENT,
                            .value = {bytes, writer.length}};
    (void)snprintf(variable.name, sizeof variable.name, "%s", name);
    assert_ok(bt_sheet_put(&self->profile->allocator, &self->profile->file.own, &variable));
    self->profile->disk.changes++;
}

TEST(a_stat_that_cannot_be_read_is_reported_and_never_written_and_the_others_count_on) {
    const baton_stats_platform platform = {sizeof platform, NULL,    get_stat,
                                           set_stat,        achieve, store};
    device pc = device_at("pc", NULL);
    assert_ok(launch(&pc));
    store_as_text(&pc, "stat:kills");
    close_game(&pc);

    calls[0] = '\0';
    kills_unreadable = false;
    pc.platform = &platform;
    assert_ok(launch(&pc));
    assert_string_equal(news_of(&pc), "u stat:kills;");
    assert_ok(baton_profile_record(pc.profile, "kill", 20));
    assert_string_equal(news_of(&pc), "a spree;");
    close_game(&pc);
    assert_contains(calls, "streak=20");
    assert_null(strstr(calls, "kills"));

    int64_t kills;
    assert_ok(launch(&pc));
    assert_fails(baton_profile_get_stat(pc.profile, "kills", &kills), BATON_ERROR_DATA,
                 "the stat \"kills\" could not be read");
    crash(&pc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(awards_are_saved_at_once_and_told_once),
        scratch_test(
            a_platform_judges_before_and_after_a_boundary_and_gets_no_stat_that_it_did_not_give),
        scratch_test(lifetimes_end_at_boundaries_and_not_at_a_takeover_or_a_return),
        scratch_test(a_team_event_counts_once_for_each_player_whenever_the_host_dies),
        scratch_test(
            a_stat_that_cannot_be_read_is_reported_and_never_written_and_the_others_count_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
