/* net.saveOptions and net.saveStatus. */
#include "lua/saves.h"

#include <string.h>

#include "lua/fill.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

static void take_count(lua_State *lua, const char *name, uint32_t *count) {
    const char *subject = bt_lua_push_option(lua, 1, "net.saveOptions", name);
    if (subject) *count = bt_lua_to_count(lua, -1, subject, 1, INT32_MAX);
}

static int net_save_options(lua_State *lua) {
    static const char *const names[] = {"world", "version", "intervalMs", "patienceMs",
                                        "migrations"};
    bt_lua_saves *saves = &bt_script_of(lua)->saves;
    bt_lua_check_declaring(lua, "net.saveOptions");
    bt_lua_check_options(lua, 1, "net.saveOptions", BT_NAMES(names));
    if (saves->declared) bt_lua_raise(lua, "net.saveOptions: it has been declared already");
    take_count(lua, "version", &saves->config.version);
    take_count(lua, "intervalMs", &saves->config.interval_ms);
    take_count(lua, "patienceMs", &saves->config.patience_ms);
    if (lua_getfield(lua, 1, "world") != LUA_TNIL) {
        const char *world = bt_lua_to_text(lua, -1, "net.saveOptions: world");
        bt_lua_check(lua, baton_check_world_name(world), "net.saveOptions");
        if (!saves->world_is_fixed) saves->config.world = bt_lua_keep_text(lua, world);
    }
    if (lua_getfield(lua, 1, "migrations") != LUA_TNIL) bt_lua_take_migrations(lua);
    saves->declared = true;
    return 0;
}

static baton_store_status status_of(const bt_stage *stage) {
    baton_store_status status = {.size = sizeof status, .world = ""};
    if (stage->store) (void)baton_store_get_status(stage->store, &status);
    return status;
}

static int net_save_status(lua_State *lua) {
    const bt_stage *stage = &bt_script_of(lua)->stage;
    baton_store_status status = status_of(stage);
    if (!status.saving) {
        lua_pushnil(lua);
        return 1;
    }
    lua_newtable(lua);
    bt_lua_set_text_if_any(lua, "world", status.world);
    bt_lua_set_text_if_any(lua, "copy", status.copy);
    bt_lua_set_text_if_any(lua, "failure", status.failure);
    bt_lua_set_integer(lua, "tick", status.saved_tick);
    bt_lua_set_integer(lua, "writes", status.writes);
    bt_lua_set_integer(lua, "recordsWritten", status.records_written);
    bt_lua_set_integer(lua, "keptRecords", status.kept_records);
    if (status.loaded_version) bt_lua_set_integer(lua, "loadedVersion", status.loaded_version);
    if (status.age_us != UINT64_MAX) {
        bt_lua_set_number(lua, "age", (double)status.age_us / 1e6);
    }
    lua_newtable(lua);
    const char *path;
    for (size_t i = 0; (path = baton_store_unrecognised(stage->store, i)); i++) {
        lua_pushstring(lua, path);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "unrecognised");
    return 1;
}

void bt_lua_open_saves(lua_State *lua, const bt_script_config *config) {
    static const luaL_Reg functions[] = {
        {"saveOptions", net_save_options}, {"saveStatus", net_save_status}, {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
    bt_script *script = bt_script_of(lua);
    script->saves.world_is_fixed = config->world != NULL;
    script->saves.config = (baton_store_config){.size = sizeof(baton_store_config),
                                                .provider = config->worlds,
                                                .world = bt_lua_keep_text(lua, config->world),
                                                .allocator = script->settings.allocator,
                                                .version = 1,
                                                .no_thread = script->hooks.simulated_us != NULL};
}

baton_result bt_lua_open_store(const bt_script *script, bt_stage *stage) {
    const baton_store_config *config = &script->saves.config;
    return config->provider ? baton_store_create(config, &stage->store) : BATON_OK;
}

void bt_lua_flush_store(bt_script *script, const bt_stage *stage) {
    if (!stage->store || baton_store_flush(stage->store) == BATON_OK) return;
    bt_lua_plan_ending(script, BT_SCRIPT_FAILED, baton_error_text());
}

bool bt_lua_stores_clash(const bt_stage *first, const bt_stage *second) {
    baton_store_status a = status_of(first);
    baton_store_status b = status_of(second);
    return a.saving && b.saving && strcmp(a.world, b.world) == 0;
}

const char *bt_lua_relation_name(uint64_t relation) {
    static const char *const names[] = {NULL,       "same",      "older",     "newer",
                                        "diverged", "unrelated", "unreadable"};
    return relation <= BATON_COPY_UNREADABLE ? names[relation] : NULL;
}
