/* net.configure. Ranges are checked here, where an error can still name its line. */
#include "lua/rules.h"

#include <math.h>
#include <string.h>

#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/wording.h"

/* A rule that is a uint32_t of baton_session_config. */
typedef struct whole_rule {
    const char *name;
    size_t offset;
    uint32_t least, most;
} whole_rule;

#define AT(member) offsetof(baton_session_config, member)

enum {
    MEBIBYTE = 1 << 20,
    MAX_SEATS = 1 << 20,
    MAX_REQUESTS_PER_S = 1000000,
    MIN_WAIT_MS = 50,
    HOUR_MS = 3600000
};

static const whole_rule whole_rules[] = {
    {"tickRate", AT(tick_rate_hz), 1, 1000},
    {"sendRate", AT(send_rate_hz), 1, 1000},
    {"maxPlayers", AT(max_players), 1, BATON_MAX_PLAYERS},
    {"maxSeats", AT(max_seats), 1, MAX_SEATS},
    {"maxEntities", AT(max_entities), 1, INT32_MAX},
    {"heirs", AT(heirs), 0, BATON_MAX_HEIRS},
    {"maxRequestBytes", AT(max_request_bytes), 1, MEBIBYTE},
    {"maxMessageBytes", AT(max_message_bytes), 1, MEBIBYTE},
    {"maxRequestsPerSecond", AT(max_requests_per_s), 1, MAX_REQUESTS_PER_S},
    {"holdMs", AT(hold_ms), MIN_WAIT_MS, HOUR_MS},
    {"takeoverMs", AT(takeover_ms), MIN_WAIT_MS, HOUR_MS},
    {"adriftMs", AT(adrift_ms), MIN_WAIT_MS, HOUR_MS},
    {"settleMs", AT(settle_ms), MIN_WAIT_MS, HOUR_MS},
    {"timeoutMs", AT(timeout_ms), MIN_WAIT_MS, HOUR_MS},
    {"regroupMs", AT(regroup_ms), MIN_WAIT_MS, HOUR_MS},
    {"gatesMs", AT(gates_ms), MIN_WAIT_MS, HOUR_MS},
    {"loadMs", AT(load_ms), MIN_WAIT_MS, HOUR_MS},
    {"interestBudget", AT(budget_bytes_per_s), 1, UINT32_MAX},
};

enum {
    WHOLE_RULE_COUNT = sizeof whole_rules / sizeof *whole_rules
};

/* Each of these takes the value on top of the stack. */

static void set_whole(lua_State *lua, const whole_rule *rule, const char *subject) {
    uint32_t value = bt_lua_to_count(lua, -1, subject, rule->least, rule->most);
    if (value == 0) value = BATON_NO_HEIRS; /* No other rule may be zero. */
    memcpy((char *)&bt_script_of(lua)->settings + rule->offset, &value, sizeof value);
}

static void set_interest(lua_State *lua, const char *subject) {
    double radius = bt_lua_to_number(lua, -1, subject);
    if (!(radius > 0)) bt_lua_raise_wanted(lua, -1, subject, "a distance above 0");
    bt_script_of(lua)->settings.interest_radius = isinf(radius) ? 0 : radius;
}

static void set_scene(lua_State *lua, const char *subject) {
    const char *scene = bt_lua_to_text(lua, -1, subject);
    if (strlen(scene) > BATON_MAX_SCENE_BYTES) {
        bt_lua_raise(lua, "%s may be up to %d bytes", subject, BATON_MAX_SCENE_BYTES);
    }
    bt_script_of(lua)->settings.scene = bt_lua_keep_text(lua, scene);
}

static void set_heir_policy(lua_State *lua, const char *subject) {
    static const char *const names[] = {"anyPlayer", "chosen"};
    size_t choice = bt_lua_to_choice(lua, -1, subject, "policy", BT_NAMES(names));
    bt_script_of(lua)->settings.heir_policy = choice ? BATON_HEIRS_CHOSEN : BATON_HEIRS_ANY_PLAYER;
}

static void set_gates(lua_State *lua, const char *subject) {
    bt_script *script = bt_script_of(lua);
    int gates = lua_gettop(lua);
    if (!lua_istable(lua, gates)) bt_lua_raise_wanted(lua, gates, subject, "an array of names");
    lua_Integer count = bt_lua_push_keys(lua, gates);
    if (count > BATON_MAX_GATES) {
        bt_lua_raise(lua, "%s may have up to %d names", subject, BATON_MAX_GATES);
    }
    script->gate_count = 0;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, gates, i);
        const char *name = bt_lua_to_name(lua, -1, "net.configure: a gate's name");
        script->gates[i - 1] = bt_lua_keep_text(lua, name);
        script->gate_count++;
        lua_pop(lua, 1);
    }
}

static void set_max_instructions(lua_State *lua, const char *subject) {
    const lua_Integer least = 100000;
    lua_Integer most = bt_lua_to_integer(lua, -1, subject);
    if (most < least) bt_lua_raise(lua, "%s must be at least %I, not %I", subject, least, most);
    bt_guard *guard = &bt_script_of(lua)->guard;
    guard->max_instructions = guard->budget = most;
}

static void accept_only_false(lua_State *lua, const char *subject) {
    if (bt_lua_to_boolean(lua, -1, subject)) bt_lua_raise_missing(lua, subject);
}

static void accept_only_zero(lua_State *lua, const char *subject) {
    if (bt_lua_to_integer(lua, -1, subject) != 0) bt_lua_raise_missing(lua, subject);
}

static void accept_only_empty(lua_State *lua, const char *subject) {
    if (!lua_istable(lua, -1) || bt_lua_push_keys(lua, -1) > 0) bt_lua_raise_missing(lua, subject);
}

static const struct {
    const char *name;
    void (*set)(lua_State *lua, const char *subject);
} other_rules[] = {
    {"interest", set_interest},
    {"scene", set_scene},
    {"heirPolicy", set_heir_policy},
    {"gates", set_gates},
    {"maxInstructions", set_max_instructions},
    {"requireIdentity", accept_only_false},
    {"inputDelay", accept_only_zero},
    {"allow", bt_lua_raise_missing},
    {"deny", accept_only_empty},
};

enum {
    RULE_COUNT = WHOLE_RULE_COUNT + sizeof other_rules / sizeof *other_rules
};

static int net_configure(lua_State *lua) {
    bt_lua_check_declaring(lua, "net.configure");
    const char *names[RULE_COUNT];
    for (size_t i = 0; i < RULE_COUNT; i++) {
        names[i] =
            i < WHOLE_RULE_COUNT ? whole_rules[i].name : other_rules[i - WHOLE_RULE_COUNT].name;
    }
    bt_lua_check_options(lua, 1, "net.configure", BT_NAMES(names));
    bt_script_of(lua)->configured_at = bt_lua_keep_text(lua, bt_lua_push_place(lua));
    for (size_t i = 0; i < RULE_COUNT; i++) {
        lua_settop(lua, 1);
        if (lua_getfield(lua, 1, names[i]) == LUA_TNIL) continue;
        const char *subject = lua_pushfstring(lua, "net.configure: %s", names[i]);
        lua_insert(lua, -2);
        if (i < WHOLE_RULE_COUNT) {
            set_whole(lua, &whole_rules[i], subject);
        } else {
            other_rules[i - WHOLE_RULE_COUNT].set(lua, subject);
        }
    }
    return 0;
}

void bt_lua_open_configure(lua_State *lua) {
    lua_pushcfunction(lua, net_configure);
    lua_setfield(lua, -2, "configure");
}

void bt_lua_settle_rules(lua_State *lua, const baton_session_config *overrides) {
    baton_session_config *rules = &bt_script_of(lua)->settings;
    for (size_t i = 0; i < WHOLE_RULE_COUNT; i++) {
        uint32_t value = 0;
        memcpy(&value, (const char *)overrides + whole_rules[i].offset, sizeof value);
        if (value) memcpy((char *)rules + whole_rules[i].offset, &value, sizeof value);
    }
    if (overrides->interest_radius != 0) rules->interest_radius = overrides->interest_radius;
    if (overrides->heir_policy) rules->heir_policy = overrides->heir_policy;
    if (overrides->scene) rules->scene = bt_lua_keep_text(lua, overrides->scene);

    const bt_script *script = bt_script_of(lua);
    if (baton_complete_rules(rules) == BATON_OK || script->plan.ending) return;
    bt_lua_raise(lua, "%snet.configure: %s", script->configured_at ? script->configured_at : "",
                 bt_lua_push_library_error(lua));
}
