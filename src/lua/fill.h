/* Setting a key of the table on top of the stack. */
#ifndef BT_LUA_FILL_H
#define BT_LUA_FILL_H

#include <lauxlib.h>

#include <stdbool.h>
#include <stdint.h>

static inline void bt_lua_set_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static inline void bt_lua_set_text_if_any(lua_State *lua, const char *key, const char *text) {
    if (*text) bt_lua_set_text(lua, key, text);
}

static inline void bt_lua_set_integer(lua_State *lua, const char *key, uint64_t value) {
    lua_pushinteger(lua, (lua_Integer)value);
    lua_setfield(lua, -2, key);
}

static inline void bt_lua_set_number(lua_State *lua, const char *key, double value) {
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, key);
}

static inline void bt_lua_set_boolean(lua_State *lua, const char *key, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

#endif
