/* The functions of `net` for the course of a game: runs, scenes, loads, gates, pause and timers.
 * Times are in seconds, as a tick's dt is. */
#include <baton/flow.h>

#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

static const double microseconds = 1e6;

static int call(lua_State *lua, baton_result (*function)(baton_session *), const char *subject) {
    bt_lua_check(lua, function(bt_lua_need_session(lua, subject)), subject);
    return 0;
}

static const char *to_name(lua_State *lua, const char *subject) {
    lua_settop(lua, 2);
    return bt_lua_to_text(lua, 1, lua_pushfstring(lua, "%s: the name", subject));
}

static int call_with_name(lua_State *lua, baton_result (*function)(baton_session *, const char *),
                          const char *subject) {
    baton_session *session = bt_lua_need_session(lua, subject);
    bt_lua_check(lua, function(session, to_name(lua, subject)), subject);
    return 0;
}

static int net_new_run(lua_State *lua) {
    return call(lua, baton_new_run, "net.newRun");
}

static int net_travel(lua_State *lua) {
    return call_with_name(lua, baton_travel, "net.travel");
}

static int net_scene(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    lua_pushstring(lua, session ? baton_scene(session) : "");
    return 1;
}

static int net_begin_load(lua_State *lua) {
    return call(lua, baton_begin_load, "net.beginLoad");
}

static int net_end_load(lua_State *lua) {
    return call(lua, baton_end_load, "net.endLoad");
}

static int net_pass_gate(lua_State *lua) {
    return call_with_name(lua, baton_pass_gate, "net.passGate");
}

static int net_set_paused(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.setPaused");
    bool paused = bt_lua_to_boolean(lua, 1, "net.setPaused: the argument");
    bt_lua_check(lua, baton_set_paused(session, paused), "net.setPaused");
    return 0;
}

static int net_is_paused(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    lua_pushboolean(lua, session && baton_is_paused(session));
    return 1;
}

static int net_clock(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    lua_pushnumber(lua, session ? (double)baton_clock_us(session) / microseconds : 0);
    return 1;
}

static int net_now(lua_State *lua) {
    (void)bt_lua_need_session(lua, "net.now");
    uint64_t now_us = baton_transport_now_us(bt_script_of(lua)->stage.transport);
    lua_pushnumber(lua, (double)now_us / microseconds);
    return 1;
}

static int net_set_timer(lua_State *lua) {
    static const char subject[] = "net.setTimer: the delay";
    baton_session *session = bt_lua_need_session(lua, "net.setTimer");
    const char *name = to_name(lua, "net.setTimer");
    double after_s = bt_lua_to_number(lua, 2, subject);
    if (!(after_s >= 0 && after_s <= 1e9)) {
        bt_lua_raise_wanted(lua, 2, subject, "from 0 to a billion seconds");
    }
    bt_lua_check(lua, baton_set_timer(session, name, (uint64_t)(after_s * microseconds)),
                 "net.setTimer");
    return 0;
}

static int net_cancel_timer(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.cancelTimer");
    baton_result result = baton_cancel_timer(session, to_name(lua, "net.cancelTimer"));
    if (result != BATON_ERROR_NOT_FOUND) bt_lua_check(lua, result, "net.cancelTimer");
    lua_pushboolean(lua, result == BATON_OK);
    return 1;
}

static int net_timer_left(lua_State *lua) {
    const baton_session *session = bt_lua_need_session(lua, "net.timerLeft");
    uint64_t left_us = 0;
    baton_result result = baton_timer_left(session, to_name(lua, "net.timerLeft"), &left_us);
    if (result == BATON_ERROR_NOT_FOUND) {
        lua_pushnil(lua);
        return 1;
    }
    bt_lua_check(lua, result, "net.timerLeft");
    lua_pushnumber(lua, (double)left_us / microseconds);
    return 1;
}

void bt_lua_open_flow(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"newRun", net_new_run},       {"travel", net_travel},
        {"scene", net_scene},          {"beginLoad", net_begin_load},
        {"endLoad", net_end_load},     {"passGate", net_pass_gate},
        {"setPaused", net_set_paused}, {"isPaused", net_is_paused},
        {"clock", net_clock},          {"now", net_now},
        {"setTimer", net_set_timer},   {"cancelTimer", net_cancel_timer},
        {"timerLeft", net_timer_left}, {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
