/* Follows docs/tutorial.md, as its reader would.
 *
 * A `lua` block is added to the game. A `console` block opens with "# NAME's terminal", and has
 * commands after "$ ", the keys ^C and ^\, and lines to wait for. In a drawing of the
 * track, only the names must match. Machines become data folders and ports of loopback. */
#include "cli/process.h"

typedef struct terminal {
    const char *heading;
    const char *name;
    const char *address; /* In the tutorial. */
    process *running;    /* Or NULL. */
} terminal;

typedef struct reader {
    terminal terminals[2];
    terminal *at;
    size_t commands;
} reader;

typedef struct line {
    char text[256];
} line;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static line replaced(const char *text, const char *old, const char *new) {
    line made;
    const char *at = strstr(text, old);
    snprintf(made.text, sizeof made.text, "%.*s%s%s",
             (int)(at ? (size_t)(at - text) : strlen(text)), text, at ? new : "",
             at ? at + strlen(old) : "");
    return made;
}

static void finish(terminal *at, int status) {
    if (at->running) expect_exit(at->running, status);
    at->running = NULL;
}

static void type_command(reader *self, const char *text) {
    finish(self->at, 0);
    line command = replaced(text, " --port 7777", "");
    for (size_t i = 0; i < 2; i++) {
        const terminal *other = &self->terminals[i];
        if (!strstr(command.text, other->address)) continue;
        assert_non_null(other->running);
        command = replaced(command.text, other->address, address_of(other->running));
    }
    self->at->running = starts_with(text, "baton run")
                            ? start("%s --data %s" LOCAL, command.text, self->at->name)
                            : start("%s", command.text);
    self->commands++;
}

static void press(terminal *at, int signal_number, int status) {
    assert_non_null(at->running);
    send_signal(at->running, signal_number);
    finish(at, status);
}

static void read_output(const terminal *at, const char *text) {
    bool logged = starts_with(text, "12:00:00.000 ");
    if (logged) text = strchr(text, ' ');
    if (text[0] == '|') text = strrchr(text, '|');
    line pattern = replaced(text, "0.0.0.0:7777 (every address of this machine)", "...");
    for (char *digits = NULL; text[0] == '|' && (digits = strpbrk(pattern.text, "0123456789"));) {
        char number[16];
        snprintf(number, sizeof number, "%.*s", (int)strspn(digits, "0123456789"), digits);
        pattern = replaced(pattern.text, number, "...");
    }
    assert_non_null(at->running);
    await_line(at->running, logged ? LOG : OUT, pattern.text);
}

static void follow(reader *self, const char *text) {
    if (starts_with(text, "# ")) {
        self->at = &self->terminals[strcmp(text, self->terminals[0].heading) != 0];
        assert_string_equal(text, self->at->heading);
    } else if (starts_with(text, "$ ")) {
        type_command(self, text + 2);
    } else if (strcmp(text, "^C") == 0) {
        press(self->at, SIGINT, 0);
    } else if (strcmp(text, "^\\") == 0) {
        press(self->at, SIGQUIT, 128 + SIGQUIT);
    } else if (strcmp(text, "...") != 0) {
        read_output(self->at, text);
    }
}

TEST(the_tutorial_does_what_it_says) {
    reader self = {.terminals = {{"# Ann's terminal", "ann", "192.0.2.1:7777", NULL},
                                 {"# Bob's terminal", "bob", "192.0.2.2:7777", NULL}}};
    const char *block = "";
    char *page = read_file(SOURCE_DIRECTORY "/docs/tutorial.md");
    for (char *text = strtok(page, "\n"); text; text = strtok(NULL, "\n")) {
        if (starts_with(text, "```")) {
            block = text + 3;
        } else if (strcmp(block, "lua") == 0) {
            put_file("dash/main.lua", "a", text);
            put_file("dash/main.lua", "a", "\n");
        } else if (block[0]) {
            assert_string_equal(block, "console");
            follow(&self, text);
        }
    }
    for (size_t i = 0; i < 2; i++) finish(&self.terminals[i], 0);
    assert_true(self.commands >= 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_tutorial_does_what_it_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
