/* Between Lua's values and a field's. Nothing is coerced: "1" is no number, and 1.5 no integer. */
#ifndef BT_LUA_VALUE_H
#define BT_LUA_VALUE_H

#include <lauxlib.h>

#include <baton/tree.h>

#include "lua/shape.h"

/* How many parts a vec2, vec3 or quat has; 0 for any other kind. */
int bt_lua_part_count(baton_kind kind);
/* "x", "y", "z" or "w". */
const char *bt_lua_part_name(int part);
/* A vector as plain data: in the table on top of the stack, or in a new one. */
void bt_lua_set_parts(lua_State *lua, const double *parts, int count);
void bt_lua_push_parts(lua_State *lua, const double *parts, int count);
void bt_lua_push_vec3(lua_State *lua, baton_vec3 vector);

/* A string in the result lives as long as the value at `index`. */
baton_value bt_lua_to_value(lua_State *lua, int index, const bt_shape *shape);
/* The same for a key of a map, which cannot be nil. */
baton_value bt_lua_to_key(lua_State *lua, int index, const bt_shape *map);
/* One element of a container, as a value for each member. It leaves on the stack whatever strings
 * those point to, besides the value at `index`. */
void bt_lua_to_element(lua_State *lua, int index, const bt_shape *container, baton_value *element);

/* The value was read as parent[key], both absolute indices, and a vector writes back there. With a
 * `parent` of 0, the result is plain data. */
void bt_lua_push_value(lua_State *lua, const bt_shape *shape, const baton_value *value, int parent,
                       int key);
/* The same for an element of a container. */
void bt_lua_push_element(lua_State *lua, const bt_shape *container, const baton_value *element,
                         int parent, int key);

/* Pushes its position and rotation as plain data, or nil for NULL. Returns how many values. */
int bt_lua_push_pose(lua_State *lua, const baton_pose *pose);

/* Sets a field of any kind to the value at `index`, or raises and leaves it as it was. */
void bt_lua_write_field(lua_State *lua, baton_world *world, baton_entity entity,
                        const bt_shape *shape, int index);

#endif
