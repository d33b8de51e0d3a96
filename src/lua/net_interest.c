/* The functions of `net` for viewpoints, line of sight and what a player is sent. */
#include <baton/interest.h>

#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/value.h"

/* The value on top of the stack. A place with no third part is a vec2. */
static baton_viewpoint to_viewpoint(lua_State *lua) {
    const char *subject = "net.setViewpoints: a viewpoint";
    if (bt_lua_test_handle(lua, -1)) {
        return (baton_viewpoint){.entity = bt_lua_to_entity(lua, -1, subject)};
    }
    int top = lua_gettop(lua);
    bool indexable = lua_istable(lua, top) || lua_type(lua, top) == LUA_TUSERDATA;
    if (!indexable) bt_lua_raise_wanted(lua, top, subject, "an entity or a place");
    bool flat = lua_getfield(lua, top, "z") == LUA_TNIL &&
                (!lua_istable(lua, top) || lua_rawgeti(lua, top, 3) == LUA_TNIL);
    lua_settop(lua, top);
    const bt_shape shape = {.kind = flat ? BATON_KIND_VEC2 : BATON_KIND_VEC3, .label = subject};
    baton_value place = bt_lua_to_value(lua, top, &shape);
    const double *parts = place.as.numbers;
    return (baton_viewpoint){.position = {parts[0], parts[1], flat ? 0 : parts[2]}};
}

static int net_set_viewpoints(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.setViewpoints");
    baton_player player = bt_lua_to_player(lua, 1, "net.setViewpoints: the first argument");
    int count = lua_gettop(lua) - 1;
    if (count > BATON_MAX_VIEWPOINTS) {
        bt_lua_raise(lua, "net.setViewpoints: a player can have %d viewpoints, and these are %d.",
                     BATON_MAX_VIEWPOINTS, count);
    }
    baton_viewpoint viewpoints[BATON_MAX_VIEWPOINTS];
    for (int i = 0; i < count; i++) {
        bt_lua_charge(lua, BT_COST_CALL);
        lua_pushvalue(lua, i + 2);
        viewpoints[i] = to_viewpoint(lua);
        lua_settop(lua, count + 1);
    }
    bt_lua_check(lua, baton_set_viewpoints(world, player, viewpoints, (size_t)count),
                 "net.setViewpoints");
    return 0;
}

static int net_set_line_of_sight(lua_State *lua) {
    bt_lua_keep_function(lua, &bt_script_of(lua)->sight, "net.setLineOfSight: the argument");
    return 0;
}

typedef struct question {
    const baton_sight_line *line;
    bool clear;
} question;

static int ask_script(lua_State *lua) {
    question *asked = lua_touserdata(lua, 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, bt_script_of(lua)->sight);
    bt_lua_push_vec3(lua, asked->line->from);
    bt_lua_push_vec3(lua, asked->line->to);
    bt_lua_push_entity(lua, asked->line->entity);
    bt_lua_push_player(lua, asked->line->player);
    lua_call(lua, 4, 1);
    asked->clear = lua_toboolean(lua, -1);
    return 0;
}

/* A function that raises an error shows nothing. */
static bool is_in_sight(void *context, const baton_sight_line *line) {
    bt_script *script = context;
    if (!script->sight) return true;
    if (script->plan.ending == BT_SCRIPT_FAILED) return false;
    question asked = {line, false};
    lua_pushcfunction(script->lua, ask_script);
    lua_pushlightuserdata(script->lua, &asked);
    bt_lua_call_handler(script->lua, 1);
    return asked.clear;
}

void bt_lua_lend_sight(bt_script *script) {
    (void)baton_set_line_of_sight(script->stage.session, script->sight ? is_in_sight : NULL,
                                  script);
}

static int net_view_of(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.viewOf");
    baton_player player = bt_lua_to_player(lua, 1, "net.viewOf: the argument");
    baton_view_report report = {.size = sizeof report};
    baton_result result = baton_describe_view(session, player, &report);
    if (result == BATON_ERROR_STALE) {
        lua_pushnil(lua);
        return 1;
    }
    bt_lua_check(lua, result, "net.viewOf");
    bt_lua_charge(lua,
                  BT_COST_ELEMENT * (int64_t)(report.relevant + report.withheld_by_distance +
                                              report.withheld_by_sight + report.withheld_by_pin +
                                              report.withheld_by_group));
    lua_newtable(lua);
    bt_lua_set_integer(lua, "relevant", report.relevant);
    bt_lua_set_integer(lua, "sent", report.sent);
    bt_lua_set_integer(lua, "waiting", report.waiting);
    bt_lua_set_integer(lua, "bytes", report.frame_bytes);
    bt_lua_set_integer(lua, "budget", report.budget_bytes_per_s);
    bt_lua_set_integer(lua, "mirrorBytes", report.mirror_frame_bytes);
    lua_newtable(lua);
    bt_lua_set_integer(lua, "distance", report.withheld_by_distance);
    bt_lua_set_integer(lua, "sight", report.withheld_by_sight);
    bt_lua_set_integer(lua, "pin", report.withheld_by_pin);
    bt_lua_set_integer(lua, "group", report.withheld_by_group);
    lua_setfield(lua, -2, "withheld");
    return 1;
}

void bt_lua_open_interest(lua_State *lua) {
    static const luaL_Reg functions[] = {{"setViewpoints", net_set_viewpoints},
                                         {"setLineOfSight", net_set_line_of_sight},
                                         {"viewOf", net_view_of},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
