/* The data folder, and the player's key in it. */
#include "cli/ledger.h"

#include <sys/stat.h>

static process *play_briefly(const char *setup, const char *options) {
    process *child = start("%s baton run games/ledger %s", setup, options);
    await_line(child, OUT, "earned");
    stop(child);
    return child;
}

static unsigned mode_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & 0777;
}

TEST(a_folder_is_made_in_private_and_keeps_its_player) {
    const char *id = player_id(play_briefly("umask 0;", "--data 'a/b é'"));
    assert_int_equal(mode_of("a/b é"), 0700);
    assert_int_equal(mode_of("a/b é/player.key"), 0600);
    assert_string_equal(said(run(0, "ls 'a/b é'"), OUT), "player.key\nplayer.lock\n");
    assert_string_equal(player_id(play_briefly("", "--data 'a/b é/'")), id);
    assert_string_not_equal(player_id(play_briefly("", "--data other")), id);
}

TEST(the_default_is_the_usual_place) {
    play_briefly("export XDG_DATA_HOME=\"$HOME/xdg\";", "");
    assert_true(exists("xdg/baton/player.key"));
    assert_false(exists(".local"));
    play_briefly("export XDG_DATA_HOME=relative;", "");
    assert_true(exists(".local/share/baton/player.key"));
    assert_contains(said(play_briefly("unset HOME;", ""), LOG), "temporary identity");
}

TEST(a_second_process_plays_under_a_temporary_identity) {
    process *first = host_as("Ann");
    process *second = join_as("Ann", first);
    assert_lacks(said(first, LOG), "temporary identity");
    assert_contains(said(second, LOG), "temporary identity");
    assert_string_not_equal(player_id(first), player_id(second));

    send_signal(first, SIGKILL);
    expect_exit(first, 128 + SIGKILL);
    assert_string_equal(player_id(play_briefly("", "--data Ann")), player_id(first));
}

static void assert_key_refused(const char *text, const char *complaint) {
    put_file("data/player.key", "w", text);
    const char *log = said(run(1, "baton run games/ledger --data data"), LOG);
    assert_contains(log, "data/player.key");
    assert_contains(log, complaint);
    assert_string_equal(read_file("data/player.key"), text);
}

TEST(a_damaged_or_newer_key_is_an_error_that_changes_nothing) {
    play_briefly("", "--data data");
    char *key = read_file("data/player.key");
    key[20] = key[20] == '0' ? '1' : '0';
    assert_key_refused(key, "damaged");
    key[40] = '\0';
    assert_key_refused(key, "damaged");
    assert_key_refused("", "damaged");
    assert_key_refused("baton-key 2 of another form\n", "version 2");
}

TEST(a_key_survives_a_change_of_line_ends) {
    const char *id = player_id(play_briefly("", "--data data"));
    char *key = read_file("data/player.key");
    key[strlen(key) - 1] = '\r';
    put_file("data/player.key", "w", key);
    put_file("data/player.key", "a", "\n");
    assert_string_equal(player_id(play_briefly("", "--data data")), id);
}

TEST(a_folder_that_cannot_be_made_is_a_failure) {
    put_file("file", "w", "");
    assert_contains(said(run(1, "baton run games/ledger --data file"), LOG), "folder \"file\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_folder_is_made_in_private_and_keeps_its_player),
        scratch_test(the_default_is_the_usual_place),
        scratch_test(a_second_process_plays_under_a_temporary_identity),
        scratch_test(a_damaged_or_newer_key_is_an_error_that_changes_nothing),
        scratch_test(a_key_survives_a_change_of_line_ends),
        scratch_test(a_folder_that_cannot_be_made_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
