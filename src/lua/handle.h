/* Handles: what a script holds of an entity, a player or the shared record. Within a session one id
 * has one handle, for as long as the script could tell. */
#ifndef BT_LUA_HANDLE_H
#define BT_LUA_HANDLE_H

#include <lauxlib.h>

#include <baton/players.h>

#include "lua/script.h"

typedef struct bt_handle {
    baton_entity id;
    baton_type type; /* 0 for an entity that this machine has not yet seen. */
    uint32_t stage;  /* 0 for the shared record, which is that of the present session. */
} bt_handle;

/* Makes the handles' metatables, and adds `shared` and `profile` to the table on top of the stack.
 */
void bt_lua_open_handles(lua_State *lua);

/* These push nil for an id of 0. */
void bt_lua_push_entity(lua_State *lua, baton_entity entity);
void bt_lua_push_player(lua_State *lua, baton_player player);
/* Pushes nil too for what is no entity in this machine's view. */
void bt_lua_push_entity_in_view(lua_State *lua, baton_entity entity);

/* As baton_children is. */
typedef size_t bt_lua_lister(const baton_world *world, baton_entity of, baton_entity *entities,
                             size_t capacity);
/* Pushes an array of what `list` gives. */
void bt_lua_push_entities(lua_State *lua, const baton_world *world, baton_entity of,
                          bt_lua_lister *list);

/* NULL for any other value. */
bt_handle *bt_lua_test_handle(lua_State *lua, int index);
bool bt_lua_is_entity(const bt_handle *handle);
/* Whether it is net.shared or net.profile. */
bool bt_lua_is_record(const bt_handle *handle);
/* NULL if the handle is from a session that is over or put aside. */
baton_world *bt_lua_world_of(lua_State *lua, const bt_handle *handle);
/* The same, but raises. */
baton_world *bt_lua_need_world_of(lua_State *lua, const bt_handle *handle, const char *subject);

/* These demand a handle of the present session. */
baton_entity bt_lua_to_entity(lua_State *lua, int index, const char *subject);
baton_player bt_lua_to_player(lua_State *lua, int index, const char *subject);
baton_player bt_lua_to_optional_player(lua_State *lua, int index, const char *subject); /* Or 0. */

/* Lets go of the handles of entities that are gone. Call it when no event waits. */
void bt_lua_sweep_handles(bt_script *script);

#endif
