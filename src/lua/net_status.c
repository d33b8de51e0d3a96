/* The functions of `net` that tell where a script stands. All of them work at the top level, where
 * they answer as for offline play that has yet to begin. */
#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

static int net_role(lua_State *lua) {
    const bt_stage *stage = &bt_script_of(lua)->stage;
    const char *role = "offline";
    if (stage->session && !stage->offline) role = baton_is_host(stage->session) ? "host" : "client";
    lua_pushstring(lua, role);
    return 1;
}

static int net_is_server(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    lua_pushboolean(lua, !session || baton_is_host(session));
    return 1;
}

static int give_state(lua_State *lua, const char *state, const char *sentence) {
    lua_pushstring(lua, state);
    lua_pushstring(lua, sentence);
    return 2;
}

static int net_join_state(lua_State *lua) {
    const bt_stage *stage = &bt_script_of(lua)->stage;
    const bt_plan *plan = &bt_script_of(lua)->plan;
    bool staying = stage->session && !stage->offline && !stage->over && !plan->leave;
    if (staying && !stage->connecting && !stage->at_gates) {
        bool hosting = baton_is_host(stage->session);
        return give_state(lua, "joined", hosting ? "Hosting the session." : "In the session.");
    }
    if (staying && bt_lua_stage_status(stage).session_id) {
        return give_state(lua, "starting", "Receiving the world.");
    }
    const char *sentence;
    if (staying && baton_lobby_state_of(stage->session, &sentence) == BATON_LOBBY_STARTING) {
        return give_state(lua, "starting", sentence);
    }
    if (staying || plan->wish == BT_WISH_JOIN) {
        return give_state(lua, "connecting",
                          lua_pushfstring(lua, "Connecting to %s.", plan->address));
    }
    if (plan->refused) return give_state(lua, "refused", plan->news);
    return give_state(lua, "offline", "Playing offline.");
}

static int net_me(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    bt_lua_push_player(lua, session ? baton_me(session) : 0);
    return 1;
}

static int net_players(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    size_t count = session ? baton_player_count(session) : 0;
    bt_lua_charge(lua, (int64_t)count * BT_COST_ELEMENT);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        bt_lua_push_player(lua, baton_player_at(session, i));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int net_all_players(lua_State *lua) {
    baton_session *session = bt_script_of(lua)->stage.session;
    baton_world *world = session ? baton_session_world(session) : NULL;
    lua_newtable(lua);
    lua_Integer count = 0;
    for (baton_player each = 0; world && (each = baton_next(world, BATON_TYPE_PLAYER, each));) {
        bt_lua_charge(lua, BT_COST_ELEMENT);
        bt_lua_push_player(lua, each);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

static int net_tick(lua_State *lua) {
    const bt_script *script = bt_script_of(lua);
    bool in_lobby = !script->stage.session || script->stage.connecting;
    uint64_t tick = in_lobby ? script->plan.lobby_tick : baton_tick(script->stage.session);
    lua_pushinteger(lua, (lua_Integer)(script->play.step_number ? script->play.step_number : tick));
    return 1;
}

static int net_epoch(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)bt_lua_stage_status(&bt_script_of(lua)->stage).epoch);
    return 1;
}

static const char *phase_name(baton_phase phase) {
    switch (phase) {
    case BATON_PHASE_JOINING: return "joining";
    case BATON_PHASE_PLAYING: return "playing";
    case BATON_PHASE_HOLDING: return "holding";
    case BATON_PHASE_LEAVING: return "leaving";
    case BATON_PHASE_OVER: return "over";
    default: return "offline";
    }
}

static void set_line(lua_State *lua, const baton_status *status) {
    bt_lua_push_player(lua, status->host);
    lua_setfield(lua, -2, "host");
    lua_createtable(lua, BATON_MAX_HEIRS, 0);
    for (int i = 0, players = 0; i < BATON_MAX_HEIRS; i++) {
        if (!status->heirs[i]) continue;
        bt_lua_push_player(lua, status->heirs[i]);
        lua_rawseti(lua, -2, ++players);
    }
    lua_setfield(lua, -2, "heirs");
    bt_lua_set_integer(lua, "heirCount", status->heir_count);
    bt_lua_set_boolean(lua, "isHeir", status->is_heir);
    bt_lua_set_boolean(lua, "witnessed", status->witnessed);
    bt_lua_set_integer(lua, "awaited", status->awaited);
    bt_lua_set_integer(lua, "voters", status->voters);
}

static void set_port(lua_State *lua, const bt_stage *stage) {
    if (!stage->session || stage->offline) return;
    baton_address address;
    baton_transport_address(stage->transport, &address);
    bt_lua_set_integer(lua, "port", address.port);
}

static int net_status(lua_State *lua) {
    const bt_stage *stage = &bt_script_of(lua)->stage;
    baton_status status = bt_lua_stage_status(stage);
    lua_createtable(lua, 0, 19);
    bt_lua_set_text(lua, "phase", phase_name(status.phase));
    bt_lua_set_boolean(lua, "adrift", status.adrift);
    bt_lua_set_integer(lua, "sessionId", status.session_id);
    bt_lua_set_integer(lua, "lineage", status.lineage);
    bt_lua_set_integer(lua, "epoch", status.epoch);
    bt_lua_set_integer(lua, "term", status.term);
    bt_lua_set_integer(lua, "run", status.run);
    set_line(lua, &status);
    bt_lua_set_integer(lua, "stateTick", status.state_tick);
    bt_lua_set_integer(lua, "confirmedTick", status.confirmed_tick);
    bt_lua_set_integer(lua, "lostTicks", stage->lost_ticks);
    bt_lua_set_integer(lua, "tickRate", status.tick_rate_hz);
    bt_lua_set_integer(lua, "sendRate", status.send_rate_hz);
    bt_lua_set_number(lua, "roundTripMs", status.round_trip_us / 1000.0);
    set_port(lua, stage);
    return 1;
}

static int net_counters(lua_State *lua) {
    const baton_session *session = bt_script_of(lua)->stage.session;
    baton_counters counters = {.size = sizeof counters};
    if (session) bt_lua_check(lua, baton_get_counters(session, &counters), "net.counters");
    lua_createtable(lua, 0, 15);
    bt_lua_set_integer(lua, "datagramsSent", counters.datagrams_sent);
    bt_lua_set_integer(lua, "datagramsReceived", counters.datagrams_received);
    bt_lua_set_integer(lua, "bytesSent", counters.bytes_sent);
    bt_lua_set_integer(lua, "bytesReceived", counters.bytes_received);
    bt_lua_set_integer(lua, "headerBytesSent", counters.header_bytes_sent);
    bt_lua_set_integer(lua, "droppedMalformed", counters.dropped_malformed);
    bt_lua_set_integer(lua, "droppedUnknown", counters.dropped_unknown);
    bt_lua_set_integer(lua, "droppedReplayed", counters.dropped_replayed);
    bt_lua_set_integer(lua, "droppedForged", counters.dropped_forged);
    bt_lua_set_integer(lua, "badMessages", counters.bad_messages);
    bt_lua_set_integer(lua, "stateBytesReceived", counters.state_bytes_received);
    bt_lua_set_integer(lua, "entitiesReceived", counters.entities_received);
    bt_lua_set_integer(lua, "entityUpdatesReceived", counters.entity_updates_received);
    bt_lua_set_integer(lua, "requestsSent", counters.requests_sent);
    bt_lua_set_integer(lua, "requestsRun", counters.requests_run);
    return 1;
}

void bt_lua_open_status(lua_State *lua) {
    static const luaL_Reg functions[] = {{"role", net_role},
                                         {"isServer", net_is_server},
                                         {"joinState", net_join_state},
                                         {"me", net_me},
                                         {"players", net_players},
                                         {"allPlayers", net_all_players},
                                         {"tick", net_tick},
                                         {"epoch", net_epoch},
                                         {"status", net_status},
                                         {"counters", net_counters},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
    bt_lua_set_text(lua, "version", baton_version());
}
