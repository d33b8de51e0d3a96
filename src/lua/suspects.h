/* The audit can tell that a step read something outside the world. In Lua that is a variable, so it
 * can be named: one that a step can reach, and that has changed since the last look. */
#ifndef BT_LUA_SUSPECTS_H
#define BT_LUA_SUSPECTS_H

#include "lua/script.h"

/* Looks as a match starts and at each BATON_EVENT_AUDIT, to whose text it adds the names. */
void bt_lua_name_suspects(bt_script *script, baton_event *event);

#endif
