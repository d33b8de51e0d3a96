/* Vectors and poses, between a script's tables and the structs of assembly.h. */
#include <string.h>

#include "lua/guard.h"
#include "lua/handle.h"
#include "lua/parts.h"
#include "lua/raise.h"
#include "lua/value.h"

static baton_vec3 to_vec3(lua_State *lua, int index, const char *label) {
    bt_shape shape = {.kind = BATON_KIND_VEC3, .label = label};
    baton_value value = bt_lua_to_value(lua, lua_absindex(lua, index), &shape);
    return (baton_vec3){value.as.numbers[0], value.as.numbers[1], value.as.numbers[2]};
}

static baton_quat to_quat(lua_State *lua, int index, const char *label) {
    bt_shape shape = {.kind = BATON_KIND_QUAT, .label = label};
    baton_value value = bt_lua_to_value(lua, lua_absindex(lua, index), &shape);
    const double *parts = value.as.numbers;
    return (baton_quat){parts[0], parts[1], parts[2], parts[3]};
}

bool bt_lua_read_vec3(lua_State *lua, int table, const char *label, const char *name,
                      baton_vec3 *vector) {
    int top = lua_gettop(lua);
    const char *subject = bt_lua_push_option(lua, table, label, name);
    if (subject) *vector = to_vec3(lua, -1, subject);
    lua_settop(lua, top);
    return subject != NULL;
}

bool bt_lua_read_pose(lua_State *lua, int table, const char *label, baton_pose *pose) {
    int top = lua_gettop(lua);
    const char *subject = bt_lua_push_option(lua, table, label, "rotation");
    if (subject) pose->rotation = to_quat(lua, -1, subject);
    lua_settop(lua, top);
    return bt_lua_read_vec3(lua, table, label, "position", &pose->position) || subject;
}

baton_pose bt_lua_to_pose(lua_State *lua, int index, const char *label) {
    baton_pose pose = {.rotation.w = 1};
    lua_settop(lua, index + 1);
    if (!lua_isnil(lua, index)) {
        pose.position = to_vec3(lua, index, lua_pushfstring(lua, "%s: position", label));
    }
    if (!lua_isnil(lua, index + 1)) {
        pose.rotation = to_quat(lua, index + 1, lua_pushfstring(lua, "%s: rotation", label));
    }
    return pose;
}

void bt_lua_set_vec3(lua_State *lua, const char *key, baton_vec3 vector) {
    bt_lua_push_vec3(lua, vector);
    lua_setfield(lua, -2, key);
}

void bt_lua_set_pose(lua_State *lua, const baton_pose *pose) {
    bt_lua_push_pose(lua, pose);
    lua_setfield(lua, -3, "rotation");
    lua_setfield(lua, -2, "position");
}

void bt_lua_set_entity(lua_State *lua, const char *key, baton_entity entity) {
    bt_lua_push_entity_in_view(lua, entity);
    lua_setfield(lua, -2, key);
}

void *bt_lua_push_array(lua_State *lua, size_t count, size_t item_bytes) {
    if (count > INT32_MAX) bt_lua_raise(lua, "a list of %I is too long", (lua_Integer)count);
    return memset(lua_newuserdatauv(lua, count * item_bytes, 0), 0, count * item_bytes);
}

size_t bt_lua_count_entries(lua_State *lua, int index, bool single, const char *label,
                            const char *example) {
    if (single) {
        lua_createtable(lua, 1, 0);
        lua_pushvalue(lua, index);
        lua_rawseti(lua, -2, 1);
        lua_replace(lua, index);
    }
    size_t keys = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) keys++;
    if (keys != lua_rawlen(lua, index))
        bt_lua_raise(lua, "%s must be given %s, or a list of such", label, example);
    return keys;
}

void bt_lua_charge_for_island(lua_State *lua, const baton_world *world, baton_entity part) {
    bt_lua_charge(lua, BT_COST_CALL * (int64_t)(1 + baton_island_parts(world, part, NULL, 0)));
}
