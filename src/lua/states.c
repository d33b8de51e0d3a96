/* net.registerState: bytes that are saved and restored with a mode's entities. */
#include <string.h>

#include <baton/match.h>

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
    const char *first; /* What the top level set it to, which its user value keeps. */
    size_t first_length;
    char bytes[]; /* And then as many again, for a session that is put aside. */
} state;

static const char metatable[] = "net.State";

static int state_get(lua_State *lua) {
    const state *self = luaL_checkudata(lua, 1, metatable);
    lua_pushlstring(lua, self->bytes, self->length);
    return 1;
}

static void fill(state *self, const char *bytes, size_t length) {
    memcpy(self->bytes, bytes, length);
    memset(self->bytes + length, 0, self->length - length);
}

static bool is_match_running(const bt_script *script) {
    baton_match_status status = {.size = sizeof status};
    return script->stage.session &&
           baton_get_match_status(script->stage.session, &status) == BATON_OK && status.running;
}

static int state_set(lua_State *lua) {
    state *self = luaL_checkudata(lua, 1, metatable);
    size_t length;
    const char *bytes = bt_lua_to_bytes(lua, 2, self->name, &length);
    if (length > self->length) {
        bt_lua_raise(lua, "the state \"%s\" holds %I bytes, not %I", self->name,
                     (lua_Integer)self->length, (lua_Integer)length);
    }
    const bt_script *script = bt_script_of(lua);
    if (self->mode == BATON_MODE_ROLLBACK && script->play.step_mode != BATON_MODE_ROLLBACK &&
        is_match_running(script)) {
        bt_lua_raise(lua, "in a match, only a rollback step can set the state \"%s\"", self->name);
    }
    fill(self, bytes, length);
    if (script->loaded) return 0;
    self->first = bytes;
    self->first_length = length;
    lua_settop(lua, 2);
    lua_setiuservalue(lua, 1, 1);
    return 0;
}

static int net_register_state(lua_State *lua) {
    static const char *const modes[] = {"predicted", "rollback"};
    static const luaL_Reg methods[] = {{"get", state_get}, {"set", state_set}, {NULL, NULL}};
    bt_script *script = bt_script_of(lua);
    bt_lua_check_declaring(lua, "net.registerState");
    baton_mode mode = bt_lua_to_choice(lua, 1, "net.registerState", "mode", BT_NAMES(modes))
                          ? BATON_MODE_ROLLBACK
                          : BATON_MODE_PREDICTED;
    const char *name = bt_lua_keep_text(lua, bt_lua_to_name(lua, 2, "net.registerState: the name"));
    size_t length = bt_lua_to_count(lua, 3, "net.registerState: the size", 1, MAX_STATE_BYTES);
    if (script->play.state_count == BATON_MAX_STATES)
        bt_lua_raise(lua, "net.registerState: a game has at most %d states", BATON_MAX_STATES);
    for (size_t i = 0; i < script->play.state_count; i++) {
        const state *other = script->play.states[i];
        if (other->mode == mode && strcmp(other->name, name) == 0)
            bt_lua_raise(lua, "net.registerState: the state \"%s\" is registered already", name);
    }
    state *self = lua_newuserdatauv(lua, sizeof *self + 2 * length, 1);
    *self = (state){mode, name, length, .first = ""};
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
        if (script->stage.session) memcpy(each->bytes + each->length, each->bytes, each->length);
        fill(each, each->first, each->first_length);
        result = baton_register_state(session, each->mode, each->name, each->bytes, each->length);
    }
    return result;
}

void bt_lua_bring_back_states(const bt_script *script) {
    for (size_t i = 0; i < script->play.state_count; i++) {
        state *each = script->play.states[i];
        fill(each, each->bytes + each->length, each->length);
    }
}

void bt_lua_open_states(lua_State *lua) {
    lua_pushcfunction(lua, net_register_state);
    lua_setfield(lua, -2, "registerState");
}
