/* Each test runs in an empty folder of its own, which is also the home of what it starts. */
#ifndef TESTS_CLI_SCRATCH_H
#define TESTS_CLI_SCRATCH_H

#include "support/check.h"

/* In place of cmocka_unit_test. It also ends the processes that the test leaves running. */
#define scratch_test(name) cmocka_unit_test_setup_teardown(name, enter_scratch, leave_scratch)

int enter_scratch(void **state);
int leave_scratch(void **state);

/* `mode` is fopen's. */
void put_file(const char *path, const char *mode, const char *text);
/* Makes the folder, with this main.lua. */
void write_game(const char *folder, const char *script);
/* The text lives until the test ends. */
char *read_file(const char *path);
bool exists(const char *path);

#endif
