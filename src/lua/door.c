/* The door's settings. A list is checked as it is given, where an error can still name its line. */
#include "lua/door.h"

#include <stdio.h>
#include <string.h>

#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/standard.h"

typedef baton_result (*text_check)(const char *text);

static baton_door_config *config_of(lua_State *lua) {
    return &bt_script_of(lua)->door.config;
}

/* Never NULL, since an empty allow list is not the same as none. */
static const char **keep_array(lua_State *lua, size_t count) {
    const char **array = lua_newuserdatauv(lua, (count + 1) * sizeof *array, 0);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    return array;
}

/* Takes an array of strings, or one string. */
static const char *const *to_list(lua_State *lua, const char *subject, text_check check,
                                  size_t most, size_t *count) {
    if (lua_type(lua, -1) == LUA_TSTRING) {
        lua_createtable(lua, 1, 0);
        lua_insert(lua, -2);
        lua_rawseti(lua, -2, 1);
    }
    int table = lua_gettop(lua);
    if (!lua_istable(lua, table)) bt_lua_raise_wanted(lua, table, subject, "an array of strings");
    size_t length = (size_t)bt_lua_push_keys(lua, table);
    if (length != lua_rawlen(lua, table)) {
        bt_lua_raise(lua, "%s must be an array, such as { \"a\", \"b\" }", subject);
    }
    if (length > most) bt_lua_raise(lua, "%s may have up to %d entries", subject, (int)most);
    const char **list = keep_array(lua, length);
    for (size_t i = 0; i < length; i++) {
        lua_rawgeti(lua, table, (lua_Integer)i + 1);
        const char *entry = lua_pushfstring(lua, "%s[%d]", subject, (int)i + 1);
        const char *text = bt_lua_to_text(lua, -2, entry);
        bt_lua_check(lua, check(text), entry);
        list[i] = bt_lua_keep_text(lua, text);
        lua_pop(lua, 2);
    }
    *count = length;
    return list;
}

void bt_lua_set_require_identity(lua_State *lua, const char *subject) {
    config_of(lua)->require_identity = bt_lua_to_boolean(lua, -1, subject);
}

void bt_lua_set_issuers(lua_State *lua, const char *subject) {
    baton_door_config *door = config_of(lua);
    door->issuers = to_list(lua, subject, baton_check_key, BATON_MAX_ISSUERS, &door->issuer_count);
}

void bt_lua_set_audiences(lua_State *lua, const char *subject) {
    baton_door_config *door = config_of(lua);
    door->audiences =
        to_list(lua, subject, baton_check_id, BATON_MAX_AUDIENCES, &door->audience_count);
}

void bt_lua_set_allow(lua_State *lua, const char *subject) {
    baton_door_config *door = config_of(lua);
    door->allow = to_list(lua, subject, baton_check_id, BATON_MAX_LISTED, &door->allow_count);
}

void bt_lua_set_deny(lua_State *lua, const char *subject) {
    baton_door_config *door = config_of(lua);
    door->deny = to_list(lua, subject, baton_check_id, BATON_MAX_LISTED, &door->deny_count);
}

/* Puts copies of `more`, unless that is NULL, after the first `kept` of the list. */
static void override(lua_State *lua, const char *const **list, size_t *count, size_t kept,
                     const char *const *more, size_t more_count) {
    if (!more) return;
    const char **joined = keep_array(lua, kept + more_count);
    for (size_t i = 0; i < kept + more_count; i++) {
        joined[i] = i < kept ? (*list)[i] : bt_lua_keep_text(lua, more[i - kept]);
    }
    *list = joined;
    *count = kept + more_count;
}

void bt_lua_settle_door(lua_State *lua, const bt_script_config *config) {
    bt_script *script = bt_script_of(lua);
    bt_lua_door *door = &script->door;
    baton_door_config *ours = &door->config;
    const baton_session_config *session = &config->session;
    if (session->claim) (void)snprintf(door->claim, sizeof door->claim, "%s", session->claim);
    if (session->password) {
        (void)snprintf(door->password, sizeof door->password, "%s", session->password);
        memcpy(door->offered_password, door->password, sizeof door->password);
    }
    script->settings.password = door->password;
    const baton_door_config *theirs = session->door;
    if (theirs) {
        override(lua, &ours->issuers, &ours->issuer_count, 0, theirs->issuers,
                 theirs->issuer_count);
        override(lua, &ours->audiences, &ours->audience_count, 0, theirs->audiences,
                 theirs->audience_count);
        override(lua, &ours->allow, &ours->allow_count, 0, theirs->allow, theirs->allow_count);
        override(lua, &ours->deny, &ours->deny_count, ours->deny_count, theirs->deny,
                 theirs->deny_count);
        ours->require_identity |= theirs->require_identity;
    }
    if (!config->lets_anyone_in) return;
    ours->require_identity = 0;
    ours->allow_count = 0;
    ours->allow = NULL;
}

void bt_lua_copy_text(lua_State *lua, int index, const char *subject, char *to, size_t capacity) {
    const char *text = lua_isnoneornil(lua, index) ? "" : bt_lua_to_text(lua, index, subject);
    if (strlen(text) >= capacity) {
        bt_lua_raise(lua, "%s may be up to %d bytes", subject, (int)capacity - 1);
    }
    memcpy(to, text, strlen(text) + 1);
}

void bt_lua_take_credentials(lua_State *lua, int options) {
    bt_lua_door *door = &bt_script_of(lua)->door;
    if (lua_isnoneornil(lua, options)) return;
    if (lua_getfield(lua, options, "password") != LUA_TNIL) {
        bt_lua_copy_text(lua, -1, "the password", door->offered_password,
                         sizeof door->offered_password);
        bt_lua_hide_secret(bt_script_of(lua), door->offered_password);
    }
    if (lua_getfield(lua, options, "claim") != LUA_TNIL) {
        bt_lua_copy_text(lua, -1, "the claim", door->claim, sizeof door->claim);
    }
    lua_pop(lua, 2);
}

void bt_lua_door_for_session(const bt_script *script, bool joining, baton_door_config *door,
                             baton_session_config *config) {
    *door = script->door.config;
    door->size = sizeof *door;
    door->unix_time_s = bt_lua_unix_time_s(script);
    config->door = door;
    config->claim = script->door.claim;
    config->password = joining ? script->door.offered_password : script->door.password;
}
