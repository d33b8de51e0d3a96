/* Profiles with Steam's cloud and stats. */
#include "steam/town.h"

#include <stdio.h>
#include <string.h>

typedef struct gaming_machine {
    town_resident *resident;
    baton_profile *profile;
    char news[1024];
} gaming_machine;

static void run_machine(gaming_machine *machine, unsigned ms) {
    steam_town *town = machine->resident->town;
    for (unsigned passed_ms = 0; passed_ms <= ms; passed_ms += 500) {
        run_for_ms(town, 500);
        assert_ok(baton_profile_update(machine->profile, town->valve->now_us));
    }
    for (baton_profile_news news; baton_profile_poll(machine->profile, &news);) {
        size_t length = strlen(machine->news);
        snprintf(machine->news + length, sizeof machine->news - length, "%s\n", news.text);
    }
}

/* Machines of different names have different disks, and the same cloud. */
static gaming_machine start(town_resident *resident, const char *name) {
    char folder[256];
    snprintf(folder, sizeof folder, "%s/%s", resident->town->folder, name);
    gaming_machine made = {.resident = resident};
    baton_profile_config config = {.size = sizeof config, .folder = folder};
    const baton_stats_platform *platform;
    assert_ok(baton_steam_cloud(resident->steam, &config.cloud));
    assert_ok(baton_steam_stats(resident->steam, &platform));
    assert_ok(baton_profile_create(&config, &made.profile));
    static const char *const names[] = {"kills", "metres", "not_on_steam"};
    for (size_t i = 0; i < 3; i++) {
        baton_stat_config stat = {sizeof stat, names[i], .lifetime = BATON_LIFETIME_PERMANENT};
        assert_ok(baton_profile_add_stat(made.profile, &stat));
    }
    baton_achievement_config achievement = {sizeof achievement, "slayer", "kills", 100};
    assert_ok(baton_profile_add_achievement(made.profile, &achievement));
    assert_ok(baton_profile_set_platform(made.profile, platform));
    assert_ok(baton_profile_load(made.profile));
    return made;
}

static void stop(gaming_machine *machine) {
    assert_ok(baton_profile_flush(machine->profile));
    run_machine(machine, 0);
    baton_profile_destroy(machine->profile);
}

/* Returns the kills that the machine ends with. */
static int64_t play(town_resident *resident, const char *name, int64_t kills, const char *words) {
    gaming_machine playing = start(resident, name);
    assert_ok(baton_profile_record(playing.profile, "kills", kills));
    assert_ok(baton_profile_get_stat(playing.profile, "kills", &kills));
    stop(&playing);
    if (words) assert_contains(playing.news, words);
    return kills;
}

TEST(progress_goes_from_one_machine_to_another) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    assert_int_equal(play(ann, "desk", 3, NULL), 3);
    assert_string_equal(client_of(ann)->file.name, "player.profile");
    assert_int_equal(play(ann, "deck", 4, NULL), 7);
    assert_int_equal(play(ann, "desk", 0, NULL), 7);
    town_destroy(town);
}

TEST(a_copy_that_loses_one_of_steams_conflicts_is_given_back) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    play(ann, "desk", 3, NULL);
    struct valve_file synced = client_of(ann)->file;
    play(ann, "deck", 40, NULL);
    client_of(ann)->file = synced;
    assert_int_equal(play(ann, "desk", 1, NULL), 4);
    assert_int_equal(play(ann, "deck", 0, NULL), 43);
    assert_int_equal(play(ann, "desk", 0, NULL), 43);
    town_destroy(town);
}

TEST(a_cloud_that_is_off_full_or_failing_is_news_and_loses_nothing) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    valve_user *client = client_of(ann);
    play(ann, "desk", 1, NULL);
    client->account_cloud_off = true;
    play(ann, "desk", 1, "turned off for this account");
    client->account_cloud_off = false;
    client->app_cloud_off = true;
    play(ann, "desk", 1, "turned off for this game");
    client->app_cloud_off = false;
    client->reads_fail = true;
    play(ann, "desk", 1, "could not be read");
    client->reads_fail = false;
    client->writes_fail = true;
    play(ann, "desk", 1, "would not write");
    client->writes_fail = false;
    client->quota_bytes = 10;
    play(ann, "desk", 1, "0 of this game's 10 are free");
    client->quota_bytes = sizeof client->file.data;
    play(ann, "desk", 1, NULL);
    assert_int_equal(play(ann, "deck", 0, NULL), 7);
    client->file.length = 0;
    assert_int_equal(play(ann, "desk", 0, "quarantine"), 7);
    assert_true(client->file.length > 0);
    town_destroy(town);
}

static baton_result keep_version(void *context, const baton_cloud_file *file) {
    snprintf(context, BATON_MAX_CLOUD_VERSION_BYTES, "%s", file->version);
    return BATON_OK;
}

TEST(the_cloud_writes_only_over_the_version_that_was_read) {
    steam_town *town = town_create();
    const baton_cloud_provider *cloud;
    assert_ok(baton_steam_cloud(sign_in(town, ANN)->steam, &cloud));
    char version[BATON_MAX_CLOUD_VERSION_BYTES];
    baton_cloud_file file = {.name = "a", .data = "one", .length = 3};
    assert_fails(cloud->read(cloud->context, "a", keep_version, version), BATON_ERROR_NOT_FOUND,
                 "");
    assert_ok(cloud->write(cloud->context, &file));
    assert_fails(cloud->write(cloud->context, &file), BATON_ERROR_STATE, "has changed");
    assert_ok(cloud->read(cloud->context, "a", keep_version, version));
    file = (baton_cloud_file){.name = "a", .version = version, .data = "two", .length = 3};
    assert_ok(cloud->write(cloud->context, &file));
    assert_fails(cloud->write(cloud->context, &file), BATON_ERROR_STATE, "has changed");
    assert_fails(cloud->remove(cloud->context, "a", version), BATON_ERROR_STATE, "has changed");
    town_destroy(town);
}

enum {
    KILLS,
    METRES,
    SLAYER
};

static valve_stat *define_stats(steam_town *town) {
    valve_stat *stats = town->valve->users[ANN].stats;
    stats[KILLS] = (valve_stat){"kills", WHOLE_STAT, .value = 50, .stored = 50};
    stats[METRES] = (valve_stat){"metres", .kind = FLOAT_STAT};
    stats[SLAYER] = (valve_stat){"slayer", .kind = ACHIEVEMENT};
    return stats;
}

TEST(stats_are_stored_once_a_minute_and_achievements_at_once_in_either_sdk) {
    for (int older = 0; older < 2; older++) {
        steam_town *town = town_create();
        const valve_stat *stats = define_stats(town);
        town_resident *ann = sign_in_with(town, ANN, older ? "older" : "current", 0);
        client_of(ann)->answer_delay_us = 3000000;
        gaming_machine desk = start(ann, "desk");
        for (int i = 0; i < 10; i++) {
            assert_ok(baton_profile_record(desk.profile, "kills", 1));
            assert_ok(baton_profile_record(desk.profile, "metres", 2));
            run_machine(&desk, 1000);
        }
        assert_int_equal(client_of(ann)->stores, 1);
        run_machine(&desk, 55000);
        assert_int_equal(stats[KILLS].stored, 60);
        assert_int_equal(stats[METRES].stored, 20);
        assert_ok(baton_profile_record(desk.profile, "kills", INT64_C(1) << 40));
        run_machine(&desk, 1000);
        assert_int_equal(stats[SLAYER].stored, 1);
        assert_int_equal(stats[KILLS].stored, INT32_MAX);
        assert_ok(baton_profile_record(desk.profile, "metres", 5));
        stop(&desk);
        sign_out(ann);
        assert_int_equal(stats[METRES].stored, 25);
        town_destroy(town);
    }
}

TEST(steam_sees_a_stats_peak_before_it_falls) {
    steam_town *town = town_create();
    const valve_stat *stats = define_stats(town);
    const baton_stats_platform *platform;
    assert_ok(baton_steam_stats(sign_in(town, ANN)->steam, &platform));
    static const int64_t values[] = {51, 70, 0};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(platform->set_stat(platform->context, "kills", values[i]));
        assert_ok(platform->store(platform->context));
    }
    assert_int_equal(stats[KILLS].highest_stored, 70);
    town_destroy(town);
}

TEST(a_store_that_fails_is_made_again) {
    steam_town *town = town_create();
    valve_stat *stats = define_stats(town);
    town_resident *ann = sign_in(town, ANN);
    gaming_machine desk = start(ann, "desk");
    client_of(ann)->store_refused = true;
    assert_ok(baton_profile_record(desk.profile, "kills", 100));
    run_machine(&desk, 3000);
    client_of(ann)->store_refused = false;
    client_of(ann)->store_result = 16;
    run_machine(&desk, 3000);
    assert_contains(ann->news_text[BATON_STEAM_STATS_FAILED], "(16), and will be asked again");
    assert_int_equal(stats[SLAYER].stored, 0);
    client_of(ann)->store_result = 0;
    run_machine(&desk, 60000);
    assert_int_equal(stats[SLAYER].stored, 1);

    stats[KILLS].most = 200;
    assert_ok(baton_profile_record(desk.profile, "kills", 100));
    run_machine(&desk, 60000);
    assert_contains(ann->news_text[BATON_STEAM_STATS_FAILED], "put a stat back");
    stop(&desk);
    town_destroy(town);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(progress_goes_from_one_machine_to_another),
        cmocka_unit_test(a_copy_that_loses_one_of_steams_conflicts_is_given_back),
        cmocka_unit_test(a_cloud_that_is_off_full_or_failing_is_news_and_loses_nothing),
        cmocka_unit_test(the_cloud_writes_only_over_the_version_that_was_read),
        cmocka_unit_test(stats_are_stored_once_a_minute_and_achievements_at_once_in_either_sdk),
        cmocka_unit_test(steam_sees_a_stats_peak_before_it_falls),
        cmocka_unit_test(a_store_that_fails_is_made_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
