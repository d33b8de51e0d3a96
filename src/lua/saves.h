/* A script's saved world: what it declares of it, and the store of each of its sessions. */
#ifndef BT_LUA_SAVES_H
#define BT_LUA_SAVES_H

#include <lauxlib.h>

#include <baton/store.h>

#include "lua/stage.h"

typedef struct bt_lua_saves {
    baton_store_config config; /* Its provider is NULL if the command keeps no worlds. */
    bool world_is_fixed;       /* The command named it. */
    bool declared;
    int kept; /* A table, for bt_lua_push_kept; see migrations.c. */
} bt_lua_saves;

/* Adds net.saveOptions and net.saveStatus to the table on top of the stack. */
void bt_lua_open_saves(lua_State *lua, const bt_script_config *config);
/* Reads the array on top of the stack into the script's store config. */
void bt_lua_take_migrations(lua_State *lua);

/* Gives the stage its store, if the command keeps worlds. */
baton_result bt_lua_open_store(const bt_script *script, bt_stage *stage);
/* Saves what a session that is about to be destroyed holds. If that fails, so does the script. */
void bt_lua_flush_store(bt_script *script, const bt_stage *stage);
/* Whether both stages are saving a world of one name. */
bool bt_lua_stores_clash(const bt_stage *first, const bt_stage *second);
/* Such as "diverged". */
const char *bt_lua_relation_name(uint64_t relation);

#endif
