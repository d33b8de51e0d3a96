/* The functions of `net` that read the world as a request's sender saw it. All is plain data. */
#include <baton/containers.h>
#include <baton/fields.h>
#include <baton/rewind.h>

#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"
#include "lua/value.h"

static baton_session *need_rewind(lua_State *lua, const char *subject) {
    if (!bt_script_of(lua)->play.config.rewind)
        bt_lua_raise(lua, "%s needs net.configure { rewind = true }", subject);
    bt_lua_charge(lua, BT_COST_CALL);
    return bt_lua_need_session(lua, subject);
}

/* NULL if the entity did not exist then. */
static const baton_world *past_of(lua_State *lua, baton_entity entity, const char *subject) {
    const baton_world *past;
    baton_result result = baton_rewind(need_rewind(lua, subject), entity, &past);
    if (result == BATON_ERROR_STALE) return NULL;
    bt_lua_check(lua, result, subject);
    return past;
}

static void push_container(lua_State *lua, const baton_world *past, baton_entity entity,
                           const bt_shape *shape) {
    size_t length;
    bt_lua_check(lua, baton_length(past, entity, shape->field, &length), "net.rewound");
    lua_newtable(lua);
    for (size_t i = 0; i < length; i++) {
        baton_value key;
        baton_value element[BATON_MAX_ELEMENT_MEMBERS];
        baton_result result;
        bt_lua_charge(lua, BT_COST_CALL);
        if (shape->kind == BATON_KIND_LIST) {
            lua_pushinteger(lua, (lua_Integer)i + 1);
            result = baton_list_get(past, entity, shape->field, i, element, shape->member_count);
        } else {
            bt_lua_check(lua, baton_map_key_at(past, entity, shape->field, i, &key), "net.rewound");
            bt_lua_push_value(lua, shape->key, &key, 0, 0);
            result = baton_map_get(past, entity, shape->field, &key, element, shape->member_count);
        }
        bt_lua_check(lua, result, "net.rewound");
        bt_lua_push_element(lua, shape, element, 0, 0);
        if (lua_isnil(lua, -2)) {
            lua_pop(lua, 2);
        } else {
            lua_rawset(lua, -3);
        }
    }
}

static baton_entity to_subject(lua_State *lua, const char *subject) {
    const bt_handle *handle = bt_lua_test_handle(lua, 1);
    if (handle && handle->type != BT_LUA_TYPE_PROFILE)
        return bt_lua_world_of(lua, handle) ? handle->id : 0;
    bt_lua_raise_wanted(lua, 1, subject, "an entity, a player or net.shared");
}

static int net_rewound(lua_State *lua) {
    baton_entity entity = to_subject(lua, "net.rewound: the first argument");
    lua_settop(lua, 2);
    const baton_world *past = past_of(lua, entity, "net.rewound");
    if (!past) {
        lua_pushnil(lua);
        return 1;
    }
    const bt_shape *shape = bt_lua_to_shape(lua, baton_type_of(past, entity), 2);
    if (shape->member_count) {
        push_container(lua, past, entity, shape);
        return 1;
    }
    baton_value value;
    bt_lua_check(lua, baton_get(past, entity, shape->field, &value), "net.rewound");
    bt_lua_push_value(lua, shape, &value, 0, 0);
    return 1;
}

static int net_rewound_pose(lua_State *lua) {
    baton_entity entity = to_subject(lua, "net.rewoundPose: the argument");
    const baton_world *past = past_of(lua, entity, "net.rewoundPose");
    baton_pose pose;
    return bt_lua_push_pose(lua,
                            past && baton_get_pose(past, entity, &pose) == BATON_OK ? &pose : NULL);
}

static int net_moment(lua_State *lua) {
    baton_moment moment = {.size = sizeof moment};
    bt_lua_check(lua, baton_get_moment(need_rewind(lua, "net.moment"), &moment), "net.moment");
    lua_createtable(lua, 0, 4);
    bt_lua_set_number(lua, "tick", moment.tick);
    bt_lua_set_number(lua, "time", moment.clock_s);
    bt_lua_set_number(lua, "age", moment.age_s);
    bt_lua_set_boolean(lua, "clamped", moment.clamped);
    return 1;
}

void bt_lua_open_rewind(lua_State *lua) {
    static const luaL_Reg functions[] = {{"rewound", net_rewound},
                                         {"rewoundPose", net_rewound_pose},
                                         {"moment", net_moment},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
