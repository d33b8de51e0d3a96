/* The functions of `net` that steer who hosts. */
#include <baton/succession.h>

#include "lua/handle.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/requests.h"
#include "lua/stage.h"

static int net_allow_heir(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.allowHeir");
    baton_player player = bt_lua_to_player(lua, 1, "net.allowHeir: the first argument");
    bool allowed = bt_lua_to_boolean(lua, 2, "net.allowHeir: the second argument");
    bt_lua_check(lua, baton_allow_heir(session, player, allowed), "net.allowHeir");
    return 0;
}

static int net_hand_over(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.handOver");
    lua_settop(lua, 2);
    baton_player player = bt_lua_to_optional_player(lua, 1, "net.handOver: the first argument");
    if (!lua_isnil(lua, 2)) bt_lua_check_function(lua, 2, "net.handOver: the callback");
    uint64_t request = 0;
    bt_lua_check(lua, baton_hand_over(session, player, &request), "net.handOver");
    bt_lua_await_reply(lua, 2, request);
    return 0;
}

static int net_reclaim(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.reclaim");
    lua_settop(lua, 1);
    if (!lua_isnil(lua, 1)) bt_lua_check_function(lua, 1, "net.reclaim: the callback");
    uint64_t request = 0;
    bt_lua_check(lua, baton_reclaim(session, &request), "net.reclaim");
    bt_lua_await_reply(lua, 1, request);
    return 0;
}

static int net_settle(lua_State *lua) {
    bt_lua_check(lua, baton_settle(bt_lua_need_session(lua, "net.settle")), "net.settle");
    return 0;
}

void bt_lua_open_succession(lua_State *lua) {
    static const luaL_Reg functions[] = {{"allowHeir", net_allow_heir},
                                         {"handOver", net_hand_over},
                                         {"reclaim", net_reclaim},
                                         {"settle", net_settle},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
