/* Reading one field's declaration: a kind, or a table of a kind and its options. */
#ifndef BT_LUA_FIELD_SPEC_H
#define BT_LUA_FIELD_SPEC_H

#include <lauxlib.h>

#include <baton/profile.h>

/* It points into itself, so it cannot be copied. */
typedef struct bt_field_spec {
    baton_field_config config; /* But for its name, and a container's elements. */
    baton_value default_value;
    baton_merge merge;
} bt_field_spec;

/* Leaves values on the stack, which `spec` points to. */
void bt_lua_read_field_spec(lua_State *lua, int index, const char *label, bt_field_spec *spec);
/* The same for a variable of the profile, which may also say how it is merged. */
void bt_lua_read_variable_spec(lua_State *lua, int index, const char *label, bt_field_spec *spec);

baton_lifetime bt_lua_to_lifetime(lua_State *lua, int index, const char *label);

#endif
