/* A script's profile: net.profile, and the stats that live in it. A script that declares none of
 * them has none, and touches no file. */
#ifndef BT_LUA_PROFILE_H
#define BT_LUA_PROFILE_H

#include <lauxlib.h>

#include <baton/profile.h>

#include "lua/script.h"

enum {
    /* For handles and shapes. Its fields are those of the shared record in its own schema. */
    BT_LUA_TYPE_PROFILE = 2 * BATON_MAX_TYPES
};

typedef struct bt_lua_profile {
    baton_profile_config config;
    baton_schema *schema;                    /* NULL until something is declared. */
    baton_merge rules[BATON_MAX_FIELDS + 1]; /* By field. */
    int awards;                              /* A table, for bt_lua_push_kept; see stats.c. */
    bool closed;                             /* It takes no more declarations. */
    baton_profile *loaded;
} bt_lua_profile;

/* These add their names to the table on top of the stack. */
void bt_lua_open_profile(lua_State *lua, const bt_script_config *config);
void bt_lua_open_stats(lua_State *lua);

/* Gives its schema, or raises if it is too late to declare. */
baton_schema *bt_lua_declare_in_profile(lua_State *lua, const char *subject);
/* Loads it, if that has not been done, so the top level may read it once it is declared. */
baton_profile *bt_lua_need_profile(lua_State *lua, const char *subject);
/* Gives the library what net.stats, net.achievements and net.unlocks declared. */
void bt_lua_add_stats(lua_State *lua, baton_profile *profile);

/* These do nothing without a profile. */
void bt_lua_observe_profile(const bt_script *script, const baton_event *event);
/* Writes what is due, and runs the handlers of its news. */
void bt_lua_update_profile(bt_script *script);
/* If that fails, so does the script. */
void bt_lua_flush_profile(bt_script *script);
void bt_lua_close_profile(bt_script *script);

#endif
