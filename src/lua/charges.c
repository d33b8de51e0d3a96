/* Standard functions that could run without bound on small arguments, and so pay beforehand. */
#include "lua/machine.h"
#include "lua/rehearsal.h"
#include "lua/standard.h"

/* The arguments of a function that searches. */
enum {
    TEXT = 1,
    PATTERN = 2,
    START = 3,
    PLAIN = 4,       /* Of find. */
    MOST_MATCHES = 4 /* Of gsub. */
};

/* `start` counts from 1, or back from the end. */
static int search(lua_State *lua, lua_Integer start, lua_Integer matches, bool may_anchor) {
    size_t text_bytes = 0;
    size_t pattern_bytes = 0;
    const char *text = luaL_checklstring(lua, TEXT, &text_bytes);
    const char *pattern = luaL_checklstring(lua, PATTERN, &pattern_bytes);
    lua_Integer offset = start < 0 ? (lua_Integer)text_bytes + start : start - 1;
    if (offset > (lua_Integer)text_bytes) return bt_lua_call_wrapped(lua);
    bool anchored = may_anchor && *pattern == '^';
    const bt_pattern_search wanted = {.text = text,
                                      .text_end = text + text_bytes,
                                      .start = offset > 0 ? text + offset : text,
                                      .pattern = pattern + anchored,
                                      .pattern_end = pattern + pattern_bytes,
                                      .anchored = anchored,
                                      .matches = matches};
    bt_lua_rehearse(lua, &wanted);
    return bt_lua_call_wrapped(lua);
}

static int string_match(lua_State *lua) {
    return search(lua, luaL_optinteger(lua, START, 1), 1, true);
}

static int string_find(lua_State *lua) {
    return lua_toboolean(lua, PLAIN) ? bt_lua_call_wrapped(lua) : string_match(lua);
}

/* It pays at its start for the whole walk. */
static int string_gmatch(lua_State *lua) {
    return search(lua, luaL_optinteger(lua, START, 1), LUA_MAXINTEGER, false);
}

static int string_gsub(lua_State *lua) {
    return search(lua, 1, luaL_optinteger(lua, MOST_MATCHES, LUA_MAXINTEGER), true);
}

static int charge_for_turns(lua_State *lua, double turns) {
    const double most = 1e15; /* Past any budget, and far from overflowing. */
    if (turns > 0) bt_lua_charge(lua, (int64_t)(turns < most ? turns : most));
    return bt_lua_call_wrapped(lua);
}

static int string_rep(lua_State *lua) {
    return charge_for_turns(lua, lua_tonumber(lua, 2) / 4);
}

static int table_move(lua_State *lua) {
    return charge_for_turns(lua, BT_COST_ELEMENT * (lua_tonumber(lua, 3) - lua_tonumber(lua, 2)));
}

void bt_lua_open_charges(lua_State *lua) {
    lua_getglobal(lua, "string");
    bt_lua_wrap(lua, "match", string_match);
    bt_lua_wrap(lua, "find", string_find);
    bt_lua_wrap(lua, "gmatch", string_gmatch);
    bt_lua_wrap(lua, "gsub", string_gsub);
    bt_lua_wrap(lua, "rep", string_rep);
    lua_getglobal(lua, "table");
    bt_lua_wrap(lua, "move", table_move);
    lua_pop(lua, 2);
}
