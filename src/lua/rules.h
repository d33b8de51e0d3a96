/* The session's rules, which net.configure sets and the command may override. */
#ifndef BT_LUA_RULES_H
#define BT_LUA_RULES_H

#include <lauxlib.h>

#include <baton/session.h>

/* Applies what is not zero in `overrides`, and fills in the defaults that the script needs. */
void bt_lua_settle_rules(lua_State *lua, const baton_session_config *overrides);
/* Raises, at the last net.configure, if the settled rules do not fit together. */
void bt_lua_try_rules(lua_State *lua);

#endif
