/* net.configure. Ranges are checked here, where an error can still name its line. */
#include "lua/rules.h"

#include <math.h>
#include <string.h>

#include "lua/door.h"
#include "lua/machine.h"
#include "lua/net.h"
#include "lua/order.h"
#include "lua/raise.h"
#include "lua/wording.h"

/* A rule that is a uint32_t of baton_session_config. */
typedef struct whole_rule {
    const char *name, *member;
    size_t offset;
} whole_rule;

#define AT(member) #member, offsetof(baton_session_config, member)

static const whole_rule whole_rules[] = {
    {"tickRate", AT(tick_rate_hz)},
    {"sendRate", AT(send_rate_hz)},
    {"maxPlayers", AT(max_players)},
    {"maxSeats", AT(max_seats)},
    {"maxEntities", AT(max_entities)},
    {"heirs", AT(heirs)},
    {"maxRequestBytes", AT(max_request_bytes)},
    {"maxMessageBytes", AT(max_message_bytes)},
    {"maxTransferBytes", AT(max_transfer_bytes)},
    {"maxRequestsPerSecond", AT(max_requests_per_s)},
    {"holdMs", AT(hold_ms)},
    {"takeoverMs", AT(takeover_ms)},
    {"adriftMs", AT(adrift_ms)},
    {"settleMs", AT(settle_ms)},
    {"timeoutMs", AT(timeout_ms)},
    {"regroupMs", AT(regroup_ms)},
    {"gatesMs", AT(gates_ms)},
    {"loadMs", AT(load_ms)},
    {"interestBudget", AT(budget_bytes_per_s)},
};

enum {
    WHOLE_RULE_COUNT = sizeof whole_rules / sizeof *whole_rules
};

/* Each of these takes the value on top of the stack. */

static void set_whole(lua_State *lua, const whole_rule *rule, const char *subject) {
    uint32_t least = 0;
    uint32_t most = 0;
    bt_lua_check(lua, baton_rule_range(rule->member, &least, &most), subject);
    /* In the config, zero means the default. Only `heirs` has another way to say none. */
    if (least == 0 && rule->offset != offsetof(baton_session_config, heirs)) least = 1;
    uint32_t value = bt_lua_to_count(lua, -1, subject, least, most);
    if (value == 0) value = BATON_NO_HEIRS;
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

static void set_input_delay(lua_State *lua, const char *subject) {
    uint32_t ticks = bt_lua_to_count(lua, -1, subject, 0, BATON_MAX_INPUT_DELAY);
    bt_script_of(lua)->play.config.input_delay = ticks ? ticks : BATON_NO_INPUT_DELAY;
}

static void set_audit(lua_State *lua, const char *subject) {
    bt_script_of(lua)->play.config.no_audit = !bt_lua_to_boolean(lua, -1, subject);
}

static void set_rewind(lua_State *lua, const char *subject) {
    bt_lua_play *play = &bt_script_of(lua)->play;
    play->config.rewind = bt_lua_to_boolean(lua, -1, subject);
    play->wanted = play->wanted || play->config.rewind;
}

static void set_rewind_ms(lua_State *lua, const char *subject) {
    bt_script_of(lua)->play.config.rewind_ms =
        bt_lua_to_count(lua, -1, subject, 1, BATON_MAX_REWIND_MS);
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
    {"requireIdentity", bt_lua_set_require_identity},
    {"issuers", bt_lua_set_issuers},
    {"audiences", bt_lua_set_audiences},
    {"inputDelay", set_input_delay},
    {"audit", set_audit},
    {"rewind", set_rewind},
    {"rewindMs", set_rewind_ms},
    {"allow", bt_lua_set_allow},
    {"deny", bt_lua_set_deny},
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
        const char *subject = bt_lua_push_option(lua, 1, "net.configure", names[i]);
        if (!subject) continue;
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
