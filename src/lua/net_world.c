/* The functions of `net` that make, find and compare entities. */
#include <baton/containers.h>

#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/plain.h"
#include "lua/raise.h"
#include "lua/value.h"

/* Calls the function at index 1 with the values above it, in a group of writes that is undone if it
 * raises. Returns how many results it left. */
static int call_grouped(lua_State *lua, baton_world *world, const char *subject) {
    bt_lua_check(lua, baton_begin_writes(world), subject);
    if (lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0) != LUA_OK) {
        (void)baton_undo_writes(world);
        return lua_error(lua);
    }
    bt_lua_check(lua, baton_keep_writes(world), subject);
    return lua_gettop(lua);
}

static int net_transaction(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.transaction");
    bt_lua_check_function(lua, 1, "net.transaction: the body");
    return call_grouped(lua, world, "net.transaction");
}

static baton_player to_owner(lua_State *lua, int options) {
    static const char *const names[] = {"owner"};
    if (lua_isnil(lua, options)) return 0;
    bt_lua_check_options(lua, options, "net.spawn", BT_NAMES(names));
    if (lua_getfield(lua, options, "owner") == LUA_TNIL) return 0;
    return bt_lua_to_player(lua, -1, "net.spawn: owner");
}

/* Its arguments are net.spawn's three. */
static int spawn_and_fill(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.spawn");
    baton_type type = bt_lua_to_type(lua, 1, "net.spawn");
    baton_entity entity = 0;
    bt_lua_check(lua, baton_spawn(world, type, to_owner(lua, 3), &entity), "net.spawn");
    lua_Integer count = lua_isnil(lua, 2) ? 0 : bt_lua_push_keys(lua, 2);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        bt_lua_push_entry(lua, 2, keys, i);
        bt_lua_write_field(lua, world, entity, bt_lua_to_shape(lua, type, -2), -1);
        lua_settop(lua, keys);
    }
    bt_lua_push_entity(lua, entity);
    return 1;
}

static int net_spawn(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.spawn");
    bt_lua_charge(lua, 2 * BT_COST_CALL);
    lua_settop(lua, 3);
    if (lua_isnil(lua, 2)) return spawn_and_fill(lua);
    if (!lua_istable(lua, 2)) bt_lua_raise_wanted(lua, 2, "net.spawn: the values", "a table");
    lua_pushcfunction(lua, spawn_and_fill);
    lua_insert(lua, 1);
    return call_grouped(lua, world, "net.spawn");
}

static int net_despawn(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.despawn");
    bt_lua_charge(lua, BT_COST_CALL);
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.despawn: the argument");
    bt_lua_check(lua, baton_despawn(world, entity), "net.despawn");
    return 0;
}

static int net_set_owner(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.setOwner");
    baton_entity entity = bt_lua_to_entity(lua, 1, "net.setOwner: the first argument");
    baton_player owner = bt_lua_to_optional_player(lua, 2, "net.setOwner: the owner");
    bt_lua_check(lua, baton_set_owner(world, entity, owner), "net.setOwner");
    return 0;
}

/* Upvalues: the type, and the id reached. */
static int step_each(lua_State *lua) {
    bt_lua_charge(lua, BT_COST_CALL);
    baton_entity entity = baton_next(bt_lua_need_world(lua, "net.each"),
                                     (baton_type)lua_tointeger(lua, lua_upvalueindex(1)),
                                     (baton_entity)lua_tointeger(lua, lua_upvalueindex(2)));
    if (entity) {
        lua_pushinteger(lua, (lua_Integer)entity);
        lua_replace(lua, lua_upvalueindex(2));
    }
    bt_lua_push_entity(lua, entity);
    return 1;
}

static int net_each(lua_State *lua) {
    bt_lua_need_world(lua, "net.each");
    lua_pushinteger(lua, bt_lua_to_type(lua, 1, "net.each"));
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_each, 2);
    return 1;
}

static int net_count(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.count");
    lua_pushinteger(lua, (lua_Integer)baton_count(world, bt_lua_to_type(lua, 1, "net.count")));
    return 1;
}

static int net_entity(lua_State *lua) {
    bt_lua_need_world(lua, "net.entity");
    bt_lua_push_entity_in_view(lua, (baton_entity)bt_lua_to_integer(lua, 1, "net.entity: the id"));
    return 1;
}

static bool is_present(baton_session *session, baton_player player) {
    baton_player_info info = {.size = sizeof info};
    return baton_describe_player(session, player, &info) == BATON_OK && info.present;
}

static int net_exists(lua_State *lua) {
    const bt_handle *handle = bt_lua_test_handle(lua, 1);
    if (!handle && !lua_isnil(lua, 1)) {
        bt_lua_raise_wanted(lua, 1, "net.exists: the argument", "an entity, a player or nil");
    }
    const baton_world *world = handle ? bt_lua_world_of(lua, handle) : NULL;
    if (world && handle->type == BATON_TYPE_PLAYER) {
        lua_pushboolean(lua, is_present(bt_script_of(lua)->stage.session, handle->id));
    } else {
        lua_pushboolean(lua, world && baton_exists(world, handle->id));
    }
    return 1;
}

static int net_copy(lua_State *lua) {
    bt_lua_need_session(lua, "net.copy");
    const bt_bytes *bytes = bt_lua_encode_plain(lua, 1, "net.copy", "value");
    bt_lua_decode_plain(lua, bytes->data, bytes->length);
    return 1;
}

static int net_revision(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)baton_world_revision(bt_lua_need_world(lua, "net.revision")));
    return 1;
}

static const bt_handle *to_handle(lua_State *lua, int index, const char *subject) {
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    if (!handle) bt_lua_raise_wanted(lua, index, subject, "an entity, a player or net.shared");
    return handle;
}

static int net_field_size(lua_State *lua) {
    const bt_handle *handle = to_handle(lua, 1, "net.fieldSize: the first argument");
    const baton_world *world = bt_lua_world_of(lua, handle);
    baton_field_size size = {.size = sizeof size};
    baton_result result = BATON_ERROR_STALE;
    if (world && baton_exists(world, handle->id)) {
        baton_field field = bt_lua_to_shape(lua, handle->type, 2)->field;
        result = baton_measure_field(world, handle->id, field, &size);
    }
    if (result == BATON_ERROR_STALE || result == BATON_ERROR_HIDDEN) {
        lua_pushnil(lua);
        return 1;
    }
    bt_lua_check(lua, result, "net.fieldSize");
    lua_createtable(lua, 0, 4);
    bt_lua_set_integer(lua, "bytes", size.bytes);
    bt_lua_set_integer(lua, "maxBytes", size.max_bytes);
    if (!size.capacity) return 1;
    bt_lua_set_integer(lua, "length", size.length);
    bt_lua_set_integer(lua, "capacity", size.capacity);
    return 1;
}

static int net_changed_since(lua_State *lua) {
    bt_lua_need_world(lua, "net.changedSince");
    uint64_t revision = (uint64_t)bt_lua_to_integer(lua, 1, "net.changedSince: the revision");
    const bt_handle *handle = to_handle(lua, 2, "net.changedSince: the second argument");
    const baton_world *world = bt_lua_need_world_of(lua, handle, "net.changedSince");
    baton_field field = lua_isnoneornil(lua, 3) ? 0 : bt_lua_to_shape(lua, handle->type, 3)->field;
    lua_pushboolean(lua, baton_changed_since(world, handle->id, field, revision));
    return 1;
}

static int net_checksum(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.checksum");
    uint64_t checksum = 0;
    if (lua_isnoneornil(lua, 1)) {
        checksum = baton_world_checksum(baton_session_world(session));
    } else {
        baton_player player = bt_lua_to_player(lua, 1, "net.checksum: the argument");
        bt_lua_check(lua, baton_view_checksum(session, player, &checksum), "net.checksum");
    }
    lua_pushinteger(lua, (lua_Integer)checksum);
    return 1;
}

void bt_lua_open_world(lua_State *lua) {
    static const luaL_Reg functions[] = {{"spawn", net_spawn},
                                         {"despawn", net_despawn},
                                         {"setOwner", net_set_owner},
                                         {"each", net_each},
                                         {"count", net_count},
                                         {"entity", net_entity},
                                         {"exists", net_exists},
                                         {"copy", net_copy},
                                         {"transaction", net_transaction},
                                         {"fieldSize", net_field_size},
                                         {"revision", net_revision},
                                         {"changedSince", net_changed_since},
                                         {"checksum", net_checksum},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
