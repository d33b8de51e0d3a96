/* Real processes of the real command. Every wait is for something that a process says or does, and
 * its time limit is only there to turn a hang into a failure. */
#ifndef TESTS_CLI_PROCESS_H
#define TESTS_CLI_PROCESS_H

#include "cli/console.h"
#include "cli/scratch.h"

#include <signal.h>
#include <string.h>

typedef struct process process;

typedef enum stream {
    OUT = 0, /* Standard output. */
    LOG = 1  /* Standard error. */
} stream;

/* Every session of a test is on loopback, at a free port. */
#define LOCAL " --bind 127.0.0.1 --port 0"

/* Starts a line of shell, in which `baton` replaces the shell with the command. */
process *start(const char *format, ...) BT_PRINTF(1, 2);
/* The same, and then expect_exit. */
process *run(int status, const char *format, ...) BT_PRINTF(2, 3);

/* Waits for a line that has `pattern`, in which "..." stands for anything, after the last line that
 * was waited for. Returns it; it lives until the next wait on that stream. */
const char *await_line(process *child, stream from, const char *pattern);
/* The address that it says it listens on. */
const char *address_of(process *child);
/* All that it has said so far. */
const char *said(const process *child, stream from);
#define assert_lacks(text, words) assert_null(strstr(text, words))

void send_signal(const process *child, int number);
/* Waits up to a moment. */
bool has_ended(process *child);
/* A signal's status is 128 plus its number. */
void expect_exit(process *child, int status);
/* SIGTERM, and a status of 0. */
void stop(process *child);

void end_processes(void);

#endif
