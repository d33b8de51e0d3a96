/* Assemblies and blueprints. Each bt_lua_open function adds its names to the table on top of the
 * stack. */
#ifndef BT_LUA_PARTS_H
#define BT_LUA_PARTS_H

#include <lauxlib.h>

#include <baton/assembly.h>

#include "lua/script.h"

typedef struct bt_lua_parts {
    bool declared;
    int allow; /* A reference to net.onEdit's function, or 0. */
    char reason[BATON_MAX_REASON_BYTES + 1];
} bt_lua_parts;

void bt_lua_open_parts(lua_State *lua);
void bt_lua_open_part_edits(lua_State *lua);
void bt_lua_open_blueprints(lua_State *lua);

baton_result bt_lua_attach_assemblies(bt_script *script, baton_session *session);

/* Each sets its result from an option of the table at `table`, and is false if that is absent. A
 * pose is the options `position` and `rotation`. */
bool bt_lua_read_vec3(lua_State *lua, int table, const char *label, const char *name,
                      baton_vec3 *vector);
bool bt_lua_read_pose(lua_State *lua, int table, const char *label, baton_pose *pose);
/* From a position at `index` and a rotation after it. Either may be nil. */
baton_pose bt_lua_to_pose(lua_State *lua, int index, const char *label);
/* These set keys of the table on top of the stack. */
void bt_lua_set_vec3(lua_State *lua, const char *key, baton_vec3 vector);
void bt_lua_set_pose(lua_State *lua, const baton_pose *pose);
void bt_lua_set_entity(lua_State *lua, const char *key, baton_entity entity);

/* Pushes zeroed memory, which Lua frees. */
void *bt_lua_push_array(lua_State *lua, size_t count, size_t item_bytes);
/* The length of the list at `index`. A `single` entry is first replaced with a list of itself. A
 * table with other keys is an error, which shows `example` as an entry. */
size_t bt_lua_count_entries(lua_State *lua, int index, bool single, const char *label,
                            const char *example);
/* For a call that visits all of it. */
void bt_lua_charge_for_island(lua_State *lua, const baton_world *world, baton_entity part);

#endif
