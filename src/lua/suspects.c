/* A survey is a table of every plain value that the steps can reach, by its path. It runs none of
 * the script's code. */
#include "lua/suspects.h"

#include <stdio.h>
#include <string.h>

#include "lua/machine.h"
#include "lua/order.h"

enum {
    /* The stack of `compare`. */
    FOUND = 2,
    SEEN = 3,
    MOST_VALUES = 10000,
    MOST_DEPTH = 6,
    MOST_NAMES = 6
};

static void visit(lua_State *lua, const char *path, int depth, int *budget);

typedef struct search {
    const char *word;
    size_t length;
} search;

/* Each constant is written by itself, so it comes whole. */
static int find_constant(lua_State *lua, const void *piece, size_t length, void *context) {
    (void)lua;
    const search *wanted = context;
    return length == wanted->length && memcmp(piece, wanted->word, length) == 0;
}

static bool mentions(lua_State *lua, int function, const char *word) {
    lua_pushvalue(lua, function);
    bool found = lua_dump(lua, find_constant, &(search){word, strlen(word)}, true) != 0;
    lua_pop(lua, 1);
    return found;
}

/* With a `reader`, the table is the globals, and only those that it names are visited. */
// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it.
static void visit_table(lua_State *lua, const char *path, int reader, int depth, int *budget) {
    int table = lua_gettop(lua);
    for (lua_pushnil(lua); *budget > 0 && lua_next(lua, table); lua_settop(lua, table + 1)) {
        const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
        if (reader && name && mentions(lua, reader, name)) {
            lua_pushstring(lua, name);
        } else if (!reader && name) {
            lua_pushfstring(lua, "%s.%s", path, name);
        } else if (!reader && lua_isinteger(lua, -2)) {
            lua_pushfstring(lua, "%s[%I]", path, lua_tointeger(lua, -2));
        } else {
            continue;
        }
        lua_insert(lua, -2);
        visit(lua, lua_tostring(lua, -2), depth + 1, budget);
    }
    lua_settop(lua, table);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void visit_function(lua_State *lua, int depth, int *budget) {
    int function = lua_gettop(lua);
    const char *name;
    for (int i = 1; (name = lua_getupvalue(lua, function, i)); i++) {
        if (strcmp(name, "_ENV") != 0) {
            visit(lua, name, depth + 1, budget);
        } else if (lua_istable(lua, -1)) {
            visit_table(lua, "", function, depth, budget);
        }
        lua_settop(lua, function);
    }
}

/* It takes the value on top of the stack, and may leave more there. */
// NOLINTNEXTLINE(misc-no-recursion)
static void visit(lua_State *lua, const char *path, int depth, int *budget) {
    int type = lua_type(lua, -1);
    if (depth > MOST_DEPTH || --*budget < 0 || !lua_checkstack(lua, 8)) return;
    if (type == LUA_TNUMBER || type == LUA_TBOOLEAN || type == LUA_TSTRING) {
        lua_setfield(lua, FOUND, path);
        return;
    }
    if (type != LUA_TTABLE && (type != LUA_TFUNCTION || lua_iscfunction(lua, -1))) return;
    const void *identity = lua_topointer(lua, -1);
    if (lua_rawgetp(lua, SEEN, identity) != LUA_TNIL) return;
    lua_pushboolean(lua, true);
    lua_rawsetp(lua, SEEN, identity);
    lua_pop(lua, 1);
    if (type == LUA_TTABLE) {
        visit_table(lua, path, 0, depth, budget);
    } else {
        visit_function(lua, depth, budget);
    }
}

static void list_changes(lua_State *lua, bt_lua_play *play, const char *text) {
    bt_lua_push_kept(lua, &play->surveyed, NULL);
    int before = lua_gettop(lua);
    lua_Integer count = bt_lua_push_keys(lua, FOUND);
    int named = 0;
    for (lua_Integer i = 1; i <= count && named < MOST_NAMES; i++) {
        bt_lua_push_entry(lua, FOUND, before + 1, i);
        const char *path = lua_tostring(lua, -2);
        lua_getfield(lua, before, path);
        if (!lua_rawequal(lua, -1, -2)) {
            size_t length = strlen(play->audit);
            (void)snprintf(play->audit + length, sizeof play->audit - length, "%s%s%.60s",
                           named ? "" : text,
                           named ? ", " : " Of what it can reach, these changed: ", path);
            named++;
        }
        lua_settop(lua, before + 1);
    }
}

static int compare(lua_State *lua) {
    bt_lua_play *play = &bt_script_of(lua)->play;
    const baton_event *event = lua_touserdata(lua, 1);
    int budget = MOST_VALUES;
    lua_newtable(lua);
    lua_newtable(lua);
    bt_lua_push_kept(lua, &play->steps, NULL);
    visit_table(lua, "step", 0, 0, &budget);
    if (event->kind == BATON_EVENT_AUDIT) list_changes(lua, play, event->text);
    bt_lua_drop_kept(lua, &play->surveyed);
    lua_settop(lua, FOUND);
    play->surveyed = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 0;
}

void bt_lua_name_suspects(bt_script *script, baton_event *event) {
    bool looks = event->kind == BATON_EVENT_AUDIT || event->kind == BATON_EVENT_MATCH_STARTED;
    if (!looks || script->play.config.no_audit) return;
    script->play.audit[0] = '\0';
    lua_pushcfunction(script->lua, compare);
    lua_pushlightuserdata(script->lua, event);
    if (bt_lua_guarded_call(script->lua, 1, script->guard.max_instructions))
        lua_pop(script->lua, 1);
    if (!script->play.audit[0]) return;
    event->text = script->play.audit;
    if (!script->play.accused) bt_script_log(script, BATON_LOG_WARNING, event->text);
    script->play.accused = true;
}
