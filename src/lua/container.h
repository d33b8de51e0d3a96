/* Live lists and maps: views whose every read and write goes to the world. Each operation is one
 * call into the library, so one that is refused changes nothing. */
#ifndef BT_LUA_CONTAINER_H
#define BT_LUA_CONTAINER_H

#include <lauxlib.h>

#include "lua/shape.h"

/* Makes the metatables, and teaches table.insert and table.remove about live lists. */
void bt_lua_open_containers(lua_State *lua);
/* `handle` is an absolute index. */
void bt_lua_push_container(lua_State *lua, int handle, const bt_shape *shape);

bool bt_lua_is_live_list(lua_State *lua, int index);
/* Gives a live list the first `count` elements of an array. False if `list` is anything else. */
bool bt_lua_replace_live_list(lua_State *lua, int list, int array, lua_Integer count);

#endif
