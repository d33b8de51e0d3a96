/* Converting values, kind by kind. */
#include "lua/value.h"

#include <baton/fields.h>

#include "lua/assignment.h"
#include "lua/copy.h"
#include "lua/fill.h"
#include "lua/guard.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/view.h"

int bt_lua_part_count(baton_kind kind) {
    switch (kind) {
    case BATON_KIND_VEC2: return 2;
    case BATON_KIND_VEC3: return 3;
    case BATON_KIND_QUAT: return 4;
    default: return 0;
    }
}

const char *bt_lua_part_name(int part) {
    static const char *const names[] = {"x", "y", "z", "w"};
    return names[part];
}

/* Pushes a part by its name, or else by its place. It goes through metatables, so that a game's own
 * vector type will do. */
static int push_part(lua_State *lua, int index, int part) {
    int type = lua_getfield(lua, index, bt_lua_part_name(part));
    if (type != LUA_TNIL) return type;
    lua_pop(lua, 1);
    return lua_geti(lua, index, part + 1);
}

static void to_vector(lua_State *lua, int index, const bt_shape *shape, double *numbers) {
    int count = bt_lua_part_count(shape->kind);
    if (!lua_istable(lua, index)) {
        const char *form = lua_pushfstring(lua, "{ x =, y =%s%s }", count > 2 ? ", z =" : "",
                                           count > 3 ? ", w =" : "");
        bt_lua_raise_wanted(lua, index, shape->label, form);
    }
    if (lua_rawlen(lua, index) > (lua_Unsigned)count) {
        bt_lua_raise(lua, "%s has %d parts, not %I", shape->label, count,
                     (lua_Integer)lua_rawlen(lua, index));
    }
    for (int part = 0; part < count; part++) {
        if (push_part(lua, index, part) != LUA_TNUMBER) {
            bt_lua_raise(lua, "%s.%s must be a number, not %s", shape->label,
                         bt_lua_part_name(part), bt_lua_push_description(lua, -1));
        }
        numbers[part] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
}

static void to_bytes(lua_State *lua, int index, const bt_shape *shape, baton_value *value) {
    size_t length = 0;
    value->as.data = bt_lua_to_bytes(lua, index, shape->label, &length);
    if (length > UINT32_MAX) bt_lua_raise_wanted(lua, index, shape->label, "shorter");
    value->length = (uint32_t)length;
}

baton_value bt_lua_to_value(lua_State *lua, int index, const bt_shape *shape) {
    baton_value value = {.kind = shape->kind};
    const char *label = shape->label;
    index = lua_absindex(lua, index);
    switch (shape->kind) {
    case BATON_KIND_BOOL: value.as.integer = bt_lua_to_boolean(lua, index, label); break;
    case BATON_KIND_INT: value.as.integer = bt_lua_to_integer(lua, index, label); break;
    case BATON_KIND_FLOAT:
    case BATON_KIND_ANGLE: value.as.numbers[0] = bt_lua_to_number(lua, index, label); break;
    case BATON_KIND_ENUM:
        value.as.integer = (int64_t)bt_lua_to_choice(lua, index, label, "value", shape->enum_names,
                                                     shape->enum_count);
        break;
    case BATON_KIND_STRING:
    case BATON_KIND_BYTES: to_bytes(lua, index, shape, &value); break;
    case BATON_KIND_ENTITY:
        if (lua_isnil(lua, index)) break;
        value.as.id = bt_script_of(lua)->draft.world ? bt_lua_to_drafted(lua, index, label)
                                                     : bt_lua_to_entity(lua, index, label);
        break;
    case BATON_KIND_PLAYER: value.as.id = bt_lua_to_optional_player(lua, index, label); break;
    default: to_vector(lua, index, shape, value.as.numbers); break;
    }
    return value;
}

baton_value bt_lua_to_key(lua_State *lua, int index, const bt_shape *map) {
    if (lua_isnil(lua, index)) bt_lua_raise(lua, "%s cannot be nil", map->key->label);
    return bt_lua_to_value(lua, index, map->key);
}

/* A member that is left out gets its default. */
void bt_lua_to_element(lua_State *lua, int index, const bt_shape *container, baton_value *element) {
    if (!container->has_records) {
        element[0] = bt_lua_to_value(lua, index, &container->members[0]);
        return;
    }
    if (!lua_istable(lua, index)) {
        bt_lua_raise(lua, "an element of %s must be a table of its fields, not %s",
                     container->label, bt_lua_push_description(lua, index));
    }
    luaL_checkstack(lua, BATON_MAX_ELEMENT_MEMBERS + LUA_MINSTACK, NULL);
    for (uint32_t i = 0; i < container->member_count; i++) {
        element[i] = container->members[i].default_value;
    }
    index = lua_absindex(lua, index);
    lua_Integer count = bt_lua_push_keys(lua, index);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        bt_lua_push_entry(lua, index, keys, i);
        const bt_shape *member = bt_lua_to_member(lua, container, -2);
        element[member - container->members] = bt_lua_to_value(lua, -1, member);
        lua_remove(lua, -2);
    }
    lua_remove(lua, keys);
}

void bt_lua_set_parts(lua_State *lua, const double *parts, int count) {
    for (int part = 0; part < count; part++) {
        bt_lua_set_number(lua, bt_lua_part_name(part), parts[part]);
    }
}

void bt_lua_push_parts(lua_State *lua, const double *parts, int count) {
    lua_createtable(lua, 0, count);
    bt_lua_set_parts(lua, parts, count);
}

static void push_vector(lua_State *lua, const bt_shape *shape, const double *numbers, int parent,
                        int key) {
    if (parent) {
        bt_lua_push_vector_copy(lua, shape, numbers, parent, key);
    } else {
        bt_lua_push_parts(lua, numbers, bt_lua_part_count(shape->kind));
    }
}

void bt_lua_push_vec3(lua_State *lua, baton_vec3 vector) {
    bt_lua_push_parts(lua, (const double[]){vector.x, vector.y, vector.z}, 3);
}

void bt_lua_push_value(lua_State *lua, const bt_shape *shape, const baton_value *value, int parent,
                       int key) {
    switch (shape->kind) {
    case BATON_KIND_BOOL: lua_pushboolean(lua, value->as.integer != 0); break;
    case BATON_KIND_INT: lua_pushinteger(lua, value->as.integer); break;
    case BATON_KIND_FLOAT:
    case BATON_KIND_ANGLE: lua_pushnumber(lua, value->as.numbers[0]); break;
    case BATON_KIND_ENUM: lua_pushstring(lua, shape->enum_names[value->as.integer]); break;
    case BATON_KIND_STRING:
    case BATON_KIND_BYTES: lua_pushlstring(lua, value->as.data, value->length); break;
    case BATON_KIND_ENTITY: bt_lua_push_entity_in_view(lua, value->as.id); break;
    case BATON_KIND_PLAYER: bt_lua_push_player(lua, value->as.id); break;
    default: push_vector(lua, shape, value->as.numbers, parent, key); break;
    }
}

void bt_lua_push_element(lua_State *lua, const bt_shape *container, const baton_value *element,
                         int parent, int key) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (!container->has_records) {
        bt_lua_push_value(lua, &container->members[0], element, parent, key);
        return;
    }
    if (parent) bt_lua_push_record_copy(lua, container, parent, key);
    int record = parent ? lua_gettop(lua) : 0;
    lua_createtable(lua, 0, (int)container->member_count);
    for (uint32_t i = 0; i < container->member_count; i++) {
        lua_pushstring(lua, container->members[i].name);
        bt_lua_push_value(lua, &container->members[i], &element[i], record, lua_gettop(lua));
        lua_rawset(lua, -3);
    }
    if (parent) bt_lua_set_view_slot(lua, record, BT_VIEW_MEMBERS);
}

void bt_lua_write_field(lua_State *lua, baton_world *world, baton_entity entity,
                        const bt_shape *shape, int index) {
    bt_lua_charge(lua, BT_COST_CALL);
    if (shape->member_count) {
        bt_lua_assign_container(lua, world, entity, shape, index);
        return;
    }
    baton_value value = bt_lua_to_value(lua, index, shape);
    bt_lua_check(lua, baton_set(world, entity, shape->field, &value), shape->label);
}

int bt_lua_push_pose(lua_State *lua, const baton_pose *pose) {
    if (!pose) {
        lua_pushnil(lua);
        return 1;
    }
    baton_quat turn = pose->rotation;
    bt_lua_push_vec3(lua, pose->position);
    bt_lua_push_parts(lua, (const double[]){turn.x, turn.y, turn.z, turn.w}, 4);
    return 2;
}
