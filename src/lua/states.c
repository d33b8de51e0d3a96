/* net.registerState: bytes that are saved and restored with a mode's entities. */
#include <string.h>

#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

enum {
    MAX_STATE_BYTES = 16 * 1024 * 1024
};

typedef struct bt_lua_state {
    baton_mode mode;
    const char *name;
    size_t length;
    char bytes[];
} state;

static const char metatable[] = "net.State";

static int state_get(lua_State *lua) {
    const state *self = luaL_checkudata(lua, 1, metatable);
    lua_pushlstring(lua, self->bytes, self->length);
    return 1;
}

static int state_set(lua_State *lua) {
    state *self = luaL_checkudata(lua, 1, metatable);
    if (lua_type(lua, 2) != LUA_TSTRING) bt_lua_raise_wanted(lua, 2, self->name, "a string");
    size_t length;
    const char *bytes = lua_tolstring(lua, 2, &length);
    if (length > self->length) {
        bt_lua_raise(lua, "the state \"%s\" holds %I bytes, not %I", self->name,
                     (lua_Integer)self->length, (lua_Integer)length);
    }
    memcpy(self->bytes, bytes, length);
    memset(self->bytes + length, 0, self->length - length);
    return 0;
}

static int net_register_state(lua_State *lua) {
    static const char *const modes[] = {"predicted", "rollback"};
    static const luaL_Reg methods[] = {{"get", state_get}, {"set", state_set}, {NULL, NULL}};
    bt_script *script = bt_script_of(lua);
    bt_lua_check_declaring(lua, "net.registerState");
    size_t mode = bt_lua_to_choice(lua, 1, "net.registerState", "mode", BT_NAMES(modes));
    const char *name = bt_lua_keep_text(lua, bt_lua_to_name(lua, 2, "net.registerState: the name"));
    size_t length = bt_lua_to_count(lua, 3, "net.registerState: the size", 1, MAX_STATE_BYTES);
    if (script->play.state_count == BATON_MAX_STATES)
        bt_lua_raise(lua, "net.registerState: a game has at most %d states", BATON_MAX_STATES);
    state *self = lua_newuserdatauv(lua, sizeof *self + length, 0);
    *self = (state){mode ? BATON_MODE_ROLLBACK : BATON_MODE_PREDICTED, name, length};
    memset(self->bytes, 0, length);
    if (luaL_newmetatable(lua, metatable)) {
        luaL_setfuncs(lua, methods, 0);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, -2, "__index");
    }
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    (void)luaL_ref(lua, LUA_REGISTRYINDEX);
    script->play.states[script->play.state_count++] = self;
    script->play.wanted = true;
    return 1;
}

baton_result bt_lua_register_states(const bt_script *script, baton_session *session) {
    baton_result result = BATON_OK;
    for (size_t i = 0; i < script->play.state_count && result == BATON_OK; i++) {
        state *each = script->play.states[i];
        memset(each->bytes, 0, each->length);
        result = baton_register_state(session, each->mode, each->name, each->bytes, each->length);
    }
    return result;
}

void bt_lua_open_states(lua_State *lua) {
    lua_pushcfunction(lua, net_register_state);
    lua_setfield(lua, -2, "registerState");
}
