/* Play's messages, among those that a session leaves to it. docs/protocol/play.md has the layouts.
 */
#ifndef BT_PLAY_MESSAGES_H
#define BT_PLAY_MESSAGES_H

#include "base/numbers.h"
#include "session/messages.h"

enum {
    /* From a member. */
    BT_PLAY_INPUT = BT_MESSAGE_FIRST_OF_PLAY,
    BT_PLAY_EVIDENCE = 97,
    BT_PLAY_MEMBER_TURNS = 104,
    /* From the host. */
    BT_PLAY_STATE = 100,
    BT_PLAY_INQUIRY = 101,
    BT_PLAY_VERDICT = 102,
    BT_PLAY_HOST_TURNS = 112,
    /* The low bits of either kind of turns count the states that the member has been sent. */
    BT_SYNC_MASK = 7
};

/* An acknowledgement that stands for more than a few ticks shows a loss that the link has yet to
 * count. */
static inline bool bt_is_lossy(const bt_link_info *link, uint64_t stuck_ticks) {
    return link->loss > 0.002 || stuck_ticks > 3;
}

/* Names one welcome, whose number is unique only on its link. It is never 0. */
static inline uint64_t bt_seating(bt_link_id link, uint64_t welcome) {
    return bt_mix(bt_mix(link) + welcome) | 1;
}

#endif
