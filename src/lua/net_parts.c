/* The functions of `net` that declare, spawn, read and move parts. */
#include "lua/fill.h"
#include "lua/handle.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/shape.h"

/* Leaves the sockets' memory on the stack. */
static void read_sockets(lua_State *lua, const char *subject, baton_part_config *kind) {
    static const char *const names[] = {"position", "rotation"};
    int list = lua_gettop(lua);
    if (!lua_istable(lua, list)) bt_lua_raise_wanted(lua, list, subject, "a list of poses");
    kind->socket_count = lua_rawlen(lua, list);
    baton_pose *sockets = bt_lua_push_array(lua, kind->socket_count, sizeof *sockets);
    for (size_t i = 0; i < kind->socket_count; i++) {
        lua_rawgeti(lua, list, (lua_Integer)i + 1);
        bt_lua_check_options(lua, list + 2, subject, BT_NAMES(names));
        bt_lua_read_pose(lua, list + 2, subject, &sockets[i]);
        lua_settop(lua, list + 1);
    }
    kind->sockets = sockets;
}

/* Takes its name and its table, and leaves what the result points to. */
static baton_part_config to_kind(lua_State *lua) {
    static const char *const names[] = {"mass", "inertia", "sockets"};
    int options = lua_gettop(lua);
    baton_part_config kind = {sizeof kind,
                              .name = bt_lua_to_text(lua, options - 1, "net.parts: a kind's name")};
    bt_lua_check_options(lua, options, kind.name, BT_NAMES(names));
    bt_lua_read_vec3(lua, options, kind.name, "inertia", &kind.inertia);
    const char *subject = bt_lua_push_option(lua, options, kind.name, "mass");
    if (subject) kind.mass = bt_lua_to_number(lua, -1, subject);
    subject = bt_lua_push_option(lua, options, kind.name, "sockets");
    if (subject) read_sockets(lua, subject, &kind);
    return kind;
}

static int net_parts(lua_State *lua) {
    bt_script *script = bt_script_of(lua);
    bt_lua_check_declaring(lua, "net.parts");
    lua_settop(lua, 2);
    baton_type type = bt_lua_to_type(lua, 1, "net.parts");
    if (!lua_isnil(lua, 2) && !lua_istable(lua, 2))
        bt_lua_raise_wanted(lua, 2, "net.parts: the kinds", "a table");
    lua_Integer count = lua_isnil(lua, 2) ? 0 : bt_lua_push_keys(lua, 2);
    baton_part_config *kinds = bt_lua_push_array(lua, (size_t)count, sizeof *kinds);
    for (lua_Integer i = 0; i < count; i++) {
        luaL_checkstack(lua, 2 * LUA_MINSTACK, "too many kinds of part");
        bt_lua_push_entry(lua, 2, 3, i + 1);
        kinds[i] = to_kind(lua);
    }
    bt_lua_check(lua, baton_schema_add_parts(script->schema, type, kinds, (size_t)count),
                 "net.parts");
    script->parts.declared = true;
    return 0;
}

static int net_spawn_part(lua_State *lua) {
    baton_world *world = bt_lua_need_world(lua, "net.spawnPart");
    bt_lua_charge(lua, 2 * BT_COST_CALL);
    const char *kind = bt_lua_to_text(lua, 1, "net.spawnPart: the kind");
    baton_pose pose = bt_lua_to_pose(lua, 2, "net.spawnPart");
    baton_entity part;
    bt_lua_check(lua, baton_spawn_part(world, kind, &pose, &part), "net.spawnPart");
    bt_lua_push_entity(lua, part);
    return 1;
}

static baton_entity to_part(lua_State *lua, int index, const char *subject) {
    bt_lua_charge(lua, BT_COST_CALL);
    return bt_lua_to_entity(lua, index, subject);
}

/* Pushes a table to fill; or nil, and is false, for what is not there. */
static bool begin_answer(lua_State *lua, baton_result result, const char *subject) {
    if (result == BATON_ERROR_STALE || result == BATON_ERROR_NOT_FOUND ||
        result == BATON_ERROR_HIDDEN) {
        lua_pushnil(lua);
        return false;
    }
    bt_lua_check(lua, result, subject);
    lua_newtable(lua);
    return true;
}

static int net_part(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.part");
    baton_part_info info = {.size = sizeof info};
    baton_result result =
        baton_describe_part(world, to_part(lua, 1, "net.part: the argument"), &info);
    if (!begin_answer(lua, result, "net.part")) return 1;
    bt_lua_set_text(lua, "kind", info.kind);
    bt_lua_set_entity(lua, "root", info.root);
    if (baton_type_of(world, info.carrier) == BATON_TYPE_PLAYER) {
        bt_lua_push_player(lua, info.carrier);
    } else {
        bt_lua_push_entity_in_view(lua, info.carrier);
    }
    lua_setfield(lua, -2, "carrier");
    bt_lua_set_number(lua, "mass", info.mass);
    bt_lua_set_pose(lua, &info.offset);
    return 1;
}

static int net_island(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.island");
    baton_island_info info = {.size = sizeof info};
    baton_result result =
        baton_describe_island(world, to_part(lua, 1, "net.island: the argument"), &info);
    if (!begin_answer(lua, result, "net.island")) return 1;
    bt_lua_set_entity(lua, "root", info.root);
    bt_lua_set_entity(lua, "assembly", info.assembly);
    bt_lua_set_boolean(lua, "anchored", info.anchored);
    bt_lua_set_number(lua, "mass", info.mass);
    bt_lua_set_vec3(lua, "centre", info.centre);
    lua_createtable(lua, 9, 0);
    for (int i = 0; i < 9; i++) {
        lua_pushnumber(lua, info.inertia[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, "inertia");
    bt_lua_push_entities(lua, world, info.root, baton_island_parts);
    lua_setfield(lua, -2, "parts");
    return 1;
}

static void set_end(lua_State *lua, const char *key, const baton_joint_end *end, bool of_hinge) {
    lua_newtable(lua);
    bt_lua_set_entity(lua, "part", end->part);
    bt_lua_set_entity(lua, "root", end->root);
    if (end->socket) bt_lua_set_integer(lua, "socket", end->socket);
    if (of_hinge) {
        bt_lua_set_vec3(lua, "pivot", end->pivot);
        bt_lua_set_vec3(lua, "axis", end->axis);
    }
    lua_setfield(lua, -2, key);
}

static int net_joint(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.joint");
    baton_entity a = to_part(lua, 1, "net.joint: the first argument");
    baton_entity b = to_part(lua, 2, "net.joint: the second argument");
    baton_joint_info info = {.size = sizeof info};
    if (!begin_answer(lua, baton_describe_joint(world, a, b, &info), "net.joint")) return 1;
    bool hinge = info.kind == BATON_EDIT_HINGE;
    bt_lua_set_text(lua, "kind", hinge ? "hinge" : "weld");
    set_end(lua, "a", &info.a, hinge);
    set_end(lua, "b", &info.b, hinge);
    return 1;
}

static int net_joined_to(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.joinedTo");
    baton_entity part = to_part(lua, 1, "net.joinedTo: the argument");
    bt_lua_charge_for_island(lua, world, part);
    bt_lua_push_entities(lua, world, part, baton_joined_parts);
    return 1;
}

static int net_motion(lua_State *lua) {
    const baton_world *world = bt_lua_need_world(lua, "net.motion");
    baton_motion motion;
    baton_result result =
        baton_get_motion(world, to_part(lua, 1, "net.motion: the argument"), &motion);
    if (!begin_answer(lua, result, "net.motion")) return 1;
    bt_lua_set_entity(lua, "part", motion.part);
    bt_lua_set_pose(lua, &motion.pose);
    bt_lua_set_vec3(lua, "velocity", motion.velocity);
    bt_lua_set_vec3(lua, "spin", motion.spin);
    return 1;
}

static int net_set_motions(lua_State *lua) {
    static const char *const names[] = {"part", "position", "rotation", "velocity", "spin"};
    static const char label[] = "net.setMotions";
    baton_world *world = bt_lua_need_world(lua, label);
    lua_settop(lua, 1);
    if (!lua_istable(lua, 1)) bt_lua_raise_wanted(lua, 1, "net.setMotions: the argument", "a list");
    size_t count = bt_lua_count_entries(lua, 1, lua_getfield(lua, 1, "part") != LUA_TNIL, label,
                                        "{ part = root, position = ... }");
    baton_motion *motions = bt_lua_push_array(lua, count, sizeof *motions);
    int entry = lua_gettop(lua) + 1;
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        bt_lua_check_options(lua, entry, label, BT_NAMES(names));
        lua_getfield(lua, entry, "part");
        baton_entity part = to_part(lua, entry + 1, "net.setMotions: part");
        bt_lua_check(lua, baton_get_motion(world, part, &motions[i]), label);
        bt_lua_read_pose(lua, entry, label, &motions[i].pose);
        bt_lua_read_vec3(lua, entry, label, "velocity", &motions[i].velocity);
        bt_lua_read_vec3(lua, entry, label, "spin", &motions[i].spin);
        lua_settop(lua, entry - 1);
    }
    bt_lua_check(lua, baton_set_motions(world, motions, count), label);
    return 0;
}

void bt_lua_open_parts(lua_State *lua) {
    static const luaL_Reg functions[] = {{"parts", net_parts},
                                         {"spawnPart", net_spawn_part},
                                         {"part", net_part},
                                         {"island", net_island},
                                         {"joint", net_joint},
                                         {"joinedTo", net_joined_to},
                                         {"motion", net_motion},
                                         {"setMotions", net_set_motions},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
