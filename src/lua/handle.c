/* A session pins the handle of everything that exists, so that not even a weak table can see one
 * replaced. Once an entity is gone its handle lives only while the script holds it, and is found
 * again if the entity comes back into view. */
#include "lua/handle.h"

#include <string.h>

#include <baton/containers.h>
#include <baton/fields.h>

#include "lua/container.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/value.h"

static const char metatable_name[] = "net.handle";

/* A handle's user values. */
enum {
    CONTAINERS = 1, /* A field's name to its live list or map. */
    /* A player's, as last seen, so that they outlast the session. */
    IDENTITY = 2,
    NAME = 3,

    MIN_SWEEP = 32
};

bt_handle *bt_lua_test_handle(lua_State *lua, int index) {
    return luaL_testudata(lua, index, metatable_name);
}

bool bt_lua_is_entity(const bt_handle *handle) {
    return !bt_lua_is_record(handle) && handle->type != BATON_TYPE_PLAYER;
}

bool bt_lua_is_record(const bt_handle *handle) {
    return handle->type == BATON_TYPE_SHARED || handle->type == BT_LUA_TYPE_PROFILE;
}

baton_world *bt_lua_world_of(lua_State *lua, const bt_handle *handle) {
    const bt_script *script = bt_script_of(lua);
    if (handle->type == BT_LUA_TYPE_PROFILE) return baton_profile_world(script->profile.loaded);
    const bt_stage *stage = &script->stage;
    bool present = stage->session && (handle->stage == stage->number || handle->stage == 0);
    return present ? baton_session_world(stage->session) : NULL;
}

baton_world *bt_lua_need_world_of(lua_State *lua, const bt_handle *handle, const char *subject) {
    baton_world *world = bt_lua_world_of(lua, handle);
    if (!world) {
        bt_lua_raise(lua, "%s: this %s belongs to a session that is over or put aside", subject,
                     bt_lua_type_name(lua, handle->type));
    }
    return world;
}

static baton_entity present_id(lua_State *lua, const bt_handle *handle, const char *subject) {
    bt_lua_need_world_of(lua, handle, subject);
    return handle->id;
}

baton_entity bt_lua_to_entity(lua_State *lua, int index, const char *subject) {
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    if (handle && bt_lua_is_entity(handle)) return present_id(lua, handle, subject);
    bt_lua_raise_wanted(lua, index, subject, "an entity");
}

baton_player bt_lua_to_player(lua_State *lua, int index, const char *subject) {
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    if (handle && handle->type == BATON_TYPE_PLAYER) return present_id(lua, handle, subject);
    bt_lua_raise_wanted(lua, index, subject, "a player");
}

baton_player bt_lua_to_optional_player(lua_State *lua, int index, const char *subject) {
    return lua_isnoneornil(lua, index) ? 0 : bt_lua_to_player(lua, index, subject);
}

static void refresh_player(lua_State *lua, int index) {
    const bt_handle *handle = lua_touserdata(lua, index);
    baton_session *session = bt_script_of(lua)->stage.session;
    baton_player_info info = {.size = sizeof info};
    if (!bt_lua_world_of(lua, handle)) return;
    if (baton_describe_player(session, handle->id, &info) != BATON_OK) return;
    lua_pushstring(lua, info.identity);
    lua_setiuservalue(lua, index, IDENTITY);
    lua_pushstring(lua, info.name);
    lua_setiuservalue(lua, index, NAME);
}

static bt_handle *push_new(lua_State *lua, bt_handle value) {
    int user_values = value.type == BATON_TYPE_PLAYER ? NAME : CONTAINERS;
    bt_handle *handle = lua_newuserdatauv(lua, sizeof *handle, user_values);
    *handle = value;
    luaL_setmetatable(lua, metatable_name);
    return handle;
}

static void push_handle(lua_State *lua, baton_entity id, baton_type type) {
    bt_stage *stage = &bt_script_of(lua)->stage;
    bt_lua_push_kept(lua, &stage->pinned, NULL);
    int pinned = lua_gettop(lua);
    if (lua_rawgeti(lua, pinned, (lua_Integer)id) == LUA_TNIL) {
        bt_lua_push_kept(lua, &stage->handles, "v");
        int handles = lua_gettop(lua);
        if (lua_rawgeti(lua, handles, (lua_Integer)id) == LUA_TNIL) {
            push_new(lua, (bt_handle){id, type, stage->number});
            if (type == BATON_TYPE_PLAYER) refresh_player(lua, lua_gettop(lua));
            lua_pushvalue(lua, -1);
            lua_rawseti(lua, handles, (lua_Integer)id);
        }
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, pinned, (lua_Integer)id);
        stage->pinned_count++;
    }
    lua_copy(lua, -1, pinned);
    lua_settop(lua, pinned);
}

static baton_type type_of(lua_State *lua, baton_entity entity) {
    return baton_type_of(baton_session_world(bt_script_of(lua)->stage.session), entity);
}

void bt_lua_push_entity(lua_State *lua, baton_entity entity) {
    if (entity) {
        push_handle(lua, entity, type_of(lua, entity));
    } else {
        lua_pushnil(lua);
    }
}

void bt_lua_push_entities(lua_State *lua, const baton_world *world, baton_entity of,
                          bt_lua_lister *list) {
    size_t count = list(world, of, NULL, 0);
    baton_entity *entities = lua_newuserdatauv(lua, count * sizeof *entities, 0);
    if (list(world, of, entities, count) != count) count = 0;
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        bt_lua_charge(lua, BT_COST_CALL);
        bt_lua_push_entity(lua, entities[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_remove(lua, -2);
}

void bt_lua_push_player(lua_State *lua, baton_player player) {
    if (player) {
        push_handle(lua, player, BATON_TYPE_PLAYER);
    } else {
        lua_pushnil(lua);
    }
}

void bt_lua_push_entity_in_view(lua_State *lua, baton_entity entity) {
    const baton_world *world = baton_session_world(bt_script_of(lua)->stage.session);
    bool in_view = baton_exists(world, entity) && baton_type_of(world, entity) > BATON_TYPE_PLAYER;
    bt_lua_push_entity(lua, in_view ? entity : 0);
}

/* It allocates nothing, so it needs no protection. */
void bt_lua_sweep_handles(bt_script *script) {
    bt_stage *stage = &script->stage;
    if (stage->pinned_count < stage->sweep_at + MIN_SWEEP) return;
    lua_State *lua = script->lua;
    const baton_world *world = baton_session_world(stage->session);
    bt_lua_push_kept(lua, &stage->pinned, NULL);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_Integer id = lua_tointeger(lua, -2);
        lua_pop(lua, 1);
        if (baton_exists(world, (baton_entity)id)) continue;
        lua_pushnil(lua);
        lua_rawseti(lua, -3, id);
        stage->pinned_count--;
    }
    lua_pop(lua, 1);
    stage->sweep_at = stage->pinned_count + (stage->pinned_count / 8);
}

/* The metamethods have the handle at index 1, and a key at index 2. */

static const bt_handle *self(lua_State *lua) {
    bt_handle *handle = lua_touserdata(lua, 1);
    if (handle->type == BATON_TYPE_SHARED) bt_lua_need_session(lua, "net.shared");
    if (handle->type == BT_LUA_TYPE_PROFILE) bt_lua_need_profile(lua, "net.profile");
    if (!handle->type && bt_lua_world_of(lua, handle)) handle->type = type_of(lua, handle->id);
    return handle;
}

static bool key_is(lua_State *lua, const char *name) {
    return lua_type(lua, 2) == LUA_TSTRING && strcmp(lua_tostring(lua, 2), name) == 0;
}

static bool push_player_built_in(lua_State *lua) {
    bool wants_name = key_is(lua, "name");
    if (!wants_name && !key_is(lua, "id")) return false;
    if (!wants_name && lua_getiuservalue(lua, 1, IDENTITY) != LUA_TNIL) return true;
    refresh_player(lua, 1);
    lua_getiuservalue(lua, 1, wants_name ? NAME : IDENTITY);
    return true;
}

static bool push_built_in(lua_State *lua, const bt_handle *handle) {
    if (handle->type == BATON_TYPE_PLAYER) return push_player_built_in(lua);
    if (bt_lua_is_record(handle)) return false;
    if (key_is(lua, "id")) {
        lua_pushinteger(lua, (lua_Integer)handle->id);
    } else if (key_is(lua, "type")) {
        lua_pushstring(lua, handle->type ? bt_lua_type_name(lua, handle->type) : NULL);
    } else if (key_is(lua, "owner")) {
        const baton_world *world = bt_lua_world_of(lua, handle);
        bt_lua_push_player(lua, world ? baton_owner_of(world, handle->id) : 0);
    } else {
        return false;
    }
    return true;
}

static _Noreturn void raise_unknown_field(lua_State *lua, const bt_handle *handle) {
    static const char *const of_entity[] = {"id", "type", "owner"};
    static const char *const of_player[] = {"id", "name"};
    if (handle->type == BATON_TYPE_PLAYER) {
        bt_lua_push_names(lua, BT_NAMES(of_player));
    } else {
        bt_lua_push_names(lua, of_entity, bt_lua_is_entity(handle) ? 3 : 0);
    }
    bt_lua_push_shapes(lua, handle->type);
    for (lua_pushnil(lua); lua_next(lua, -2);) lua_setfield(lua, -4, lua_tostring(lua, -2));
    bt_lua_raise_unknown(lua, 2, bt_lua_type_name(lua, handle->type), "field", -2);
}

static void push_container(lua_State *lua, const bt_shape *shape) {
    if (lua_getiuservalue(lua, 1, CONTAINERS) == LUA_TNIL) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_setiuservalue(lua, 1, CONTAINERS);
    }
    int containers = lua_gettop(lua);
    if (lua_getfield(lua, containers, shape->name) != LUA_TNIL) return;
    bt_lua_push_container(lua, 1, shape);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, containers, shape->name);
}

/* Until a joiner has the host's state, the shared record reads as its defaults. */
static void push_field(lua_State *lua, const bt_handle *handle, const bt_shape *shape) {
    const baton_world *world = bt_lua_world_of(lua, handle);
    bool awaited = handle->type == BATON_TYPE_SHARED && bt_script_of(lua)->stage.connecting;
    baton_value value = shape->default_value;
    size_t length = 0;
    if (shape->member_count) {
        if (awaited || (world && !baton_length(world, handle->id, shape->field, &length))) {
            push_container(lua, shape);
            return;
        }
    } else if (awaited || (world && !baton_get(world, handle->id, shape->field, &value))) {
        bt_lua_push_value(lua, shape, &value, 1, 2);
        return;
    }
    lua_pushnil(lua);
}

static int handle_index(lua_State *lua) {
    const bt_handle *handle = self(lua);
    bt_lua_charge(lua, BT_COST_CALL);
    const bt_shape *shape = bt_lua_find_shape(lua, handle->type, 2);
    if (shape) {
        push_field(lua, handle, shape);
    } else if (!push_built_in(lua, handle)) {
        if (handle->type) raise_unknown_field(lua, handle);
        lua_pushnil(lua);
    }
    return 1;
}

static int handle_newindex(lua_State *lua) {
    const bt_handle *handle = self(lua);
    const bt_shape *shape = bt_lua_find_shape(lua, handle->type, 2);
    if (shape) {
        bt_lua_write_field(lua, bt_lua_need_world_of(lua, handle, shape->label), handle->id, shape,
                           3);
        return 0;
    }
    if (push_built_in(lua, handle)) {
        bt_lua_raise(lua, "%s.%s cannot be written%s", bt_lua_type_name(lua, handle->type),
                     lua_tostring(lua, 2), key_is(lua, "owner") ? "; use net.setOwner" : "");
    }
    if (!handle->type) bt_lua_raise(lua, "this entity is gone, or out of sight");
    raise_unknown_field(lua, handle);
}

static int handle_call(lua_State *lua) {
    const bt_handle *handle = lua_touserdata(lua, 1);
    if (handle->type == BATON_TYPE_SHARED) return bt_lua_declare_shared(lua);
    if (handle->type == BT_LUA_TYPE_PROFILE) return bt_lua_declare_profile(lua);
    bt_lua_raise(lua, "attempt to call %s", bt_lua_push_description(lua, 1));
}

static int handle_tostring(lua_State *lua) {
    const bt_handle *handle = lua_touserdata(lua, 1);
    const char *type = bt_lua_type_name(lua, handle->type);
    if (bt_lua_is_record(handle)) {
        lua_pushstring(lua, type);
    } else if (handle->type == BATON_TYPE_PLAYER && lua_getiuservalue(lua, 1, NAME) != LUA_TNIL) {
        lua_pushfstring(lua, "player#%I (%s)", (lua_Integer)handle->id, lua_tostring(lua, -1));
    } else {
        lua_pushfstring(lua, "%s#%I", type, (lua_Integer)handle->id);
    }
    return 1;
}

/* Walks the fields that this machine can read, by name. */
static int handle_pairs(lua_State *lua) {
    const bt_handle *handle = self(lua);
    lua_settop(lua, 1);
    lua_newtable(lua);
    bt_lua_push_shapes(lua, handle->type);
    for (lua_pushnil(lua); lua_next(lua, 3);) {
        lua_copy(lua, -2, -1);
        lua_pushvalue(lua, -1);
        lua_gettable(lua, 1);
        lua_rawset(lua, 2);
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 2);
    lua_call(lua, 1, 3);
    return 3;
}

void bt_lua_open_handles(lua_State *lua) {
    static const luaL_Reg methods[] = {{"__index", handle_index},
                                       {"__newindex", handle_newindex},
                                       {"__call", handle_call},
                                       {"__tostring", handle_tostring},
                                       {NULL, NULL}};
    luaL_newmetatable(lua, metatable_name);
    luaL_setfuncs(lua, methods, 0);
    lua_getglobal(lua, "pairs");
    lua_pushcclosure(lua, handle_pairs, 1);
    lua_setfield(lua, -2, "__pairs");
    lua_pushstring(lua, metatable_name);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 1);
    push_new(lua, (bt_handle){.id = BATON_SHARED, .type = BATON_TYPE_SHARED});
    lua_setfield(lua, -2, "shared");
    push_new(lua, (bt_handle){.id = BATON_SHARED, .type = BT_LUA_TYPE_PROFILE});
    lua_setfield(lua, -2, "profile");
}
