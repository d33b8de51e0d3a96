/* net.type, net.shared, net.playerData and net.profile. Each goes into the schema at once, so that
 * the schema's own objections get the line that caused them. */
#include <string.h>

#include "lua/assignment.h"
#include "lua/field_spec.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/shape.h"

void bt_lua_check_declaring(lua_State *lua, const char *subject) {
    if (bt_script_of(lua)->loaded) {
        bt_lua_raise(lua, "%s: declarations stand at the top level, before a session starts",
                     subject);
    }
}

/* Pushes a named field of the table at `fields`: its name, its label, and its declaration. */
static const char *push_field(lua_State *lua, int fields, int keys, lua_Integer place,
                              const char *owner) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    bt_lua_push_entry(lua, fields, keys, place);
    if (lua_type(lua, -2) != LUA_TSTRING) {
        bt_lua_raise(lua, "%s: every field needs a name, as in { open = \"bool\" }", owner);
    }
    const char *label =
        lua_pushfstring(lua, "%s.%s", owner, bt_lua_to_text(lua, -2, "a field's name"));
    lua_insert(lua, -2);
    return label;
}

/* Takes the declaration on top of the stack. */
static void add_member(lua_State *lua, baton_schema *schema, baton_field container,
                       const char *name, const char *label) {
    int declaration = lua_gettop(lua);
    bt_field_spec spec;
    bt_lua_read_field_spec(lua, declaration, label, &spec);
    spec.config.name = name;
    bt_lua_check(lua, baton_schema_add_member(schema, container, &spec.config, NULL), label);
    if (lua_istable(lua, declaration) && bt_lua_push_option(lua, declaration, label, "of")) {
        bt_lua_raise(lua, "%s: only a list or map has elements", label);
    }
}

/* `of`, on top of the stack, is one field's declaration or a table of named fields. */
static void add_members(lua_State *lua, baton_schema *schema, baton_field container,
                        const char *label) {
    int of = lua_gettop(lua);
    if (!lua_istable(lua, of) || lua_rawlen(lua, of) > 0) {
        add_member(lua, schema, container, NULL, label);
        return;
    }
    lua_Integer count = bt_lua_push_keys(lua, of);
    if (count == 0) bt_lua_raise(lua, "%s: its elements have no fields", label);
    for (lua_Integer i = 1; i <= count; i++) {
        const char *member_label = push_field(lua, of, of + 1, i, label);
        add_member(lua, schema, container, lua_tostring(lua, -3), member_label);
        lua_settop(lua, of + 1);
    }
}

static bool is_built_in(baton_type type, const char *name) {
    if (bt_lua_type_in_schema(type) == BATON_TYPE_SHARED) return false;
    if (strcmp(name, "id") == 0) return true;
    if (type == BATON_TYPE_PLAYER) return strcmp(name, "name") == 0;
    return strcmp(name, "type") == 0 || strcmp(name, "owner") == 0;
}

/* Takes the declaration on top of the stack. */
static void add_field(lua_State *lua, baton_type type, const char *name, const char *label) {
    if (is_built_in(type, name)) {
        bt_lua_raise(lua, "%s: every %s has \"%s\" built in; give the field another name", label,
                     type == BATON_TYPE_PLAYER ? "player" : "entity", name);
    }
    int declaration = lua_gettop(lua);
    bt_field_spec spec;
    if (type == BT_LUA_TYPE_PROFILE) {
        bt_lua_read_variable_spec(lua, declaration, label, &spec);
    } else {
        bt_lua_read_field_spec(lua, declaration, label, &spec);
    }
    spec.config.name = name;
    bool has_elements = spec.config.kind == BATON_KIND_LIST || spec.config.kind == BATON_KIND_MAP;
    bool has_of =
        lua_istable(lua, declaration) && bt_lua_push_option(lua, declaration, label, "of");
    if (has_of && !has_elements) bt_lua_raise(lua, "%s: only a list or map has elements", label);
    if (has_elements && !has_of) {
        bt_lua_raise(lua, "%s: say what its elements are, as in { \"%s\", of = \"int\" }", label,
                     baton_kind_name(spec.config.kind));
    }
    baton_field field = 0;
    baton_schema *schema = bt_lua_schema_of(lua, type);
    bt_lua_check(lua,
                 baton_schema_add_field(schema, bt_lua_type_in_schema(type), &spec.config, &field),
                 label);
    if (type == BT_LUA_TYPE_PROFILE) bt_script_of(lua)->profile.rules[field] = spec.merge;
    if (!has_of) return;
    add_members(lua, schema, field, label);
    const bt_shape *shape = bt_lua_build_shape(lua, type, field);
    if (bt_lua_push_option(lua, declaration, label, "default"))
        bt_lua_assign_default_elements(lua, schema, shape, -1);
}

static void add_fields(lua_State *lua, baton_type type, int fields, const char *subject) {
    if (!lua_istable(lua, fields)) {
        bt_lua_raise(lua, "%s takes a table of fields, not %s", subject,
                     bt_lua_push_description(lua, fields));
    }
    lua_Integer count = bt_lua_push_keys(lua, fields);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        const char *label = push_field(lua, fields, keys, i, bt_lua_type_name(lua, type));
        add_field(lua, type, lua_tostring(lua, -3), label);
        lua_settop(lua, keys);
    }
}

static void read_reach(lua_State *lua, int options, baton_type_config *config) {
    static const char *const audiences[] = {"everyone", "group"};
    const char *label = config->name;
    if (bt_lua_push_option(lua, options, label, "audience") &&
        bt_lua_to_choice(lua, -1, label, "audience", BT_NAMES(audiences)) != 0) {
        config->audience = BATON_AUDIENCE_GROUP;
    }
    const char *subject = bt_lua_push_option(lua, options, label, "range");
    if (subject) config->range = bt_lua_to_number(lua, -1, subject);
    subject = bt_lua_push_option(lua, options, label, "priority");
    if (subject) config->priority = bt_lua_to_number(lua, -1, subject);
    subject = bt_lua_push_option(lua, options, label, "sendRate");
    if (subject) config->send_rate_hz = bt_lua_to_count(lua, -1, subject, 1, UINT32_MAX);
}

static void read_type_options(lua_State *lua, int options, baton_type_config *config) {
    static const char *const names[] = {"lifetime", "alwaysRelevant", "onLeave",  "mode",
                                        "audience", "range",          "priority", "sendRate"};
    static const char *const on_leave[] = {"despawn", "keep", "free"};
    static const char *const modes[] = {"authority", "predicted", "rollback"};
    const char *label = config->name;
    bt_lua_check_options(lua, options, label, BT_NAMES(names));
    read_reach(lua, options, config);
    if (bt_lua_push_option(lua, options, label, "lifetime")) {
        config->lifetime = bt_lua_to_lifetime(lua, -1, label);
    }
    const char *subject = bt_lua_push_option(lua, options, label, "alwaysRelevant");
    if (subject) config->always_relevant = bt_lua_to_boolean(lua, -1, subject);
    if (bt_lua_push_option(lua, options, label, "onLeave")) {
        config->on_leave =
            (baton_on_leave)bt_lua_to_choice(lua, -1, label, "onLeave", BT_NAMES(on_leave));
    }
    if (bt_lua_push_option(lua, options, label, "mode")) {
        config->mode = (baton_mode)bt_lua_to_choice(lua, -1, label, "mode", BT_NAMES(modes));
    }
}

static int net_type(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    bt_lua_check_declaring(lua, "net.type");
    lua_settop(lua, 3);
    baton_type_config config = {.size = sizeof config,
                                .name = bt_lua_to_text(lua, 1, "net.type: the name")};
    if (!lua_isnil(lua, 3)) read_type_options(lua, 3, &config);
    baton_type type = 0;
    bt_lua_check(lua, baton_schema_add_type(script->schema, &config, &type), "net.type");
    if (config.mode != BATON_MODE_AUTHORITY) script->play.wanted = true;

    bt_lua_push_kept(lua, &script->types, NULL);
    lua_pushinteger(lua, type);
    lua_setfield(lua, -2, config.name);
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, type);
    if (!lua_isnil(lua, 2)) add_fields(lua, type, 2, "net.type");
    return 0;
}

int bt_lua_declare_shared(lua_State *lua) {
    bt_lua_check_declaring(lua, "net.shared");
    add_fields(lua, BATON_TYPE_SHARED, 2, "net.shared");
    return 0;
}

int bt_lua_declare_profile(lua_State *lua) {
    bt_lua_declare_in_profile(lua, "net.profile");
    add_fields(lua, BT_LUA_TYPE_PROFILE, 2, "net.profile");
    return 0;
}

static int net_player_data(lua_State *lua) {
    bt_lua_check_declaring(lua, "net.playerData");
    add_fields(lua, BATON_TYPE_PLAYER, 1, "net.playerData");
    return 0;
}

void bt_lua_open_declarations(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"type", net_type}, {"playerData", net_player_data}, {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
