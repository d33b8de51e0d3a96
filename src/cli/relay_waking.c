/* A reservation runs one program at a time, and nothing from the network reaches its words. */
#define _POSIX_C_SOURCE 200809L

#include "cli/relay_waking.h"

#include "cli/lines.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    MOST_WORDS = 64
};

typedef struct bt_waker {
    char *line; /* A copy, which the rest point into. */
    const char *code;
    char *words[MOST_WORDS + 1]; /* The program and its arguments; perhaps none. */
    pid_t child;                 /* 0 unless it is running. */
    bool again; /* It was wanted while it ran: perhaps it is the server, going to sleep. */
} bt_waker;

static char *take_quoted_word(bt_lines *lines, char **rest) {
    if (**rest != '"') return bt_take_word(rest);
    char *word = *rest + 1;
    char *end = strchr(word, '"');
    if (!end || (end[1] && !strchr(" \t", end[1]))) {
        bt_lines_reject(lines, "a word that starts with \" must end with it.");
        return NULL;
    }
    *end = '\0';
    *rest = end + 1 + strspn(end + 1, " \t");
    return word;
}

static void read_waker(bt_lines *lines, bt_waker *waker, baton_relay *relay) {
    char *rest = waker->line;
    waker->code = bt_take_word(&rest);
    const char *server_key = bt_take_word(&rest);
    if (!server_key) {
        bt_lines_reject(lines, "there is no key. Write CODE SERVER_KEY PROGRAM.");
    } else if (baton_relay_reserve(relay, waker->code, server_key) != BATON_OK) {
        bt_lines_reject(lines, "%s", baton_error_text());
    }
    size_t count = 0;
    for (char *word; (word = take_quoted_word(lines, &rest)); count++) {
        if (count < MOST_WORDS) waker->words[count] = word;
    }
    if (count > MOST_WORDS) bt_lines_reject(lines, "a program has at most %d words.", MOST_WORDS);
}

bool bt_wakers_load(bt_wakers *wakers, baton_relay *relay, const char *path) {
    bt_lines lines;
    bt_lines_open(&lines, path);
    for (const char *line; (line = bt_lines_next(&lines));) {
        bt_waker *grown = realloc(wakers->items, (wakers->count + 1) * sizeof *grown);
        if (grown) wakers->items = grown;
        char *copy = grown ? strdup(line) : NULL;
        if (!copy) {
            bt_lines_reject(&lines, "there is not enough memory.");
            break;
        }
        grown[wakers->count] = (bt_waker){.line = copy};
        read_waker(&lines, &grown[wakers->count++], relay);
    }
    if (bt_lines_close(&lines)) return true;
    bt_fail("%s", lines.problem);
    return false;
}

void bt_wakers_free(bt_wakers *wakers) {
    for (size_t i = 0; i < wakers->count; i++) free(wakers->items[i].line);
    free(wakers->items);
    *wakers = (bt_wakers){0};
}

/* Returns an errno. */
static int spawn(bt_waker *waker) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error) return error;
    error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    pid_t child = 0;
    if (!error)
        error = posix_spawnp(&child, waker->words[0], &actions, NULL, waker->words, environ);
    if (!error) waker->child = child;
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Whether its program has just ended, and badly. */
static bool reap(bt_waker *waker) {
    int status = 0;
    if (!waker->child || waitpid(waker->child, &status, WNOHANG) == 0) return false;
    waker->child = 0;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return false;
    bt_note(BATON_LOG_WARNING, "the program that wakes %s ended with %s %d", waker->code,
            WIFEXITED(status) ? "status" : "signal",
            WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    return true;
}

static bool wake(bt_waker *waker) {
    reap(waker);
    if (!waker->words[0]) {
        bt_note(BATON_LOG_WARNING, "%s is wanted, but has no program to wake it", waker->code);
        return false;
    }
    waker->again = waker->child != 0;
    if (waker->again) {
        bt_note(BATON_LOG_INFO, "%s is wanted, and its program is still running", waker->code);
        return true;
    }
    int error = spawn(waker);
    if (error) {
        bt_note(BATON_LOG_WARNING, "cannot run \"%s\" to wake %s: %s", waker->words[0], waker->code,
                strerror(error));
    } else {
        bt_note(BATON_LOG_INFO, "waking %s with \"%s\", process %ld", waker->code, waker->words[0],
                (long)waker->child);
    }
    return !error;
}

void bt_wakers_start(bt_wakers *wakers, baton_relay *relay) {
    for (size_t i; baton_relay_next_wake(relay, &i);) {
        if (!wake(&wakers->items[i])) baton_relay_wake_failed(relay, i);
    }
}

void bt_wakers_reap(bt_wakers *wakers, baton_relay *relay) {
    for (size_t i = 0; i < wakers->count; i++) {
        bt_waker *waker = &wakers->items[i];
        bool failed = reap(waker);
        if (waker->child || !baton_relay_is_waking(relay, i)) continue;
        if (waker->again ? !wake(waker) : failed) baton_relay_wake_failed(relay, i);
    }
}
