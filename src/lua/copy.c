/* A write to a copy is parent[key] = (parent[key] with one part changed). Where the parent is a
 * copy too, as in list[1].pos.x = 0, that assignment is the same kind of write, one level up. */
#include "lua/copy.h"

#include <string.h>

#include "lua/container.h"
#include "lua/raise.h"
#include "lua/value.h"
#include "lua/view.h"

/* The stack of a __newindex. */
enum {
    SELF = 1,
    PART = 2,
    NEW_VALUE = 3,
    PARENT = 4,
    KEY = 5,
    PRESENT = 6 /* parent[key] */
};

static void read_present(lua_State *lua, const bt_view *self) {
    lua_settop(lua, KEY);
    lua_pushvalue(lua, KEY);
    lua_gettable(lua, PARENT);
    const bt_view *present = bt_lua_test_view(lua, PRESENT);
    if (!present || present->kind != self->kind) {
        bt_lua_raise(lua, "%s: what this was read from is gone", self->shape->label);
    }
}

/* Leaves the value after the write at PRESENT. */
static void write_through(lua_State *lua, const bt_view *self) {
    bt_lua_push_view_slot(lua, SELF, BT_VIEW_PARENT);
    bt_lua_push_view_slot(lua, SELF, BT_VIEW_KEY);
    read_present(lua, self);
    /* A list may have shifted since, and the write would land on another element. */
    if (bt_lua_is_live_list(lua, PARENT) && !lua_compare(lua, SELF, PRESENT, LUA_OPEQ)) {
        bt_lua_raise(lua, "%s: element %I has changed since it was read; read it again",
                     self->shape->label, lua_tointeger(lua, KEY));
    }
    lua_pushvalue(lua, KEY);
    bt_lua_push_flat(lua, PRESENT);
    lua_pushvalue(lua, PART);
    lua_pushvalue(lua, NEW_VALUE);
    lua_rawset(lua, -3);
    lua_settable(lua, PARENT);
    read_present(lua, self);
}

/* The part that the key at PART names, or -1. */
static int find_part(lua_State *lua, const bt_view *vector) {
    size_t length = 0;
    const char *name = lua_type(lua, PART) == LUA_TSTRING ? lua_tolstring(lua, PART, &length) : "";
    for (int part = 0; length == 1 && part < bt_lua_part_count(vector->shape->kind); part++) {
        if (name[0] == bt_lua_part_name(part)[0]) return part;
    }
    return -1;
}

static int vector_index(lua_State *lua) {
    const bt_view *vector = bt_lua_own_view(lua);
    int part = find_part(lua, vector);
    if (part < 0) return 0;
    lua_pushnumber(lua, vector->numbers[part]);
    return 1;
}

static int vector_newindex(lua_State *lua) {
    bt_view *vector = bt_lua_own_view(lua);
    int part = find_part(lua, vector);
    if (part >= 0) {
        write_through(lua, vector);
        vector->numbers[part] = lua_tonumber(lua, NEW_VALUE);
        return 0;
    }
    bt_lua_raise(lua, "%s is a %s, and has no part %s", vector->shape->label,
                 baton_kind_name(vector->shape->kind), bt_lua_push_description(lua, PART));
}

static int vector_equals(lua_State *lua) {
    const bt_view *a = bt_lua_test_view(lua, 1);
    const bt_view *b = bt_lua_test_view(lua, 2);
    bool equal = a && b && a->kind == b->kind && a->shape->kind == b->shape->kind;
    for (int part = 0; equal && part < bt_lua_part_count(a->shape->kind); part++) {
        equal = a->numbers[part] == b->numbers[part];
    }
    lua_pushboolean(lua, equal);
    return 1;
}

static int vector_tostring(lua_State *lua) {
    const bt_view *vector = bt_lua_own_view(lua);
    int count = bt_lua_part_count(vector->shape->kind);
    for (int part = 0; part < count; part++) {
        lua_pushfstring(lua, "%s%f%s", part == 0 ? "(" : ", ", vector->numbers[part],
                        part == count - 1 ? ")" : "");
    }
    lua_concat(lua, count);
    return 1;
}

static void fill_from_vector(lua_State *lua, int index, const bt_view *vector) {
    (void)index;
    bt_lua_set_parts(lua, vector->numbers, bt_lua_part_count(vector->shape->kind));
}

static const luaL_Reg vector_methods[] = {{"__index", vector_index},
                                          {"__newindex", vector_newindex},
                                          {"__eq", vector_equals},
                                          {"__tostring", vector_tostring},
                                          {NULL, NULL}};
static const bt_view_kind vector_kind = {"net.vector", vector_methods, fill_from_vector};

static void push_member(lua_State *lua, int record, const bt_shape *member) {
    bt_lua_push_view_slot(lua, record, BT_VIEW_MEMBERS);
    lua_getfield(lua, -1, member->name);
    lua_remove(lua, -2);
}

/* Only a name can be a misspelt field. Other keys read nil, as code that probes any table for an
 * array part expects. */
static int record_index(lua_State *lua) {
    if (lua_type(lua, PART) != LUA_TSTRING) return 0;
    push_member(lua, SELF, bt_lua_to_member(lua, bt_lua_own_view(lua)->shape, PART));
    return 1;
}

static int record_newindex(lua_State *lua) {
    const bt_view *record = bt_lua_own_view(lua);
    const bt_shape *member = bt_lua_to_member(lua, record->shape, PART);
    /* Were it not checked here, nil would pass for a member that was left out. */
    (void)bt_lua_to_value(lua, NEW_VALUE, member);
    write_through(lua, record);
    bt_lua_push_view_slot(lua, SELF, BT_VIEW_MEMBERS);
    push_member(lua, PRESENT, member);
    if (bt_lua_test_view(lua, -1)) {
        lua_pushvalue(lua, SELF);
        bt_lua_set_view_slot(lua, -2, BT_VIEW_PARENT);
    }
    lua_setfield(lua, -2, member->name);
    return 0;
}

static int record_equals(lua_State *lua) {
    const bt_view *a = bt_lua_test_view(lua, 1);
    const bt_view *b = bt_lua_test_view(lua, 2);
    bool equal = a && b && a->kind == b->kind && a->shape == b->shape;
    for (uint32_t i = 0; equal && i < a->shape->member_count; i++) {
        push_member(lua, 1, &a->shape->members[i]);
        push_member(lua, 2, &a->shape->members[i]);
        equal = lua_compare(lua, -1, -2, LUA_OPEQ);
        lua_pop(lua, 2);
    }
    lua_pushboolean(lua, equal);
    return 1;
}

static void fill_from_record(lua_State *lua, int index, const bt_view *record) {
    for (uint32_t i = 0; i < record->shape->member_count; i++) {
        push_member(lua, index, &record->shape->members[i]);
        lua_setfield(lua, -2, record->shape->members[i].name);
    }
}

static const luaL_Reg record_methods[] = {{"__index", record_index},
                                          {"__newindex", record_newindex},
                                          {"__eq", record_equals},
                                          {NULL, NULL}};
static const bt_view_kind record_kind = {"net.record", record_methods, fill_from_record};

void bt_lua_open_copies(lua_State *lua) {
    bt_lua_register_view_kind(lua, &vector_kind);
    bt_lua_register_view_kind(lua, &record_kind);
}

void bt_lua_push_vector_copy(lua_State *lua, const bt_shape *shape, const double *numbers,
                             int parent, int key) {
    bt_view *vector = bt_lua_push_view(lua, &vector_kind, shape, parent, key);
    memcpy(vector->numbers, numbers, (size_t)bt_lua_part_count(shape->kind) * sizeof *numbers);
}

void bt_lua_push_record_copy(lua_State *lua, const bt_shape *container, int parent, int key) {
    bt_lua_push_view(lua, &record_kind, container, parent, key);
}
