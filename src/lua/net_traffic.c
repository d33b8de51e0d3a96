/* The functions of `net` for the traffic profile, and for why a player is sent what it is. */
#include <baton/inspector.h>
#include <baton/reasons.h>
#include <baton/traffic.h>

#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

enum {
    ROW_KEYS = 7
};

static int net_count_traffic(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.countTraffic");
    bool on = bt_lua_to_boolean(lua, 1, "net.countTraffic: the argument");
    bt_lua_check(lua, baton_count_traffic(session, on), "net.countTraffic");
    return 0;
}

static void push_row(lua_State *lua, const baton_traffic_row *row) {
    lua_createtable(lua, 0, ROW_KEYS);
    bt_lua_set_text(lua, "kind", baton_traffic_kind_name(row->kind));
    bt_lua_set_text(lua, "stream", baton_traffic_stream_name(row->stream));
    bt_lua_set_text_if_any(lua, "name", row->name);
    bt_lua_set_number(lua, "sentBytes", row->sent_bytes);
    bt_lua_set_integer(lua, "sentCount", row->sent_count);
    bt_lua_set_number(lua, "receivedBytes", row->received_bytes);
    bt_lua_set_integer(lua, "receivedCount", row->received_count);
}

static int net_traffic(lua_State *lua) {
    const baton_session *session = bt_lua_need_session(lua, "net.traffic");
    baton_traffic_status status = {.size = sizeof status};
    bt_lua_check(lua, baton_get_traffic_status(session, &status), "net.traffic");
    bt_lua_charge(lua, BT_COST_CALL + ((int64_t)status.row_count * ROW_KEYS * BT_COST_ELEMENT));
    lua_createtable(lua, 0, 4);
    bt_lua_set_boolean(lua, "on", status.on);
    bt_lua_set_integer(lua, "bytes", status.bytes_sent);
    bt_lua_set_number(lua, "seconds", (double)status.profiled_us / 1e6);
    lua_createtable(lua, (int)status.row_count, 0);
    for (uint32_t i = 0; i < status.row_count; i++) {
        baton_traffic_row row = {.size = sizeof row};
        bt_lua_check(lua, baton_describe_traffic_row(session, i, &row), "net.traffic");
        push_row(lua, &row);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "rows");
    return 1;
}

static void push_reason(lua_State *lua, const baton_view_reason *reason) {
    lua_createtable(lua, 0, 8);
    bt_lua_set_text(lua, "state", baton_view_state_name(reason->state));
    bt_lua_set_text(lua, "rule", baton_view_rule_name(reason->rule));
    bt_lua_set_text(lua, "sentence", reason->sentence);
    bt_lua_set_boolean(lua, "arriving", reason->arriving);
    bt_lua_push_entity_in_view(lua, reason->decider);
    lua_setfield(lua, -2, "decider");
    if (reason->since_tick) bt_lua_set_integer(lua, "sinceTick", reason->since_tick);
    if (reason->range > 0) {
        bt_lua_set_number(lua, "distance", reason->distance);
        bt_lua_set_number(lua, "range", reason->range);
    }
}

static int net_explain(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.explain");
    bt_lua_charge(lua, BT_COST_LINE);
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.explain: the first argument");
    baton_player player = bt_lua_to_player(lua, 2, "net.explain: the second argument");
    const char *name = bt_lua_to_optional_text(lua, 3, "net.explain: the field");
    baton_view_reason reason = {.size = sizeof reason};
    baton_result result = baton_explain_entity(session, player, entity, &reason);
    if (result == BATON_OK && name) {
        baton_type type = baton_type_of(baton_session_world(session), entity);
        baton_field field;
        result = baton_schema_find_field(baton_session_schema(session), type, name, &field);
        if (result == BATON_OK)
            result = baton_explain_field(session, player, entity, field, &reason);
    }
    if (result == BATON_ERROR_STALE) {
        lua_pushnil(lua);
        return 1;
    }
    bt_lua_check(lua, result, "net.explain");
    push_reason(lua, &reason);
    return 1;
}

static int net_inspect(lua_State *lua) {
    uint32_t port = lua_isnoneornil(lua, 1)
                        ? BATON_INSPECTOR_PORT
                        : bt_lua_to_count(lua, 1, "net.inspect: the port", 0, UINT16_MAX);
    const bt_script_hooks *hooks = &bt_script_of(lua)->hooks;
    const char *url = NULL;
    const char *failure = hooks->inspect ? hooks->inspect(hooks->context, port, &url)
                                         : "only `baton run` and `baton serve` have an inspector.";
    if (failure) return bt_lua_push_failure(lua, failure);
    lua_pushstring(lua, url);
    return 1;
}

void bt_lua_open_traffic(lua_State *lua) {
    static const luaL_Reg functions[] = {{"countTraffic", net_count_traffic},
                                         {"traffic", net_traffic},
                                         {"explain", net_explain},
                                         {"inspect", net_inspect},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
