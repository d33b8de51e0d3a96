/* Vectors, and the records in a list or map, are read as copies that write through. A copy keeps
 * the value that it was read with, whatever the field does later; writing one of its parts writes
 * that part of the field, and of the copy. */
#ifndef BT_LUA_COPY_H
#define BT_LUA_COPY_H

#include <lauxlib.h>

#include "lua/shape.h"

void bt_lua_open_copies(lua_State *lua);

/* The copy was read as parent[key], both absolute indices. */
void bt_lua_push_vector_copy(lua_State *lua, const bt_shape *shape, const double *numbers,
                             int parent, int key);
/* The caller fills its BT_VIEW_MEMBERS. */
void bt_lua_push_record_copy(lua_State *lua, const bt_shape *container, int parent, int key);

#endif
