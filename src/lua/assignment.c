/* Everything is converted before anything is written. */
#include "lua/assignment.h"

#include <baton/containers.h>

#include "lua/container.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/value.h"

typedef struct target {
    baton_world *world;
    baton_entity entity;
    baton_schema *schema; /* Set in place of those two, to assign the field's default. */
    const bt_shape *shape;
} target;

/* Pushes room for `count` values, whose user value is an array that keeps their strings alive. */
static baton_value *push_batch(lua_State *lua, lua_Integer count) {
    baton_value *values = lua_newuserdatauv(lua, (size_t)count * sizeof *values, 1);
    lua_newtable(lua);
    lua_setiuservalue(lua, -2, 1);
    return values;
}

/* Pops everything above the batch, and keeps the strings among it. */
static void keep_strings(lua_State *lua, int batch) {
    for (; lua_gettop(lua) > batch; lua_pop(lua, 1)) {
        if (lua_type(lua, -1) != LUA_TSTRING) continue;
        lua_getiuservalue(lua, batch, 1);
        lua_insert(lua, -2);
        lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    }
}

/* `keys` is NULL for a list. */
static void store(lua_State *lua, const target *at, size_t length, const baton_value *keys,
                  const baton_value *elements) {
    size_t width = at->shape->member_count;
    baton_result result;
    if (at->schema) {
        result = baton_schema_set_default_elements(at->schema, at->shape->field, length, keys,
                                                   elements, width);
    } else if (keys) {
        result = baton_map_assign(at->world, at->entity, at->shape->field, length, keys, elements,
                                  width);
    } else {
        result =
            baton_list_assign(at->world, at->entity, at->shape->field, length, elements, width);
    }
    bt_lua_check(lua, result, at->shape->label);
}

static void assign_list(lua_State *lua, const target *at, int array, lua_Integer length) {
    lua_Integer width = at->shape->member_count;
    baton_value *elements = push_batch(lua, length * width);
    int batch = lua_gettop(lua);
    for (lua_Integer i = 0; i < length; i++) {
        lua_geti(lua, array, i + 1);
        bt_lua_to_element(lua, -1, at->shape, elements + i * width);
        keep_strings(lua, batch);
    }
    store(lua, at, (size_t)length, NULL, elements);
}

static void assign_map(lua_State *lua, const target *at, int table) {
    lua_Integer width = at->shape->member_count;
    lua_Integer length = bt_lua_push_keys(lua, table);
    baton_value *keys = push_batch(lua, length * (1 + width));
    baton_value *elements = keys + length;
    int batch = lua_gettop(lua);
    for (lua_Integer i = 0; i < length; i++) {
        bt_lua_push_entry(lua, table, batch - 1, i + 1);
        keys[i] = bt_lua_to_key(lua, -2, at->shape);
        bt_lua_to_element(lua, -1, at->shape, elements + i * width);
        keep_strings(lua, batch);
    }
    store(lua, at, (size_t)length, keys, elements);
}

/* Keys are in order, so they are 1 to n exactly when the last is n. */
static lua_Integer array_length(lua_State *lua, int index, const char *label) {
    if (bt_lua_is_live_list(lua, index)) return luaL_len(lua, index);
    lua_Integer count = bt_lua_push_keys(lua, index);
    lua_rawgeti(lua, -1, count);
    if (count > 0 && (!lua_isinteger(lua, -1) || lua_tointeger(lua, -1) != count)) {
        bt_lua_raise(lua, "%s takes an array with no gaps, but this table has the key %s", label,
                     bt_lua_push_description(lua, -1));
    }
    return count;
}

static void assign(lua_State *lua, const target *at, int index) {
    if (!lua_istable(lua, index)) bt_lua_raise_wanted(lua, index, at->shape->label, "a table");
    int top = lua_gettop(lua);
    index = lua_absindex(lua, index);
    if (at->shape->kind == BATON_KIND_LIST) {
        assign_list(lua, at, index, array_length(lua, index, at->shape->label));
    } else {
        assign_map(lua, at, index);
    }
    lua_settop(lua, top);
}

void bt_lua_assign_container(lua_State *lua, baton_world *world, baton_entity entity,
                             const bt_shape *shape, int index) {
    assign(lua, &(target){.world = world, .entity = entity, .shape = shape}, index);
}

void bt_lua_assign_default_elements(lua_State *lua, baton_schema *schema, const bt_shape *shape,
                                    int index) {
    assign(lua, &(target){.schema = schema, .shape = shape}, index);
}

void bt_lua_assign_list(lua_State *lua, baton_world *world, baton_entity entity,
                        const bt_shape *shape, int array, lua_Integer count) {
    assign_list(lua, &(target){.world = world, .entity = entity, .shape = shape}, array, count);
}
