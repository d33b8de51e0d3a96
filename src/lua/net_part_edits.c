/* The functions of `net` that join and part parts, and the game's rules for that. */
#include <stdio.h>

#include "lua/events.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/requests.h"

static const char *const KINDS[] = {"weld",   "hinge", "cut",    "detach",
                                    "remove", "carry", "anchor", "unanchor"};

static bool names_two_parts(baton_edit_kind kind) {
    return kind <= BATON_EDIT_CUT;
}

static baton_entity to_carrier(lua_State *lua, int index, const char *subject) {
    const bt_handle *handle = bt_lua_test_handle(lua, index);
    if (lua_isnil(lua, index)) return 0;
    bool is_player = handle && handle->type == BATON_TYPE_PLAYER;
    return (is_player ? bt_lua_to_player : bt_lua_to_entity)(lua, index, subject);
}

static void read_sockets(lua_State *lua, int table, const char *label, baton_edit *edit) {
    const char *subject = bt_lua_push_option(lua, table, label, "sockets");
    if (!subject) return;
    int sockets = lua_gettop(lua);
    if (!lua_istable(lua, sockets))
        bt_lua_raise_wanted(lua, sockets, subject, "two numbers, as in { 1, 3 }");
    lua_rawgeti(lua, sockets, 1);
    lua_rawgeti(lua, sockets, 2);
    edit->socket_a = bt_lua_to_count(lua, sockets + 1, subject, 1, BATON_MAX_SOCKETS);
    edit->socket_b = bt_lua_to_count(lua, sockets + 2, subject, 1, BATON_MAX_SOCKETS);
}

static void check_names(lua_State *lua, int table, const char *label) {
    static const char *const names[] = {"sockets", "position", "rotation", "pivot", "axis"};
    lua_Integer count = bt_lua_push_keys(lua, table);
    int keys = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, keys, i);
        lua_Integer place = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : 0;
        if (place < 1 || place > 3) bt_lua_to_choice(lua, -1, label, "option", BT_NAMES(names));
        lua_settop(lua, keys);
    }
}

/* Takes the table on top of the stack. */
static baton_edit to_edit(lua_State *lua, const char *label) {
    int table = lua_gettop(lua);
    if (!lua_istable(lua, table))
        bt_lua_raise_wanted(lua, table, label, "given edits, as in { \"weld\", a, b }");
    for (int i = 1; i <= 3; i++) lua_rawgeti(lua, table, i);
    baton_edit edit = {.kind = (baton_edit_kind)(1 + bt_lua_to_choice(lua, table + 1, label, "edit",
                                                                      BT_NAMES(KINDS)))};
    check_names(lua, table, label);
    const char *subject = lua_pushfstring(lua, "%s: a part", label);
    edit.a = bt_lua_to_entity(lua, table + 2, subject);
    if (edit.kind == BATON_EDIT_CARRY) {
        edit.b = to_carrier(lua, table + 3, lua_pushfstring(lua, "%s: the carrier", label));
    } else if (names_two_parts(edit.kind) || !lua_isnil(lua, table + 3)) {
        edit.b = bt_lua_to_entity(lua, table + 3, subject);
    }
    edit.placed = bt_lua_read_pose(lua, table, label, &edit.place);
    bt_lua_read_vec3(lua, table, label, "pivot", &edit.pivot);
    bt_lua_read_vec3(lua, table, label, "axis", &edit.axis);
    read_sockets(lua, table, label, &edit);
    lua_settop(lua, table - 1);
    return edit;
}

/* From one edit, or a list of them, at index 1. */
static baton_edit *to_edits(lua_State *lua, const char *label, size_t *count) {
    if (!lua_istable(lua, 1))
        bt_lua_raise_wanted(lua, 1, label, "given an edit, or a list of them");
    *count = bt_lua_count_entries(lua, 1, lua_rawgeti(lua, 1, 1) == LUA_TSTRING, label,
                                  "{ \"weld\", a, b }");
    baton_edit *edits = bt_lua_push_array(lua, *count, sizeof *edits);
    for (size_t i = 0; i < *count; i++) {
        bt_lua_charge(lua, 4 * BT_COST_CALL);
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        edits[i] = to_edit(lua, label);
    }
    return edits;
}

static int net_edit_parts(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.editParts");
    size_t count;
    const baton_edit *edits = to_edits(lua, "net.editParts", &count);
    if (count) bt_lua_charge_for_island(lua, world, edits->a);
    bt_lua_check(lua, baton_edit_parts(world, edits, count), "net.editParts");
    return 0;
}

static int net_request_edits(lua_State *lua) {
    static const char *const options[] = {"reply"};
    baton_session *session = bt_lua_need_session(lua, "net.requestEdits");
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2)) {
        bt_lua_check_options(lua, 2, "net.requestEdits", BT_NAMES(options));
        lua_getfield(lua, 2, "reply");
        lua_replace(lua, 2);
    }
    if (!lua_isnil(lua, 2)) bt_lua_check_function(lua, 2, "net.requestEdits: reply");
    size_t count;
    const baton_edit *edits = to_edits(lua, "net.requestEdits", &count);
    uint64_t number = 0;
    baton_result result = baton_request_edits(session, edits, count, &number);
    if (count <= BATON_MAX_ASKED_EDITS && bt_lua_fail_later(lua, 2, result)) return 0;
    bt_lua_check(lua, result, "net.requestEdits");
    bt_lua_await_reply(lua, 2, number);
    return 0;
}

static int net_on_edit(lua_State *lua) {
    bt_lua_keep_function(lua, &bt_script_of(lua)->parts.allow, "net.onEdit: the argument");
    return 0;
}

static void push_edit(lua_State *lua, const baton_edit *edit) {
    lua_createtable(lua, 3, 0);
    lua_pushstring(lua, KINDS[edit->kind - 1]);
    lua_rawseti(lua, -2, 1);
    bt_lua_push_entity(lua, edit->a);
    lua_rawseti(lua, -2, 2);
    bt_lua_push_entity(lua, names_two_parts(edit->kind) ? edit->b : 0);
    lua_rawseti(lua, -2, 3);
    if (edit->placed) bt_lua_set_pose(lua, &edit->place);
    if (edit->kind == BATON_EDIT_HINGE && !edit->socket_a) {
        bt_lua_set_vec3(lua, "pivot", edit->pivot);
        bt_lua_set_vec3(lua, "axis", edit->axis);
    }
    if (!edit->socket_a) return;
    lua_createtable(lua, 2, 0);
    lua_pushinteger(lua, edit->socket_a);
    lua_rawseti(lua, -2, 1);
    lua_pushinteger(lua, edit->socket_b);
    lua_rawseti(lua, -2, 2);
    lua_setfield(lua, -2, "sockets");
}

typedef struct question {
    baton_player player;
    const baton_edit *edit;
    bool allowed;
} question;

static int ask_script(lua_State *lua) {
    bt_lua_parts *parts = &bt_script_of(lua)->parts;
    question *asked = lua_touserdata(lua, 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, parts->allow);
    push_edit(lua, asked->edit);
    bt_lua_push_player(lua, asked->player);
    lua_call(lua, 2, 2);
    const char *reason = lua_isnil(lua, -1) ? "the game does not allow that."
                                            : bt_lua_to_text(lua, -1, "net.onEdit: the reason");
    bt_lua_first_line(parts->reason, reason);
    asked->allowed = lua_toboolean(lua, -2);
    return 0;
}

/* It is run as the handler of a request is, since any member can make it run. */
static const char *allow(void *context, baton_player player, const baton_edit *edit) {
    bt_script *script = context;
    if (!bt_lua_hears(script, BATON_EVENT_REQUEST)) return "the host's script has stopped";
    if (!script->parts.allow) return NULL;
    question asked = {player, edit, false};
    lua_pushcfunction(script->lua, ask_script);
    lua_pushlightuserdata(script->lua, &asked);
    const char *error = bt_lua_guarded_call(script->lua, 1,
                                            script->guard.max_instructions /
                                                BT_REQUEST_BUDGET_DIVISOR / BATON_MAX_ASKED_EDITS);
    if (error) {
        char report[sizeof script->reason];
        (void)snprintf(report, sizeof report, "net.onEdit failed: %s", error);
        bt_lua_first_line(script->parts.reason, error);
        lua_pop(script->lua, 1);
        bt_lua_report_error(script, report, true);
    }
    return asked.allowed ? NULL : script->parts.reason;
}

baton_result bt_lua_attach_assemblies(bt_script *script, baton_session *session) {
    baton_assembly_config config = {sizeof config, script, allow};
    return script->parts.declared ? baton_attach_assemblies(session, &config) : BATON_OK;
}

void bt_lua_open_part_edits(lua_State *lua) {
    static const luaL_Reg functions[] = {{"editParts", net_edit_parts},
                                         {"requestEdits", net_request_edits},
                                         {"onEdit", net_on_edit},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
