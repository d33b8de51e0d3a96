/* The functions of `net` for controllers, matches and prediction's figures. */
#include <baton/match.h>

#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

static int net_set_controllers(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    uint32_t count =
        bt_lua_to_count(lua, 1, "net.setControllers: the count", 1, BATON_MAX_CONTROLLERS);
    if (script->stage.session) {
        if (!script->play.wanted)
            bt_lua_raise(lua, "net.setControllers: this game has no net.input");
        bt_lua_check(lua, baton_set_controllers(script->stage.session, count),
                     "net.setControllers");
    }
    script->play.controllers = count;
    return 0;
}

static int net_start_match(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.startMatch");
    bt_lua_check(lua, baton_start_match(session), "net.startMatch");
    return 0;
}

static int net_end_match(lua_State *lua) {
    bt_lua_check(lua, baton_end_match(bt_lua_need_session(lua, "net.endMatch")), "net.endMatch");
    return 0;
}

static void set_players(lua_State *lua, const baton_match_status *status) {
    lua_createtable(lua, (int)status->player_count, 0);
    for (uint32_t i = 0; i < status->player_count; i++) {
        lua_createtable(lua, 0, 6);
        bt_lua_push_player(lua, status->players[i].player);
        lua_setfield(lua, -2, "player");
        bt_lua_set_integer(lua, "inputTick", status->players[i].input_tick);
        bt_lua_set_integer(lua, "confirmedTick", status->players[i].confirmed_tick);
        bt_lua_set_integer(lua, "lateTicks", status->players[i].late_ticks);
        bt_lua_set_integer(lua, "guessedTicks", status->players[i].guessed_ticks);
        bt_lua_set_integer(lua, "stalledTicks", status->players[i].stalled_ticks);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "players");
}

static int net_match(lua_State *lua) {
    baton_match_status status = {.size = sizeof status};
    const baton_session *session = bt_lua_need_session(lua, "net.match");
    baton_result result = baton_get_match_status(session, &status);
    if (result != BATON_ERROR_STATE) bt_lua_check(lua, result, "net.match");
    if (!status.running) {
        lua_pushnil(lua);
        return 1;
    }
    lua_createtable(lua, 0, 18);
    bt_lua_set_boolean(lua, "playing", status.playing);
    bt_lua_set_boolean(lua, "stalled", status.stalled);
    bt_lua_push_player(lua, status.awaited);
    lua_setfield(lua, -2, "awaited");
    bt_lua_set_integer(lua, "inputDelay", status.input_delay);
    bt_lua_set_integer(lua, "tick", status.tick);
    bt_lua_set_integer(lua, "confirmedTick", status.confirmed_tick);
    bt_lua_set_integer(lua, "checkedTick", status.checked_tick);
    bt_lua_set_integer(lua, "agreedChecksum", status.agreed_checksum);
    bt_lua_set_integer(lua, "ownChecksum", status.own_checksum);
    bt_lua_set_integer(lua, "ownChecksumTick", status.own_checksum_tick);
    bt_lua_set_integer(lua, "rollbacks", status.rollbacks);
    bt_lua_set_integer(lua, "stalls", status.stalls);
    bt_lua_set_integer(lua, "desyncs", status.desyncs);
    bt_lua_set_integer(lua, "lastDepth", status.last_depth);
    bt_lua_set_integer(lua, "maxDepth", status.max_depth);
    bt_lua_set_number(lua, "meanDepth", status.mean_depth);
    bt_lua_set_number(lua, "guessedShare", status.guessed_share);
    set_players(lua, &status);
    return 1;
}

static int net_prediction(lua_State *lua) {
    const baton_session *session = bt_lua_need_session(lua, "net.prediction");
    baton_player player = bt_lua_to_optional_player(lua, 1, "net.prediction: the argument");
    baton_prediction_status status = {.size = sizeof status};
    baton_result result = baton_get_prediction_status(session, player, &status);
    if (result != BATON_ERROR_STATE) bt_lua_check(lua, result, "net.prediction");
    lua_createtable(lua, 0, 11);
    bt_lua_set_integer(lua, "ticks", status.ticks);
    bt_lua_set_integer(lua, "corrections", status.corrections);
    bt_lua_set_integer(lua, "rerunTicks", status.rerun_ticks);
    bt_lua_set_integer(lua, "withdrawn", status.withdrawn);
    bt_lua_set_integer(lua, "ahead", status.ahead);
    bt_lua_set_integer(lua, "buffered", status.buffered);
    bt_lua_set_integer(lua, "starved", status.starved);
    bt_lua_set_integer(lua, "dropped", status.dropped);
    bt_lua_set_integer(lua, "waited", status.waited);
    bt_lua_set_integer(lua, "lastDepth", status.last_depth);
    bt_lua_set_integer(lua, "maxDepth", status.max_depth);
    return 1;
}

void bt_lua_open_play(lua_State *lua) {
    static const luaL_Reg functions[] = {{"setControllers", net_set_controllers},
                                         {"startMatch", net_start_match},
                                         {"endMatch", net_end_match},
                                         {"match", net_match},
                                         {"prediction", net_prediction},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
