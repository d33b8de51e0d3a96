/* The wording of errors, and the checks that raise them. */
#include "lua/raise.h"

#include <stdlib.h>
#include <string.h>

#include "lua/handle.h"
#include "lua/nearest.h"
#include "lua/order.h"
#include "lua/wording.h"

enum {
    MAX_QUOTED_BYTES = 80,
    ERROR_STACK_SLOTS = 8
};

const char *bt_lua_push_place(lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline > 0) {
            return lua_pushfstring(lua, "%s:%d: ", frame.short_src, frame.currentline);
        }
    }
    return lua_pushliteral(lua, "");
}

const char *bt_lua_push_origin(lua_State *lua, int function) {
    lua_Debug frame;
    lua_pushvalue(lua, function);
    lua_getinfo(lua, ">S", &frame);
    return lua_pushfstring(lua, "%s:%d", frame.short_src, frame.linedefined);
}

void bt_lua_raise(lua_State *lua, const char *format, ...) {
    luaL_checkstack(lua, ERROR_STACK_SLOTS, NULL);
    bt_lua_push_place(lua);
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(lua, format, arguments);
    va_end(arguments);
    lua_concat(lua, 2);
    lua_error(lua);
    abort(); /* lua_error does not return, but is not declared so. */
}

void bt_lua_check(lua_State *lua, baton_result result, const char *subject) {
    if (result == BATON_OK) return;
    const char *sentence = bt_lua_push_library_error(lua);
    const char *field = subject + (strncmp(subject, "net.", 4) == 0 ? 4 : 0); /* net.shared.x */
    if (strstr(sentence, lua_pushfstring(lua, "field \"%s\"", field))) {
        bt_lua_raise(lua, "%s", sentence);
    }
    bt_lua_raise(lua, "%s: %s", subject, sentence);
}

int bt_lua_push_failure(lua_State *lua, const char *reason) {
    lua_pushnil(lua);
    lua_pushstring(lua, reason);
    return 2;
}

/* Errors are logged, so a player goes without the name that tostring gives. */
static const char *push_object(lua_State *lua, int index) {
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    if (!handle) return lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
    if (handle->type != BATON_TYPE_PLAYER) return luaL_tolstring(lua, index, NULL);
    return lua_pushfstring(lua, "player#%I", (lua_Integer)handle->id);
}

const char *bt_lua_push_description(lua_State *lua, int index) {
    luaL_checkstack(lua, ERROR_STACK_SLOTS, NULL);
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return lua_pushliteral(lua, "nil");
    case LUA_TBOOLEAN: return lua_pushstring(lua, lua_toboolean(lua, index) ? "true" : "false");
    case LUA_TNUMBER: lua_pushvalue(lua, index); return lua_tostring(lua, -1);
    case LUA_TSTRING: {
        size_t length = 0;
        const char *text = lua_tolstring(lua, index, &length);
        if (length <= MAX_QUOTED_BYTES && length == strlen(text)) {
            return lua_pushfstring(lua, "\"%s\"", text);
        }
        return lua_pushfstring(lua, "a string of %I bytes", (lua_Integer)length);
    }
    default: return push_object(lua, index);
    }
}

void bt_lua_raise_wanted(lua_State *lua, int index, const char *subject, const char *wanted) {
    bt_lua_raise(lua, "%s must be %s, not %s", subject, wanted,
                 bt_lua_push_description(lua, index));
}

static const char *nearest_key(lua_State *lua, const char *name, int known) {
    bt_nearest nearest = {.word = name};
    lua_Integer count = bt_lua_push_keys(lua, known);
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_rawgeti(lua, -1, i) == LUA_TSTRING)
            bt_nearest_offer(&nearest, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return nearest.name;
}

void bt_lua_raise_unknown(lua_State *lua, int index, const char *subject, const char *noun,
                          int known) {
    luaL_checkstack(lua, ERROR_STACK_SLOTS, NULL);
    const char *nearest = NULL;
    if (lua_type(lua, index) == LUA_TSTRING) {
        nearest = nearest_key(lua, lua_tostring(lua, index), lua_absindex(lua, known));
    }
    const char *given = bt_lua_push_description(lua, index);
    if (!nearest) bt_lua_raise(lua, "%s: unknown %s %s", subject, noun, given);
    bt_lua_raise(lua, "%s: unknown %s %s; did you mean \"%s\"?", subject, noun, given, nearest);
}

void bt_lua_push_names(lua_State *lua, const char *const *names, size_t count) {
    lua_createtable(lua, 0, (int)count);
    for (size_t i = 0; i < count; i++) {
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, names[i]);
    }
}

size_t bt_lua_to_choice(lua_State *lua, int index, const char *subject, const char *noun,
                        const char *const *names, size_t count) {
    index = lua_absindex(lua, index);
    if (lua_type(lua, index) == LUA_TSTRING) {
        size_t length = 0;
        const char *name = lua_tolstring(lua, index, &length);
        for (size_t i = 0; i < count; i++) {
            if (strcmp(name, names[i]) == 0 && length == strlen(name)) return i;
        }
    } else if (lua_isnone(lua, index)) {
        lua_settop(lua, index);
    }
    bt_lua_push_names(lua, names, count);
    bt_lua_raise_unknown(lua, index, subject, noun, -1);
}

void bt_lua_check_options(lua_State *lua, int index, const char *subject, const char *const *names,
                          size_t count) {
    if (!lua_istable(lua, index)) {
        bt_lua_raise(lua, "%s takes a table of options, not %s", subject,
                     bt_lua_push_description(lua, index));
    }
    lua_Integer given = bt_lua_push_keys(lua, index);
    for (lua_Integer i = 1; i <= given; i++) {
        lua_rawgeti(lua, -1, i);
        bt_lua_to_choice(lua, -1, subject, "option", names, count);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

const char *bt_lua_push_option(lua_State *lua, int table, const char *label, const char *name) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (lua_getfield(lua, table, name) == LUA_TNIL) {
        lua_pop(lua, 1);
        return NULL;
    }
    const char *subject = lua_pushfstring(lua, "%s: %s", label, name);
    lua_insert(lua, -2);
    return subject;
}

const char *bt_lua_to_bytes(lua_State *lua, int index, const char *subject, size_t *length) {
    if (lua_type(lua, index) != LUA_TSTRING) bt_lua_raise_wanted(lua, index, subject, "a string");
    return lua_tolstring(lua, index, length);
}

const char *bt_lua_to_text(lua_State *lua, int index, const char *subject) {
    size_t length = 0;
    const char *text = bt_lua_to_bytes(lua, index, subject, &length);
    if (length != strlen(text)) bt_lua_raise(lua, "%s must not hold a zero byte", subject);
    return text;
}

const char *bt_lua_to_optional_text(lua_State *lua, int index, const char *subject) {
    return lua_isnoneornil(lua, index) ? NULL : bt_lua_to_text(lua, index, subject);
}

const char *bt_lua_to_name(lua_State *lua, int index, const char *subject) {
    const char *name = bt_lua_to_text(lua, index, subject);
    if (!name[0] || strlen(name) > BATON_MAX_NAME_BYTES) {
        bt_lua_raise(lua, "%s must be from 1 to %d bytes", subject, BATON_MAX_NAME_BYTES);
    }
    return name;
}

bool bt_lua_to_boolean(lua_State *lua, int index, const char *subject) {
    if (!lua_isboolean(lua, index)) bt_lua_raise_wanted(lua, index, subject, "true or false");
    return lua_toboolean(lua, index);
}

double bt_lua_to_number(lua_State *lua, int index, const char *subject) {
    if (lua_type(lua, index) != LUA_TNUMBER) bt_lua_raise_wanted(lua, index, subject, "a number");
    return lua_tonumber(lua, index);
}

lua_Integer bt_lua_to_integer(lua_State *lua, int index, const char *subject) {
    int whole = 0;
    lua_Integer value =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &whole) : 0;
    if (!whole) bt_lua_raise_wanted(lua, index, subject, "an integer");
    return value;
}

uint32_t bt_lua_to_count(lua_State *lua, int index, const char *subject, uint32_t least,
                         uint32_t most) {
    lua_Integer value = bt_lua_to_integer(lua, index, subject);
    if (value < least || value > most) {
        bt_lua_raise(lua, "%s must be from %I to %I, not %I", subject, (lua_Integer)least,
                     (lua_Integer)most, value);
    }
    return (uint32_t)value;
}

void bt_lua_check_function(lua_State *lua, int index, const char *subject) {
    if (!lua_isfunction(lua, index)) bt_lua_raise_wanted(lua, index, subject, "a function");
}
