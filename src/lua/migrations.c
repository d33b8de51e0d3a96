/* The migrations of net.saveOptions. The kept table has each conversion's function under its
 * number, and anchors their array and the text that the last conversion gave. */
#include <stdio.h>
#include <string.h>

#include "lua/machine.h"
#include "lua/raise.h"
#include "lua/saves.h"
#include "lua/value.h"

typedef struct conversion {
    bt_script *script;
    lua_Integer number;
    baton_value *value; /* While it runs. */
} conversion;

static bool is_id(baton_kind kind) {
    return kind == BATON_KIND_ENTITY || kind == BATON_KIND_PLAYER;
}

static void push_stored(lua_State *lua, const baton_value *value) {
    int parts = bt_lua_part_count(value->kind);
    if (value->kind == BATON_KIND_BOOL) {
        lua_pushboolean(lua, value->as.integer != 0);
    } else if (value->kind == BATON_KIND_INT || is_id(value->kind)) {
        lua_pushinteger(lua, value->as.integer);
    } else if (value->kind == BATON_KIND_STRING || value->kind == BATON_KIND_BYTES) {
        lua_pushlstring(lua, value->as.data, value->length);
    } else if (parts == 0) {
        lua_pushnumber(lua, value->as.numbers[0]);
    } else {
        bt_lua_push_parts(lua, value->as.numbers, parts);
    }
}

static baton_value to_vector(lua_State *lua, int table) {
    static const baton_kind kinds[] = {0, 0, BATON_KIND_VEC2, BATON_KIND_VEC3, BATON_KIND_QUAT};
    baton_value value = {.as.numbers = {0}};
    int parts = 0;
    while (parts < 4 && (lua_getfield(lua, table, bt_lua_part_name(parts)) != LUA_TNIL ||
                         lua_geti(lua, table, parts + 1) != LUA_TNIL)) {
        value.as.numbers[parts++] = bt_lua_to_number(lua, -1, "a part of the result");
    }
    value.kind = kinds[parts];
    if (!value.kind) bt_lua_raise_wanted(lua, table, "the result", "one value, or a vector");
    return value;
}

static baton_value to_stored(lua_State *lua, int index, baton_kind before) {
    if (lua_isboolean(lua, index)) {
        return (baton_value){.kind = BATON_KIND_BOOL, .as.integer = lua_toboolean(lua, index)};
    }
    if (lua_isinteger(lua, index)) {
        return (baton_value){.kind = is_id(before) ? before : BATON_KIND_INT,
                             .as.integer = lua_tointeger(lua, index)};
    }
    if (lua_type(lua, index) == LUA_TNUMBER) {
        return (baton_value){.kind = BATON_KIND_FLOAT, .as.numbers = {lua_tonumber(lua, index)}};
    }
    if (lua_istable(lua, index)) return to_vector(lua, index);
    if (lua_type(lua, index) != LUA_TSTRING || lua_rawlen(lua, index) > BATON_MAX_CEILING_BYTES) {
        bt_lua_raise_wanted(lua, index, "the result", "a value that a field can hold");
    }
    return (baton_value){.kind = BATON_KIND_STRING,
                         .length = (uint32_t)lua_rawlen(lua, index),
                         .as.data = lua_tostring(lua, index)};
}

static int run_conversion(lua_State *lua) {
    conversion *each = lua_touserdata(lua, 1);
    bt_lua_push_kept(lua, &each->script->saves.kept, NULL);
    lua_rawgeti(lua, 2, each->number);
    push_stored(lua, each->value);
    lua_call(lua, 1, 1);
    lua_pushvalue(lua, 3);
    lua_setfield(lua, 2, "text");
    *each->value = to_stored(lua, 3, each->value->kind);
    each->value = NULL;
    return 0;
}

static baton_result convert(void *context, baton_value *value) {
    conversion *each = context;
    lua_State *lua = each->script->lua;
    int top = lua_gettop(lua);
    each->value = value;
    lua_pushcfunction(lua, run_conversion);
    lua_pushlightuserdata(lua, each);
    const char *error = bt_lua_guarded_call(lua, 1, each->script->guard.max_instructions);
    baton_result result = BATON_OK;
    if (each->value) {
        char line[256];
        if (!error) error = "it did not return.";
        (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(error, "\n"), error);
        result = baton_fail(BATON_ERROR_SCHEMA, line);
    }
    lua_settop(lua, top);
    return result;
}

/* The entry is on top of the stack. */
static void take_entry(lua_State *lua, baton_migration *migration, conversion *each) {
    static const char *const names[] = {"rename", "drop", "convert", "version", "to", "with"};
    int entry = lua_gettop(lua);
    const char *subject = lua_pushfstring(lua, "net.saveOptions: migration %I", each->number);
    bt_lua_check_options(lua, entry, subject, BT_NAMES(names));
    bool renames = lua_getfield(lua, entry, "rename") != LUA_TNIL;
    bool drops = lua_getfield(lua, entry, "drop") != LUA_TNIL;
    bool converts = lua_getfield(lua, entry, "convert") != LUA_TNIL;
    bool has_name = lua_getfield(lua, entry, "to") != LUA_TNIL;
    bool has_function = lua_getfield(lua, entry, "with") != LUA_TNIL;
    if (renames + drops + converts != 1 || renames != has_name || converts != has_function) {
        bt_lua_raise(lua, "%s takes `rename` and `to`, or `convert` and `with`, or `drop`",
                     subject);
    }
    if (renames) migration->rename = bt_lua_keep_text(lua, bt_lua_to_text(lua, -2, subject));
    if (converts) {
        bt_lua_check_function(lua, -1, subject);
        bt_lua_push_kept(lua, &each->script->saves.kept, NULL);
        lua_pushvalue(lua, -2);
        lua_rawseti(lua, -2, each->number);
        migration->convert = convert;
        migration->context = each;
    }
    lua_getfield(lua, entry, names[drops + 2 * converts]);
    migration->path = bt_lua_keep_text(lua, bt_lua_to_text(lua, -1, subject));
    subject = lua_pushfstring(lua, "%s: version", subject);
    lua_getfield(lua, entry, "version");
    migration->version = bt_lua_to_count(lua, -1, subject, 2, INT32_MAX);
}

static void *keep_array(lua_State *lua, const char *key, size_t bytes) {
    bt_lua_push_kept(lua, &bt_script_of(lua)->saves.kept, NULL);
    void *array = lua_newuserdatauv(lua, bytes, 0);
    lua_setfield(lua, -2, key);
    lua_pop(lua, 1);
    return array;
}

void bt_lua_take_migrations(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    int list = lua_gettop(lua);
    size_t count = lua_istable(lua, list) ? lua_rawlen(lua, list) : SIZE_MAX;
    size_t keys = 0;
    for (lua_pushnil(lua); count != SIZE_MAX && lua_next(lua, list); lua_pop(lua, 1)) keys++;
    if (count > BATON_MAX_MIGRATIONS || keys != count) {
        bt_lua_raise_wanted(lua, list, "net.saveOptions: migrations", "an array of at most 4096");
    }
    baton_migration *migrations = keep_array(lua, "migrations", count * sizeof *migrations);
    conversion *conversions = keep_array(lua, "conversions", count * sizeof *conversions);
    for (size_t i = 0; i < count; i++) {
        migrations[i] = (baton_migration){0};
        conversions[i] = (conversion){.script = script, .number = (lua_Integer)i + 1};
        lua_settop(lua, list);
        lua_rawgeti(lua, list, conversions[i].number);
        take_entry(lua, &migrations[i], &conversions[i]);
    }
    baton_store_config *config = &script->saves.config;
    bt_lua_check(lua, baton_check_migrations(migrations, count, config->version),
                 "net.saveOptions");
    config->migrations = migrations;
    config->migration_count = count;
}
