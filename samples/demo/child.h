/* An actor in a process of its own, on loopback UDP, that reports through a pipe. It ends by itself
 * if its parent does. */
#ifndef DEMO_CHILD_H
#define DEMO_CHILD_H

#include <sys/types.h>

#include <baton/impair.h>

#include "demo/report.h"

typedef struct child {
    pid_t process; /* 0 once it has been reaped. */
    int reports;   /* The pipe's reading end, or -1. */
} child;

typedef struct child_role {
    size_t actor;
    const script *story;
    const baton_impairment *impairment; /* NULL for none. */
    const char *address;                /* To join; NULL to host. */
} child_role;

/* False, with errno set, if the system refuses. */
bool child_start(const child_role *role, child *started);
/* Blocks until there is a report. False, with the pipe closed, when there will be no more. */
bool child_read(child *from, report *news);
/* Sends SIGKILL, and returns the status from waitpid. Reports already sent can still be read. */
int child_kill(child *victim);

#endif
