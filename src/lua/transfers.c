/* The library borrows the string that is sent, so that nothing is copied. The stage's `transfers`
 * maps an id to its table, and an outgoing transfer's table to that string, until it ends. */
#include "lua/transfers.h"

#include <baton/transfers.h>

#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/raise.h"

static int push_kept(lua_State *lua) {
    bt_lua_push_kept(lua, &bt_script_of(lua)->stage.transfers, NULL);
    return lua_gettop(lua);
}

static const char *state_name(baton_transfer_state state) {
    switch (state) {
    case BATON_TRANSFER_OFFERED: return "offered";
    case BATON_TRANSFER_MOVING: return "moving";
    case BATON_TRANSFER_DONE: return "done";
    case BATON_TRANSFER_REFUSED: return "refused";
    case BATON_TRANSFER_CANCELLED: return "cancelled";
    default: return "lost";
    }
}

/* Pops a value into the table below it, and runs none of the script's metamethods. */
static void set_raw(lua_State *lua, const char *name) {
    lua_pushstring(lua, name);
    lua_insert(lua, -2);
    lua_rawset(lua, -3);
}

/* Fills the table on top of the stack. */
static void describe(lua_State *lua, baton_transfer id) {
    baton_transfer_info info = {.size = sizeof info};
    bt_lua_check(lua, baton_describe_transfer(bt_script_of(lua)->stage.session, id, &info),
                 "a transfer");
    lua_pushinteger(lua, (lua_Integer)id);
    set_raw(lua, "id");
    lua_pushstring(lua, info.name);
    set_raw(lua, "name");
    bt_lua_push_player(lua, info.other_end);
    set_raw(lua, "player");
    lua_pushboolean(lua, info.incoming != 0);
    set_raw(lua, "incoming");
    lua_pushinteger(lua, (lua_Integer)info.total_bytes);
    set_raw(lua, "size");
    lua_pushinteger(lua, (lua_Integer)info.done_bytes);
    set_raw(lua, "done");
    lua_pushstring(lua, state_name(info.state));
    set_raw(lua, "state");
}

static void let_go_of_data(lua_State *lua, int kept, int transfer) {
    lua_pushvalue(lua, transfer);
    lua_pushnil(lua);
    lua_rawset(lua, kept);
}

void bt_lua_push_transfer(lua_State *lua, const baton_event *event) {
    int kept = push_kept(lua);
    if (lua_rawgeti(lua, kept, (lua_Integer)event->request) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
    }
    describe(lua, event->request);
    if (event->kind == BATON_EVENT_TRANSFER_ENDED) {
        let_go_of_data(lua, kept, kept + 1);
        lua_pushstring(lua, *event->text ? event->text : NULL);
        set_raw(lua, "reason");
        lua_pushnil(lua);
    } else {
        lua_pushvalue(lua, -1);
    }
    lua_rawseti(lua, kept, (lua_Integer)event->request);
    lua_remove(lua, kept);
}

void bt_lua_pass_over_transfer(lua_State *lua, const baton_event *event) {
    bt_lua_push_transfer(lua, event);
    if (event->kind != BATON_EVENT_TRANSFER_OFFERED) return;
    (void)baton_cancel_transfer(bt_script_of(lua)->stage.session, event->request,
                                "the receiver has no handler for transferOffered.");
}

static int net_send_transfer(lua_State *lua) {
    static const char *const options[] = {"to"};
    baton_session *session = bt_lua_need_session(lua, "net.sendTransfer");
    baton_transfer_config config = {.size = sizeof config, .borrow = 1};
    config.name = bt_lua_to_name(lua, 1, "net.sendTransfer: the name");
    config.data = bt_lua_to_bytes(lua, 2, "net.sendTransfer: the data", &config.length);
    bt_lua_charge(lua, BT_COST_CALL);
    if (!lua_isnoneornil(lua, 3)) {
        bt_lua_check_options(lua, 3, "net.sendTransfer", BT_NAMES(options));
        if (lua_getfield(lua, 3, "to") != LUA_TNIL) {
            config.to = bt_lua_to_player(lua, lua_gettop(lua), "net.sendTransfer: to");
        }
    }
    int kept = push_kept(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_pushvalue(lua, 2);
    lua_rawset(lua, kept);

    baton_transfer id = 0;
    baton_result result = baton_send_transfer(session, &config, &id);
    if (result != BATON_OK) let_go_of_data(lua, kept, kept + 1);
    bt_lua_check(lua, result, "net.sendTransfer");
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, kept, (lua_Integer)id);
    describe(lua, id);
    return 1;
}

/* The id of the transfer at index 1, or 0 if it has ended or is an earlier session's. */
static baton_transfer to_transfer(lua_State *lua, const char *subject) {
    if (!lua_istable(lua, 1) || lua_getfield(lua, 1, "id") != LUA_TNUMBER) {
        bt_lua_raise_wanted(lua, 1, subject, "a transfer");
    }
    lua_Integer id = lua_tointeger(lua, -1);
    lua_rawgeti(lua, push_kept(lua), id);
    return lua_rawequal(lua, 1, -1) ? (baton_transfer)id : 0;
}

/* The other end may have ended it a moment ago, so that is no error. */
static int give_result(lua_State *lua, baton_transfer id, baton_result result,
                       const char *subject) {
    if (result == BATON_ERROR_MEMORY) bt_lua_check(lua, result, subject);
    if (result == BATON_OK) {
        lua_pushvalue(lua, 1);
        describe(lua, id);
    }
    lua_pushboolean(lua, result == BATON_OK);
    return 1;
}

static int net_accept_transfer(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.acceptTransfer");
    baton_transfer id = to_transfer(lua, "net.acceptTransfer: the argument");
    return give_result(lua, id, baton_accept_transfer(session, id), "net.acceptTransfer");
}

static int net_cancel_transfer(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.cancelTransfer");
    const char *reason = bt_lua_to_optional_text(lua, 2, "net.cancelTransfer: the reason");
    baton_transfer id = to_transfer(lua, "net.cancelTransfer: the first argument");
    return give_result(lua, id, baton_cancel_transfer(session, id, reason), "net.cancelTransfer");
}

void bt_lua_open_transfers(lua_State *lua) {
    static const luaL_Reg functions[] = {{"sendTransfer", net_send_transfer},
                                         {"acceptTransfer", net_accept_transfer},
                                         {"cancelTransfer", net_cancel_transfer},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
