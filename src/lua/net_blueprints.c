/* The functions of `net` for blueprints, which a script holds as strings. */
#include <stdio.h>

#include <baton/blueprint.h>

#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/value.h"

enum {
    USUAL_BLUEPRINT_BYTES = 16 * 1024 /* A larger one is captured twice: first for its size. */
};

static const char *to_blueprint(lua_State *lua, const char *subject, size_t *length) {
    const char *bytes = bt_lua_to_bytes(lua, 1, subject, length);
    bt_lua_charge(lua, BT_COST_CALL * (int64_t)(1 + *length));
    return bytes;
}

static int net_capture_blueprint(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.captureBlueprint");
    baton_entity part = bt_lua_to_entity(lua, 1, "net.captureBlueprint: the argument");
    char usual[USUAL_BLUEPRINT_BYTES];
    char *bytes = usual;
    size_t length;
    baton_pose pose;
    baton_result result = baton_capture_blueprint(world, part, bytes, sizeof usual, &length, &pose);
    bt_lua_charge(lua, BT_COST_CALL * (int64_t)length);
    if (length > sizeof usual) {
        bytes = bt_lua_push_array(lua, length, 1);
        result = baton_capture_blueprint(world, part, bytes, length, &length, &pose);
    }
    bt_lua_check(lua, result, "net.captureBlueprint");
    lua_pushlstring(lua, bytes, length);
    return 1 + bt_lua_push_pose(lua, &pose);
}

static int net_build_blueprint(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.buildBlueprint");
    size_t length;
    const char *bytes = to_blueprint(lua, "net.buildBlueprint: the blueprint", &length);
    baton_pose pose = bt_lua_to_pose(lua, 2, "net.buildBlueprint");
    baton_entity top;
    bt_lua_check(lua, baton_build_blueprint(world, bytes, length, &pose, &top),
                 "net.buildBlueprint");
    bt_lua_push_entity(lua, top);
    return 1;
}

static int net_blueprint_needs(lua_State *lua) {
    size_t length;
    const char *bytes = to_blueprint(lua, "net.blueprintNeeds: the blueprint", &length);
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2) && !lua_istable(lua, 2))
        bt_lua_raise_wanted(lua, 2, "net.blueprintNeeds: the stock", "a table");
    size_t stock_count = lua_isnil(lua, 2) ? 0 : (size_t)bt_lua_push_keys(lua, 2);
    baton_part_count *stock = bt_lua_push_array(lua, stock_count, sizeof *stock);
    for (size_t i = 0; i < stock_count; i++) {
        bt_lua_push_entry(lua, 2, 3, (lua_Integer)i + 1);
        (void)snprintf(stock[i].kind, sizeof stock[i].kind, "%s",
                       bt_lua_to_name(lua, -2, "net.blueprintNeeds: a kind"));
        stock[i].count = bt_lua_to_count(lua, -1, "net.blueprintNeeds: a count", 0, UINT32_MAX);
        lua_pop(lua, 2);
    }
    size_t count;
    baton_result result = baton_blueprint_needs(bytes, length, stock, stock_count, NULL, 0, &count);
    baton_part_count *needs = bt_lua_push_array(lua, count, sizeof *needs);
    if (count)
        result = baton_blueprint_needs(bytes, length, stock, stock_count, needs, count, &count);
    bt_lua_check(lua, result, "net.blueprintNeeds");
    lua_createtable(lua, 0, (int)count);
    for (size_t i = 0; i < count; i++) bt_lua_set_integer(lua, needs[i].kind, needs[i].count);
    return 1;
}

void bt_lua_open_blueprints(lua_State *lua) {
    static const luaL_Reg functions[] = {{"captureBlueprint", net_capture_blueprint},
                                         {"buildBlueprint", net_build_blueprint},
                                         {"blueprintNeeds", net_blueprint_needs},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
