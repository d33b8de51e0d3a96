/* Network namespaces of a test's own making, held by open handles. The test's process stays in the
 * hub, which has a bridge named `hub`, and visits the others to run or start something there. */
#ifndef TESTS_REAL_NAMESPACES_H
#define TESTS_REAL_NAMESPACES_H

#include "base/compiler.h"

#include <sys/types.h>

/* Moves this process to a new hub for good, or skips the test. Returns the hub's handle. */
int enter_new_hub(void);
/* One with nothing but loopback. */
int make_namespace(void);
int namespace_of(pid_t process);

/* What the process starts between these two calls is in that namespace. */
void visit(int space);
void end_visit(void);

/* Runs lines of shell there, which must succeed. */
void shell_in(int space, const char *format, ...) BT_PRINTF(2, 3);
/* Joins two namespaces with a pair of interfaces, which are up. */
void lay_cable(int space, const char *name, int other_space, const char *other_name);

#endif
