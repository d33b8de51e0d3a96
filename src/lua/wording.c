/* Each phrase has the words round a name too, so that a game's own names are left alone. */
#include "lua/wording.h"

#include <baton/core.h>

static const struct {
    const char *in_c, *in_lua;
} phrases[] = {
    {"Ask baton_exists", "Ask net.exists"},
    {"Ask baton_is_host", "Ask net.isServer()"},
    {"Ask baton_owner_of", "Check its owner"},
    {"Ask baton_length", "Check its length"},
    {"Use baton_leave", "Use net.leave()"},
    {"See baton_allow_heir", "See net.allowHeir"},
    {"Raise max_entities", "Raise maxEntities"},
    {"Raise max_request_bytes", "Raise maxRequestBytes"},
    {"Raise max_message_bytes", "Raise maxMessageBytes"},
    {"Raise max_requests_per_s", "Raise maxRequestsPerSecond"},
    {"Raise its ceiling", "Raise its maxBytes"},
    {"sets max_bytes", "sets maxBytes"},
    {"Leave it zero", "Leave it out"},
    {"past load_ms", "past loadMs"},
    {"hold_ms (", "holdMs ("},
    {"takeover_ms (", "takeoverMs ("},
    {"adrift_ms (", "adriftMs ("},
    {"timeout_ms (", "timeoutMs ("},
};

const char *bt_lua_push_library_error(lua_State *lua) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    const char *text = lua_pushstring(lua, baton_error_text());
    for (size_t i = 0; i < sizeof phrases / sizeof *phrases; i++) {
        text = luaL_gsub(lua, text, phrases[i].in_c, phrases[i].in_lua);
        lua_remove(lua, -2);
    }
    return text;
}
