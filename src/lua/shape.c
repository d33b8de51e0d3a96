/* Building shapes, and finding types, fields and members by name. */
#include "lua/shape.h"

#include "lua/machine.h"
#include "lua/raise.h"

static bt_shape shape_of(lua_State *lua, const baton_field_config *config, const char *owner) {
    bt_shape shape = {.kind = config->kind,
                      .name = config->name,
                      .label = owner,
                      .enum_names = config->enum_names,
                      .enum_count = config->enum_count,
                      .default_value = {.kind = config->kind}};
    if (config->default_value) shape.default_value = *config->default_value;
    if (config->name && config->name[0]) {
        shape.label = bt_lua_keep_text(lua, lua_pushfstring(lua, "%s.%s", owner, config->name));
        lua_pop(lua, 1);
    }
    return shape;
}

baton_schema *bt_lua_schema_of(lua_State *lua, baton_type type) {
    const bt_script *script = bt_script_of(lua);
    return type == BT_LUA_TYPE_PROFILE ? script->profile.schema : script->schema;
}

baton_type bt_lua_type_in_schema(baton_type type) {
    return type == BT_LUA_TYPE_PROFILE ? BATON_TYPE_SHARED : type;
}

/* One block holds the field's shape, then its key's, then its members'. */
bt_shape *bt_lua_build_shape(lua_State *lua, baton_type type, baton_field field) {
    bt_script *script = bt_script_of(lua);
    const baton_schema *schema = bt_lua_schema_of(lua, type);
    uint32_t count = baton_schema_member_count(schema, field);
    bt_lua_push_kept(lua, &script->anchors, NULL);
    bt_shape *block = lua_newuserdatauv(lua, (2 + count) * sizeof *block, 0);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    lua_pop(lua, 1);

    baton_field_config config = {.size = sizeof config};
    bt_lua_check(lua, baton_schema_describe_field(schema, field, &config), "the schema");
    block[0] = shape_of(lua, &config, bt_lua_type_name(lua, type));
    block[0].field = field;
    if (config.kind == BATON_KIND_MAP) {
        const char *label =
            bt_lua_keep_text(lua, lua_pushfstring(lua, "a key of %s", block->label));
        lua_pop(lua, 1);
        block[1] = (bt_shape){.kind = config.key, .label = label};
        block[0].key = &block[1];
    }
    for (uint32_t i = 0; i < count; i++) {
        bt_lua_check(lua, baton_schema_describe_member(schema, field, i, &config), "the schema");
        block[2 + i] = shape_of(lua, &config, block->label);
        block[0].has_records = config.name && config.name[0];
    }
    block[0].members = &block[2];
    block[0].member_count = count;
    return block;
}

void bt_lua_build_shapes_of(lua_State *lua, baton_type type) {
    const baton_schema *schema = bt_lua_schema_of(lua, type);
    bt_lua_push_kept(lua, &bt_script_of(lua)->shapes, NULL);
    lua_newtable(lua);
    baton_field field = 0;
    for (uint32_t i = 0; (field = baton_schema_field_at(schema, bt_lua_type_in_schema(type), i));
         i++) {
        bt_shape *shape = bt_lua_build_shape(lua, type, field);
        lua_pushlightuserdata(lua, shape);
        lua_setfield(lua, -2, shape->name);
    }
    lua_rawseti(lua, -2, type);
    lua_pop(lua, 1);
}

void bt_lua_build_shapes(lua_State *lua) {
    for (baton_type type = 1; type <= baton_schema_type_count(bt_script_of(lua)->schema); type++) {
        bt_lua_build_shapes_of(lua, type);
    }
}

baton_type bt_lua_to_type(lua_State *lua, int index, const char *subject) {
    if (lua_type(lua, index) != LUA_TSTRING) {
        bt_lua_raise(lua, "%s takes the name of a type, not %s", subject,
                     bt_lua_push_description(lua, index));
    }
    bt_lua_push_kept(lua, &bt_script_of(lua)->types, NULL);
    lua_pushvalue(lua, index);
    if (lua_rawget(lua, -2) == LUA_TNIL) bt_lua_raise_unknown(lua, index, subject, "type", -2);
    baton_type type = (baton_type)lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    return type;
}

const char *bt_lua_type_name(lua_State *lua, baton_type type) {
    if (type == BATON_TYPE_SHARED) return "net.shared";
    if (type == BATON_TYPE_PLAYER) return "player";
    if (type == BT_LUA_TYPE_PROFILE) return "net.profile";
    bt_lua_push_kept(lua, &bt_script_of(lua)->types, NULL);
    lua_rawgeti(lua, -1, type);
    const char *name = lua_tostring(lua, -1);
    lua_pop(lua, 2);
    return name ? name : "entity";
}

void bt_lua_push_shapes(lua_State *lua, baton_type type) {
    bt_lua_push_kept(lua, &bt_script_of(lua)->shapes, NULL);
    if (lua_rawgeti(lua, -1, type) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
    }
    lua_remove(lua, -2);
}

const bt_shape *bt_lua_find_shape(lua_State *lua, baton_type type, int index) {
    index = lua_absindex(lua, index);
    bt_lua_push_shapes(lua, type);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    const bt_shape *shape = lua_touserdata(lua, -1);
    lua_pop(lua, 2);
    return shape;
}

const bt_shape *bt_lua_to_shape(lua_State *lua, baton_type type, int index) {
    if (lua_isnone(lua, index)) lua_settop(lua, index);
    const bt_shape *shape = bt_lua_find_shape(lua, type, index);
    if (shape) return shape;
    index = lua_absindex(lua, index);
    bt_lua_push_shapes(lua, type);
    bt_lua_raise_unknown(lua, index, bt_lua_type_name(lua, type), "field", -1);
}

const bt_shape *bt_lua_to_member(lua_State *lua, const bt_shape *container, int index) {
    const char *names[BATON_MAX_ELEMENT_MEMBERS] = {0};
    uint32_t count = container->member_count;
    for (uint32_t i = 0; i < count; i++) names[i] = container->members[i].name;
    return &container
                ->members[bt_lua_to_choice(lua, index, container->label, "field", names, count)];
}
