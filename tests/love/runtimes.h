/* The game in game/, played under LÖVE or under `baton run`. */
#ifndef TESTS_LOVE_RUNTIMES_H
#define TESTS_LOVE_RUNTIMES_H

#include "cli/process.h"

/* Each is the start of a line of shell, which the game's folder follows. */
#define LOVE "exec love"
#define BATON "baton run"

#define GAME " \"$SOURCE/tests/love/game\""
#define IMPAIRED " --impair 50ms,5%%"

/* In place of scratch_test. */
#define love_test(name) cmocka_unit_test_setup_teardown(name, enter_with_love, leave_scratch)
int enter_with_love(void **state);
/* In place of cmocka_run_group_tests. These tests mostly wait, so each gets a process. */
int run_side_by_side(const struct CMUnitTest *tests, size_t count);

typedef struct player {
    const char *name;
    process *process;
} player;

/* Plays one of the game's topics over a bad network, with a data folder named as the player is. */
player play(const char *runtime, const char *topic, const char *name, const char *flags);
/* The same, with --join. */
player join(const char *runtime, const char *topic, const char *name, player member);
/* Has the player run a line of Lua in its next tick. */
void cue(player who, const char *format, ...) BT_PRINTF(2, 3);
/* As await_line, on standard output. */
const char *hear(player who, const char *pattern);
/* Waits until a Lua expression is true there. */
void await_truth(player who, const char *expression);

#endif
