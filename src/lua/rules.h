/* The session's rules, which net.configure sets and the command may override. */
#ifndef BT_LUA_RULES_H
#define BT_LUA_RULES_H

#include <lauxlib.h>

#include <baton/session.h>

/* Applies what is not zero in `overrides`, and fills in the defaults. Raises, at the last
 * net.configure, if the rules do not fit together. */
void bt_lua_settle_rules(lua_State *lua, const baton_session_config *overrides);

#endif
