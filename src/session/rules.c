/* One table gives each rule its default, its bounds and its place on the wire. */
#include "session/rules.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"

#include <baton/transfers.h>

#include <math.h>
#include <string.h>

typedef struct rule {
    const char *name;
    size_t in_config, in_rules;
    uint32_t fallback, least, most; /* In the config's unit. */
    uint32_t scale;
} rule;

#define COUNT(name, fallback, least, most)                                                         \
    {                                                                                              \
#name, offsetof(baton_session_config, name), offsetof(bt_rules, name), fallback, least,    \
            most, 1                                                                                \
    }
#define TIME(name, fallback)                                                                       \
    {                                                                                              \
#name "_ms", offsetof(baton_session_config, name##_ms), offsetof(bt_rules, name##_us),     \
            fallback, 50, 3600000, 1000                                                            \
    }

static const rule table[] = {
    COUNT(tick_rate_hz, 60, 1, 1000),
    COUNT(send_rate_hz, 30, 1, 1000),
    COUNT(max_players, 64, 1, BATON_MAX_PLAYERS),
    COUNT(max_seats, 4096, 1, 1048576),
    COUNT(max_entities, 1048576, 1, INT32_MAX),
    COUNT(heirs, BATON_MAX_HEIRS, 0, BATON_MAX_HEIRS),
    COUNT(max_request_bytes, 65536, 1, BT_MAX_PARCEL_BYTES),
    COUNT(max_message_bytes, 131072, 1, BT_MAX_PARCEL_BYTES),
    COUNT(max_requests_per_s, 240, 1, 1000000),
    TIME(hold, 500),
    TIME(takeover, 1000),
    TIME(adrift, 3000),
    TIME(settle, 30000),
    TIME(timeout, 10000),
    TIME(regroup, 20000),
    TIME(gates, 15000),
    TIME(load, 120000),
    COUNT(heir_policy, BATON_HEIRS_DEFAULT, BATON_HEIRS_DEFAULT, BATON_HEIRS_CHOSEN),
    COUNT(budget_bytes_per_s, 0, 0, UINT32_MAX),
    COUNT(max_transfer_bytes, BATON_DEFAULT_TRANSFER_BYTES, 1, BATON_MAX_TRANSFER_BYTES),
};

static baton_result set_rule(bt_rules *rules, const rule *entry, uint64_t value) {
    if (value < entry->least || value > entry->most) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "%s is %llu; it must be from %lu to %lu.", entry->name,
                       (unsigned long long)value, (unsigned long)entry->least,
                       (unsigned long)entry->most);
    }
    value *= entry->scale;
    memcpy((char *)rules + entry->in_rules, &value, sizeof value);
    return BATON_OK;
}

static baton_result reconcile(bt_rules *rules) {
    rules->send_rate_hz = BT_MIN(rules->send_rate_hz, rules->tick_rate_hz);
    rules->max_seats = BT_MAX(rules->max_seats, rules->max_players);
    if (rules->hold_us > rules->takeover_us || rules->takeover_us >= rules->adrift_us ||
        rules->adrift_us >= rules->timeout_us) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "hold_ms (%llu), takeover_ms (%llu), adrift_ms (%llu) and timeout_ms (%llu) "
                       "must rise in that order.",
                       (unsigned long long)rules->hold_us / 1000,
                       (unsigned long long)rules->takeover_us / 1000,
                       (unsigned long long)rules->adrift_us / 1000,
                       (unsigned long long)rules->timeout_us / 1000);
    }
    if (!isfinite(rules->interest_radius) || rules->interest_radius < 0) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "interest_radius is %g; it must be a distance, or 0 for everything.",
                       rules->interest_radius);
    }
    return BATON_OK;
}

baton_result bt_rules_from_config(bt_rules *rules, const baton_session_config *config) {
    for (const rule *entry = table; entry < table + BT_COUNT_OF(table); entry++) {
        uint32_t value;
        memcpy(&value, (const char *)config + entry->in_config, sizeof value);
        bool no_heirs = entry->in_rules == offsetof(bt_rules, heirs) && value == BATON_NO_HEIRS;
        if (value == 0) value = entry->fallback;
        BT_TRY(set_rule(rules, entry, no_heirs ? 0 : value));
    }
    rules->interest_radius = config->interest_radius;

    bool dedicated = config->kind == BATON_MEMBER_SERVER;
    if (rules->heir_policy == BATON_HEIRS_DEFAULT) {
        rules->heir_policy = dedicated ? BATON_HEIRS_CHOSEN : BATON_HEIRS_ANY_PLAYER;
    }
    rules->players_vote = !dedicated || rules->heir_policy == BATON_HEIRS_ANY_PLAYER;
    return reconcile(rules);
}

static uint64_t get_rule(const bt_rules *rules, const rule *entry) {
    uint64_t value;
    memcpy(&value, (const char *)rules + entry->in_rules, sizeof value);
    return value / entry->scale;
}

baton_result baton_complete_rules(baton_session_config *config) {
    baton_session_config ours;
    bt_rules rules = {0};
    BT_TRY(bt_sized_read(&ours, sizeof ours, config, "baton_session_config"));
    BT_TRY(bt_rules_from_config(&rules, &ours));
    for (const rule *entry = table; entry < table + BT_COUNT_OF(table); entry++) {
        uint32_t value = (uint32_t)get_rule(&rules, entry);
        memcpy((char *)&ours + entry->in_config, &value, sizeof value);
    }
    if (ours.heirs == 0) ours.heirs = BATON_NO_HEIRS;
    return bt_sized_write(config, &ours, sizeof ours, "baton_session_config");
}

baton_result baton_rule_range(const char *name, uint32_t *least, uint32_t *most) {
    BT_REQUIRE(name);
    BT_REQUIRE(least);
    BT_REQUIRE(most);
    for (const rule *entry = table; entry < table + BT_COUNT_OF(table); entry++) {
        if (strcmp(entry->name, name) != 0) continue;
        *least = entry->least;
        *most = entry->most;
        return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "baton_session_config has no rule \"%s\".", name);
}

void bt_write_rules(bt_writer *writer, const bt_rules *rules) {
    for (const rule *entry = table; entry < table + BT_COUNT_OF(table); entry++) {
        bt_write_varint(writer, get_rule(rules, entry));
    }
    bt_write_double(writer, rules->interest_radius);
    bt_write_u8(writer, rules->players_vote);
    bt_write_bytes(writer, &rules->standby_key, sizeof rules->standby_key);
    bt_write_varint(writer, rules->unix_time_us);
}

bt_rules bt_read_rules(bt_reader *reader) {
    bt_rules rules = {0};
    for (const rule *entry = table; entry < table + BT_COUNT_OF(table); entry++) {
        if (set_rule(&rules, entry, bt_read_varint(reader)) != BATON_OK) bt_reader_fail(reader);
    }
    rules.interest_radius = bt_read_double(reader);
    rules.players_vote = bt_read_bool(reader);
    bt_read_bytes(reader, &rules.standby_key, sizeof rules.standby_key);
    rules.unix_time_us = bt_read_at_most(reader, INT64_MAX);
    if (reconcile(&rules) != BATON_OK) bt_reader_fail(reader);
    return rules;
}
