/* Making requests, serving them, and hearing their replies. */
#include "lua/requests.h"

#include <stdio.h>
#include <string.h>

#include <baton/requests.h>
#include <baton/rewind.h>

#include "lua/events.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/plain.h"
#include "lua/raise.h"
#include "lua/wording.h"

/* The stack of net.rpc. */
enum {
    NAME = 1,
    ARGS = 2,
    OPTIONS = 3,
    REPLY = 4,
    TO = 5,
    STREAM = 6,
    TIMED = 7
};

static void keep_callback(lua_State *lua, int callback, lua_Integer key) {
    bt_lua_push_kept(lua, &bt_script_of(lua)->stage.callbacks, NULL);
    lua_pushvalue(lua, callback);
    lua_rawseti(lua, -2, key);
}

void bt_lua_await_reply(lua_State *lua, int callback, uint64_t request) {
    if (!lua_isnil(lua, callback)) keep_callback(lua, callback, (lua_Integer)request);
}

bool bt_lua_fail_later(lua_State *lua, int callback, baton_result result) {
    bool passing = result == BATON_ERROR_STATE || result == BATON_ERROR_LIMIT;
    if (!passing || lua_isnil(lua, callback)) return false;
    bt_lua_push_library_error(lua);
    bt_lua_push_kept(lua, &bt_script_of(lua)->unsent, NULL);
    lua_createtable(lua, 2, 0);
    lua_pushvalue(lua, callback);
    lua_rawseti(lua, -2, 1);
    lua_pushvalue(lua, -3);
    lua_rawseti(lua, -2, 2);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    return true;
}

static void ask_host(lua_State *lua, baton_session *session, const char *name,
                     const bt_bytes *args) {
    uint64_t number = 0;
    baton_result result = (lua_toboolean(lua, TIMED) ? baton_request_timed : baton_request)(
        session, name, args->data, args->length, &number);
    bool fits = args->length <= bt_script_of(lua)->settings.max_request_bytes;
    if (fits && bt_lua_fail_later(lua, REPLY, result)) return;
    bt_lua_check(lua, result, "net.rpc");
    bt_lua_await_reply(lua, REPLY, number);
}

static baton_player to_addressee(lua_State *lua) {
    if (!lua_isnil(lua, REPLY)) {
        bt_lua_raise(lua, "net.rpc: a message from the host has no reply; give `to` or `reply`");
    }
    if (lua_type(lua, TO) != LUA_TSTRING) return bt_lua_to_player(lua, TO, "net.rpc: to");
    if (strcmp(lua_tostring(lua, TO), "all") != 0) {
        bt_lua_raise_wanted(lua, TO, "net.rpc: to", "a player or \"all\"");
    }
    return 0;
}

static uint32_t to_stream(lua_State *lua) {
    if (lua_isnil(lua, STREAM)) return 0;
    if (lua_isnil(lua, TO)) {
        bt_lua_raise(lua, "net.rpc: requests all run in one order; `stream` goes with `to`");
    }
    return bt_lua_to_count(lua, STREAM, "net.rpc: stream", 0, BATON_MESSAGE_STREAMS - 1);
}

static void check_timed(lua_State *lua) {
    if (lua_isnil(lua, TIMED) || !bt_lua_to_boolean(lua, TIMED, "net.rpc: timed")) return;
    if (!lua_isnil(lua, TO))
        bt_lua_raise(lua, "net.rpc: only a request to the host can be `timed`");
    if (bt_script_of(lua)->play.config.rewind) return;
    bt_lua_raise(lua, "net.rpc: `timed` needs net.configure { rewind = true }");
}

static int net_rpc(lua_State *lua) {
    static const char *const options[] = {"reply", "to", "stream", "timed"};
    baton_session *session = bt_lua_need_session(lua, "net.rpc");
    const char *name = bt_lua_to_name(lua, 1, "net.rpc: the name");
    bt_lua_charge(lua, BT_COST_CALL);
    lua_settop(lua, OPTIONS);
    if (!lua_isnil(lua, OPTIONS)) {
        bt_lua_check_options(lua, OPTIONS, "net.rpc", BT_NAMES(options));
        lua_getfield(lua, OPTIONS, "reply");
        lua_getfield(lua, OPTIONS, "to");
        lua_getfield(lua, OPTIONS, "stream");
        lua_getfield(lua, OPTIONS, "timed");
    }
    lua_settop(lua, TIMED);
    check_timed(lua);
    if (!lua_isnil(lua, REPLY)) bt_lua_check_function(lua, REPLY, "net.rpc: reply");
    const bt_bytes *args = bt_lua_encode_plain(lua, ARGS, "net.rpc", "args");
    uint32_t stream = to_stream(lua);
    if (lua_isnil(lua, TO)) {
        ask_host(lua, session, name, args);
    } else {
        baton_player player = to_addressee(lua);
        bt_lua_check(lua, baton_message_on(session, stream, player, name, args->data, args->length),
                     "net.rpc");
    }
    return 0;
}

static int net_on_rpc(lua_State *lua) {
    const char *name = bt_lua_to_name(lua, 1, "net.onRpc: the name");
    bt_lua_check_function(lua, 2, "net.onRpc: the handler");
    bt_lua_push_kept(lua, &bt_script_of(lua)->request_handlers, NULL);
    lua_pushvalue(lua, 2);
    lua_setfield(lua, -2, name);
    return 0;
}

static int net_commit(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.commit");
    bool has_callback = !lua_isnoneornil(lua, 1);
    if (has_callback) bt_lua_check_function(lua, 1, "net.commit: the callback");
    uint64_t number = 0;
    bt_lua_check(lua, baton_commit(session, &number), "net.commit");
    if (has_callback) keep_callback(lua, 1, -(lua_Integer)number);
    return 0;
}

static int net_commit_reply(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.commitReply");
    if (baton_commit_reply(session) != BATON_OK) {
        bt_lua_raise(lua, "net.commitReply: call it on the host, in the handler of a request");
    }
    return 0;
}

void bt_lua_open_requests(lua_State *lua) {
    static const luaL_Reg functions[] = {{"rpc", net_rpc},
                                         {"onRpc", net_on_rpc},
                                         {"commit", net_commit},
                                         {"commitReply", net_commit_reply},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}

static int run_request_handler(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    const baton_event *event = lua_touserdata(lua, 1);
    bool is_request = event->kind == BATON_EVENT_REQUEST;
    lua_pushstring(lua, event->text);
    bt_lua_push_kept(lua, &script->request_handlers, NULL);
    if (lua_getfield(lua, 3, event->text) == LUA_TNIL) {
        bt_lua_raise_unknown(lua, 2, "net.onRpc", is_request ? "request" : "message", 3);
    }
    lua_pushvalue(lua, 4);
    bt_lua_decode_plain(lua, event->data, event->length);
    bt_lua_push_player(lua, is_request ? event->player : bt_lua_stage_status(&script->stage).host);
    lua_call(lua, 2, 1);
    if (!is_request || lua_isnil(lua, 5)) return 0;
    const char *origin = bt_lua_push_origin(lua, 4);
    const bt_bytes *reply = bt_lua_encode_plain(lua, 5, origin, "reply");
    bt_lua_check(lua, baton_reply(script->stage.session, reply->data, reply->length), origin);
    return 0;
}

void bt_lua_first_line(char reason[BATON_MAX_REASON_BYTES + 1], const char *error) {
    size_t length = strcspn(error, "\n");
    if (length > BATON_MAX_REASON_BYTES) {
        length = BATON_MAX_REASON_BYTES;
        while (length > 0 && ((unsigned char)error[length] & 0xC0) == 0x80) length--;
    }
    memcpy(reason, error, length);
    reason[length] = '\0';
}

static void refuse(baton_session *session, const char *error) {
    char reason[BATON_MAX_REASON_BYTES + 1];
    bt_lua_first_line(reason, error);
    if (baton_refuse(session, reason) != BATON_OK)
        (void)baton_refuse(session, "its handler failed");
}

void bt_lua_serve_request(bt_script *script, baton_event *event) {
    lua_State *lua = script->lua;
    baton_session *session = script->stage.session;
    bool is_request = event->kind == BATON_EVENT_REQUEST;
    if (!bt_lua_hears(script, event->kind)) {
        if (is_request) refuse(session, "the host's script has stopped");
        return;
    }
    lua_pushcfunction(lua, run_request_handler);
    lua_pushlightuserdata(lua, event);
    const char *error =
        bt_lua_guarded_call(lua, 1, script->guard.max_instructions / BT_REQUEST_BUDGET_DIVISOR);
    if (!error) return;

    char report[sizeof script->reason];
    (void)snprintf(report, sizeof report, "%s \"%s\" failed: %s",
                   is_request ? "request" : "message", event->text, error);
    if (is_request) refuse(session, error);
    lua_pop(lua, 1);
    bt_lua_report_error(script, report, true);
    /* Several runaways in one frame would add up to the silence of a dead host. */
    if (script->guard.ran_away && !script->plan.ending) (void)baton_send(session);
}

static const char *outcome_name(baton_outcome outcome) {
    switch (outcome) {
    case BATON_OUTCOME_CONFIRMED: return "confirmed";
    case BATON_OUTCOME_PROVISIONAL: return "provisional";
    case BATON_OUTCOME_FAILED: return "failed";
    default: return "unknown";
    }
}

/* Takes a callback out of the table at index 2, and pushes it. */
static bool take_callback(lua_State *lua, lua_Integer key) {
    if (lua_rawgeti(lua, 2, key) == LUA_TNIL) return false;
    lua_pushnil(lua);
    lua_rawseti(lua, 2, key);
    return true;
}

int bt_lua_run_callback(lua_State *lua) {
    const baton_event *event = lua_touserdata(lua, 1);
    bool ok =
        event->outcome == BATON_OUTCOME_CONFIRMED || event->outcome == BATON_OUTCOME_PROVISIONAL;
    bt_lua_push_kept(lua, &bt_script_of(lua)->stage.callbacks, NULL);
    bool is_commit = take_callback(lua, -(lua_Integer)event->request);
    if (!is_commit && !take_callback(lua, (lua_Integer)event->request)) return 0;
    lua_pushboolean(lua, ok);
    if (!is_commit && ok) bt_lua_decode_plain(lua, event->data, event->length);
    if (!is_commit && !ok) lua_pushstring(lua, event->text);
    lua_pushstring(lua, outcome_name(event->outcome));
    bt_lua_call_handler(lua, is_commit ? 2 : 3);
    return 0;
}

/* A callback that asks again, and fails again, waits for the next frame. */
static int run_unsent_callbacks(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    bt_lua_push_kept(lua, &script->unsent, NULL);
    bt_lua_drop_kept(lua, &script->unsent);
    for (lua_Integer i = 1; !script->plan.ending && lua_rawgeti(lua, 1, i) != LUA_TNIL; i++) {
        lua_rawgeti(lua, 2, 1);
        lua_pushboolean(lua, false);
        lua_rawgeti(lua, 2, 2);
        lua_pushstring(lua, outcome_name(BATON_OUTCOME_FAILED));
        bt_lua_call_handler(lua, 3);
        lua_settop(lua, 1);
    }
    return 0;
}

void bt_lua_fail_unsent_requests(bt_script *script) {
    if (!script->unsent) return;
    lua_pushcfunction(script->lua, run_unsent_callbacks);
    bt_lua_call_handler(script->lua, 0);
}
