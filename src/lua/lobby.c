/* The lobby's options, and the functions of `net` that tell of it. */
#include "lua/lobby.h"

#include <string.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

void bt_lua_keep_lobby(lua_State *lua, const baton_lobby_config *command) {
    if (!command) return;
    baton_lobby_config *kept = &bt_script_of(lua)->lobby.command;
    kept->relay = bt_lua_keep_text(lua, command->relay);
    kept->region = bt_lua_keep_text(lua, command->region);
    kept->game_key = bt_lua_keep_text(lua, command->game_key);
    kept->relay_only = command->relay_only;
}

/* Without a table, every option is absent. */
static const char *push_option(lua_State *lua, int options, const char *label, const char *name) {
    return lua_istable(lua, options) ? bt_lua_push_option(lua, options, label, name) : NULL;
}

static void take_text(lua_State *lua, int options, const char *subject, const char *option,
                      char *to, size_t capacity) {
    const char *name = push_option(lua, options, subject, option);
    const char *text = name ? bt_lua_to_text(lua, -1, name) : "";
    if (strlen(text) >= capacity) bt_lua_raise(lua, "%s is over %d bytes", name, (int)capacity - 1);
    memcpy(to, text, strlen(text) + 1);
}

void bt_lua_take_lobby(lua_State *lua, int options, const char *subject) {
    bt_lua_lobby *lobby = &bt_script_of(lua)->lobby;
    int top = lua_gettop(lua);
    take_text(lua, options, subject, "relay", lobby->relay, sizeof lobby->relay);
    take_text(lua, options, subject, "region", lobby->region, sizeof lobby->region);
    take_text(lua, options, subject, "gameKey", lobby->game_key, sizeof lobby->game_key);
    bt_lua_hide_secret(bt_script_of(lua), lobby->game_key);
    const char *name = push_option(lua, options, subject, "relayOnly");
    lobby->relay_only = name && bt_lua_to_boolean(lua, -1, name);
    lua_settop(lua, top);
}

static const char *either(const char *command, const char *own) {
    if (command && *command) return command;
    return *own ? own : NULL;
}

static baton_lobby_config merge(const bt_lua_lobby *lobby) {
    return (baton_lobby_config){.size = sizeof(baton_lobby_config),
                                .relay = either(lobby->command.relay, lobby->relay),
                                .region = either(lobby->command.region, lobby->region),
                                .game_key = either(lobby->command.game_key, lobby->game_key),
                                .relay_only = lobby->command.relay_only || lobby->relay_only};
}

baton_lobby_config bt_lua_lobby_config(const bt_script *script) {
    static const baton_lobby_config none = {.size = sizeof none};
    const char *relay = script->lobby.command.relay;
    return relay && !*relay ? none : merge(&script->lobby);
}

baton_result bt_lua_check_host_lobby(const bt_script *script) {
    baton_lobby_config config = merge(&script->lobby);
    char address[1];
    if (!config.relay && !config.relay_only) return BATON_OK;
    return baton_find_relay(&config, NULL, address, sizeof address);
}

baton_result bt_lua_open_lobby_if_wanted(const bt_script *script, baton_session *session) {
    baton_lobby_config config = bt_lua_lobby_config(script);
    baton_lobby_state state = baton_lobby_state_of(session, NULL);
    bool lacks = state == BATON_LOBBY_NONE || state == BATON_LOBBY_REFUSED;
    return lacks && (config.relay || config.relay_only) ? baton_open_lobby(session, &config)
                                                        : BATON_OK;
}

static int net_lobby_code(lua_State *lua) {
    lua_pushstring(lua, baton_lobby_code(bt_script_of(lua)->stage.session));
    return 1;
}

static int net_lobby_invite(lua_State *lua) {
    lua_pushstring(lua, baton_lobby_invite(bt_script_of(lua)->stage.session));
    return 1;
}

static int net_lobby_state(lua_State *lua) {
    static const char *const names[] = {"none", "connecting", "starting", "open", "refused"};
    const char *sentence;
    lua_pushstring(lua, names[baton_lobby_state_of(bt_script_of(lua)->stage.session, &sentence)]);
    lua_pushstring(lua, sentence);
    return 2;
}

static int net_route(lua_State *lua) {
    static const char *const names[] = {NULL, "direct", "relayed"};
    baton_player player = bt_lua_to_optional_player(lua, 1, "net.route: the argument");
    lua_pushstring(lua, names[baton_route_to(bt_script_of(lua)->stage.session, player)]);
    return 1;
}

void bt_lua_open_lobby(lua_State *lua) {
    static const luaL_Reg functions[] = {{"lobbyCode", net_lobby_code},
                                         {"lobbyInvite", net_lobby_invite},
                                         {"lobbyState", net_lobby_state},
                                         {"route", net_route},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
