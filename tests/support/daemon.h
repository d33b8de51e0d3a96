/* A real server of someone else's, on loopback, in a folder of its own. It ends with the test. */
#ifndef TESTS_SUPPORT_DAEMON_H
#define TESTS_SUPPORT_DAEMON_H

#include <sys/types.h>

typedef struct daemon_process {
    char folder[256];
    int port;
    pid_t id; /* 0 while it is not running. */
} daemon_process;

/* Makes the folder, and picks a free port. */
void daemon_prepare(daemon_process *self);
/* Both run a line of shell in the folder, with $PORT set, and never as root, which PostgreSQL
 * refuses. This waits for it to succeed, */
void daemon_run(const daemon_process *self, const char *script);
/* and this for the port to take connections. */
void daemon_start(daemon_process *self, const char *script);
void daemon_stop(daemon_process *self, int signal_number);
/* Stops it, and deletes the folder. */
void daemon_remove(daemon_process *self, int signal_number);

#endif
