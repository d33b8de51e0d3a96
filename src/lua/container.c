/* Indexing and inserting into lists and maps. One whose entity is gone reads as empty. */
#include "lua/container.h"

#include <baton/containers.h>

#include "lua/assignment.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/raise.h"
#include "lua/value.h"
#include "lua/view.h"

/* Where a container is. `world` is NULL if its session is not the present one. */
typedef struct place {
    baton_world *world;
    baton_entity entity;
    baton_field field;
    const bt_shape *shape;
    const bt_handle *handle;
} place;

static place place_of(lua_State *lua, int index) {
    bt_lua_charge(lua, BT_COST_CALL);
    const bt_shape *shape = bt_lua_test_view(lua, index)->shape;
    bt_lua_push_view_slot(lua, index, BT_VIEW_PARENT);
    const bt_handle *handle = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return (place){bt_lua_world_of(lua, handle), handle->id, shape->field, shape, handle};
}

static place writable_place_of(lua_State *lua, int index) {
    place at = place_of(lua, index);
    at.world = bt_lua_need_world_of(lua, at.handle, at.shape->label);
    return at;
}

static lua_Integer length_at(const place *at) {
    size_t length = 0;
    if (!at->world || baton_length(at->world, at->entity, at->field, &length)) return 0;
    return (lua_Integer)length;
}

static int container_length(lua_State *lua) {
    place at = place_of(lua, 1);
    lua_pushinteger(lua, length_at(&at));
    return 1;
}

/* Lists. Positions count from 1. */

static bool read_list(const place *at, lua_Integer position, baton_value *element) {
    return position >= 1 && position <= length_at(at) &&
           baton_list_get(at->world, at->entity, at->field, (size_t)position - 1, element,
                          at->shape->member_count) == BATON_OK;
}

static int list_index(lua_State *lua) {
    place at = place_of(lua, 1);
    baton_value element[BATON_MAX_ELEMENT_MEMBERS];
    if (lua_type(lua, 2) != LUA_TNUMBER || !read_list(&at, lua_tointeger(lua, 2), element))
        return 0;
    bt_lua_push_element(lua, at.shape, element, 1, 2);
    return 1;
}

/* The position at `index`, which may be one past the end. */
static lua_Integer to_position(lua_State *lua, int index, const place *at) {
    lua_Integer length = length_at(at);
    lua_Integer position = lua_type(lua, index) == LUA_TNUMBER ? lua_tointeger(lua, index) : 0;
    if (position < 1 || position > length + 1) {
        bt_lua_raise(lua, "%s has %I elements, so a position is from 1 to %I, not %s",
                     at->shape->label, length, length + 1, bt_lua_push_description(lua, index));
    }
    return position;
}

static void put_in_list(lua_State *lua, const place *at, lua_Integer position, int value,
                        bool inserting) {
    baton_value element[BATON_MAX_ELEMENT_MEMBERS];
    bt_lua_to_element(lua, value, at->shape, element);
    size_t index = (size_t)position - 1;
    size_t count = at->shape->member_count;
    baton_result result =
        inserting ? baton_list_insert(at->world, at->entity, at->field, index, element, count)
                  : baton_list_set(at->world, at->entity, at->field, index, element, count);
    bt_lua_check(lua, result, at->shape->label);
}

static void remove_from_list(lua_State *lua, const place *at, lua_Integer position) {
    bt_lua_check(lua, baton_list_remove(at->world, at->entity, at->field, (size_t)position - 1),
                 at->shape->label);
}

static int list_newindex(lua_State *lua) {
    place at = writable_place_of(lua, 1);
    lua_Integer position = to_position(lua, 2, &at);
    lua_Integer length = length_at(&at);
    if (!lua_isnil(lua, 3) || position < length) {
        put_in_list(lua, &at, position, 3, position > length);
    } else if (position == length) {
        remove_from_list(lua, &at, position);
    }
    return 0;
}

/* The stock table.insert or table.remove, charged for the elements that it will shift. */
static int shift_plain_array(lua_State *lua, bool has_position) {
    lua_Integer position = has_position ? lua_tointeger(lua, 2) : 0;
    lua_Integer length = position > 0 ? (lua_Integer)lua_rawlen(lua, 1) : 0;
    if (position < length) bt_lua_charge(lua, (length - position) / 4);
    return bt_lua_call_wrapped(lua);
}

static int table_insert(lua_State *lua) {
    int count = lua_gettop(lua);
    if (!bt_lua_is_live_list(lua, 1)) return shift_plain_array(lua, count == 3);
    if (count != 2 && count != 3) bt_lua_raise(lua, "wrong number of arguments to 'insert'");
    place at = writable_place_of(lua, 1);
    put_in_list(lua, &at, count == 3 ? to_position(lua, 2, &at) : length_at(&at) + 1, count, true);
    return 0;
}

static int table_remove(lua_State *lua) {
    if (!bt_lua_is_live_list(lua, 1)) return shift_plain_array(lua, lua_gettop(lua) >= 2);
    place at = writable_place_of(lua, 1);
    lua_Integer position = length_at(&at);
    if (luaL_optinteger(lua, 2, position) != position) position = to_position(lua, 2, &at);
    baton_value element[BATON_MAX_ELEMENT_MEMBERS];
    if (read_list(&at, position, element)) {
        bt_lua_push_element(lua, at.shape, element, 0, 0);
        remove_from_list(lua, &at, position);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static void fill_from_list(lua_State *lua, int index, const bt_view *view) {
    (void)view;
    place at = place_of(lua, index);
    for (lua_Integer i = 1, length = length_at(&at); i <= length; i++) {
        lua_geti(lua, index, i);
        lua_rawseti(lua, -2, i);
    }
}

/* Maps. */

/* As in any table, reading under a key that cannot be there gives nil. */
static bool could_be_key(lua_State *lua, int index, baton_kind kind) {
    int whole = 0;
    if (kind == BATON_KIND_STRING) return lua_type(lua, index) == LUA_TSTRING;
    if (kind == BATON_KIND_INT) {
        if (lua_type(lua, index) == LUA_TNUMBER) lua_tointegerx(lua, index, &whole);
        return whole;
    }
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    if (!handle || !bt_lua_world_of(lua, handle)) return false;
    return kind == BATON_KIND_PLAYER ? handle->type == BATON_TYPE_PLAYER : bt_lua_is_entity(handle);
}

static int map_index(lua_State *lua) {
    place at = place_of(lua, 1);
    if (!at.world || !could_be_key(lua, 2, at.shape->key->kind)) return 0;
    baton_value key = bt_lua_to_key(lua, 2, at.shape);
    baton_value element[BATON_MAX_ELEMENT_MEMBERS];
    if (baton_map_get(at.world, at.entity, at.field, &key, element, at.shape->member_count)) {
        return 0;
    }
    bt_lua_push_element(lua, at.shape, element, 1, 2);
    return 1;
}

static int map_newindex(lua_State *lua) {
    place at = writable_place_of(lua, 1);
    baton_value key = bt_lua_to_key(lua, 2, at.shape);
    baton_result result = BATON_OK;
    if (lua_isnil(lua, 3)) {
        result = baton_map_remove(at.world, at.entity, at.field, &key);
        if (result == BATON_ERROR_NOT_FOUND) result = BATON_OK;
    } else {
        baton_value element[BATON_MAX_ELEMENT_MEMBERS];
        bt_lua_to_element(lua, 3, at.shape, element);
        result =
            baton_map_set(at.world, at.entity, at.field, &key, element, at.shape->member_count);
    }
    bt_lua_check(lua, result, at.shape->label);
    return 0;
}

/* A key that is an entity stays a handle when the entity goes, so that its entry can be removed. */
static void fill_from_map(lua_State *lua, int index, const bt_view *view) {
    place at = place_of(lua, index);
    for (lua_Integer i = 0, length = length_at(&at); i < length; i++) {
        baton_value key;
        bt_lua_check(lua, baton_map_key_at(at.world, at.entity, at.field, (size_t)i, &key),
                     view->shape->label);
        if (key.kind == BATON_KIND_ENTITY) {
            bt_lua_push_entity(lua, key.as.id);
        } else {
            bt_lua_push_value(lua, view->shape->key, &key, 0, 0);
        }
        if (lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
            continue;
        }
        lua_pushvalue(lua, -1);
        lua_gettable(lua, index);
        lua_rawset(lua, -3);
    }
}

static const luaL_Reg list_methods[] = {{"__index", list_index},
                                        {"__newindex", list_newindex},
                                        {"__len", container_length},
                                        {NULL, NULL}};
static const luaL_Reg map_methods[] = {{"__index", map_index},
                                       {"__newindex", map_newindex},
                                       {"__len", container_length},
                                       {NULL, NULL}};
static const bt_view_kind list_kind = {"net.list", list_methods, fill_from_list};
static const bt_view_kind map_kind = {"net.map", map_methods, fill_from_map};

void bt_lua_open_containers(lua_State *lua) {
    bt_lua_register_view_kind(lua, &list_kind);
    bt_lua_register_view_kind(lua, &map_kind);
    lua_getglobal(lua, "table");
    bt_lua_wrap(lua, "insert", table_insert);
    bt_lua_wrap(lua, "remove", table_remove);
    lua_pop(lua, 1);
}

void bt_lua_push_container(lua_State *lua, int handle, const bt_shape *shape) {
    bt_lua_push_view(lua, shape->kind == BATON_KIND_LIST ? &list_kind : &map_kind, shape, handle,
                     0);
}

bool bt_lua_is_live_list(lua_State *lua, int index) {
    const bt_view *view = bt_lua_test_view(lua, index);
    return view && view->kind == &list_kind;
}

bool bt_lua_replace_live_list(lua_State *lua, int list, int array, lua_Integer count) {
    if (!bt_lua_is_live_list(lua, list)) return false;
    place at = writable_place_of(lua, list);
    bt_lua_assign_list(lua, at.world, at.entity, at.shape, array, count);
    return true;
}
