/* The names of `net` whose feature the library does not have. Using one says so. */
#include "lua/net.h"
#include "lua/raise.h"

/* Its upvalue is the name. */
static int raise_missing(lua_State *lua) {
    bt_lua_raise_missing(lua, lua_tostring(lua, lua_upvalueindex(1)));
}

static void set_missing(lua_State *lua, const char *key, const char *name) {
    lua_pushfstring(lua, "net.%s", name);
    lua_pushcclosure(lua, raise_missing, 1);
    lua_setfield(lua, -2, key);
}

void bt_lua_open_missing(lua_State *lua) {
    static const char *const functions[] = {"startMatch"};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        set_missing(lua, functions[i], functions[i]);
    }
}
