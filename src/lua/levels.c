/* Types may be declared after the levels that use them, so net.level only keeps its table, and the
 * place of the call for errors. Each level is read when the top level has returned. */
#include "lua/levels.h"

#include <baton/levels.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/value.h"

static int net_level(lua_State *lua) {
    bt_lua_check_declaring(lua, "net.level");
    const char *name = bt_lua_to_text(lua, 1, "net.level: the name");
    if (!lua_istable(lua, 2)) bt_lua_raise_wanted(lua, 2, "net.level: the entities", "a table");
    bt_lua_push_kept(lua, &bt_script_of(lua)->levels, NULL);
    if (lua_getfield(lua, -1, name) != LUA_TNIL) {
        bt_lua_raise(lua, "net.level: level \"%s\" is already declared", name);
    }
    lua_createtable(lua, 2, 0);
    lua_pushvalue(lua, 2);
    lua_rawseti(lua, -2, 1);
    bt_lua_push_place(lua);
    lua_rawseti(lua, -2, 2);
    lua_setfield(lua, -3, name);
    return 0;
}

/* The key's entry, { type, values, avatar = n }, is on top of the stack. */
typedef void entry_reader(lua_State *lua, baton_world *draft, const char *level, const char *key);

static void author(lua_State *lua, baton_world *draft, const char *level, const char *key) {
    static const char label[] = "the entry";
    int entry = lua_gettop(lua);
    if (!lua_istable(lua, entry)) {
        bt_lua_raise_wanted(lua, entry, label, "a type and values, as in { \"Door\", { ... } }");
    }
    baton_authored authored = {.size = sizeof authored, .level = level, .key = key};
    lua_Integer count = bt_lua_push_keys(lua, entry);
    for (lua_Integer i = 1; i <= count; i++) {
        static const char *const names[] = {"avatar"};
        bt_lua_push_entry(lua, entry, entry + 1, i);
        lua_Integer index = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (index != 1 && index != 2) {
            bt_lua_to_choice(lua, -2, label, "option", BT_NAMES(names));
            authored.avatar = bt_lua_to_count(lua, -1, "avatar", 1, UINT32_MAX);
        }
        lua_settop(lua, entry + 1);
    }
    lua_rawgeti(lua, entry, 1);
    authored.type = bt_lua_to_type(lua, lua_gettop(lua), label);
    bt_lua_check(lua, baton_author(draft, &authored, NULL), label);
}

static void fill(lua_State *lua, baton_world *draft, const char *level, const char *key) {
    if (lua_rawgeti(lua, -1, 2) == LUA_TNIL) return;
    int values = lua_gettop(lua);
    if (!lua_istable(lua, values)) bt_lua_raise_wanted(lua, values, "the values", "a table");
    baton_entity entity = baton_authored_id(level, key);
    lua_Integer count = bt_lua_push_keys(lua, values);
    for (lua_Integer i = 1; i <= count; i++) {
        bt_lua_push_entry(lua, values, values + 1, i);
        const bt_shape *shape = bt_lua_to_shape(lua, baton_type_of(draft, entity), -2);
        bt_lua_write_field(lua, draft, entity, shape, -1);
        lua_settop(lua, values + 1);
    }
}

/* The level's name is at index 1, and its table at index 2. */
static void read_entries(lua_State *lua, entry_reader *read) {
    bt_script *script = bt_script_of(lua);
    const char *level = lua_tostring(lua, 1);
    script->draft.key = NULL;
    lua_settop(lua, 2);
    lua_Integer count = bt_lua_push_keys(lua, 2);
    for (lua_Integer i = 1; i <= count; i++) {
        bt_lua_push_entry(lua, 2, 3, i);
        script->draft.key = NULL;
        const char *key = bt_lua_to_text(lua, -2, "each key");
        script->draft.key = key;
        read(lua, script->draft.world, level, key);
        lua_settop(lua, 3);
    }
}

/* Every entity is there before any is filled in, so that they can refer to each other. */
static int read_level(lua_State *lua) {
    read_entries(lua, author);
    read_entries(lua, fill);
    return 0;
}

static int read_levels(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    bt_lua_push_kept(lua, &script->levels, NULL);
    lua_Integer count = bt_lua_push_keys(lua, 1);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_settop(lua, 2);
        bt_lua_push_entry(lua, 1, 2, i);
        script->draft.level = lua_tostring(lua, 3);
        lua_pushcfunction(lua, read_level);
        lua_pushvalue(lua, 3);
        lua_rawgeti(lua, 4, 1);
        if (lua_pcall(lua, 2, 0, 0) == LUA_OK) continue;
        const char *key = script->draft.key;
        lua_rawgeti(lua, 4, 2);
        lua_pushfstring(lua, "%slevel \"%s\"%s%s%s: %s", lua_tostring(lua, -1), script->draft.level,
                        key ? ", key \"" : "", key ? key : "", key ? "\"" : "",
                        lua_isstring(lua, 5) ? lua_tostring(lua, 5) : "it cannot be read");
        return lua_error(lua);
    }
    bt_lua_check(lua, baton_schema_set_levels(script->schema, script->draft.world), "net.level");
    return 0;
}

void bt_lua_build_levels(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    if (!script->levels) return;
    baton_world_config config = {.size = sizeof config,
                                 .schema = script->schema,
                                 .allocator = script->settings.allocator,
                                 .max_entities = UINT32_MAX};
    lua_pushcfunction(lua, read_levels);
    bt_lua_check(lua, baton_world_create(&config, &script->draft.world), "net.level");
    int status = lua_pcall(lua, 0, 0, 0);
    baton_world_destroy(script->draft.world);
    script->draft = (bt_draft){0};
    if (status != LUA_OK) lua_error(lua);
    bt_lua_drop_kept(lua, &script->levels);
}

static int net_authored(lua_State *lua) {
    const baton_session *session = bt_lua_need_session(lua, "net.authored");
    const char *key = bt_lua_to_text(lua, 1, "net.authored: the key");
    const char *level = lua_isnoneornil(lua, 2) ? baton_scene(session)
                                                : bt_lua_to_text(lua, 2, "net.authored: the level");
    bt_lua_push_entity_in_view(lua, baton_authored_id(level, key));
    return 1;
}

static int net_key_of(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.keyOf");
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.keyOf: the argument");
    baton_authored authored = {.size = sizeof authored};
    if (baton_describe_authored(world, entity, &authored) != BATON_OK) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushstring(lua, authored.key);
    lua_pushstring(lua, authored.level);
    return 2;
}

baton_entity bt_lua_to_drafted(lua_State *lua, int index, const char *subject) {
    const bt_draft *draft = &bt_script_of(lua)->draft;
    if (lua_type(lua, index) != LUA_TSTRING) {
        bt_lua_raise_wanted(lua, index, subject, "the key of an entity of this level");
    }
    const char *key = bt_lua_to_text(lua, index, subject);
    baton_entity entity = baton_authored_id(draft->level, key);
    if (baton_exists(draft->world, entity)) return entity;
    bt_lua_raise(lua, "%s: this level has no key \"%s\"", subject, key);
}

void bt_lua_open_levels(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"level", net_level}, {"authored", net_authored}, {"keyOf", net_key_of}, {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
