/* The relay at which a script hosts or joins. */
#ifndef BT_LUA_LOBBY_H
#define BT_LUA_LOBBY_H

#include <lauxlib.h>

#include <baton/lobby.h>
#include <baton/relay.h>

#include "lua/script.h"

typedef struct bt_lua_lobby {
    baton_lobby_config command; /* What it sets beats the rest. */
    /* From the last net.host or net.join. */
    char relay[4096], region[8], game_key[BATON_MAX_GAME_KEY_BYTES + 1];
    bool relay_only;
} bt_lua_lobby;

/* Keeps the command's settings, which may be NULL. */
void bt_lua_keep_lobby(lua_State *lua, const baton_lobby_config *command);
/* Takes the lobby's members of the table at `options`, if there is one, for the next session. */
void bt_lua_take_lobby(lua_State *lua, int options, const char *subject);
/* It points into the script. Its `relay` is NULL if none was named. */
baton_lobby_config bt_lua_lobby_config(const bt_script *script);
/* Fails if the script could not host with that. */
baton_result bt_lua_check_host_lobby(const bt_script *script);
/* Opens a lobby for the session that the script hosts, if a relay was named and it has none. */
baton_result bt_lua_open_lobby_if_wanted(const bt_script *script, baton_session *session);

/* Adds net.lobbyCode and its like to the table on top of the stack. */
void bt_lua_open_lobby(lua_State *lua);

#endif
