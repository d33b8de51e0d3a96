/* The functions of `net` that say who a player is, and who may come in. */
#include <string.h>

#include "lua/door.h"
#include "lua/events.h"
#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

static void push_identity(lua_State *lua, const baton_player_info *info) {
    lua_createtable(lua, 0, 5);
    bt_lua_set_text(lua, "id", info->identity);
    bt_lua_set_text(lua, "name", info->identity_name);
    bt_lua_set_text(lua, "tier", info->tier);
    bt_lua_set_boolean(lua, "verified", info->verified);
}

static bool is_player(lua_State *lua, int index) {
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    return handle && handle->type == BATON_TYPE_PLAYER;
}

/* A handle that has outlived its seat or its session still has its id and name. */
static int net_identity(lua_State *lua) {
    if (!is_player(lua, 1)) bt_lua_raise_wanted(lua, 1, "net.identity: the argument", "a player");
    const bt_handle *handle = bt_lua_test_handle(lua, 1);
    baton_player_info info = {.size = sizeof info, .tier = "unknown"};
    if (!bt_lua_world_of(lua, handle) ||
        baton_describe_player(bt_script_of(lua)->stage.session, handle->id, &info) != BATON_OK) {
        lua_getfield(lua, 1, "id");
        bt_lua_copy_text(lua, -1, "the id", info.identity, sizeof info.identity);
        lua_getfield(lua, 1, "name");
        bt_lua_copy_text(lua, -1, "the name", info.identity_name, sizeof info.identity_name);
    }
    push_identity(lua, &info);
    return 1;
}

static int net_public_key(lua_State *lua) {
    const uint8_t *secret = bt_script_of(lua)->settings.secret;
    char key[BATON_KEY_TEXT_BYTES];
    lua_pushstring(lua, secret && baton_public_key(secret, key) == BATON_OK ? key : NULL);
    return 1;
}

static int net_present_claim(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    bt_lua_copy_text(lua, 1, "net.presentClaim: the claim", script->door.claim,
                     sizeof script->door.claim);
    if (!script->stage.session) return 0;
    bt_lua_check(lua, baton_present_claim(script->stage.session, script->door.claim),
                 "net.presentClaim");
    return 0;
}

static int net_set_password(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    char password[sizeof script->door.password] = {0};
    bt_lua_copy_text(lua, 1, "net.setPassword: the password", password, sizeof password);
    if (script->stage.session) {
        bt_lua_check(lua, baton_set_password(script->stage.session, password), "net.setPassword");
    }
    memcpy(script->door.password, password, sizeof password);
    bt_lua_hide_secret(script, password);
    return 0;
}

/* Of the first argument, which is a player or an id. */
static const char *to_id(lua_State *lua, const char *subject) {
    if (lua_type(lua, 1) == LUA_TSTRING) return bt_lua_to_text(lua, 1, subject);
    if (!is_player(lua, 1)) bt_lua_raise_wanted(lua, 1, subject, "a player or an id");
    lua_getfield(lua, 1, "id");
    lua_replace(lua, 1);
    return lua_tostring(lua, 1);
}

static int net_set_allowed(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.setAllowed");
    const char *id = to_id(lua, "net.setAllowed: the first argument");
    bool allowed = bt_lua_to_boolean(lua, 2, "net.setAllowed: the second argument");
    bt_lua_check(lua, baton_set_allowed(session, id, allowed), "net.setAllowed");
    return 0;
}

static int net_ban(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.ban");
    const char *id = to_id(lua, "net.ban: the first argument");
    const char *reason = bt_lua_to_optional_text(lua, 2, "net.ban: the reason");
    bt_lua_check(lua, baton_ban(session, id, reason), "net.ban");
    return 0;
}

static int net_unban(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.unban");
    baton_result result = baton_unban(session, to_id(lua, "net.unban: the argument"));
    if (result != BATON_ERROR_NOT_FOUND) bt_lua_check(lua, result, "net.unban");
    lua_pushboolean(lua, result == BATON_OK);
    return 1;
}

static int net_was_unbanned(lua_State *lua) {
    const baton_session *session = bt_lua_need_session(lua, "net.wasUnbanned");
    lua_pushboolean(lua, baton_was_unbanned(session, to_id(lua, "net.wasUnbanned: the argument")));
    return 1;
}

static int net_bans(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.bans");
    lua_newtable(lua);
    for (size_t i = 0;; i++) {
        baton_ban_info ban = {.size = sizeof ban};
        baton_result result = baton_describe_ban(session, i, &ban);
        if (result == BATON_ERROR_NOT_FOUND) return 1;
        bt_lua_check(lua, result, "net.bans");
        bt_lua_charge(lua, BT_COST_CALL);
        lua_createtable(lua, 0, 3);
        bt_lua_set_text(lua, "id", ban.id);
        bt_lua_set_text(lua, "name", ban.name);
        bt_lua_set_text(lua, "reason", ban.reason);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static int net_on_knock(lua_State *lua) {
    bt_lua_door *door = &bt_script_of(lua)->door;
    bt_lua_check_declaring(lua, "net.onKnock");
    bt_lua_check_function(lua, 1, "net.onKnock: the handler");
    if (door->config.ask_game) bt_lua_raise(lua, "net.onKnock: there is a handler already");
    lua_settop(lua, 1);
    door->knock_handler = luaL_ref(lua, LUA_REGISTRYINDEX);
    door->config.ask_game = 1;
    return 0;
}

/* answer(true, tier) or answer(false, reason). Its upvalues are the knock and its stage's number.
 * Returns whether the joiner was still waiting. */
static int answer(lua_State *lua) {
    const bt_stage *stage = &bt_script_of(lua)->stage;
    uint64_t knock = (uint64_t)lua_tointeger(lua, lua_upvalueindex(1));
    bool admitted = bt_lua_to_boolean(lua, 1, "net.onKnock: the answer");
    const char *word = bt_lua_to_optional_text(
        lua, 2, admitted ? "net.onKnock: the tier" : "net.onKnock: the reason");
    baton_result result = BATON_ERROR_STALE;
    if (stage->number == lua_tointeger(lua, lua_upvalueindex(2)) && baton_is_host(stage->session)) {
        result = (admitted ? baton_admit : baton_turn_away)(stage->session, knock, word);
    }
    if (result != BATON_ERROR_STALE) bt_lua_check(lua, result, "net.onKnock");
    lua_pushboolean(lua, result == BATON_OK);
    return 1;
}

static int run_knock_handler(lua_State *lua) {
    const bt_script *script = bt_script_of(lua);
    const baton_event *event = lua_touserdata(lua, 1);
    baton_player_info info = {.size = sizeof info};
    bt_lua_check(lua, baton_describe_knock(script->stage.session, event->request, &info),
                 "net.onKnock");
    lua_pushinteger(lua, (lua_Integer)event->request);
    lua_pushinteger(lua, script->stage.number);
    lua_pushcclosure(lua, answer, 2);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, script->door.knock_handler);
    push_identity(lua, &info);
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 2);
    if (!lua_isnil(lua, 3)) lua_call(lua, 2, 0);
    return 0;
}

/* Any stranger can make the handler run, so it is held as a request's is: to a share of the budget,
 * and with errors that do not end the script. A handler that fails lets no one in. */
void bt_lua_answer_knock(bt_script *script, baton_event *event) {
    lua_State *lua = script->lua;
    baton_session *session = script->stage.session;
    if (!script->door.config.ask_game || !bt_lua_hears(script, event->kind)) {
        (void)baton_turn_away(session, event->request, NULL);
        return;
    }
    lua_pushcfunction(lua, run_knock_handler);
    lua_pushlightuserdata(lua, event);
    const char *error =
        bt_lua_guarded_call(lua, 1, script->guard.max_instructions / BT_REQUEST_BUDGET_DIVISOR);
    if (!error) return;
    bt_lua_report_error(script, error, true);
    lua_pop(lua, 1);
    (void)baton_turn_away(session, event->request, NULL);
}

void bt_lua_open_door(lua_State *lua) {
    static const luaL_Reg functions[] = {{"identity", net_identity},
                                         {"publicKey", net_public_key},
                                         {"presentClaim", net_present_claim},
                                         {"setPassword", net_set_password},
                                         {"setAllowed", net_set_allowed},
                                         {"ban", net_ban},
                                         {"unban", net_unban},
                                         {"wasUnbanned", net_was_unbanned},
                                         {"bans", net_bans},
                                         {"onKnock", net_on_knock},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
