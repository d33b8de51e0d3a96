/* Decoding plain data. No count from the bytes sizes anything: tables grow only as entries are
 * really read, so the memory used is bounded by the length. */
#include <math.h>
#include <string.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/plain.h"
#include "lua/raise.h"

/* A table that is being read. Lua's stack holds it, and then the key whose value comes next. */
typedef struct level {
    uint64_t array_count, pairs_left;
    uint64_t array_read;
} level;

typedef struct decoder {
    lua_State *lua;
    const uint8_t *at;
    size_t left;
    level levels[BT_PLAIN_MAX_DEPTH];
    int depth;
} decoder;

static _Noreturn void malformed(const decoder *from, const char *fault) {
    bt_lua_raise(from->lua, "the data is malformed: %s", fault);
}

/* The only reader of the bytes. */
static const uint8_t *take(decoder *from, uint64_t length) {
    if (length > from->left) malformed(from, "it is cut short");
    const uint8_t *start = from->at;
    from->at += length;
    from->left -= (size_t)length;
    return start;
}

static uint64_t take_varint(decoder *from) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint64_t byte = *take(from, 1);
        if (shift == 63 && byte > 1) malformed(from, "a number has over 64 bits");
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
}

static double take_float(decoder *from) {
    uint64_t bits = 0;
    const uint8_t *bytes = take(from, sizeof bits);
    for (size_t i = 0; i < sizeof bits; i++) bits |= (uint64_t)bytes[i] << (8 * i);
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static void push_seated_player(lua_State *lua, baton_player player) {
    baton_player_info info = {.size = sizeof info};
    baton_session *session = bt_script_of(lua)->stage.session;
    bt_lua_push_player(lua, baton_describe_player(session, player, &info) == BATON_OK ? player : 0);
}

static void push_scalar(decoder *from, uint8_t tag) {
    lua_State *lua = from->lua;
    switch (tag) {
    case BT_PLAIN_FALSE:
    case BT_PLAIN_TRUE: lua_pushboolean(lua, tag == BT_PLAIN_TRUE); break;
    case BT_PLAIN_INTEGER: {
        uint64_t zigzag = take_varint(from);
        lua_pushinteger(lua, (lua_Integer)((zigzag >> 1) ^ (0 - (zigzag & 1))));
        break;
    }
    case BT_PLAIN_FLOAT: lua_pushnumber(lua, take_float(from)); break;
    case BT_PLAIN_STRING: {
        uint64_t length = take_varint(from);
        lua_pushlstring(lua, (const char *)take(from, length), (size_t)length);
        break;
    }
    case BT_PLAIN_ENTITY: bt_lua_push_entity_in_view(lua, take_varint(from)); break;
    case BT_PLAIN_PLAYER: push_seated_player(lua, take_varint(from)); break;
    case BT_PLAIN_TABLE: malformed(from, "a key is a table");
    default: malformed(from, "a value is of no known kind");
    }
}

/* Pops a key and its value into the table under them. A key that came to nil takes its entry. */
static void store(lua_State *lua) {
    if (lua_isnil(lua, -2)) {
        lua_pop(lua, 2);
    } else {
        lua_rawset(lua, -3);
    }
}

/* Reads a value and stores it, or if it is a table, starts to. */
static void read_value(decoder *from) {
    uint8_t tag = *take(from, 1);
    if (tag != BT_PLAIN_TABLE) {
        push_scalar(from, tag);
        if (from->depth > 0) store(from->lua);
        return;
    }
    if (from->depth == BT_PLAIN_MAX_DEPTH) malformed(from, "its tables are too deep");
    level table = {.array_count = take_varint(from)};
    table.pairs_left = take_varint(from);
    from->levels[from->depth++] = table;
    lua_newtable(from->lua);
}

static void read_next_entry(decoder *from) {
    lua_State *lua = from->lua;
    level *table = &from->levels[from->depth - 1];
    if (table->array_read < table->array_count) {
        lua_pushinteger(lua, (lua_Integer)++table->array_read);
    } else if (table->pairs_left > 0) {
        table->pairs_left--;
        push_scalar(from, *take(from, 1));
        if (lua_type(lua, -1) == LUA_TNUMBER && isnan(lua_tonumber(lua, -1))) {
            malformed(from, "a key is NaN");
        }
    } else {
        if (--from->depth > 0) store(lua);
        return;
    }
    read_value(from);
}

void bt_lua_decode_plain(lua_State *lua, const void *data, size_t length) {
    if (length == 0) {
        lua_pushnil(lua);
        return;
    }
    luaL_checkstack(lua, 2 * BT_PLAIN_MAX_DEPTH + LUA_MINSTACK, NULL);
    decoder from = {.lua = lua, .at = data, .left = length};
    read_value(&from);
    while (from.depth > 0) read_next_entry(&from);
    if (from.left > 0) malformed(&from, "bytes follow its end");
}
