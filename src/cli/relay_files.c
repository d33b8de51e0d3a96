/* Files are polled, which works on every file system, and however an editor saves. Waiting for one
 * to stand still keeps a half-written file from being read. */
#include "cli/relay_files.h"

#include "cli/key_file.h"
#include "cli/lines.h"
#include "kit/prose.h"

#include <stdlib.h>
#include <string.h>

enum {
    PROBLEM_BYTES = 1024
};

static bt_file_stamp stamp_of(const char *path) {
    return path ? bt_stamp_of(path) : (bt_file_stamp){0};
}

bt_followed_file bt_follow_file(const char *path) {
    bt_file_stamp stamp = stamp_of(path);
    return (bt_followed_file){path, stamp, stamp};
}

static bool is_due(bt_followed_file *file) {
    bt_file_stamp now = stamp_of(file->path);
    bool still = memcmp(&now, &file->seen, sizeof now) == 0;
    file->seen = now;
    if (!still || memcmp(&now, &file->read, sizeof now) == 0) return false;
    file->read = now;
    return true;
}

/* The lines are joined again as plain UTF-8, each under the number that it had. */
static bool set_game_keys(baton_relay *relay, const char *path, char problem[PROBLEM_BYTES]) {
    bt_prose plain = {0};
    bt_lines lines;
    bt_lines_open(&lines, path);
    for (char *line; (line = bt_lines_next_any(&lines));) {
        for (const char *word; (word = bt_take_word(&line));) bt_prose_print(&plain, "%s ", word);
        bt_prose_print(&plain, "\n");
    }
    problem[0] = '\0';
    if (!bt_lines_close(&lines)) {
        snprintf(problem, PROBLEM_BYTES, "%s", lines.problem);
    } else if (plain.failed) {
        snprintf(problem, PROBLEM_BYTES, "there is not enough memory to read \"%s\".", path);
    } else if (baton_relay_set_game_keys(relay, bt_prose_text(&plain), plain.length) != BATON_OK) {
        snprintf(problem, PROBLEM_BYTES, "%s, %s", path, baton_error_text());
    }
    bt_prose_free(&plain);
    return !problem[0];
}

bool bt_relay_load_game_keys(baton_relay *relay, const char *path) {
    char problem[PROBLEM_BYTES];
    if (set_game_keys(relay, path, problem)) return true;
    bt_fail("%s", problem);
    return false;
}

static void reload_game_keys(baton_relay *relay, const char *path) {
    char problem[PROBLEM_BYTES];
    if (!set_game_keys(relay, path, problem)) {
        bt_note(BATON_LOG_WARNING, "the game keys stay as they were: %s", problem);
        return;
    }
    size_t count = 0;
    baton_game_usage usage = {.size = sizeof usage};
    while (baton_relay_describe_game(relay, count, &usage) == BATON_OK) count++;
    bt_note(BATON_LOG_INFO, "read %zu game key%s from \"%s\"", count, count == 1 ? "" : "s", path);
}

static void reload_key(baton_relay *relay, const char *path) {
    uint8_t secret[BATON_KEY_BYTES];
    char problem[BT_KEY_PROBLEM_BYTES];
    char key[BATON_KEY_TEXT_BYTES];
    if (!bt_key_file_read(path, secret, problem)) {
        bt_note(BATON_LOG_WARNING, "the relay's key stays as it was: %s", problem);
    } else if (baton_relay_set_secret(relay, secret) == BATON_OK) {
        bt_note(BATON_LOG_INFO, "the relay's key is now %s", baton_relay_key(relay, key));
    }
}

bool bt_relay_load_reserved(baton_relay *relay, bt_wakers *wakers, const char *path) {
    bt_lines lines;
    return bt_wakers_load(wakers, relay, path, &lines) || !bt_fail("%s", lines.problem);
}

static void reload_reserved(baton_relay *relay, bt_wakers *wakers, const char *path) {
    bt_lines lines;
    if (bt_wakers_load(wakers, relay, path, &lines)) {
        bt_note(BATON_LOG_INFO, "read %zu reserved code%s from \"%s\"", wakers->count,
                wakers->count == 1 ? "" : "s", path);
    } else {
        bt_note(BATON_LOG_WARNING, "the reserved codes stay as they were: %s", lines.problem);
    }
}

void bt_relay_follow_files(baton_relay *relay, bt_wakers *wakers, bt_relay_files *files) {
    if (is_due(&files->key)) reload_key(relay, files->key.path);
    if (is_due(&files->game_keys)) reload_game_keys(relay, files->game_keys.path);
    if (is_due(&files->reserved)) reload_reserved(relay, wakers, files->reserved.path);
}
