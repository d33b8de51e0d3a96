/* Keeping Lua values alive from C, and wrapping standard functions. */
#include "lua/machine.h"

#include "lua/raise.h"

void bt_lua_push_kept(lua_State *lua, int *reference, const char *mode) {
    if (*reference) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, *reference);
        return;
    }
    lua_newtable(lua);
    if (mode) {
        lua_createtable(lua, 0, 1);
        lua_pushstring(lua, mode);
        lua_setfield(lua, -2, "__mode");
        lua_setmetatable(lua, -2);
    }
    lua_pushvalue(lua, -1);
    *reference = luaL_ref(lua, LUA_REGISTRYINDEX);
}

void bt_lua_drop_kept(lua_State *lua, int *reference) {
    if (*reference) luaL_unref(lua, LUA_REGISTRYINDEX, *reference);
    *reference = 0;
}

void bt_lua_keep_function(lua_State *lua, int *reference, const char *subject) {
    lua_settop(lua, 1);
    if (!lua_isnil(lua, 1)) bt_lua_check_function(lua, 1, subject);
    bt_lua_drop_kept(lua, reference);
    if (!lua_isnil(lua, 1)) *reference = luaL_ref(lua, LUA_REGISTRYINDEX);
}

const char *bt_lua_keep_text(lua_State *lua, const char *text) {
    if (!text) return NULL;
    bt_lua_push_kept(lua, &bt_script_of(lua)->anchors, NULL);
    const char *copy = lua_pushstring(lua, text);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    lua_pop(lua, 1);
    return copy;
}

void bt_lua_wrap(lua_State *lua, const char *name, lua_CFunction wrapper) {
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

int bt_lua_call_wrapped(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}
