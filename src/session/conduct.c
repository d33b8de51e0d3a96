/* The limits are several times what an honest member can come to, even when its messages have piled
 * up during a slow frame here. */
#include "session/conduct.h"

#include "session/courier.h"
#include "session/door.h"
#include "session/members.h"
#include "session/state.h"

#include <stdio.h>

enum {
    BASE_MESSAGES_PER_S = 1000,
    ALLOWED_BURST_US = 4000000,
    EXCESS_BURST_US = 6000000,
    LEAST_BACKLOG_BYTES = 8 * 1024 /* A shorter queue explains no delay. */
};

static uint64_t messages_per_s(const bt_rules *rules) {
    return BASE_MESSAGES_PER_S + 2 * rules->max_requests_per_s + 4 * rules->tick_rate_hz;
}

static bool spend(uint64_t *full_us, uint64_t cost_us, uint64_t burst_us, uint64_t now_us) {
    uint64_t later_us = BT_MAX(*full_us, now_us) + cost_us;
    if (later_us - now_us > burst_us) return false;
    *full_us = later_us;
    return true;
}

/* What is unreliable can be slowed by losing it. What is reliable only counts towards the end. */
bool bt_conduct_admit(baton_session *session, bt_caller *caller, bool reliable) {
    uint64_t limit = messages_per_s(&session->rules);
    uint64_t cost_us = 1000000 / limit;
    bt_chatter *chatter = &caller->chatter;
    if (spend(&chatter->allowed_us, cost_us, ALLOWED_BURST_US, session->now_us)) return true;
    if (spend(&chatter->excess_us, cost_us, EXCESS_BURST_US, session->now_us)) return reliable;

    bt_reason reason;
    (void)snprintf(reason, sizeof reason,
                   "they sent far more than the limit of %llu messages a second",
                   (unsigned long long)limit);
    if (caller->member) {
        bt_member_oust(session, caller->member, BT_CLOSE_KICKED, reason);
    } else {
        bt_door_close(session, caller->link, BT_CLOSE_VIOLATION, reason);
    }
    return false;
}

/* Working through a long queue counts, since the next frame may be at its end. */
static bool makes_headway(bt_member *member, const bt_link_info *link) {
    bt_uptake *uptake = &member->uptake;
    size_t backlog_bytes = bt_lanes_backlog(&member->lanes, BT_CHANNEL_VIEW, link);
    bool drains =
        backlog_bytes < uptake->backlog_bytes && uptake->backlog_bytes > LEAST_BACKLOG_BYTES;
    uptake->backlog_bytes = backlog_bytes;
    bool idle = backlog_bytes == 0 && bt_sender_next_number(member->view) == uptake->next_frame;
    return drains || idle || bt_sender_acknowledged_tick(member->view) != uptake->acknowledged_tick;
}

/* Time is counted a beat at a time, so that a slow frame here is not held against a member. One
 * that is silent altogether meets the timeout first. */
static bool is_stuck(const baton_session *session, bt_member *member) {
    const bt_rules *rules = &session->rules;
    bt_uptake *uptake = &member->uptake;
    bt_link_info link;
    if (!member->view || session->now_us - uptake->checked_us < bt_beat_us(rules) ||
        !bt_describe_link(session, member->link, &link)) {
        return false;
    }
    bool pulsed = link.pulsed_us > uptake->checked_us;
    uptake->checked_us = session->now_us;
    if (makes_headway(member, &link)) {
        uptake->acknowledged_tick = bt_sender_acknowledged_tick(member->view);
        uptake->next_frame = bt_sender_next_number(member->view);
        uptake->stuck_us = uptake->stuck_awake_us = 0;
        return false;
    }
    uptake->stuck_us += bt_beat_us(rules);
    uptake->stuck_awake_us = pulsed ? 0 : uptake->stuck_awake_us + bt_beat_us(rules);
    return uptake->stuck_awake_us >= 2 * rules->timeout_us ||
           uptake->stuck_us >= 2 * rules->timeout_us + rules->load_us;
}

void bt_conduct_step(baton_session *session) {
    const bt_host *host = session->host;
    for (size_t i = host->members.count; i-- > 0;) {
        bt_member *member = bt_member_at(host, i);
        if (!is_stuck(session, member)) continue;
        bt_reason reason;
        (void)snprintf(reason, sizeof reason, "they acknowledged no state for %g s",
                       (double)member->uptake.stuck_us / 1e6);
        bt_member_depart(session, member, BT_CLOSE_UNWANTED, reason);
    }
}
