/* What a script needs to know of a field to convert its values, read once from the schema. */
#ifndef BT_LUA_SHAPE_H
#define BT_LUA_SHAPE_H

#include <lauxlib.h>

#include <baton/schema.h>

typedef struct bt_shape {
    baton_field field;
    baton_kind kind;
    const char *name;  /* NULL or empty for a plain element. */
    const char *label; /* For errors, such as "Crate.items.count". */
    const char *const *enum_names;
    size_t enum_count;
    baton_value default_value;

    /* Of a list or map. */
    const struct bt_shape *members;
    uint32_t member_count;
    bool has_records;
    const struct bt_shape *key;
} bt_shape;

/* Where a type's fields are declared: the profile has a schema of its own. */
baton_schema *bt_lua_schema_of(lua_State *lua, baton_type type);
baton_type bt_lua_type_in_schema(baton_type type);

/* Reads one field that has all its members. */
bt_shape *bt_lua_build_shape(lua_State *lua, baton_type type, baton_field field);
/* Reads the finished schema. The shapes live as long as the script. */
void bt_lua_build_shapes(lua_State *lua);
void bt_lua_build_shapes_of(lua_State *lua, baton_type type);

/* The entity type that the value at `index` names. */
baton_type bt_lua_to_type(lua_State *lua, int index, const char *subject);
/* A type's name; for the two records, what a script calls them. */
const char *bt_lua_type_name(lua_State *lua, baton_type type);

/* Pushes a table of the type's shapes, as light userdata, by name. */
void bt_lua_push_shapes(lua_State *lua, baton_type type);
/* The field that the value at `index` names, or NULL. */
const bt_shape *bt_lua_find_shape(lua_State *lua, baton_type type, int index);
/* The same, but raises for an unknown field. */
const bt_shape *bt_lua_to_shape(lua_State *lua, baton_type type, int index);
/* The member of a container's records that the value at `index` names. */
const bt_shape *bt_lua_to_member(lua_State *lua, const bt_shape *container, int index);

#endif
