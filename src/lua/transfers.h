/* net.sendTransfer, net.acceptTransfer and net.cancelTransfer, and the tables that stand for
 * transfers. */
#ifndef BT_LUA_TRANSFERS_H
#define BT_LUA_TRANSFERS_H

#include <lauxlib.h>

#include <baton/events.h>

/* Adds those names to the table on top of the stack. */
void bt_lua_open_transfers(lua_State *lua);
/* Pushes the table of the event's transfer, brought up to date. */
void bt_lua_push_transfer(lua_State *lua, const baton_event *event);
/* For an event that has no handler: the table is still kept up to date, and an offer is refused. */
void bt_lua_pass_over_transfer(lua_State *lua, const baton_event *event);

#endif
