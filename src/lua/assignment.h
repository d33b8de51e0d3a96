/* Giving a list or a map all of its elements at once. One that is refused changes nothing. */
#ifndef BT_LUA_ASSIGNMENT_H
#define BT_LUA_ASSIGNMENT_H

#include <lauxlib.h>

#include <baton/world.h>

#include "lua/shape.h"

/* Replaces a list or map with the table at `index`. */
void bt_lua_assign_container(lua_State *lua, baton_world *world, baton_entity entity,
                             const bt_shape *shape, int index);
/* Makes that table what the list or map starts as. */
void bt_lua_assign_default_elements(lua_State *lua, baton_schema *schema, const bt_shape *shape,
                                    int index);
/* Replaces a list with the first `count` elements of an array. */
void bt_lua_assign_list(lua_State *lua, baton_world *world, baton_entity entity,
                        const bt_shape *shape, int array, lua_Integer count);

#endif
