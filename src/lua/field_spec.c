/* A field's options, as a baton_field_config. The schema judges whether they fit together. */
#include "lua/field_spec.h"

#include <math.h>

#include "lua/order.h"
#include "lua/raise.h"
#include "lua/value.h"

typedef struct reading {
    lua_State *lua;
    int table;
    const char *label;
    baton_field_config *config;
} reading;

static const char *option(const reading *from, const char *name) {
    return bt_lua_push_option(from->lua, from->table, from->label, name);
}

static baton_kind to_kind(lua_State *lua, int index, const char *label) {
    const char *names[BATON_KIND_MAP];
    for (int i = 0; i < BATON_KIND_MAP; i++) names[i] = baton_kind_name((baton_kind)(i + 1));
    return (baton_kind)(bt_lua_to_choice(lua, index, label, "kind", BT_NAMES(names)) + 1);
}

baton_lifetime bt_lua_to_lifetime(lua_State *lua, int index, const char *label) {
    static const char *const names[] = {"scene", "run", "session", "permanent"};
    baton_lifetime lifetime = BATON_LIFETIME_DEFAULT;
    if (lua_type(lua, index) == LUA_TSTRING &&
        baton_lifetime_parse(bt_lua_to_text(lua, index, label), &lifetime) == BATON_OK) {
        return lifetime;
    }
    return (baton_lifetime)(bt_lua_to_choice(lua, index, label, "lifetime", BT_NAMES(names)) + 1);
}

static void check_option_names(const reading *from) {
    static const char *const names[] = {
        "audience", "writer", "lifetime", "default",    "min",      "max",        "precision",
        "position", "bits",   "values",   "of",         "key",      "capacity",   "maxBytes",
        "rotation", "group",  "parent",   "attachment", "teleport", "controller", "merge"};
    lua_Integer count = bt_lua_push_keys(from->lua, from->table);
    for (lua_Integer i = 2; i <= count; i++) { /* The first key is the kind's. */
        lua_rawgeti(from->lua, -1, i);
        if (lua_isinteger(from->lua, -1)) {
            bt_lua_raise(from->lua, "%s: every option needs a name, as in { \"int\", default = 3 }",
                         from->label);
        }
        bt_lua_to_choice(from->lua, -1, from->label, "option", BT_NAMES(names));
        lua_pop(from->lua, 1);
    }
}

static void read_access(const reading *from) {
    static const char *const audiences[] = {"everyone", "owner", "group", "host"};
    static const char *const writers[] = {"host", "owner"};
    lua_State *lua = from->lua;
    if (option(from, "audience")) {
        from->config->audience =
            (baton_audience)bt_lua_to_choice(lua, -1, from->label, "audience", BT_NAMES(audiences));
    }
    if (option(from, "writer")) {
        from->config->writer =
            (baton_writer)bt_lua_to_choice(lua, -1, from->label, "writer", BT_NAMES(writers));
    }
    if (option(from, "lifetime")) from->config->lifetime = bt_lua_to_lifetime(lua, -1, from->label);
}

static int64_t integer_bound(const reading *from, const char *name, int64_t none) {
    const char *subject = option(from, name);
    if (!subject) return none;
    double bound = bt_lua_to_number(from->lua, -1, subject);
    if (isinf(bound)) return bound < 0 ? INT64_MIN : INT64_MAX;
    return bt_lua_to_integer(from->lua, -1, subject);
}

static double float_bound(const reading *from, const char *name, double none) {
    const char *subject = option(from, name);
    return subject ? bt_lua_to_number(from->lua, -1, subject) : none;
}

static void read_range(const reading *from) {
    baton_field_config *config = from->config;
    if (!option(from, "min") && !option(from, "max")) return;
    if (config->kind == BATON_KIND_INT) {
        config->int_min = integer_bound(from, "min", INT64_MIN);
        config->int_max = integer_bound(from, "max", INT64_MAX);
    } else {
        config->min = float_bound(from, "min", -INFINITY);
        config->max = float_bound(from, "max", INFINITY);
    }
    /* The schema would take this for no range at all. */
    if (!config->int_min && !config->int_max && config->min == 0 && config->max == 0) {
        bt_lua_raise(from->lua, "%s: min and max are both 0, which leaves one value", from->label);
    }
}

static uint32_t count_option(const reading *from, const char *name) {
    const char *subject = option(from, name);
    return subject ? bt_lua_to_count(from->lua, -1, subject, 1, UINT32_MAX) : 0;
}

static bool flag_option(const reading *from, const char *name) {
    const char *subject = option(from, name);
    return subject && bt_lua_to_boolean(from->lua, -1, subject);
}

static void read_purpose(const reading *from) {
    from->config->position = flag_option(from, "position");
    from->config->rotation = flag_option(from, "rotation");
    from->config->teleport = flag_option(from, "teleport");
    from->config->controller = flag_option(from, "controller");
    from->config->group = flag_option(from, "group");
    from->config->parent = flag_option(from, "parent");
    from->config->attachment = flag_option(from, "attachment");
}

static void read_coding(const reading *from) {
    baton_field_config *config = from->config;
    const char *subject = option(from, "precision");
    if (subject) config->precision = bt_lua_to_number(from->lua, -1, subject);
    subject = option(from, "key");
    if (subject) config->key = to_kind(from->lua, -1, subject);
    config->bits = count_option(from, "bits");
    config->capacity = count_option(from, "capacity");
    config->max_bytes = count_option(from, "maxBytes");
}

static void read_enum_names(const reading *from) {
    lua_State *lua = from->lua;
    const char *subject = option(from, "values");
    if (!subject) return;
    if (!lua_istable(lua, -1)) bt_lua_raise_wanted(lua, -1, subject, "an array of names");
    int values = lua_gettop(lua);
    lua_Integer count = bt_lua_push_keys(lua, values);
    const char **names = lua_newuserdatauv(lua, (size_t)count * sizeof *names, 0);
    for (lua_Integer i = 0; i < count; i++) {
        if (lua_rawgeti(lua, values, i + 1) != LUA_TSTRING) {
            bt_lua_raise(lua, "%s must be an array of names, as in { \"open\", \"shut\" }",
                         subject);
        }
        names[i] = bt_lua_to_text(lua, -1, subject);
        lua_rawseti(lua, -3, i + 1); /* The array of keys, which no script has, keeps it alive. */
    }
    from->config->enum_names = names;
    from->config->enum_count = (size_t)count;
}

static void read_default(const reading *from, baton_value *value) {
    baton_field_config *config = from->config;
    if (config->kind == BATON_KIND_LIST || config->kind == BATON_KIND_MAP) return;
    const char *subject = option(from, "default");
    if (!subject) return;
    bt_shape shape = {.kind = config->kind,
                      .label = subject,
                      .enum_names = config->enum_names,
                      .enum_count = config->enum_count};
    *value = bt_lua_to_value(from->lua, -1, &shape);
    config->default_value = value;
}

static void read_merge(const reading *from, bt_field_spec *spec) {
    static const char *const rules[] = {"later", "larger", "sum", "union"};
    if (!option(from, "merge")) return;
    spec->merge =
        (baton_merge)bt_lua_to_choice(from->lua, -1, from->label, "merge", BT_NAMES(rules));
}

void bt_lua_read_variable_spec(lua_State *lua, int index, const char *label, bt_field_spec *spec) {
    reading from = {lua, lua_absindex(lua, index), label, &spec->config};
    *spec = (bt_field_spec){.config.size = sizeof spec->config};
    if (lua_type(lua, index) == LUA_TSTRING) {
        spec->config.kind = to_kind(lua, index, label);
        return;
    }
    if (!lua_istable(lua, index)) bt_lua_raise_wanted(lua, index, label, "a kind, such as \"int\"");
    if (lua_rawgeti(lua, index, 1) == LUA_TNIL) {
        bt_lua_raise(lua, "%s: the kind comes first, as in { \"int\", default = 3 }", label);
    }
    spec->config.kind = to_kind(lua, -1, label);
    check_option_names(&from);
    read_access(&from);
    read_range(&from);
    read_coding(&from);
    read_purpose(&from);
    read_enum_names(&from);
    read_default(&from, &spec->default_value);
    read_merge(&from, spec);
}

void bt_lua_read_field_spec(lua_State *lua, int index, const char *label, bt_field_spec *spec) {
    bt_lua_read_variable_spec(lua, index, label, spec);
    if (spec->merge) bt_lua_raise(lua, "%s: only a variable of net.profile is merged", label);
}
