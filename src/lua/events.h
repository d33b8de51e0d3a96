/* net.on, and running the script's handlers for an event. */
#ifndef BT_LUA_EVENTS_H
#define BT_LUA_EVENTS_H

#include <lauxlib.h>

#include "lua/script.h"

/* Adds `on` to the table on top of the stack. */
void bt_lua_open_events(lua_State *lua);
/* It raises nothing: errors go to the script's policy. */
void bt_lua_dispatch(bt_script *script, baton_event *event);
/* Whether the script still hears an event of this kind. */
bool bt_lua_hears(const bt_script *script, baton_event_kind kind);
/* Runs the handlers of an event that is not the session's, on the values on top of the stack. */
void bt_lua_run_named(lua_State *lua, const char *name, int argument_count);

#endif
