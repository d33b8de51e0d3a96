/* The functions of `net` that read the world as it should be drawn. */
#include <baton/drawn.h>

#include "lua/fill.h"
#include "lua/guard.h"
#include "lua/handle.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/stage.h"
#include "lua/value.h"

static int net_drawn(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.drawn");
    bt_lua_charge(lua, BT_COST_CALL);
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.drawn: the first argument");
    baton_type type = baton_type_of(baton_session_world(session), entity);
    baton_value value;
    baton_result result = BATON_ERROR_STALE;
    const bt_shape *shape = type ? bt_lua_to_shape(lua, type, 2) : NULL;
    if (shape) result = baton_get_drawn(session, entity, shape->field, &value);
    if (result == BATON_ERROR_STALE || result == BATON_ERROR_HIDDEN) {
        lua_pushnil(lua);
        return 1;
    }
    bt_lua_check(lua, result, "net.drawn");
    bt_lua_push_value(lua, shape, &value, 0, 0);
    return 1;
}

static int net_drawn_pose(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.drawnPose");
    bt_lua_charge(lua, BT_COST_CALL);
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.drawnPose: the argument");
    baton_pose pose;
    return bt_lua_push_pose(lua, baton_get_drawn_pose(session, entity, &pose) == BATON_OK ? &pose
                                                                                          : NULL);
}

static int net_teleport(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.teleport");
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.teleport: the argument");
    bt_lua_check(lua, baton_teleport(world, entity), "net.teleport");
    return 0;
}

static int net_timeline(lua_State *lua) {
    const baton_session *session = bt_lua_need_session(lua, "net.timeline");
    baton_timeline timeline = {.size = sizeof timeline};
    if (baton_get_timeline(session, &timeline) != BATON_OK) {
        lua_pushnil(lua);
        return 1;
    }
    lua_createtable(lua, 0, 2);
    bt_lua_set_number(lua, "hostTick", timeline.host_tick);
    bt_lua_set_number(lua, "drawnTick", timeline.drawn_tick);
    return 1;
}

void bt_lua_open_drawn(lua_State *lua) {
    static const luaL_Reg functions[] = {{"drawn", net_drawn},
                                         {"drawnPose", net_drawn_pose},
                                         {"teleport", net_teleport},
                                         {"timeline", net_timeline},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
