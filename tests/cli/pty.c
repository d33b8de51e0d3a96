#define _XOPEN_SOURCE 700

#include "cli/pty.h"

#include "support/check.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 30000
};

void pty_open(pty *self) {
    memset(self, 0, sizeof *self);
    self->near_end = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(self->near_end >= 0);
    assert_int_equal(grantpt(self->near_end) || unlockpt(self->near_end), 0);
    const char *path = ptsname(self->near_end);
    self->far_end = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(self->far_end >= 0);
    snprintf(self->redirections, sizeof self->redirections, "<%s >%s 2>&1", path, path);
    /* On this kind, curses sends each run of new text as it is. */
    assert_int_equal(
        setenv("TERM", "linux", 1) || setenv("COLUMNS", "80", 1) || setenv("LINES", "24", 1), 0);
}

void pty_close(pty *self) {
    close(self->near_end);
    close(self->far_end);
}

void pty_type(const pty *self, const char *keys) {
    assert_int_equal(write(self->near_end, keys, strlen(keys)), strlen(keys));
}

void pty_await(pty *self, const char *bytes) {
    const char *found;
    while (!(found = strstr(self->written + self->awaited, bytes))) {
        struct pollfd readable = {.fd = self->near_end, .events = POLLIN};
        size_t room = sizeof self->written - 1 - self->length;
        ssize_t got = poll(&readable, 1, PATIENCE_MS) == 1
                          ? read(self->near_end, self->written + self->length, room)
                          : 0;
        if (got <= 0) fail_msg("the terminal never showed \"%s\"", bytes);
        self->length += (size_t)got;
    }
    self->awaited = (size_t)(found - self->written) + strlen(bytes);
}

bool pty_is_cooked(const pty *self) {
    struct termios modes;
    assert_int_equal(tcgetattr(self->far_end, &modes), 0);
    return (modes.c_lflag & (ECHO | ICANON)) == (ECHO | ICANON);
}
