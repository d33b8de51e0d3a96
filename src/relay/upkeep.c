/* Forwarding only adds up bytes. They are judged here, over the time since the last upkeep. */
#include "relay/upkeep.h"

#include "base/numbers.h"
#include "relay/lobby.h"
#include "relay/state.h"

enum {
    IDLE_US = 30000000,
    HOSTLESS_US = 30000000, /* Longer than any takeover. */
    CAP_SLACK = 16          /* One part in this, for a sender whose pace is not exact. */
};

static bool has_stayed_over_cap(const baton_relay *relay, bt_visitor *member, uint64_t span_us) {
    uint64_t allowed = member->cap_bytes_per_s * (span_us / 1000) / 1000;
    bool over = member->sent_bytes > allowed + allowed / CAP_SLACK;
    member->over_cap_us = over ? member->over_cap_us + span_us : 0;
    member->sent_bytes = 0;
    return member->over_cap_us >= (uint64_t)relay->config.over_cap_ms * 1000;
}

static void keep_visitor(baton_relay *relay, bt_visitor *visitor, uint64_t span_us) {
    visitor->effort -= BT_MIN(visitor->effort, span_us * BT_EFFORT_PER_S / 1000000);
    bt_visitor_locate(relay, visitor);
    if (has_stayed_over_cap(relay, visitor, span_us)) {
        bt_visitor_expel(relay, visitor, BT_CLOSED_OVER_CAP,
                         "this machine sent more than the relay's cap of %llu bytes a second for "
                         "%lu ms.",
                         (unsigned long long)visitor->cap_bytes_per_s,
                         (unsigned long)relay->config.over_cap_ms);
    } else if (!visitor->lobby && !visitor->awaited.code.text[0] &&
               relay->now_us - visitor->asked_us >= IDLE_US) {
        bt_visitor_expel(relay, visitor, BT_CLOSED_IDLE, "it was idle, and in no lobby.");
    }
}

/* Its host is expelled, for it would otherwise ask for the code back. */
static void expire(baton_relay *relay, bt_lobby *lobby) {
    unsigned long seconds = relay->config.empty_ms / 1000;
    bool in_minutes = seconds >= 120 && seconds % 60 == 0;
    bt_visitor_expel(relay, lobby->host, BT_CLOSED_EXPIRED,
                     "lobby %s expired after %lu %s with no guest. Host again for a new code.",
                     lobby->title.code.text, in_minutes ? seconds / 60 : seconds,
                     in_minutes ? "minutes" : "seconds");
    bt_lobby_close(relay, lobby, BT_CLOSED_EXPIRED, "expired.");
}

static void keep_lobby(baton_relay *relay, bt_lobby *lobby) {
    bt_games_usage(&relay->games, lobby->game)->bytes_forwarded += lobby->forwarded_bytes;
    lobby->forwarded_bytes = 0;
    if (lobby->members.count > 1 || lobby->lasting) lobby->guest_us = relay->now_us;
    if (!lobby->host && relay->now_us - lobby->host_us >= HOSTLESS_US) {
        bt_lobby_close(relay, lobby, BT_CLOSED_HOSTLESS, "has lost its host.");
    } else if (lobby->host &&
               relay->now_us - lobby->guest_us >= (uint64_t)relay->config.empty_ms * 1000) {
        expire(relay, lobby);
    } else {
        bt_lobby_announce(relay, lobby);
    }
}

void bt_relay_upkeep(baton_relay *relay) {
    uint64_t span_us = relay->now_us - relay->upkeep_us;
    relay->upkeep_us = relay->now_us;
    for (size_t i = relay->visitors.entries.count; i-- > 0;) {
        keep_visitor(relay, relay->visitors.entries.items[i].object, span_us);
    }
    for (size_t i = relay->lobbies.entries.count; i-- > 0;) {
        keep_lobby(relay, relay->lobbies.entries.items[i].object);
    }
    bt_reservations_upkeep(relay);
}
