/* A script's announcement, and its browser. */
#ifndef BT_LUA_DISCOVERY_H
#define BT_LUA_DISCOVERY_H

#include <lauxlib.h>

#include <baton/discovery.h>

#include "lua/script.h"

typedef struct bt_lua_browsing {
    baton_browser *browser; /* NULL unless the script is browsing. */
    baton_transport *transport;
    char failure[512]; /* Why the last net.browse has no browser. */
} bt_lua_browsing;

void bt_lua_update_browser(bt_script *script);
void bt_lua_stop_browsing(bt_script *script);

/* Adds net.announce and its like to the table on top of the stack. */
void bt_lua_open_discovery(lua_State *lua);

#endif
