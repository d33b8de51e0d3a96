/* net.stats, net.achievements and net.unlocks, and what a script does with them. They may come in
 * any order, so each is checked where it stands, and kept until the profile is loaded. */
#include <baton/flow.h>
#include <baton/stats.h>

#include "lua/field_spec.h"
#include "lua/machine.h"
#include "lua/order.h"
#include "lua/raise.h"

/* In the order in which the library needs them. */
typedef enum entry_kind {
    STAT,
    ACHIEVEMENT,
    UNLOCK
} entry_kind;

static const char *const declarers[] = {"net.stats", "net.achievements", "net.unlocks"};

typedef struct entry {
    entry_kind kind;
    const char *place;
    baton_stat_config stat;
    const char *events[BATON_MAX_STAT_EVENTS];
    baton_unlock_config award;
} entry;

static const char *name_option(lua_State *lua, int options, const char *label, const char *key) {
    const char *subject = bt_lua_push_option(lua, options, label, key);
    return subject ? bt_lua_keep_text(lua, bt_lua_to_name(lua, -1, subject)) : NULL;
}

static void read_events(lua_State *lua, const char *subject, entry *made) {
    lua_Unsigned count = lua_istable(lua, -1) ? lua_rawlen(lua, -1) : 0;
    if (count == 0 || count > BATON_MAX_STAT_EVENTS) {
        bt_lua_raise_wanted(lua, -1, subject, "an array of 1 to 16 names");
    }
    for (lua_Unsigned i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        made->events[i] = bt_lua_keep_text(lua, bt_lua_to_name(lua, -1, subject));
        lua_pop(lua, 1);
    }
    made->stat.events = made->events;
    made->stat.event_count = count;
}

static void read_stat(lua_State *lua, int options, const char *name, entry *made) {
    static const char *const names[] = {"events", "lifetime", "largest"};
    bt_lua_check_options(lua, options, name, BT_NAMES(names));
    made->stat = (baton_stat_config){.size = sizeof made->stat, .name = name};
    const char *subject = bt_lua_push_option(lua, options, name, "events");
    if (subject) read_events(lua, subject, made);
    if (bt_lua_push_option(lua, options, name, "lifetime")) {
        made->stat.lifetime = bt_lua_to_lifetime(lua, -1, name);
    }
    subject = bt_lua_push_option(lua, options, name, "largest");
    if (subject) made->stat.largest = bt_lua_to_boolean(lua, -1, subject);
}

static void read_award(lua_State *lua, int options, const char *name, entry *made) {
    static const char *const names[] = {"stat", "threshold", "achievement", "tag"};
    bt_lua_check_options(lua, options, name, names, made->kind == UNLOCK ? 4 : 2);
    made->award = (baton_unlock_config){.size = sizeof made->award, .name = name};
    made->award.stat = name_option(lua, options, name, "stat");
    made->award.achievement = name_option(lua, options, name, "achievement");
    made->award.tag = name_option(lua, options, name, "tag");
    const char *subject = bt_lua_push_option(lua, options, name, "threshold");
    if (!subject) return;
    made->award.threshold = bt_lua_to_integer(lua, -1, subject);
    if (made->award.threshold < 1) bt_lua_raise_wanted(lua, -1, subject, "at least 1");
}

static int declare(lua_State *lua, entry_kind kind) {
    const char *subject = declarers[kind];
    bt_lua_declare_in_profile(lua, subject);
    if (!lua_istable(lua, 1)) bt_lua_raise_wanted(lua, 1, subject, "given a table, by name");
    lua_settop(lua, 1);
    lua_Integer count = bt_lua_push_keys(lua, 1);
    const char *place = bt_lua_keep_text(lua, bt_lua_push_place(lua));
    bt_lua_push_kept(lua, &bt_script_of(lua)->profile.awards, NULL);
    int entries = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        entry *made = lua_newuserdatauv(lua, sizeof *made, 0);
        *made = (entry){.kind = kind, .place = place};
        bt_lua_push_entry(lua, 1, 2, i);
        const char *name = bt_lua_keep_text(lua, bt_lua_to_name(lua, -2, subject));
        (kind == STAT ? read_stat : read_award)(lua, entries + 3, name, made);
        lua_settop(lua, entries + 1);
        lua_rawseti(lua, entries, (lua_Integer)lua_rawlen(lua, entries) + 1);
    }
    return 0;
}

static baton_result add_entry(baton_profile *profile, const entry *each) {
    if (each->kind == STAT) return baton_profile_add_stat(profile, &each->stat);
    if (each->kind == UNLOCK) return baton_profile_add_unlock(profile, &each->award);
    baton_achievement_config config = {sizeof config, each->award.name, each->award.stat,
                                       each->award.threshold};
    return baton_profile_add_achievement(profile, &config);
}

void bt_lua_add_stats(lua_State *lua, baton_profile *profile) {
    bt_lua_push_kept(lua, &bt_script_of(lua)->profile.awards, NULL);
    for (entry_kind kind = STAT; kind <= UNLOCK; kind++) {
        for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(lua, -1); i++) {
            lua_rawgeti(lua, -1, i);
            const entry *each = lua_touserdata(lua, -1);
            if (each->kind == kind && add_entry(profile, each) != BATON_OK) {
                lua_pushfstring(lua, "%s%s: %s", each->place, declarers[kind], baton_error_text());
                lua_error(lua);
            }
            lua_pop(lua, 1);
        }
    }
    lua_pop(lua, 1);
}

static int net_stats(lua_State *lua) {
    return declare(lua, STAT);
}

static int net_achievements(lua_State *lua) {
    return declare(lua, ACHIEVEMENT);
}

static int net_unlocks(lua_State *lua) {
    return declare(lua, UNLOCK);
}

static lua_Integer to_amount(lua_State *lua, const char *subject) {
    return lua_isnoneornil(lua, 2) ? 1 : bt_lua_to_integer(lua, 2, subject);
}

static int net_record(lua_State *lua) {
    const char *event = bt_lua_to_name(lua, 1, "net.record: the event");
    lua_Integer amount = to_amount(lua, "net.record: the amount");
    baton_profile *profile = bt_lua_need_profile(lua, "net.record");
    bt_lua_check(lua, baton_profile_record(profile, event, amount), "net.record");
    return 0;
}

static int net_tally(lua_State *lua) {
    const char *event = bt_lua_to_name(lua, 1, "net.tally: the event");
    lua_Integer amount = to_amount(lua, "net.tally: the amount");
    baton_session *session = bt_lua_need_session(lua, "net.tally");
    bt_lua_check(lua, baton_tally(session, event, amount), "net.tally");
    return 0;
}

static int net_tag(lua_State *lua) {
    const char *tag = bt_lua_to_name(lua, 1, "net.tag: the tag");
    bt_lua_check(lua, baton_profile_tag(bt_lua_need_profile(lua, "net.tag"), tag), "net.tag");
    return 0;
}

static int net_stat(lua_State *lua) {
    const char *name = bt_lua_to_name(lua, 1, "net.stat: the name");
    int64_t value = 0;
    baton_result result =
        baton_profile_get_stat(bt_lua_need_profile(lua, "net.stat"), name, &value);
    if (result == BATON_ERROR_DATA) {
        lua_pushnil(lua);
        return 1;
    }
    bt_lua_check(lua, result, "net.stat");
    lua_pushinteger(lua, value);
    return 1;
}

static int push_earned(lua_State *lua, const char *subject,
                       baton_result (*ask)(const baton_profile *, const char *, bool *)) {
    const char *name = bt_lua_to_name(lua, 1, subject);
    bool earned = false;
    bt_lua_check(lua, ask(bt_lua_need_profile(lua, subject), name, &earned), subject);
    lua_pushboolean(lua, earned);
    return 1;
}

static int net_has_achieved(lua_State *lua) {
    return push_earned(lua, "net.hasAchieved", baton_profile_has_achieved);
}

static int net_has_unlocked(lua_State *lua) {
    return push_earned(lua, "net.hasUnlocked", baton_profile_has_unlocked);
}

void bt_lua_open_stats(lua_State *lua) {
    static const luaL_Reg functions[] = {{"stats", net_stats},
                                         {"achievements", net_achievements},
                                         {"unlocks", net_unlocks},
                                         {"record", net_record},
                                         {"tally", net_tally},
                                         {"tag", net_tag},
                                         {"stat", net_stat},
                                         {"hasAchieved", net_has_achieved},
                                         {"hasUnlocked", net_has_unlocked},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
