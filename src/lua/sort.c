/* table.sort as a stable merge sort. The stock one picks pivots by the clock, so it leaves equal
 * elements in an order that differs from run to run. */
#include <limits.h>

#include "lua/container.h"
#include "lua/guard.h"
#include "lua/standard.h"

enum {
    ARRAY = 1,
    LESS = 2,
    FROM = 3,
    TO = 4
};

/* Whether the value on top of the stack belongs before the one under it. */
static bool top_is_less(lua_State *lua) {
    if (lua_isnil(lua, LESS)) return lua_compare(lua, -1, -2, LUA_OPLT);
    lua_pushvalue(lua, LESS);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -4);
    lua_call(lua, 2, 1);
    bool less = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return less;
}

/* Merges FROM's runs [start, middle) and [middle, end) into TO. */
static void merge(lua_State *lua, lua_Integer start, lua_Integer middle, lua_Integer end) {
    lua_Integer left = start;
    lua_Integer right = middle;
    for (lua_Integer out = start; out < end; out++) {
        bool take_right = left == middle;
        if (left < middle && right < end) {
            lua_rawgeti(lua, FROM, left);
            lua_rawgeti(lua, FROM, right);
            take_right = top_is_less(lua);
            lua_pop(lua, 2);
        }
        lua_rawgeti(lua, FROM, take_right ? right++ : left++);
        lua_rawseti(lua, TO, out);
    }
}

static lua_Integer at_most(lua_Integer value, lua_Integer limit) {
    return value < limit ? value : limit;
}

static int stable_sort(lua_State *lua) {
    luaL_checktype(lua, ARRAY, LUA_TTABLE);
    lua_settop(lua, LESS);
    if (!lua_isnil(lua, LESS)) luaL_checktype(lua, LESS, LUA_TFUNCTION);
    lua_Integer count = luaL_len(lua, ARRAY);
    if (count < 2) return 0;
    luaL_argcheck(lua, count < INT_MAX, ARRAY, "array too big");

    lua_createtable(lua, (int)count, 0);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, ARRAY, i);
        lua_rawseti(lua, FROM, i);
    }
    for (lua_Integer width = 1; width < count; width *= 2) {
        bt_lua_charge(lua, count * BT_COST_ELEMENT);
        for (lua_Integer start = 1; start <= count; start += 2 * width) {
            merge(lua, start, at_most(start + width, count + 1),
                  at_most(start + 2 * width, count + 1));
        }
        lua_insert(lua, FROM);
    }
    if (bt_lua_replace_live_list(lua, ARRAY, FROM, count)) return 0;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, FROM, i);
        lua_seti(lua, ARRAY, i);
    }
    return 0;
}

void bt_lua_open_sort(lua_State *lua) {
    lua_getglobal(lua, "table");
    lua_pushcfunction(lua, stable_sort);
    lua_setfield(lua, -2, "sort");
    lua_pop(lua, 1);
}
