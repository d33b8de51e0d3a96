/* net.level, and the functions that go from keys to entities and back. */
#ifndef BT_LUA_LEVELS_H
#define BT_LUA_LEVELS_H

#include <lauxlib.h>

#include <baton/world.h>

/* While the levels are being read: what into, and how far that has got. Otherwise all NULL. */
typedef struct bt_draft {
    baton_world *world;
    const char *level, *key;
} bt_draft;

void bt_lua_open_levels(lua_State *lua);
/* Once the top level has returned and the shapes are built: puts the levels in the schema. */
void bt_lua_build_levels(lua_State *lua);
/* In a level, an entity is given by its key. */
baton_entity bt_lua_to_drafted(lua_State *lua, int index, const char *subject);

#endif
