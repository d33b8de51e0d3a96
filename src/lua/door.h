/* Whom a script's sessions let in, and what it shows at another's door. */
#ifndef BT_LUA_DOOR_H
#define BT_LUA_DOOR_H

#include <lauxlib.h>

#include <baton/door.h>

#include "lua/script.h"

typedef struct bt_lua_door {
    baton_door_config config; /* Its lists live as long as the script. */
    int knock_handler;        /* In the registry, if the config asks the game. */
    char claim[BATON_MAX_CLAIM_BYTES + 1];
    /* The one that it demands as a host, and the one that it offers when it joins. */
    char password[BATON_MAX_PASSWORD_BYTES + 1], offered_password[BATON_MAX_PASSWORD_BYTES + 1];
} bt_lua_door;

/* The rules of net.configure. Each takes the value on top of the stack. */
void bt_lua_set_require_identity(lua_State *lua, const char *subject);
void bt_lua_set_issuers(lua_State *lua, const char *subject);
void bt_lua_set_audiences(lua_State *lua, const char *subject);
void bt_lua_set_allow(lua_State *lua, const char *subject);
void bt_lua_set_deny(lua_State *lua, const char *subject);
/* Applies the command's claim, password and door. Its lists take the place of the script's, except
 * that both deny lists hold. */
void bt_lua_settle_door(lua_State *lua, const bt_script_config *config);

/* Takes the `password` and `claim` of the table at `options`, if there is one, for the next join.
 */
void bt_lua_take_credentials(lua_State *lua, int options);
/* Completes the config of a session that is about to start. It then points at `door`. */
void bt_lua_door_for_session(const bt_script *script, bool joining, baton_door_config *door,
                             baton_session_config *config);

/* Copies the string at `index`, or "" for nil, and raises if it does not fit. */
void bt_lua_copy_text(lua_State *lua, int index, const char *subject, char *to, size_t capacity);
/* Adds net.identity, net.ban and their like to the table on top of the stack. */
void bt_lua_open_door(lua_State *lua);
void bt_lua_answer_knock(bt_script *script, baton_event *event);

#endif
