/* The functions of `net` that announce a session, and find those of others. */
#include "lua/discovery.h"

#include <stdio.h>

#include "lua/fill.h"
#include "lua/machine.h"
#include "lua/raise.h"

/* These two leave the option's value on the stack, which keeps a text alive. */

static const char *text_option(lua_State *lua, const char *option, const char *subject) {
    return lua_getfield(lua, 1, option) == LUA_TNIL ? NULL : bt_lua_to_text(lua, -1, subject);
}

static bool flag_option(lua_State *lua, const char *option, const char *subject, bool usual) {
    return lua_getfield(lua, 1, option) == LUA_TNIL ? usual : bt_lua_to_boolean(lua, -1, subject);
}

static void check_options(lua_State *lua, const char *subject, const char *const *names,
                          size_t count) {
    lua_settop(lua, 1);
    if (lua_isnil(lua, 1)) {
        lua_newtable(lua);
        lua_replace(lua, 1);
    }
    bt_lua_check_options(lua, 1, subject, names, count);
}

static int net_announce(lua_State *lua) {
    static const char *const names[] = {"name", "lan", "relay"};
    check_options(lua, "net.announce", BT_NAMES(names));
    baton_announcement announcement = {.size = sizeof announcement};
    announcement.name = text_option(lua, "name", "net.announce: name");
    announcement.relay = flag_option(lua, "relay", "net.announce: relay", false);
    announcement.lan = flag_option(lua, "lan", "net.announce: lan", !announcement.relay);
    baton_session *session = bt_lua_need_session(lua, "net.announce");
    bt_lua_check(lua, baton_announce(session, &announcement), "net.announce");
    return 0;
}

static int net_stop_announcing(lua_State *lua) {
    baton_session *session = bt_lua_need_session(lua, "net.stopAnnouncing");
    bt_lua_check(lua, baton_announce(session, NULL), "net.stopAnnouncing");
    return 0;
}

void bt_lua_update_browser(bt_script *script) {
    baton_browser *browser = script->browsing.browser;
    if (browser && baton_browser_update(browser) != BATON_OK) {
        bt_script_log(script, BATON_LOG_WARNING, baton_error_text());
    }
}

void bt_lua_stop_browsing(bt_script *script) {
    baton_browser_destroy(script->browsing.browser);
    baton_transport_close(script->browsing.transport);
    script->browsing = (bt_lua_browsing){0};
}

/* Returns NULL, or why not. */
static const char *start_browsing(bt_script *script, baton_browser_config *config,
                                  const char *relay) {
    const bt_script_hooks *hooks = &script->hooks;
    if (!hooks->open_browser) return "there is no network to browse here";
    const char *failure = hooks->open_browser(hooks->context, config->lan ? NULL : relay,
                                              &script->browsing.transport);
    if (failure) return failure;
    config->transport = script->browsing.transport;
    return baton_browser_create(config, &script->browsing.browser) ? baton_error_text() : NULL;
}

/* A port that cannot be had is no fault of the script's, so it is a state and not an error. */
static int net_browse(lua_State *lua) {
    static const char *const names[] = {"lan", "relay", "region"};
    bt_script *script = bt_script_of(lua);
    check_options(lua, "net.browse", BT_NAMES(names));
    (void)bt_lua_need_session(lua, "net.browse");
    baton_lobby_config lobby = {.size = sizeof lobby};
    lobby.relay = text_option(lua, "relay", "net.browse: relay");
    lobby.region = text_option(lua, "region", "net.browse: region");
    baton_browser_config config = {.size = sizeof config,
                                   .allocator = script->settings.allocator,
                                   .schema = script->schema,
                                   .lobby = lobby.relay ? &lobby : NULL,
                                   .lan = flag_option(lua, "lan", "net.browse: lan", !lobby.relay)};
    char relay[sizeof script->plan.address] = "";
    if (lobby.relay || !config.lan) {
        const baton_lobby_config *command = &script->lobby.command;
        if (command->relay && *command->relay) lobby.relay = command->relay;
        if (command->region) lobby.region = command->region;
        config.lobby = &lobby;
        bt_lua_check(lua, baton_find_relay(&lobby, NULL, relay, sizeof relay), "net.browse");
    }
    bt_lua_stop_browsing(script);
    const char *failure = start_browsing(script, &config, relay);
    if (failure) {
        (void)snprintf(script->browsing.failure, sizeof script->browsing.failure, "%s", failure);
    }
    return 0;
}

static int net_stop_browsing(lua_State *lua) {
    bt_lua_stop_browsing(bt_script_of(lua));
    return 0;
}

static int net_browse_state(lua_State *lua) {
    static const char *const names[] = {"searching", "ready", "failed"};
    const bt_lua_browsing *browsing = &bt_script_of(lua)->browsing;
    const char *sentence = browsing->failure;
    const char *name = *sentence ? "failed" : "none";
    if (browsing->browser) name = names[baton_browser_state_of(browsing->browser, &sentence)];
    lua_pushstring(lua, name);
    lua_pushstring(lua, sentence);
    return 2;
}

static void push_listing(lua_State *lua, const baton_listing *listing) {
    lua_createtable(lua, 0, 8);
    bt_lua_set_text(lua, "name", listing->name);
    bt_lua_set_text(lua, "address", listing->address);
    bt_lua_set_integer(lua, "players", listing->players);
    bt_lua_set_integer(lua, "maxPlayers", listing->max_players);
    bt_lua_set_number(lua, "pingMs", listing->ping_us / 1000.0);
    bt_lua_set_boolean(lua, "compatible", listing->build == BATON_BUILD_COMPATIBLE);
    bt_lua_set_boolean(lua, "needsPassword", listing->needs_password);
    bt_lua_set_boolean(lua, "lan", listing->on_lan);
}

static int net_sessions(lua_State *lua) {
    const bt_lua_browsing *browsing = &bt_script_of(lua)->browsing;
    baton_listing each = {.size = sizeof each};
    lua_newtable(lua);
    for (size_t i = 0; baton_browser_describe(browsing->browser, i, &each) == BATON_OK; i++) {
        push_listing(lua, &each);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void bt_lua_open_discovery(lua_State *lua) {
    static const luaL_Reg functions[] = {{"announce", net_announce},
                                         {"stopAnnouncing", net_stop_announcing},
                                         {"browse", net_browse},
                                         {"stopBrowsing", net_stop_browsing},
                                         {"browseState", net_browse_state},
                                         {"sessions", net_sessions},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
