/* The functions of `net` that tell how the network is doing: its members, links and joins. */
#include <baton/members.h>

#include "lua/fill.h"
#include "lua/guard.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

static void push_link(lua_State *lua, const baton_link_figures *figures) {
    lua_createtable(lua, 0, 8);
    bt_lua_set_number(lua, "roundTripMs", (double)figures->round_trip_us / 1000);
    bt_lua_set_number(lua, "jitterMs", (double)figures->jitter_us / 1000);
    bt_lua_set_number(lua, "silenceMs", (double)figures->silence_us / 1000);
    bt_lua_set_number(lua, "loss", figures->loss);
    bt_lua_set_integer(lua, "sentBytesPerSecond", figures->sent_bytes_per_s);
    bt_lua_set_integer(lua, "receivedBytesPerSecond", figures->received_bytes_per_s);
    bt_lua_set_integer(lua, "capacityBytesPerSecond", figures->capacity_bytes_per_s);
    bt_lua_set_integer(lua, "queuedBytes", figures->queued_bytes);
}

static int net_link(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    baton_player player = bt_lua_to_optional_player(lua, 1, "net.link: the argument");
    baton_link_figures figures = {.size = sizeof figures};
    baton_result result = session ? baton_get_link_figures(session, player, &figures) : BATON_OK;
    if (result == BATON_ERROR_STALE) {
        lua_pushnil(lua);
        return 1;
    }
    bt_lua_check(lua, result, "net.link");
    push_link(lua, &figures);
    return 1;
}

static void push_member(lua_State *lua, const baton_session *session, baton_member member) {
    static const char *const kinds[] = {"player", "guest", "server"};
    baton_member_info info = {.size = sizeof info};
    bt_lua_check(lua, baton_describe_member(session, member, &info), "net.members");
    lua_createtable(lua, 0, 10);
    bt_lua_push_player(lua, info.player);
    lua_setfield(lua, -2, "player");
    bt_lua_set_text(lua, "name", info.name);
    bt_lua_set_text(lua, "key", info.key);
    bt_lua_set_text(lua, "kind", kinds[info.kind]);
    bt_lua_set_boolean(lua, "isSelf", info.is_self);
    bt_lua_set_boolean(lua, "isHost", info.is_host);
    bt_lua_set_boolean(lua, "isVoter", info.is_voter);
    if (info.heir_place) bt_lua_set_integer(lua, "heirPlace", info.heir_place);

    baton_member_link link = {.size = sizeof link};
    baton_link_figures figures = {.size = sizeof figures};
    if (!info.link_count) return;
    bt_lua_check(lua, baton_describe_member_link(session, member, 0, &link, &figures),
                 "net.members");
    bt_lua_set_text(lua, "route", link.route == BATON_ROUTE_RELAYED ? "relayed" : "direct");
    push_link(lua, &figures);
    lua_setfield(lua, -2, "link");
}

static int net_members(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    lua_newtable(lua);
    lua_Integer count = 0;
    for (baton_member member = 0; (member = baton_next_member(session, member));) {
        bt_lua_charge(lua, BT_COST_CALL);
        push_member(lua, session, member);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

static int net_join_progress(lua_State *lua) {
    const bt_script *script = bt_script_of(lua);
    baton_progress progress = {.size = sizeof progress};
    if (script->stage.session && script->plan.wish != BT_WISH_JOIN) {
        bt_lua_check(lua, baton_get_join_progress(script->stage.session, &progress),
                     "net.joinProgress");
    }
    lua_createtable(lua, 0, 4);
    bt_lua_set_number(lua, "fraction", progress.fraction);
    bt_lua_set_integer(lua, "bytesReceived", progress.bytes_received);
    bt_lua_set_integer(lua, "entitiesReceived", progress.entities_received);
    bt_lua_set_integer(lua, "entitiesWaiting", progress.entities_waiting);
    return 1;
}

void bt_lua_open_link(lua_State *lua) {
    static const luaL_Reg functions[] = {{"link", net_link},
                                         {"members", net_members},
                                         {"joinProgress", net_join_progress},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
