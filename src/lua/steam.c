/* The functions of `net` for Steam. A script is the same with Steam or without, so none of them
 * raises for the lack of it. */
#include "lua/steam.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lua/events.h"
#include "lua/fill.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/raise.h"

static int push_absence(lua_State *lua) {
    const char *absence = bt_script_of(lua)->steam.lent.absence;
    return bt_lua_push_failure(lua, absence ? absence : "the game was not started with --steam.");
}

static int net_steam_options(lua_State *lua) {
    static const char *const names[] = {"lobby"};
    static const char *const kinds[] = {BT_SCRIPT_STEAM_LOBBIES};
    static const char label[] = "net.steamOptions";
    bt_script_steam *lent = &bt_script_of(lua)->steam.lent;
    bt_lua_check_options(lua, 1, label, BT_NAMES(names));
    const char *subject = bt_lua_push_option(lua, 1, label, "lobby");
    if (!subject) return 0;
    size_t kind = bt_lua_to_choice(lua, lua_gettop(lua), subject, "lobby", BT_NAMES(kinds));
    if (!lent->lobby_is_fixed) lent->lobby = (baton_steam_visibility)kind;
    return 0;
}

#ifdef BATON_HAS_STEAM

static const char id_prefix[] = "steam:";

static uint64_t to_user(lua_State *lua, const char *subject) {
    const char *text = bt_lua_to_text(lua, 1, subject);
    size_t skipped = strncmp(text, id_prefix, strlen(id_prefix)) == 0 ? strlen(id_prefix) : 0;
    const char *digits = text + skipped;
    uint64_t user = digits[strspn(digits, "0123456789")] ? 0 : strtoull(digits, NULL, 10);
    if (!user) bt_lua_raise_wanted(lua, 1, subject, "a Steam id, such as \"steam:7656...\"");
    return user;
}

static int push_outcome(lua_State *lua, baton_result result) {
    if (result != BATON_OK) return bt_lua_push_failure(lua, baton_error_text());
    lua_pushboolean(lua, true);
    return 1;
}

static int net_steam(lua_State *lua) {
    const baton_steam *steam = bt_script_of(lua)->steam.lent.steam;
    if (!steam) return push_absence(lua);
    baton_steam_info info = {.size = sizeof info};
    bt_lua_check(lua, baton_steam_get_info(steam, &info), "net.steam");
    lua_newtable(lua);
    bt_lua_set_text(lua, "id", info.identity);
    bt_lua_set_text(lua, "name", info.name);
    bt_lua_set_text(lua, "address", info.address);
    bt_lua_set_integer(lua, "app", info.app);
    bt_lua_set_boolean(lua, "online", info.logged_on);
    bt_lua_set_boolean(lua, "inLobby", info.lobby != 0);
    bt_lua_set_boolean(lua, "ownsLobby", info.lobby_owner == info.user);
    return 1;
}

static int net_steam_invite(lua_State *lua) {
    baton_steam *steam = bt_script_of(lua)->steam.lent.steam;
    uint64_t user = lua_isnoneornil(lua, 1) ? 0 : to_user(lua, "net.steamInvite: the friend");
    return steam ? push_outcome(lua, baton_steam_invite(steam, user)) : push_absence(lua);
}

static int net_steam_presence(lua_State *lua) {
    baton_steam *steam = bt_script_of(lua)->steam.lent.steam;
    const char *key = bt_lua_to_text(lua, 1, "net.steamPresence: the key");
    const char *value = bt_lua_to_optional_text(lua, 2, "net.steamPresence: the value");
    if (!steam) return push_absence(lua);
    return push_outcome(lua, baton_steam_set_presence(steam, key, value));
}

void bt_lua_give_steam_stats(const bt_script *script, baton_profile *profile) {
    baton_steam *steam = script->steam.lent.steam;
    const baton_stats_platform *platform;
    if (steam && baton_steam_stats(steam, &platform) == BATON_OK) {
        (void)baton_profile_set_platform(profile, platform);
    }
}

static void attach(bt_script *script) {
    bt_lua_steam *steam = &script->steam;
    const bt_stage *stage = &script->stage;
    baton_address address;
    baton_transport_address(stage->transport, &address);
    if (stage->offline || address.family != BATON_FAMILY_STEAM ||
        stage->number == steam->attached_stage) {
        return;
    }
    steam->attached_stage = stage->number;
    uint32_t most = script->settings.max_players;
    baton_steam_lobby_config lobby = {
        .size = sizeof lobby,
        .visibility = steam->lent.lobby,
        .max_members = most < BATON_STEAM_MAX_LOBBY_MEMBERS ? most : BATON_STEAM_MAX_LOBBY_MEMBERS};
    if (baton_steam_attach(steam->lent.steam, stage->session, &lobby) != BATON_OK) {
        bt_lua_plan_ending(script, BT_SCRIPT_FAILED, baton_error_text());
    }
}

static void push_user(lua_State *lua, uint64_t user) {
    char text[BATON_ADDRESS_TEXT_BYTES];
    (void)snprintf(text, sizeof text, "%s%llu", id_prefix, (unsigned long long)user);
    lua_pushstring(lua, user ? text : NULL);
}

/* A script with no handler for it joins at once. */
static void run_join_request(lua_State *lua, const baton_steam_news *news) {
    bt_lua_push_kept(lua, &bt_script_of(lua)->event_handlers, NULL);
    if (lua_getfield(lua, -1, "steamJoin") == LUA_TNIL) {
        lua_pushcfunction(lua, bt_lua_net_join);
        lua_pushstring(lua, news->text);
        lua_call(lua, 1, 0);
        return;
    }
    lua_pushstring(lua, news->text);
    push_user(lua, news->user);
    bt_lua_run_named(lua, "steamJoin", 2);
}

static int run_news(lua_State *lua) {
    static const char *const kinds[] = {
        [BATON_STEAM_LOBBY_OPEN] = "lobbyOpen",   [BATON_STEAM_LOBBY_LOST] = "lobbyLost",
        [BATON_STEAM_LOGGED_OFF] = "offline",     [BATON_STEAM_LOGGED_ON] = "online",
        [BATON_STEAM_PEER_FAILED] = "peerFailed", [BATON_STEAM_STATS_FAILED] = "statsFailed"};
    const baton_steam_news *news = lua_touserdata(lua, 1);
    if (news->kind == BATON_STEAM_JOIN_REQUESTED) {
        run_join_request(lua, news);
    } else {
        lua_pushstring(lua, kinds[news->kind]);
        lua_pushstring(lua, news->text);
        push_user(lua, news->user);
        bt_lua_run_named(lua, "steamNews", 3);
    }
    return 0;
}

void bt_lua_update_steam(bt_script *script) {
    baton_steam *steam = script->steam.lent.steam;
    if (!steam) return;
    attach(script);
    for (baton_steam_news news; !script->plan.ending && baton_steam_poll(steam, &news);) {
        lua_pushcfunction(script->lua, run_news);
        lua_pushlightuserdata(script->lua, &news);
        bt_lua_call_handler(script->lua, 1);
    }
}

#else

static int net_steam(lua_State *lua) {
    return push_absence(lua);
}

static int net_steam_invite(lua_State *lua) {
    return push_absence(lua);
}

static int net_steam_presence(lua_State *lua) {
    return push_absence(lua);
}

void bt_lua_give_steam_stats(const bt_script *script, baton_profile *profile) {
    (void)script, (void)profile;
}

void bt_lua_update_steam(bt_script *script) {
    (void)script;
}

#endif

void bt_lua_open_steam(lua_State *lua, const bt_script_config *config) {
    static const luaL_Reg functions[] = {{"steam", net_steam},
                                         {"steamOptions", net_steam_options},
                                         {"steamInvite", net_steam_invite},
                                         {"steamPresence", net_steam_presence},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
    bt_script_steam *lent = &bt_script_of(lua)->steam.lent;
    *lent = config->steam;
    lent->absence = bt_lua_keep_text(lua, lent->absence);
}
