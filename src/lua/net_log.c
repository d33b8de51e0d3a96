/* The functions of `net` for a game's own log entries and spans. They check the same things whether
 * or not anything is recorded, so that a game does not start to fail when its log is turned on. */
#include <string.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/raise.h"

enum {
    MAX_DEPTH = 3
};

static const char *const level_names[] = {"debug", "info", "warning", "error", "off"};

/* Their names and texts stay on Lua's stack. */
typedef struct field_list {
    baton_log_field items[BATON_MAX_LOG_FIELDS];
    size_t count;
} field_list;

static bool is_word(const char *text) {
    size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-");
    return length && !text[length] && length <= BATON_MAX_NAME_BYTES;
}

static baton_log_field field_of(lua_State *lua, const char *name, int index) {
    if (lua_isinteger(lua, index)) {
        return (baton_log_field){name, .integer = lua_tointeger(lua, index),
                                 .kind = BATON_LOG_KIND_INTEGER};
    }
    if (lua_type(lua, index) == LUA_TNUMBER) {
        return (baton_log_field){name, .number = lua_tonumber(lua, index),
                                 .kind = BATON_LOG_KIND_NUMBER};
    }
    if (lua_isboolean(lua, index)) {
        return (baton_log_field){name, .integer = lua_toboolean(lua, index),
                                 .kind = BATON_LOG_KIND_BOOLEAN};
    }
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    if (handle && handle->type == BATON_TYPE_PLAYER) {
        baton_player player = bt_lua_world_of(lua, handle) ? handle->id : 0;
        return (baton_log_field){name, .integer = (int64_t)player, .kind = BATON_LOG_KIND_PLAYER};
    }
    bool is_text = lua_type(lua, index) == LUA_TSTRING;
    return (baton_log_field){name, .text = is_text ? lua_tostring(lua, index)
                                                   : bt_lua_push_description(lua, index)};
}

/* A table among the fields gives one for each of its own entries, such as pos.x. */
/* NOLINTNEXTLINE(misc-no-recursion): to MAX_DEPTH */
static void add_fields(lua_State *lua, field_list *list, int table, const char *prefix, int depth) {
    lua_Integer count = bt_lua_push_keys(lua, table);
    int keys = lua_gettop(lua);
    for (lua_Integer place = 1; place <= count; place++) {
        luaL_checkstack(lua, 8, "too many log fields");
        bt_lua_push_entry(lua, table, keys, place);
        int value = lua_gettop(lua);
        const char *key = lua_type(lua, value - 1) == LUA_TSTRING
                              ? lua_tostring(lua, value - 1)
                              : bt_lua_push_description(lua, value - 1);
        const char *name = lua_pushfstring(lua, "%s%s%s", prefix, *prefix ? "." : "", key);
        if (!is_word(name)) {
            bt_lua_raise(lua,
                         "net.log: a field's name takes 1 to %d letters, digits, dots, dashes and "
                         "underscores, and %s is not that",
                         BATON_MAX_NAME_BYTES, bt_lua_push_description(lua, lua_gettop(lua)));
        }
        if (lua_istable(lua, value) && !bt_lua_test_handle(lua, value) && depth < MAX_DEPTH) {
            add_fields(lua, list, value, name, depth + 1);
        } else if (list->count < BATON_MAX_LOG_FIELDS) {
            list->items[list->count++] = field_of(lua, name, value);
        } else {
            bt_lua_raise(lua, "net.log: \"%s\" is one field too many; the limit is %d", name,
                         BATON_MAX_LOG_FIELDS);
        }
    }
}

/* The upvalues are the tag and the level. */
static int write_entry(lua_State *lua) {
    lua_settop(lua, 2);
    const char *message = bt_lua_to_bytes(lua, 1, "net.log: the first argument", NULL);
    if (!lua_isnil(lua, 2) && (!lua_istable(lua, 2) || bt_lua_test_handle(lua, 2))) {
        bt_lua_raise_wanted(lua, 2, "net.log: the fields", "a table");
    }
    bt_lua_charge(lua, BT_COST_LINE);
    field_list fields = {.count = 0};
    if (!lua_isnil(lua, 2)) add_fields(lua, &fields, 2, "", 1);
    baton_log_entry entry = {.size = sizeof entry,
                             .tag = lua_tostring(lua, lua_upvalueindex(1)),
                             .level = (baton_log_level)lua_tointeger(lua, lua_upvalueindex(2)),
                             .fields = fields.items,
                             .field_count = fields.count};
    *(is_word(message) ? &entry.event : &entry.text) = message;
    const bt_script_telemetry *telemetry = &bt_script_of(lua)->telemetry;
    if (telemetry->record)
        bt_lua_check(lua, telemetry->record(telemetry->context, &entry), "net.log");
    return 0;
}

static void push_writer(lua_State *lua, const char *tag, baton_log_level level) {
    lua_pushstring(lua, tag);
    lua_pushinteger(lua, level);
    lua_pushcclosure(lua, write_entry, 2);
}

static int net_logger(lua_State *lua) {
    const char *tag = bt_lua_to_text(lua, 1, "net.logger: the tag");
    if (!is_word(tag)) {
        bt_lua_raise_wanted(lua, 1, "net.logger: the tag",
                            "a word of letters, digits, dots, dashes and underscores");
    }
    lua_createtable(lua, 0, 4);
    for (baton_log_level level = BATON_LOG_DEBUG; level <= BATON_LOG_ERROR; level++) {
        push_writer(lua, tag, level);
        lua_setfield(lua, -2, level_names[level - BATON_LOG_DEBUG]);
    }
    return 1;
}

static int net_set_log_level(lua_State *lua) {
    size_t level = bt_lua_to_choice(lua, 1, "net.setLogLevel", "level", BT_NAMES(level_names));
    const char *tag = bt_lua_to_optional_text(lua, 2, "net.setLogLevel: the tag");
    if (tag && !is_word(tag)) bt_lua_raise_wanted(lua, 2, "net.setLogLevel: the tag", "a word");
    const char *levels =
        tag ? lua_pushfstring(lua, "%s=%s", tag, level_names[level]) : level_names[level];
    const bt_script_telemetry *telemetry = &bt_script_of(lua)->telemetry;
    if (telemetry->set_levels && telemetry->set_levels(telemetry->context, levels) != BATON_OK) {
        bt_script_log(bt_script_of(lua), BATON_LOG_WARNING, baton_error_text());
    }
    return 0;
}

void bt_lua_hide_secret(const bt_script *script, const char *secret) {
    if (script->telemetry.hide) script->telemetry.hide(script->telemetry.context, secret);
}

static int net_hide_from_log(lua_State *lua) {
    bt_lua_hide_secret(bt_script_of(lua), bt_lua_to_text(lua, 1, "net.hideFromLog: the secret"));
    return 0;
}

static int net_is_playtest(lua_State *lua) {
    lua_pushboolean(lua, bt_script_of(lua)->telemetry.playtest);
    return 1;
}

static int end_span(lua_State *lua) {
    const bt_script_telemetry *telemetry = &bt_script_of(lua)->telemetry;
    telemetry->end_span(telemetry->context);
    return 0;
}

/* The upvalue ends the span when it is closed, so an error passes through with its traceback. */
static int net_measure(lua_State *lua) {
    const char *name = bt_lua_to_name(lua, 1, "net.measure: the name");
    bt_lua_check_function(lua, 2, "net.measure: the second argument");
    const bt_script_telemetry *telemetry = &bt_script_of(lua)->telemetry;
    if (telemetry->begin_span && telemetry->begin_span(telemetry->context, name)) {
        lua_copy(lua, lua_upvalueindex(1), 1);
        lua_toclose(lua, 1);
    }
    lua_call(lua, lua_gettop(lua) - 2, LUA_MULTRET);
    return lua_gettop(lua) - 1;
}

void bt_lua_open_log(lua_State *lua) {
    static const luaL_Reg functions[] = {{"logger", net_logger},
                                         {"setLogLevel", net_set_log_level},
                                         {"hideFromLog", net_hide_from_log},
                                         {"isPlaytest", net_is_playtest},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
    push_writer(lua, "game", BATON_LOG_INFO);
    lua_setfield(lua, -2, "log");

    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, end_span);
    lua_setfield(lua, -2, "__close");
    lua_setmetatable(lua, -2);
    lua_pushcclosure(lua, net_measure, 1);
    lua_setfield(lua, -2, "measure");
}
