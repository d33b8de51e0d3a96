/* net.getMany and net.setMany: one field of many entities, as a flat array of numbers. */
#include <baton/fields.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/value.h"
#include "lua/wording.h"

/* Its memory is on the stack. */
typedef struct batch {
    baton_entity *entities;
    size_t count, number_count;
    baton_column column;
} batch;

/* Takes the entities at index 1 and the field's name at index 2. */
static batch push_batch(lua_State *lua, const baton_world *world, const char *subject) {
    if (!lua_istable(lua, 1)) bt_lua_raise_wanted(lua, 1, subject, "given an array of entities");
    batch made = {.count = (size_t)luaL_len(lua, 1)};
    if (made.count == 0) return made;
    const char *each = lua_pushfstring(lua, "%s: each element", subject);
    made.entities = bt_lua_push_array(lua, made.count, sizeof *made.entities);
    for (size_t i = 0; i < made.count; i++) {
        bt_lua_charge(lua, BT_COST_ELEMENT);
        lua_geti(lua, 1, (lua_Integer)i + 1);
        made.entities[i] = bt_lua_to_entity(lua, -1, each);
        lua_pop(lua, 1);
    }
    baton_type type = baton_type_of(world, made.entities[0]);
    if (!type) bt_lua_raise(lua, "%s: entity 1 is gone, or out of this machine's view", subject);
    const bt_shape *shape = bt_lua_to_shape(lua, type, 2);
    int parts = shape->kind == BATON_KIND_FLOAT || shape->kind == BATON_KIND_ANGLE
                    ? 1
                    : bt_lua_part_count(shape->kind);
    if (parts == 0) {
        bt_lua_raise(lua, "%s: %s is no float, angle, vector or quat", subject, shape->label);
    }
    made.number_count = made.count * (size_t)parts;
    made.column =
        (baton_column){.field = shape->field,
                       .data = lua_newuserdatauv(lua, made.number_count * sizeof(double), 0)};
    return made;
}

static void check(lua_State *lua, baton_result result, size_t done, const char *subject) {
    if (result == BATON_OK) return;
    bt_lua_raise(lua, "%s: at element %I, %s", subject, (lua_Integer)done + 1,
                 bt_lua_push_library_error(lua));
}

static int net_get_many(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.getMany");
    lua_settop(lua, 3);
    if (lua_isnil(lua, 3)) {
        lua_newtable(lua);
        lua_replace(lua, 3);
    }
    if (!lua_istable(lua, 3)) bt_lua_raise_wanted(lua, 3, "net.getMany: the numbers", "a table");
    batch job = push_batch(lua, world, "net.getMany");
    size_t done;
    baton_result result = baton_get_many(world, job.entities, job.count, &job.column, 1, &done);
    check(lua, result, done, "net.getMany");
    const double *numbers = job.column.data;
    for (size_t i = 0; i < job.number_count; i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_rawseti(lua, 3, (lua_Integer)i + 1);
    }
    for (size_t i = (size_t)lua_rawlen(lua, 3); i > job.number_count; i--) {
        bt_lua_charge(lua, 1);
        lua_pushnil(lua);
        lua_rawseti(lua, 3, (lua_Integer)i);
    }
    lua_settop(lua, 3);
    return 1;
}

static int net_set_many(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.setMany");
    lua_settop(lua, 3);
    if (!lua_istable(lua, 3)) bt_lua_raise_wanted(lua, 3, "net.setMany: the numbers", "a table");
    batch job = push_batch(lua, world, "net.setMany");
    if (lua_rawlen(lua, 3) != job.number_count) {
        bt_lua_raise(lua, "net.setMany: %I entities take %I numbers, not %I",
                     (lua_Integer)job.count, (lua_Integer)job.number_count,
                     (lua_Integer)lua_rawlen(lua, 3));
    }
    double *numbers = job.column.data;
    for (size_t i = 0; i < job.number_count; i++) {
        lua_rawgeti(lua, 3, (lua_Integer)i + 1);
        numbers[i] = bt_lua_to_number(lua, -1, "net.setMany: each of the numbers");
        lua_pop(lua, 1);
    }
    size_t done;
    baton_result result = baton_set_many(world, job.entities, job.count, &job.column, 1, &done);
    check(lua, result, done, "net.setMany");
    return 0;
}

void bt_lua_open_many(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"getMany", net_get_many}, {"setMany", net_set_many}, {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
