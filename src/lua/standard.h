/* Lua's standard library, changed where it would differ between machines or reach past the script.
 * Each of these expects the stock library to be open. */
#ifndef BT_LUA_STANDARD_H
#define BT_LUA_STANDARD_H

#include <lauxlib.h>

#include "lua/script.h"

void bt_lua_open_charges(lua_State *lua);
void bt_lua_open_maths(lua_State *lua);
void bt_lua_open_sort(lua_State *lua);
void bt_lua_open_system(lua_State *lua);
/* What os.time() gives. */
uint64_t bt_lua_unix_time_s(const bt_script *script);

void bt_lua_open_output(lua_State *lua);
/* Sends a last line that has no line end. */
void bt_lua_flush_output(bt_script *script);

void bt_lua_open_loader(lua_State *lua);
/* Pushes main.lua as a function, or raises. */
void bt_lua_push_main(lua_State *lua);

#endif
