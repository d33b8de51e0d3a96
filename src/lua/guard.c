/* The instruction budget, and tracebacks. */
#include "lua/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lua/machine.h"
#include "lua/order.h"
#include "lua/raise.h"

enum {
    COUNT_INTERVAL = 1000, /* Instructions between two calls of the hook. */
    MAX_SHOWN_ENTRIES = 8  /* Of a table that is raised as an error. */
};

static void count_instructions(lua_State *lua, lua_Debug *frame);

static void count_every(lua_State *lua, int instructions) {
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, instructions);
}

/* From here on every instruction raises, so whatever catches one error meets the next. */
void bt_lua_unwind(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    script->guard.stopping = true;
    count_every(lua, 1);
    count_every(script->lua, 1);
    lua_pushstring(lua, script->guard.why);
    lua_error(lua);
    abort(); /* lua_error does not return, but is not declared so. */
}

void bt_lua_charge(lua_State *lua, int64_t instructions) {
    bt_guard *guard = &bt_script_of(lua)->guard;
    if (guard->stopping) bt_lua_unwind(lua);
    guard->spent += instructions;
    if (guard->spent <= guard->budget) return;
    luaL_checkstack(lua, 2, NULL);
    (void)snprintf(guard->why, sizeof guard->why,
                   "%sstopped after %lld instructions without returning. Look for an endless "
                   "loop, spread the work over ticks, or raise maxInstructions in net.configure",
                   bt_lua_push_place(lua), (long long)guard->budget);
    bt_lua_unwind(lua);
}

static void count_instructions(lua_State *lua, lua_Debug *frame) {
    (void)frame;
    bt_heap *heap = &bt_script_of(lua)->heap;
    int interval = lua_gethookcount(lua);
    int64_t cost = interval + heap->uncharged;
    heap->uncharged = 0;
    bt_lua_charge(lua, cost);
    if (interval != COUNT_INTERVAL) count_every(lua, COUNT_INTERVAL);
}

/* Lua runs xpcall's message handler uncounted when the error came from the hook. */
static int handle_message_unless_stopping(lua_State *lua) {
    if (bt_script_of(lua)->guard.stopping) return 1;
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, 1);
    return 1;
}

static int guarded_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_message_unless_stopping, 1);
    lua_replace(lua, 2);
    return bt_lua_call_wrapped(lua);
}

/* Each coroutine counts for itself, and a short one ends before its first interval does. */
static int charged_coroutine(lua_State *lua) {
    bt_lua_charge(lua, COUNT_INTERVAL / 10);
    return bt_lua_call_wrapped(lua);
}

/* Finalisers run uncounted, and at moments that differ between machines. */
static int setmetatable_without_gc(lua_State *lua) {
    if (lua_istable(lua, 2)) {
        lua_pushliteral(lua, "__gc");
        if (lua_rawget(lua, 2) != LUA_TNIL) {
            bt_lua_raise(lua,
                         "a game cannot use __gc, which would run at a different moment on each "
                         "machine; use __close, or the despawned event");
        }
        lua_pop(lua, 1);
    }
    return bt_lua_call_wrapped(lua);
}

void bt_lua_open_guard(lua_State *lua) {
    lua_pushglobaltable(lua);
    bt_lua_wrap(lua, "xpcall", guarded_xpcall);
    bt_lua_wrap(lua, "setmetatable", setmetatable_without_gc);
    lua_getfield(lua, -1, "coroutine");
    bt_lua_wrap(lua, "create", charged_coroutine);
    bt_lua_wrap(lua, "wrap", charged_coroutine);
    lua_pop(lua, 2);
    count_every(lua, COUNT_INTERVAL);
}

/* Pushes the table at index 1 as `{ code = 4, "why" }`, one level deep. */
static void push_entries(lua_State *lua) {
    lua_Integer count = bt_lua_push_keys(lua, 1);
    int keys = lua_gettop(lua);
    lua_pushliteral(lua, "{");
    for (lua_Integer i = 1; i <= count && i <= MAX_SHOWN_ENTRIES; i++) {
        bt_lua_push_entry(lua, 1, keys, i);
        const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
        const char *value = bt_lua_push_description(lua, -1);
        lua_pushfstring(lua, "%s%s %s%s%s", lua_tostring(lua, keys + 1), i > 1 ? "," : "",
                        name ? name : "", name ? " = " : "", value);
        lua_replace(lua, keys + 1);
        lua_settop(lua, keys + 1);
    }
    lua_pushstring(lua, count > MAX_SHOWN_ENTRIES ? ", ... }" : " }");
    lua_remove(lua, keys);
    lua_concat(lua, 2);
}

/* Pushes the error at index 1 as text of a bounded length. */
static const char *push_message(lua_State *lua) {
    const bt_guard *guard = &bt_script_of(lua)->guard;
    if (guard->stopping) return lua_pushstring(lua, guard->why);
    if (lua_type(lua, 1) == LUA_TSTRING) {
        lua_pushvalue(lua, 1);
    } else {
        bt_lua_push_place(lua);
        if (!luaL_callmeta(lua, 1, "__tostring") || !lua_isstring(lua, -1)) {
            lua_settop(lua, 2);
            lua_pushliteral(lua, "the error is ");
            if (lua_istable(lua, 1)) {
                push_entries(lua);
            } else {
                bt_lua_push_description(lua, 1);
            }
        }
        lua_concat(lua, lua_gettop(lua) - 1);
    }
    size_t length = 0;
    const char *message = lua_tolstring(lua, -1, &length);
    return lua_pushlstring(lua, message, length < BT_MAX_ERROR_BYTES ? length : BT_MAX_ERROR_BYTES);
}

/* The outermost frames are Baton's own, and say nothing to the script's author. */
static size_t length_without_own_frames(const char *trace) {
    static const char own[] = "\n\t[C]: in ?";
    static const char heading[] = "\nstack traceback:";
    size_t length = strlen(trace);
    size_t tail = sizeof own - 1;
    while (length >= tail && memcmp(trace + length - tail, own, tail) == 0) length -= tail;
    tail = sizeof heading - 1;
    if (length >= tail && memcmp(trace + length - tail, heading, tail) == 0) length -= tail;
    return length;
}

static int add_traceback(lua_State *lua) {
    luaL_traceback(lua, lua, push_message(lua), 1);
    const char *trace = lua_tostring(lua, -1);
    lua_pushlstring(lua, trace, length_without_own_frames(trace));
    return 1;
}

/* Lua gives no traceback for want of memory, so this names where the function starts. */
static void explain_memory_error(lua_State *lua, int function) {
    bt_script *script = bt_script_of(lua);
    lua_Debug frame;
    char place[sizeof frame.short_src + 16] = "";
    lua_pushvalue(lua, function);
    lua_getinfo(lua, ">S", &frame);
    if (frame.linedefined >= 0) {
        (void)snprintf(place, sizeof place, "%s:%d: ", frame.short_src,
                       frame.linedefined ? frame.linedefined : 1);
    }
    (void)snprintf(script->guard.why, sizeof script->guard.why,
                   "%sout of memory; a script may use %zu bytes", place, script->heap.limit_bytes);
}

const char *bt_lua_guarded_call(lua_State *lua, int arguments, int64_t budget) {
    bt_guard *guard = &bt_script_of(lua)->guard;
    int function = lua_gettop(lua) - arguments;
    lua_pushcfunction(lua, add_traceback);
    lua_pushvalue(lua, function);
    lua_rotate(lua, function + 1, 2);

    bt_script_of(lua)->heap.uncharged = 0;
    guard->budget = budget;
    guard->spent = 0;
    guard->why[0] = '\0';
    int status = lua_pcall(lua, arguments, 0, function + 1);
    bool stopped = guard->stopping;
    guard->ran_away = stopped && guard->why[0];
    guard->stopping = false;
    guard->spent = 0;

    if (stopped ? !guard->ran_away : status == LUA_OK) {
        lua_settop(lua, function - 1);
        return NULL;
    }
    if (status == LUA_ERRMEM) explain_memory_error(lua, function);
    lua_copy(lua, -1, function);
    lua_settop(lua, function);
    bool traced = status != LUA_ERRMEM && lua_type(lua, -1) == LUA_TSTRING;
    return traced ? lua_tostring(lua, -1) : guard->why;
}

void bt_lua_call_handler(lua_State *lua, int arguments) {
    bt_script *script = bt_script_of(lua);
    const char *error = bt_lua_guarded_call(lua, arguments, script->guard.max_instructions);
    if (!error) return;
    bt_lua_report_error(script, error, false);
    lua_pop(lua, 1);
}
