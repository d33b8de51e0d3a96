/* The state of one script, and how a C function called from Lua finds it. */
#ifndef BT_LUA_MACHINE_H
#define BT_LUA_MACHINE_H

#include <baton/flow.h>
#include <baton/maths.h>

#include "lua/discovery.h"
#include "lua/door.h"
#include "lua/error_log.h"
#include "lua/guard.h"
#include "lua/heap.h"
#include "lua/levels.h"
#include "lua/lobby.h"
#include "lua/parts.h"
#include "lua/profile.h"
#include "lua/recording.h"
#include "lua/saves.h"
#include "lua/script.h"
#include "lua/stage.h"
#include "lua/steam.h"
#include "lua/steps.h"

struct bt_script {
    lua_State *lua;
    bt_heap heap;
    bt_guard guard;
    bt_script_hooks hooks;
    bt_script_telemetry telemetry;
    bt_script_policy policy;
    bt_error_source error_sources[BT_ERROR_SOURCES];
    baton_random random;
    uint64_t entropy;
    bt_bytes line;    /* What has been written since the last line end. */
    bt_bytes encoded; /* The plain data that was encoded last. */

    bool loaded; /* The top level has returned, and declarations are closed. */
    baton_schema *schema;
    bt_draft draft;
    baton_session_config settings;
    /* What `settings` points to. */
    baton_allocator allocator;
    baton_logger logger;
    uint8_t secret[BATON_KEY_BYTES];
    uint8_t standby_secret[BATON_KEY_BYTES];

    bt_lua_door door;

    const char *configured_at; /* "FILE:LINE: " of the last net.configure, or NULL. */
    const char *folder;
    uint64_t source_hash;               /* Of the files that the top level loaded. */
    const char *gates[BATON_MAX_GATES]; /* That each join of a player must pass. */
    size_t gate_count;

    bt_stage stage; /* The present session. */
    bt_stage aside; /* The offline world, while another session has its place. */
    bt_plan plan;
    bt_lua_lobby lobby;
    bt_lua_saves saves;
    bt_lua_profile profile;
    bt_lua_play play;
    bt_lua_parts parts;
    bt_lua_recording recording;
    bt_lua_browsing browsing;
    bt_lua_steam steam;

    /* Tables, for bt_lua_push_kept. */
    int anchors;          /* The strings and shapes that C points to. */
    int types;            /* A type's name to its id, and back. */
    int shapes;           /* A type's id to a table of its fields' shapes, by name. */
    int levels;           /* A level's name to its table and its place, until they are read. */
    int event_handlers;   /* An event's name to an array of functions. */
    int request_handlers; /* A request's name to a function. */
    int unsent;           /* Callbacks of requests that could not be sent, each with its reason. */
    int walks;            /* A table to its keys in order, while `next` walks it. */
    int sight;            /* Not a table: net.setLineOfSight's function, or 0. */

    bt_script_state state;
    int exit_code;
    char reason[8192];
};

static inline bt_script *bt_script_of(lua_State *lua) {
    return *(bt_script **)lua_getextraspace(lua);
}

/* Pushes the table that `reference` names. While that is 0, the table is made first, with `mode`
 * as its __mode unless that is NULL. */
void bt_lua_push_kept(lua_State *lua, int *reference, const char *mode);
void bt_lua_drop_kept(lua_State *lua, int *reference);
/* Keeps the first argument, a function or nil, in place of what `reference` names. */
void bt_lua_keep_function(lua_State *lua, int *reference, const char *subject);
/* A copy that lives as long as the script. NULL gives NULL. */
const char *bt_lua_keep_text(lua_State *lua, const char *text);

/* Replaces a standard function in the table on top of the stack. The wrapper may end with
 * `return bt_lua_call_wrapped(lua)`, which runs the original on the arguments as they then stand.
 */
void bt_lua_wrap(lua_State *lua, const char *name, lua_CFunction wrapper);
int bt_lua_call_wrapped(lua_State *lua);

#endif
