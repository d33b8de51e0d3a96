/* net.rpc, net.onRpc and net.commit. */
#ifndef BT_LUA_REQUESTS_H
#define BT_LUA_REQUESTS_H

#include <lauxlib.h>

#include "lua/script.h"

/* Adds those names to the table on top of the stack. */
void bt_lua_open_requests(lua_State *lua);

/* The function at `callback`, unless it is nil, gets (ok, value, outcome) for this request. */
void bt_lua_await_reply(lua_State *lua, int callback, uint64_t request);
/* What is wrong with a call itself raises. A `result` that depends on the moment, such as the rate,
 * fails the request as the host would, if there is a callback to tell; and then this is true. */
bool bt_lua_fail_later(lua_State *lua, int callback, baton_result result);
/* What a sender is told of an error: its first line, cut between characters. */
void bt_lua_first_line(char reason[BATON_MAX_REASON_BYTES + 1], const char *error);
/* Runs the handler of a request or a message, and answers a request. It raises nothing. */
void bt_lua_serve_request(bt_script *script, baton_event *event);
/* A lua_CFunction whose argument is a BATON_EVENT_REPLY, as light userdata. */
int bt_lua_run_callback(lua_State *lua);
/* Calls back for the requests that the library would not take. It raises nothing. */
void bt_lua_fail_unsent_requests(bt_script *script);

#endif
