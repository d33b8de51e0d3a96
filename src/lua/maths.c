/* The parts of `math` that the C library may compute differently on each platform, replaced by
 * Baton's. The rest, such as sqrt, floor and fmod, have one right answer. */
#include <math.h>

#include "lua/machine.h"
#include "lua/standard.h"

static int give(lua_State *lua, double result) {
    lua_pushnumber(lua, result);
    return 1;
}

static int math_sin(lua_State *lua) {
    return give(lua, baton_sin(luaL_checknumber(lua, 1)));
}

static int math_cos(lua_State *lua) {
    return give(lua, baton_cos(luaL_checknumber(lua, 1)));
}

static int math_tan(lua_State *lua) {
    return give(lua, baton_tan(luaL_checknumber(lua, 1)));
}

static int math_asin(lua_State *lua) {
    return give(lua, baton_asin(luaL_checknumber(lua, 1)));
}

static int math_acos(lua_State *lua) {
    return give(lua, baton_acos(luaL_checknumber(lua, 1)));
}

static int math_atan(lua_State *lua) {
    double y = luaL_checknumber(lua, 1);
    return give(lua, baton_atan2(y, luaL_optnumber(lua, 2, 1)));
}

static int math_exp(lua_State *lua) {
    return give(lua, baton_exp(luaL_checknumber(lua, 1)));
}

static int math_log(lua_State *lua) {
    double x = luaL_checknumber(lua, 1);
    if (lua_isnoneornil(lua, 2)) return give(lua, baton_log(x));
    double base = luaL_checknumber(lua, 2);
    if (base == 2) return give(lua, baton_log2(x));
    if (base == 10) return give(lua, baton_log10(x));
    return give(lua, baton_log(x) / baton_log(base));
}

static int math_log10(lua_State *lua) {
    return give(lua, baton_log10(luaL_checknumber(lua, 1)));
}

static int math_pow(lua_State *lua) {
    double base = luaL_checknumber(lua, 1);
    return give(lua, baton_pow(base, luaL_checknumber(lua, 2)));
}

/* e^|x| / 2, in two factors so that it overflows no sooner than the answer does. */
static double half_exp(double x) {
    double root = baton_exp(fabs(x) / 2);
    return root / 2 * root;
}

static double hyperbolic_cosine(double x) {
    double half = half_exp(x);
    return half + 0.25 / half;
}

/* Near zero the two exponentials cancel, so the series is used there. */
static double hyperbolic_sine(double x) {
    if (fabs(x) < 1) {
        double sum = 1;
        for (int n = 19; n > 1; n -= 2) sum = 1 + sum * x * x / (n * (n - 1));
        return x * sum;
    }
    double half = half_exp(x);
    return copysign(half - 0.25 / half, x);
}

static int math_cosh(lua_State *lua) {
    return give(lua, hyperbolic_cosine(luaL_checknumber(lua, 1)));
}

static int math_sinh(lua_State *lua) {
    return give(lua, hyperbolic_sine(luaL_checknumber(lua, 1)));
}

static int math_tanh(lua_State *lua) {
    double x = luaL_checknumber(lua, 1);
    return give(lua, fabs(x) > 20 ? copysign(1, x) : hyperbolic_sine(x) / hyperbolic_cosine(x));
}

static int math_random(lua_State *lua) {
    baton_random *random = &bt_script_of(lua)->random;
    int count = lua_gettop(lua);
    if (count == 0) return give(lua, baton_random_unit(random));
    if (count > 2) return luaL_error(lua, "wrong number of arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, count);
    luaL_argcheck(lua, low <= high || (count == 1 && high == 0), count, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low;
    uint64_t drawn =
        span == UINT64_MAX ? baton_random_next(random) : baton_random_below(random, span + 1);
    drawn += (uint64_t)low;
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

/* A number that is not whole seeds by its millionths, so that os.clock() will do. */
static uint64_t to_seed(lua_State *lua, int index) {
    int whole = 0;
    lua_Integer seed = lua_tointegerx(lua, index, &whole);
    if (whole) return (uint64_t)seed;
    double millionths = fmod(fabs(luaL_optnumber(lua, index, 0)) * 1e6, 0x1p64);
    return isnan(millionths) ? 0 : (uint64_t)millionths;
}

/* With no seed it draws one from the generator, so that a replay stays a replay. */
static int math_randomseed(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    baton_random *random = &script->random;
    uint64_t first =
        lua_isnoneornil(lua, 1) ? baton_random_next(random) ^ script->entropy : to_seed(lua, 1);
    uint64_t second = to_seed(lua, 2);
    baton_random_seed(random, first ^ (second * 0x9E3779B97F4A7C15U));
    lua_pushinteger(lua, (lua_Integer)first);
    lua_pushinteger(lua, (lua_Integer)second);
    return 2;
}

void bt_lua_open_maths(lua_State *lua) {
    static const luaL_Reg functions[] = {{"sin", math_sin},
                                         {"cos", math_cos},
                                         {"tan", math_tan},
                                         {"asin", math_asin},
                                         {"acos", math_acos},
                                         {"atan", math_atan},
                                         {"atan2", math_atan},
                                         {"exp", math_exp},
                                         {"log", math_log},
                                         {"log10", math_log10},
                                         {"pow", math_pow},
                                         {"sinh", math_sinh},
                                         {"cosh", math_cosh},
                                         {"tanh", math_tanh},
                                         {"random", math_random},
                                         {"randomseed", math_randomseed},
                                         {NULL, NULL}};
    lua_getglobal(lua, "math");
    luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}
