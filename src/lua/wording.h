/* The library's sentences, reworded for someone who writes Lua. */
#ifndef BT_LUA_WORDING_H
#define BT_LUA_WORDING_H

#include <lauxlib.h>

/* Pushes baton_error_text(), with the names of `net` in place of those of the C API. */
const char *bt_lua_push_library_error(lua_State *lua);

#endif
