/* The `os`, `io` and `debug` libraries. A process may hold many scripts, so none may end it or
 * change its locale; and a simulated machine has the simulator's clock and no terminal. */
#include <time.h>

#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/standard.h"

enum {
    SIMULATION_STARTS_S = 946684800, /* 2000-01-01 00:00 UTC. */
    MICROSECONDS = 1000000
};

/* net.quit, except that it does not return. */
static int os_exit(lua_State *lua) {
    bt_lua_net_quit(lua);
    bt_lua_unwind(lua);
}

static int os_setlocale(lua_State *lua) {
    const char *locale = luaL_optstring(lua, 1, "C");
    lua_pushstring(lua, locale[0] == 'C' && !locale[1] ? "C" : NULL);
    return 1;
}

static uint64_t simulated_us(lua_State *lua) {
    const bt_script_hooks *hooks = &bt_script_of(lua)->hooks;
    return hooks->simulated_us(hooks->context);
}

uint64_t bt_lua_unix_time_s(const bt_script *script) {
    const bt_script_hooks *hooks = &script->hooks;
    if (!hooks->simulated_us) return (uint64_t)time(NULL);
    return SIMULATION_STARTS_S + hooks->simulated_us(hooks->context) / MICROSECONDS;
}

static lua_Integer simulated_time_s(lua_State *lua) {
    return (lua_Integer)bt_lua_unix_time_s(bt_script_of(lua));
}

static int simulated_clock(lua_State *lua) {
    lua_pushnumber(lua, (double)simulated_us(lua) / MICROSECONDS);
    return 1;
}

/* A member of the date at index 1. A negative `fallback` means that it is required. */
static lua_Integer date_part(lua_State *lua, const char *name, lua_Integer fallback) {
    if (lua_getfield(lua, 1, name) == LUA_TNIL && fallback >= 0) return fallback;
    lua_Integer part = bt_lua_to_integer(lua, -1, name);
    if (part < INT32_MIN || part > INT32_MAX) bt_lua_raise(lua, "%s is out of range", name);
    return part;
}

static lua_Integer floor_divide(lua_Integer value, lua_Integer divisor) {
    return value / divisor - (value % divisor < 0);
}

/* Years start in March here, which puts a leap day last. */
static lua_Integer days_since_1970(lua_Integer year, lua_Integer month, lua_Integer day) {
    const lua_Integer days_to_1970 = 719468;
    lua_Integer months = 12 * year + month - 3;
    year = floor_divide(months, 12);
    lua_Integer leap_days =
        floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return 365 * year + leap_days + (153 * (months - 12 * year) + 2) / 5 + day - 1 - days_to_1970;
}

static int simulated_time(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) {
        lua_pushinteger(lua, simulated_time_s(lua));
        return 1;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer year = date_part(lua, "year", -1);
    lua_Integer month = date_part(lua, "month", -1);
    lua_Integer days = days_since_1970(year, month, date_part(lua, "day", -1));
    lua_Integer hours = 24 * days + date_part(lua, "hour", 12);
    lua_Integer minutes = 60 * hours + date_part(lua, "min", 0);
    lua_pushinteger(lua, 60 * minutes + date_part(lua, "sec", 0));
    return 1;
}

static int simulated_date(lua_State *lua) {
    const char *format = luaL_optstring(lua, 1, "%c");
    lua_Integer time_s = luaL_optinteger(lua, 2, simulated_time_s(lua));
    lua_pushfstring(lua, "!%s", format + (format[0] == '!'));
    lua_pushinteger(lua, time_s);
    lua_rotate(lua, 1, 2);
    lua_settop(lua, 2);
    return bt_lua_call_wrapped(lua);
}

static int refuse_program(lua_State *lua) {
    bt_lua_raise(lua, "a simulated machine cannot start programs");
}

/* Standard input reads as a closed file, though the process's own stays open. */
static void detach_input(lua_State *lua) {
    lua_getfield(lua, -1, "stdin");
    luaL_Stream *input = luaL_checkudata(lua, -1, LUA_FILEHANDLE);
    input->closef = NULL;
    lua_pop(lua, 1);
}

static void simulate(lua_State *lua) {
    static const luaL_Reg os[] = {{"clock", simulated_clock},
                                  {"time", simulated_time},
                                  {"execute", refuse_program},
                                  {NULL, NULL}};
    lua_getglobal(lua, "os");
    luaL_setfuncs(lua, os, 0);
    bt_lua_wrap(lua, "date", simulated_date);
    lua_getglobal(lua, "io");
    bt_lua_wrap(lua, "popen", refuse_program);
    detach_input(lua);
    lua_pop(lua, 2);
}

/* The rest of `debug` could remove the instruction count, or forge a handle. */
static void trim_debug(lua_State *lua) {
    lua_getglobal(lua, "debug");
    int debug = lua_gettop(lua);
    lua_getfield(lua, debug, "traceback");
    lua_getfield(lua, debug, "getinfo");
    for (lua_pushnil(lua); lua_next(lua, debug);) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, debug);
    }
    lua_setfield(lua, debug, "getinfo");
    lua_setfield(lua, debug, "traceback");
    lua_pop(lua, 1);
}

void bt_lua_open_system(lua_State *lua) {
    static const luaL_Reg os[] = {{"exit", os_exit}, {"setlocale", os_setlocale}, {NULL, NULL}};
    lua_getglobal(lua, "os");
    luaL_setfuncs(lua, os, 0);
    lua_pop(lua, 1);
    trim_debug(lua);
    if (bt_script_of(lua)->hooks.simulated_us) simulate(lua);
}
