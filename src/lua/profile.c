/* Loading the profile, following the session with it, and its news. */
#include "lua/profile.h"

#include "lua/events.h"
#include "lua/fill.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

baton_schema *bt_lua_declare_in_profile(lua_State *lua, const char *subject) {
    bt_script *script = bt_script_of(lua);
    bt_lua_profile *profile = &script->profile;
    bt_lua_check_declaring(lua, subject);
    if (profile->closed) {
        bt_lua_raise(lua, "%s: the profile has been read already; declare all of it first",
                     subject);
    }
    if (!profile->schema) {
        bt_lua_check(lua, baton_schema_create(script->settings.allocator, &profile->schema),
                     subject);
    }
    return profile->schema;
}

static void load(lua_State *lua, bt_lua_profile *profile) {
    profile->closed = true;
    profile->config.schema = profile->schema;
    bt_lua_build_shapes_of(lua, BT_LUA_TYPE_PROFILE);
    bt_lua_check(lua, baton_profile_create(&profile->config, &profile->loaded), "net.profile");
    for (baton_field field = 1; field <= BATON_MAX_FIELDS; field++) {
        if (!profile->rules[field]) continue;
        bt_lua_check(lua, baton_profile_set_merge(profile->loaded, field, profile->rules[field]),
                     "net.profile");
    }
    bt_lua_add_stats(lua, profile->loaded);
    bt_lua_give_steam_stats(bt_script_of(lua), profile->loaded);
    bt_lua_check(lua, baton_profile_load(profile->loaded), "net.profile");
}

baton_profile *bt_lua_need_profile(lua_State *lua, const char *subject) {
    bt_lua_profile *profile = &bt_script_of(lua)->profile;
    if (!profile->schema) bt_lua_raise(lua, "%s: this game has declared no profile", subject);
    if (!profile->closed) load(lua, profile);
    if (!baton_profile_world(profile->loaded)) {
        bt_lua_raise(lua, "%s: the profile could not be loaded", subject);
    }
    return profile->loaded;
}

static int net_profile_options(lua_State *lua) {
    static const char *const names[] = {"name", "intervalMs", "cloudIntervalMs"};
    static const char label[] = "net.profileOptions";
    baton_profile_config *config = &bt_script_of(lua)->profile.config;
    bt_lua_declare_in_profile(lua, label);
    bt_lua_check_options(lua, 1, label, BT_NAMES(names));
    const char *subject = bt_lua_push_option(lua, 1, label, "name");
    if (subject) config->name = bt_lua_keep_text(lua, bt_lua_to_name(lua, -1, subject));
    subject = bt_lua_push_option(lua, 1, label, "intervalMs");
    if (subject) config->interval_ms = bt_lua_to_count(lua, -1, subject, 1, INT32_MAX);
    subject = bt_lua_push_option(lua, 1, label, "cloudIntervalMs");
    if (subject) config->cloud_interval_ms = bt_lua_to_count(lua, -1, subject, 1, INT32_MAX);
    return 0;
}

static int net_save_profile(lua_State *lua) {
    static const char subject[] = "net.saveProfile";
    bt_lua_check(lua, baton_profile_save(bt_lua_need_profile(lua, subject)), subject);
    return 0;
}

static int net_swap_kept(lua_State *lua) {
    baton_profile *profile = bt_lua_need_profile(lua, "net.swapKept");
    const bt_shape *shape = bt_lua_to_shape(lua, BT_LUA_TYPE_PROFILE, 1);
    baton_result result = baton_profile_swap_kept(profile, shape->field);
    if (result != BATON_ERROR_NOT_FOUND) bt_lua_check(lua, result, "net.swapKept");
    lua_pushboolean(lua, result == BATON_OK);
    return 1;
}

static int net_profile_status(lua_State *lua) {
    baton_profile_status status = {.size = sizeof status};
    (void)baton_profile_get_status(bt_lua_need_profile(lua, "net.profileStatus"), &status);
    lua_newtable(lua);
    bt_lua_set_text_if_any(lua, "failure", status.failure);
    bt_lua_set_text_if_any(lua, "cloudFailure", status.cloud_failure);
    bt_lua_set_integer(lua, "writes", status.writes);
    bt_lua_set_integer(lua, "uploads", status.uploads);
    bt_lua_set_boolean(lua, "saved", status.saved);
    bt_lua_set_boolean(lua, "inCloud", status.in_cloud);
    bt_lua_set_boolean(lua, "usesCloud", status.uses_cloud);
    bt_lua_set_boolean(lua, "frozen", status.frozen);
    return 1;
}

void bt_lua_open_profile(lua_State *lua, const bt_script_config *config) {
    static const luaL_Reg functions[] = {{"profileOptions", net_profile_options},
                                         {"saveProfile", net_save_profile},
                                         {"swapKept", net_swap_kept},
                                         {"profileStatus", net_profile_status},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
    bt_script *script = bt_script_of(lua);
    script->profile.config =
        (baton_profile_config){.size = sizeof(baton_profile_config),
                               .folder = bt_lua_keep_text(lua, config->profile_folder),
                               .cloud = config->cloud,
                               .allocator = script->settings.allocator,
                               .logger = script->settings.logger};
}

void bt_lua_observe_profile(const bt_script *script, const baton_event *event) {
    if (!script->profile.loaded) return;
    (void)baton_profile_observe(script->profile.loaded, script->stage.session, event);
}

static int run_news(lua_State *lua) {
    static const char *const kinds[] = {
        [BATON_PROFILE_UNREAD] = "unread",           [BATON_PROFILE_CONFLICT] = "conflict",
        [BATON_PROFILE_QUARANTINED] = "quarantined", [BATON_PROFILE_FROZEN] = "frozen",
        [BATON_PROFILE_SAVE_FAILED] = "saveFailed",  [BATON_PROFILE_UPLOAD_FAILED] = "uploadFailed",
        [BATON_PROFILE_NO_CLOUD] = "noCloud"};
    const baton_profile_news *news = lua_touserdata(lua, 1);
    if (news->kind == BATON_PROFILE_ACHIEVED || news->kind == BATON_PROFILE_UNLOCKED) {
        lua_pushstring(lua, news->name);
        bt_lua_run_named(lua, news->kind == BATON_PROFILE_ACHIEVED ? "achieved" : "unlocked", 1);
    } else {
        lua_pushstring(lua, kinds[news->kind]);
        lua_pushstring(lua, news->text);
        lua_pushstring(lua, *news->name ? news->name : NULL);
        bt_lua_run_named(lua, "profileNews", 3);
    }
    return 0;
}

/* A script that is leaving is deaf, so its awards wait for the next launch. */
void bt_lua_update_profile(bt_script *script) {
    baton_profile *profile = script->profile.loaded;
    if (!profile || script->plan.ending == BT_SCRIPT_FAILED) return;
    (void)baton_profile_update(profile, baton_transport_now_us(script->stage.transport));
    for (baton_profile_news news; !script->plan.ending && baton_profile_poll(profile, &news);) {
        lua_pushcfunction(script->lua, run_news);
        lua_pushlightuserdata(script->lua, &news);
        bt_lua_call_handler(script->lua, 1);
    }
}

void bt_lua_flush_profile(bt_script *script) {
    baton_profile *profile = script->profile.loaded;
    if (!baton_profile_world(profile) || script->plan.ending == BT_SCRIPT_FAILED) return;
    baton_result result = baton_profile_flush(profile);
    if (result != BATON_OK) bt_lua_plan_ending(script, BT_SCRIPT_FAILED, baton_error_text());
}

void bt_lua_close_profile(bt_script *script) {
    baton_profile_destroy(script->profile.loaded);
    baton_schema_destroy(script->profile.schema);
}
