/* Encoding plain data. Tables are read raw and in the order of `pairs`, so no script runs meanwhile
 * and equal values give equal bytes. */
#include <string.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/order.h"
#include "lua/plain.h"
#include "lua/raise.h"
#include "lua/view.h"

/* A table that is being written. Lua's stack holds it at `table`, and its keys just above. */
typedef struct level {
    int table;
    lua_Integer count, array_count;
    lua_Integer place; /* Of the entry that is being written. */
} level;

typedef struct encoder {
    lua_State *lua;
    bt_bytes *bytes;
    const char *subject, *root;
    level levels[BT_PLAIN_MAX_DEPTH];
    int depth;
} encoder;

static bool is_identifier(lua_State *lua, int index) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (lua_type(lua, index) != LUA_TSTRING) return false;
    size_t length = 0;
    const char *text = lua_tolstring(lua, index, &length);
    return length <= BATON_MAX_NAME_BYTES && text[0] > '9' && strspn(text, letters) == length;
}

/* Raises about the value that is `depth` tables down. */
static _Noreturn void refuse(const encoder *to, int depth, const char *fault) {
    lua_State *lua = to->lua;
    const char *path = lua_pushstring(lua, to->root);
    int top = lua_gettop(lua);
    for (int i = 0; i < depth; i++) {
        lua_rawgeti(lua, to->levels[i].table + 1, to->levels[i].place);
        path = is_identifier(lua, -1)
                   ? lua_pushfstring(lua, "%s.%s", path, lua_tostring(lua, -1))
                   : lua_pushfstring(lua, "%s[%s]", path, bt_lua_push_description(lua, -1));
        lua_replace(lua, top);
        lua_settop(lua, top);
    }
    bt_lua_raise(lua, "%s: %s %s", to->subject, path, fault);
}

static void put(const encoder *to, const void *data, size_t length) {
    if (length > BT_PLAIN_MAX_BYTES - to->bytes->length) {
        refuse(to, 0,
               lua_pushfstring(to->lua, "is too large: it would pass the limit of %d bytes",
                               BT_PLAIN_MAX_BYTES));
    }
    bt_lua_bytes_append(to->lua, to->bytes, data, length);
}

static void put_tag(const encoder *to, bt_plain_tag tag) {
    uint8_t byte = (uint8_t)tag;
    put(to, &byte, 1);
}

static void put_varint(const encoder *to, uint64_t value) {
    uint8_t bytes[10];
    size_t length = 0;
    for (; value >= 0x80; value >>= 7) bytes[length++] = (uint8_t)(value | 0x80);
    bytes[length++] = (uint8_t)value;
    put(to, bytes, length);
}

static void put_number(const encoder *to) {
    if (lua_isinteger(to->lua, -1)) {
        uint64_t value = (uint64_t)lua_tointeger(to->lua, -1);
        put_tag(to, BT_PLAIN_INTEGER);
        put_varint(to, (value << 1) ^ (0 - (value >> 63)));
        return;
    }
    double number = lua_tonumber(to->lua, -1);
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    uint8_t bytes[sizeof bits];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)(bits >> (8 * i));
    put_tag(to, BT_PLAIN_FLOAT);
    put(to, bytes, sizeof bytes);
}

/* Writes and pops the value on top of the stack. False if it is a table, or is not plain. */
static bool put_scalar(const encoder *to) {
    lua_State *lua = to->lua;
    int type = lua_type(lua, -1);
    if (type == LUA_TBOOLEAN) {
        put_tag(to, lua_toboolean(lua, -1) ? BT_PLAIN_TRUE : BT_PLAIN_FALSE);
    } else if (type == LUA_TNUMBER) {
        put_number(to);
    } else if (type == LUA_TSTRING) {
        size_t length = 0;
        const char *text = lua_tolstring(lua, -1, &length);
        put_tag(to, BT_PLAIN_STRING);
        put_varint(to, length);
        put(to, text, length);
    } else {
        const bt_handle *handle = bt_lua_test_handle(lua, -1);
        if (!handle || bt_lua_is_record(handle)) return false;
        if (!bt_lua_world_of(lua, handle)) refuse(to, to->depth, "belongs to another session");
        put_tag(to, bt_lua_is_entity(handle) ? BT_PLAIN_ENTITY : BT_PLAIN_PLAYER);
        put_varint(to, handle->id);
    }
    lua_pop(lua, 1);
    return true;
}

static void open_table(encoder *to) {
    lua_State *lua = to->lua;
    for (int i = 0; i < to->depth; i++) {
        if (lua_rawequal(lua, -1, to->levels[i].table)) {
            refuse(to, to->depth, "is a table that contains itself; plain data has no cycles");
        }
    }
    if (to->depth == BT_PLAIN_MAX_DEPTH) {
        refuse(to, to->depth,
               lua_pushfstring(lua, "is too deep; the limit is %d tables", BT_PLAIN_MAX_DEPTH));
    }
    level table = {.table = lua_gettop(lua)};
    bt_lua_push_flat(lua, table.table);
    lua_replace(lua, table.table);
    table.count = bt_lua_push_keys(lua, table.table);
    while (lua_rawgeti(lua, table.table, table.array_count + 1) != LUA_TNIL) {
        table.array_count++;
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    put_tag(to, BT_PLAIN_TABLE);
    put_varint(to, (uint64_t)table.array_count);
    put_varint(to, (uint64_t)(table.count - table.array_count));
    to->levels[to->depth++] = table;
}

/* Writes the value on top of the stack, or if it is a table, starts to. */
static void put_value(encoder *to) {
    lua_State *lua = to->lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (lua_istable(lua, -1)) {
        open_table(to);
    } else if (!put_scalar(to)) {
        refuse(to, to->depth,
               lua_pushfstring(lua, "is %s, which is not plain data",
                               bt_lua_push_description(lua, -1)));
    }
}

static void put_next_entry(encoder *to) {
    lua_State *lua = to->lua;
    level *table = &to->levels[to->depth - 1];
    if (table->place == table->count) {
        lua_settop(lua, table->table - 1);
        to->depth--;
        return;
    }
    bt_lua_push_entry(lua, table->table, table->table + 1, ++table->place);
    lua_insert(lua, -2);
    if (table->place <= table->array_count) {
        lua_pop(lua, 1);
    } else if (!put_scalar(to)) {
        refuse(to, to->depth - 1,
               lua_pushfstring(lua, "has %s as a key, which is not plain data",
                               bt_lua_push_description(lua, -1)));
    }
    put_value(to);
}

const bt_bytes *bt_lua_encode_plain(lua_State *lua, int index, const char *subject,
                                    const char *root) {
    encoder to = {
        .lua = lua, .bytes = &bt_script_of(lua)->encoded, .subject = subject, .root = root};
    to.bytes->length = 0;
    if (lua_isnoneornil(lua, index)) return to.bytes;
    lua_pushvalue(lua, index);
    put_value(&to);
    while (to.depth > 0) put_next_entry(&to);
    return to.bytes;
}
