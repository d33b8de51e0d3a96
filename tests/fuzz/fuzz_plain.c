/* Lua's plain data, to a script that is playing. Whatever is accepted must encode again. */
#include "fuzz/target.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/party.h"
#include "lua/plain.h"

static script_party *party;

static const char VALUES[] = "local me = ... return true, -300, 0.1, 'text', me, "
                             "{1, {2, {}}, x = {[me] = false, [1.5] = 'y'}}";

static int push_values(lua_State *lua) {
    assert_int_equal(luaL_loadstring(lua, VALUES), LUA_OK);
    bt_lua_push_player(lua, baton_me(bt_script_session(bt_script_of(lua))));
    lua_call(lua, 1, LUA_MULTRET);
    return lua_gettop(lua);
}

static int keep_samples(lua_State *lua) {
    bt_writer *sample = lua_touserdata(lua, 1);
    int last = push_values(lua);
    for (int index = 2; index <= last; index++) {
        const bt_bytes *bytes = bt_lua_encode_plain(lua, index, "a sample", "value");
        bt_write_bytes(sample, bytes->data, bytes->length);
        keep_sample(sample);
    }
    return 0;
}

/* Catches the error before the guard can make a traceback, which is slow. */
static int protect(lua_State *lua) {
    bool *finished = lua_touserdata(lua, 1);
    *finished = lua_pcall(lua, 1, 0, 0) == LUA_OK;
    if (!*finished) assert_contains(lua_tostring(lua, -1), "the data is malformed");
    return 0;
}

/* Returns whether it ran to its end. Only malformed data may stop it. */
static bool call(lua_CFunction function, void *argument) {
    lua_State *lua = party->members[0].script->lua;
    bool finished = false;
    lua_pushcfunction(lua, protect);
    lua_pushlightuserdata(lua, &finished);
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, argument);
    assert_null(bt_lua_guarded_call(lua, 3, BT_DEFAULT_MAX_INSTRUCTIONS));
    return finished;
}

void fuzz_prepare(bt_writer *sample) {
    party = party_create(1);
    party->config.folder = SAMPLES_DIRECTORY "/coins";
    const member *self = start(party, BT_SCRIPT_START_OFFLINE);
    run_for_ms(party, 100);
    assert_running(self);
    assert_true(call(keep_samples, sample));
}

static int decode_and_encode(lua_State *lua) {
    const bt_span *input = lua_touserdata(lua, 1);
    bt_lua_decode_plain(lua, input->data, input->length);
    assert_int_equal(lua_gettop(lua), 2);
    bt_lua_encode_plain(lua, 2, "what was decoded", "value");
    return 0;
}

bool fuzz_input(bt_span input) {
    bool accepted = call(decode_and_encode, &input);
    /* Garbage would look like a leak, and libFuzzer's search for one is slow. */
    lua_gc(party->members[0].script->lua, LUA_GCCOLLECT);
    return accepted;
}
