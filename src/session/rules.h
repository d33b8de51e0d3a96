/* The settings that hold for a whole session. The first host takes them from its config, and every
 * welcome passes them on. */
#ifndef BT_SESSION_RULES_H
#define BT_SESSION_RULES_H

#include "base/reader.h"
#include "base/writer.h"
#include "link/identity.h"

#include <baton/session.h>

enum {
    BT_MAX_PARCEL_BYTES = 1024 * 1024 /* The highest limit on a request, a reply or a message. */
};

typedef struct bt_rules {
    uint64_t tick_rate_hz, send_rate_hz;
    uint64_t max_players, max_seats, max_entities, heirs;
    uint64_t max_request_bytes, max_message_bytes, max_requests_per_s, max_transfer_bytes;
    uint64_t hold_us, takeover_us, adrift_us, settle_us, timeout_us;
    uint64_t regroup_us, gates_us, load_us;
    uint64_t heir_policy; /* Never BATON_HEIRS_DEFAULT. */
    uint64_t budget_bytes_per_s;
    double interest_radius;
    bool players_vote;
    bt_key standby_key; /* Made from the standbys' secret; all zero if there is none. */
    /* The date that claims expire by, or 0. Each machine counts on from what its host told it, so a
     * successor needs no wall clock of its own. */
    uint64_t unix_time_us;
} bt_rules;

baton_result bt_rules_from_config(bt_rules *rules, const baton_session_config *config);
void bt_write_rules(bt_writer *writer, const bt_rules *rules);
bt_rules bt_read_rules(bt_reader *reader);

/* The longest that a host or a member stays quiet. Five losses in a row make a hold. */
static inline uint64_t bt_beat_us(const bt_rules *rules) {
    return rules->hold_us / 5;
}

/* How long a voter may be silent, or an heir behind, and stay in the line. */
static inline uint64_t bt_lapse_us(const bt_rules *rules) {
    return rules->takeover_us + rules->hold_us;
}

#endif
