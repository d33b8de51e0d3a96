/* One order for the keys of a table, on every machine:
 *
 *   1, 2, 3...; other integers; floats; strings, by their bytes; false, true; players and entities,
 *   by id; tables, Lua functions and coroutines, oldest first; anything else, by address.
 */
#ifndef BT_LUA_ORDER_H
#define BT_LUA_ORDER_H

#include <lauxlib.h>

/* Pushes an array of the keys of a table or view, in order, and returns how many there are. */
lua_Integer bt_lua_push_keys(lua_State *lua, int index);
/* Pushes the key at `place` in the array at `keys`, and then its value in the table or view. */
void bt_lua_push_entry(lua_State *lua, int table, int keys, lua_Integer place);

/* Replaces `pairs` and `next`. */
void bt_lua_open_order(lua_State *lua);

#endif
