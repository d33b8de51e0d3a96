/* Running a script's code so that it can neither escape nor run for ever.
 *
 * Each call from Baton into the script has a budget of Lua instructions. Work that C does on the
 * script's behalf is charged to the same budget, so the point at which a runaway is stopped is the
 * same on every machine. */
#ifndef BT_LUA_GUARD_H
#define BT_LUA_GUARD_H

#include <lauxlib.h>

#include "lua/script.h"

enum {
    BT_DEFAULT_MAX_INSTRUCTIONS = 100000000,
    /* A request's handler gets this share, because any member can make it run. */
    BT_REQUEST_BUDGET_DIVISOR = 4,
    BT_MAX_ERROR_BYTES = 2000, /* Without its traceback. Any more are cut. */

    /* What C's work costs, in instructions that take about as long. */
    BT_COST_ELEMENT = 4, /* One key, element or comparison. */
    BT_COST_CALL = 16,   /* One call into the library. */
    BT_COST_LINE = 400   /* One line of output. */
};

typedef struct bt_guard {
    int64_t max_instructions;
    int64_t budget, spent; /* Of the call in progress. */
    /* The call in progress is being unwound, and nothing can catch that. `why` is its error, or
     * empty if it is no error. */
    bool stopping;
    char why[320];
    bool ran_away; /* The call that ended last had spent its budget. */
} bt_guard;

/* Starts counting, and closes the ways round it in the standard library. */
void bt_lua_open_guard(lua_State *lua);
void bt_lua_charge(lua_State *lua, int64_t instructions);
/* Ends the call in progress, as if it had returned nothing. */
_Noreturn void bt_lua_unwind(lua_State *lua);

/* Calls the function that is under `arguments` values on the stack, and drops its results. Returns
 * NULL, or its error with a traceback, which is then left on the stack. */
const char *bt_lua_guarded_call(lua_State *lua, int arguments, int64_t budget);
/* The same for a handler, whose error is dealt with by the script's policy. */
void bt_lua_call_handler(lua_State *lua, int arguments);

#endif
