/* Charging for a pattern match before Lua makes it.
 *
 * A match can backtrack for hours, on text that a player sent, and Lua's matcher cannot be
 * interrupted. So each match is first rehearsed, by a matcher that takes the same steps and charges
 * for each. Its answers are thrown away: results and errors all come from Lua's own. */
#ifndef BT_LUA_REHEARSAL_H
#define BT_LUA_REHEARSAL_H

#include <stdbool.h>

#include <lauxlib.h>

typedef struct bt_pattern_search {
    const char *text, *text_end;
    const char *start; /* Where in the text it begins. */
    const char *pattern, *pattern_end;
    bool anchored;       /* Then `pattern` is past its ^. */
    lua_Integer matches; /* It ends after this many. */
} bt_pattern_search;

/* Raises if the search costs more than is left of the budget. Both strings end in a zero. */
void bt_lua_rehearse(lua_State *lua, const bt_pattern_search *search);

#endif
