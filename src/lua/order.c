/* `pairs` and `next` walk a sorted copy of the keys, and skip those that have since been cleared.
 */
#include "lua/order.h"

#include <stdlib.h>
#include <string.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/view.h"

typedef enum key_rank {
    RANK_POSITIVE,
    RANK_INTEGER,
    RANK_FLOAT,
    RANK_STRING,
    RANK_BOOLEAN,
    RANK_HANDLE,
    RANK_OBJECT,
    RANK_OTHER
} key_rank;

/* Keys compare by rank, then by the one member that the rank uses, then by `tie`. */
typedef struct sort_key {
    key_rank rank;
    union {
        lua_Integer integer;
        double number;
        const char *text;
    } as;
    size_t tie; /* A string's length, or a handle's stage. */
    lua_Integer place;
} sort_key;

enum {
    FEW_KEYS = 32
};

static sort_key describe_object(lua_State *lua, int index) {
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    if (handle) return (sort_key){RANK_HANDLE, {(lua_Integer)handle->id}, handle->stage, 0};
    uint64_t birth = bt_lua_birth_of(lua, index);
    if (birth) return (sort_key){.rank = RANK_OBJECT, .as.integer = (lua_Integer)birth};
    return (sort_key){.rank = RANK_OTHER, .tie = (uintptr_t)lua_topointer(lua, index)};
}

static sort_key describe(lua_State *lua, int index) {
    sort_key key = {0};
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER: {
        int whole = 0;
        key.as.integer = lua_tointegerx(lua, index, &whole);
        if (!whole) return (sort_key){.rank = RANK_FLOAT, .as.number = lua_tonumber(lua, index)};
        key.rank = key.as.integer > 0 ? RANK_POSITIVE : RANK_INTEGER;
        return key;
    }
    case LUA_TSTRING:
        key.rank = RANK_STRING;
        key.as.text = lua_tolstring(lua, index, &key.tie);
        return key;
    case LUA_TBOOLEAN:
        return (sort_key){.rank = RANK_BOOLEAN, .as.integer = lua_toboolean(lua, index)};
    default: return describe_object(lua, index);
    }
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare(const void *first, const void *second) {
    const sort_key *a = first;
    const sort_key *b = second;
    if (a->rank != b->rank) return COMPARE(a->rank, b->rank);
    if (a->rank == RANK_FLOAT) return COMPARE(a->as.number, b->as.number);
    int order = a->rank == RANK_STRING
                    ? memcmp(a->as.text, b->as.text, a->tie < b->tie ? a->tie : b->tie)
                    : COMPARE(a->as.integer, b->as.integer);
    return order ? order : COMPARE(a->tie, b->tie);
}

/* Puts the array on top of the stack in order. */
static void sort_keys(lua_State *lua, lua_Integer count) {
    int unsorted = lua_gettop(lua);
    sort_key few[FEW_KEYS];
    sort_key *keys = few;
    if (count > FEW_KEYS) {
        bt_lua_charge(lua, count * BT_COST_CALL);
        keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
    }
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, unsorted, i + 1);
        keys[i] = describe(lua, -1);
        keys[i].place = i + 1;
        lua_pop(lua, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, unsorted, keys[i].place);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_replace(lua, unsorted);
    lua_settop(lua, unsorted);
}

/* What is charged and allocated here depends on the keys alone, never on how Lua stores them. */
lua_Integer bt_lua_push_keys(lua_State *lua, int index) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    bt_lua_push_flat(lua, index);
    int table = lua_gettop(lua);
    lua_createtable(lua, 4, 0);
    lua_Integer count = 0;
    lua_Integer highest = 0; /* While all keys are positive integers. */
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (key < 1) key = LUA_MAXINTEGER;
        if (key > highest) highest = key;
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, table + 1, ++count);
    }
    bt_lua_charge(lua, count * BT_COST_ELEMENT);
    if (highest == count) {
        for (lua_Integer i = 1; i <= count; i++) {
            lua_pushinteger(lua, i);
            lua_rawseti(lua, -2, i);
        }
    } else if (count > 1) {
        sort_keys(lua, count);
    }
    lua_remove(lua, table);
    return count;
}

void bt_lua_push_entry(lua_State *lua, int table, int keys, lua_Integer place) {
    table = lua_absindex(lua, table);
    lua_rawgeti(lua, keys, place);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, table) != LUA_TNIL || !bt_lua_test_view(lua, table)) return;
    lua_copy(lua, -2, -1);
    lua_gettable(lua, table);
}

/* Pushes the first entry after `place` that is still there, and returns its place, or else 0. */
static lua_Integer push_entry_after(lua_State *lua, int table, int keys, lua_Integer place) {
    lua_Integer count = (lua_Integer)lua_rawlen(lua, keys);
    while (++place <= count) {
        bt_lua_push_entry(lua, table, keys, place);
        if (!lua_isnil(lua, -1)) return place;
        lua_pop(lua, 2);
    }
    return 0;
}

/* Upvalues: the table, its keys, and the place reached. */
static int step_pairs(lua_State *lua) {
    lua_Integer place = lua_tointeger(lua, lua_upvalueindex(3));
    if (lua_isnoneornil(lua, 2)) place = 0;
    place = push_entry_after(lua, lua_upvalueindex(1), lua_upvalueindex(2), place);
    if (!place) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, place);
    lua_replace(lua, lua_upvalueindex(3));
    return 2;
}

static int ordered_pairs(lua_State *lua) {
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) return bt_lua_call_wrapped(lua);
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_pushvalue(lua, 1);
    bt_lua_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_pairs, 3);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

/* The least key of the table at index 1, found without sorting. */
static int first_entry(lua_State *lua) {
    lua_pushinteger(lua, 1);
    if (lua_rawgeti(lua, 1, 1) != LUA_TNIL) return 2;
    lua_settop(lua, 1);
    lua_settop(lua, 3); /* The least entry so far. */
    sort_key least = {0};
    int64_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        sort_key key = describe(lua, -2);
        if (count++ > 0 && compare(&key, &least) >= 0) continue;
        least = key;
        lua_copy(lua, -2, 2);
        lua_copy(lua, -1, 3);
    }
    bt_lua_charge(lua, count);
    return count ? 2 : 1;
}

/* How many of the keys come no later than the one at index 2, and whether it is among them. */
static lua_Integer search(lua_State *lua, int keys, bool *found) {
    sort_key wanted = describe(lua, 2);
    lua_Integer low = 0;
    lua_Integer high = (lua_Integer)lua_rawlen(lua, keys);
    *found = false;
    while (low < high) {
        lua_Integer middle = low + (high - low) / 2;
        lua_rawgeti(lua, keys, middle + 1);
        sort_key key = describe(lua, -1);
        int order = compare(&key, &wanted);
        lua_pop(lua, 1);
        if (order == 0) *found = true;
        if (order <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

enum {
    NEXT_WALKS = 3,
    NEXT_KEYS = 4
};

/* Pops the keys, or nil, that `next` is to remember for the table at index 1. */
static void remember_walk(lua_State *lua) {
    lua_pushvalue(lua, 1);
    lua_insert(lua, -2);
    lua_rawset(lua, NEXT_WALKS);
}

/* A walk sorts the keys once, at its second step, and forgets them when it ends or restarts. */
static int ordered_next(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    bt_lua_charge(lua, BT_COST_CALL);
    bt_lua_push_kept(lua, &bt_script_of(lua)->walks, "k");
    bool starting = lua_isnil(lua, 2);
    if (starting) {
        lua_pushnil(lua);
        remember_walk(lua);
        if (!bt_lua_test_view(lua, 1)) return first_entry(lua);
    }
    bool found = false;
    lua_Integer place = 0;
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, NEXT_WALKS) == LUA_TTABLE) place = search(lua, NEXT_KEYS, &found);
    if (!found) {
        lua_pop(lua, 1);
        bt_lua_push_keys(lua, 1);
        lua_pushvalue(lua, NEXT_KEYS);
        remember_walk(lua);
        place = starting ? 0 : search(lua, NEXT_KEYS, &found);
    }
    if (push_entry_after(lua, 1, NEXT_KEYS, place)) return 2;
    lua_pushnil(lua);
    remember_walk(lua);
    lua_pushnil(lua);
    return 1;
}

void bt_lua_open_order(lua_State *lua) {
    lua_pushglobaltable(lua);
    bt_lua_wrap(lua, "pairs", ordered_pairs);
    lua_pop(lua, 1);
    lua_register(lua, "next", ordered_next);
}
