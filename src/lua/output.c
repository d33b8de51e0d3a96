/* Everything that a script writes to standard output goes to the command, a line at a time. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lua/machine.h"
#include "lua/standard.h"

static void send_line(bt_script *script) {
    if (script->hooks.print) {
        script->hooks.print(script->hooks.context, script->line.data, script->line.length);
    }
    script->line.length = 0;
}

void bt_lua_flush_output(bt_script *script) {
    if (script->line.length) send_line(script);
}

static void write_text(lua_State *lua, const char *text, size_t length) {
    bt_script *script = bt_script_of(lua);
    for (const char *end = NULL; (end = memchr(text, '\n', length));) {
        bt_lua_charge(lua, BT_COST_LINE);
        bt_lua_bytes_append(lua, &script->line, text, (size_t)(end - text));
        send_line(script);
        length -= (size_t)(end - text) + 1;
        text = end + 1;
    }
    bt_lua_bytes_append(lua, &script->line, text, length);
}

/* As luaL_tolstring, but an object shows its birth number in place of its address. */
static void push_text(lua_State *lua, int index) {
    uint64_t birth = bt_lua_birth_of(lua, index);
    if (birth && luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
        birth = 0;
    }
    if (!birth) {
        luaL_tolstring(lua, index, NULL);
        return;
    }
    char number[24];
    (void)snprintf(number, sizeof number, ": 0x%08" PRIx64, birth);
    int named = luaL_getmetafield(lua, index, "__name");
    if (named != LUA_TSTRING) {
        if (named != LUA_TNIL) lua_pop(lua, 1);
        lua_pushstring(lua, luaL_typename(lua, index));
    }
    lua_pushstring(lua, number);
    lua_concat(lua, 2);
}

static int repeatable_tostring(lua_State *lua) {
    luaL_checkany(lua, 1);
    push_text(lua, 1);
    return 1;
}

static int print_line(lua_State *lua) {
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) luaL_addchar(&line, '\t');
        push_text(lua, i);
        luaL_addvalue(&line);
    }
    luaL_addchar(&line, '\n');
    write_text(lua, luaL_buffaddr(&line), luaL_bufflen(&line));
    return 0;
}

static int file_write(lua_State *lua) {
    const luaL_Stream *stream = luaL_checkudata(lua, 1, LUA_FILEHANDLE);
    if (stream->f != stdout) return bt_lua_call_wrapped(lua);
    for (int i = 2; i <= lua_gettop(lua); i++) {
        size_t length = 0;
        const char *text = luaL_checklstring(lua, i, &length);
        write_text(lua, text, length);
    }
    lua_settop(lua, 1);
    return 1;
}

/* io.output():write(...), whose upvalue is io.output. */
static int io_write(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_call(lua, 0, 1);
    lua_getfield(lua, -1, "write");
    lua_insert(lua, -2);
    lua_rotate(lua, 1, 2);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

void bt_lua_open_output(lua_State *lua) {
    lua_register(lua, "print", print_line);
    lua_register(lua, "tostring", repeatable_tostring);
    luaL_getmetatable(lua, LUA_FILEHANDLE);
    lua_getfield(lua, -1, "__index");
    bt_lua_wrap(lua, "write", file_write);
    lua_getglobal(lua, "io");
    lua_getfield(lua, -1, "output");
    lua_pushcclosure(lua, io_write, 1);
    lua_setfield(lua, -2, "write");
    lua_pop(lua, 3);
}
