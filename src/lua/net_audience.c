/* The functions of `net` for pins, groups, parents and places. */
#include <baton/audience.h>
#include <baton/tree.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/value.h"

static int net_set_relevant(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.setRelevant");
    bt_lua_charge(lua, BT_COST_CALL);
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.setRelevant: the first argument");
    baton_player player = bt_lua_to_player(lua, 2, "net.setRelevant: the second argument");
    baton_pin pin = BATON_PIN_NONE;
    if (!lua_isnoneornil(lua, 3)) {
        bool shown = bt_lua_to_boolean(lua, 3, "net.setRelevant: the third argument");
        pin = shown ? BATON_PIN_SHOWN : BATON_PIN_WITHHELD;
    }
    bt_lua_check(lua, baton_set_pin(world, entity, player, pin), "net.setRelevant");
    return 0;
}

static int net_pin_of(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.pinOf");
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.pinOf: the first argument");
    baton_player player = bt_lua_to_player(lua, 2, "net.pinOf: the second argument");
    baton_pin pin = baton_pin_of(world, entity, player);
    if (pin == BATON_PIN_NONE) {
        lua_pushnil(lua);
    } else {
        lua_pushboolean(lua, pin == BATON_PIN_SHOWN);
    }
    return 1;
}

static int net_set_member(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.setMember");
    bt_lua_charge(lua, BT_COST_CALL);
    const char *group = bt_lua_to_name(lua, 1, "net.setMember: the group");
    baton_player player = bt_lua_to_player(lua, 2, "net.setMember: the second argument");
    bool member = bt_lua_to_boolean(lua, 3, "net.setMember: the third argument");
    bt_lua_check(lua, baton_set_member(world, group, player, member), "net.setMember");
    return 0;
}

static int net_is_member(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.isMember");
    const char *group = bt_lua_to_text(lua, 1, "net.isMember: the group");
    baton_player player = bt_lua_to_player(lua, 2, "net.isMember: the second argument");
    lua_pushboolean(lua, baton_is_member(world, group, player));
    return 1;
}

static int net_groups(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.groups");
    baton_player player = bt_lua_to_player(lua, 1, "net.groups: the argument");
    lua_newtable(lua);
    const char *name;
    for (size_t i = 0; (name = baton_group_at(world, player, i)); i++) {
        bt_lua_charge(lua, BT_COST_CALL);
        lua_pushstring(lua, name);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int net_attach(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.attach");
    bt_lua_charge(lua, BT_COST_CALL);
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.attach: the first argument");
    baton_entity parent =
        lua_isnoneornil(lua, 2) ? 0 : bt_lua_to_entity(lua, 2, "net.attach: the parent");
    bt_lua_check(lua, baton_attach(world, entity, parent), "net.attach");
    return 0;
}

static int net_children(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.children");
    baton_entity parent = bt_lua_to_entity(lua, 1, "net.children: the argument");
    bt_lua_push_entities(lua, world, parent, baton_children);
    return 1;
}

/* Like a field, a place that this machine cannot know reads nil. */
static int net_world_pose(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.worldPose");
    bt_lua_charge(lua, BT_COST_CALL);
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.worldPose: the argument");
    baton_pose pose;
    return bt_lua_push_pose(lua, baton_world_pose(world, entity, &pose) == BATON_OK ? &pose : NULL);
}

void bt_lua_open_audience(lua_State *lua) {
    static const luaL_Reg functions[] = {{"setRelevant", net_set_relevant},
                                         {"pinOf", net_pin_of},
                                         {"setMember", net_set_member},
                                         {"isMember", net_is_member},
                                         {"groups", net_groups},
                                         {"attach", net_attach},
                                         {"children", net_children},
                                         {"worldPose", net_world_pose},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
