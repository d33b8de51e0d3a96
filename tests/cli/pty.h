/* A terminal of 80 by 24 for a process to play in. */
#ifndef TESTS_CLI_PTY_H
#define TESTS_CLI_PTY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct pty {
    int near_end, far_end;
    char redirections[128]; /* For the end of a line of shell. */
    char written[1 << 18];  /* All that the process has sent to it. */
    size_t length, awaited;
} pty;

void pty_open(pty *self);
void pty_close(pty *self);
void pty_type(const pty *self, const char *keys);
/* Waits for these bytes, after the last that were waited for. */
void pty_await(pty *self, const char *bytes);
/* Whether it echoes and edits lines, as a shell expects. */
bool pty_is_cooked(const pty *self);

#endif
