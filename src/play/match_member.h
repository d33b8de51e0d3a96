/* What only a member keeps of a match. */
#ifndef BT_PLAY_MATCH_MEMBER_H
#define BT_PLAY_MATCH_MEMBER_H

#include "play/lanes.h"

typedef struct bt_match_member {
    uint64_t welcome, term; /* Under which it has the host's state. */
    unsigned sync;
    bt_writer waiting; /* A state that came ahead of the books that go with it. */
    uint64_t waiting_welcome;

    uint64_t acknowledged, stuck_ticks; /* Of its own lane. */
    bt_outflow flow;
    uint64_t tick_us; /* When the last was taken. */
    double lead;      /* Of its clock over the host's, in ticks. */

    uint64_t check_tick;
    uint32_t check;
    unsigned check_sends; /* That are left. */
} bt_match_member;

struct bt_play;

/* Whether it has the state of the host that it follows. */
bool bt_match_is_in_step(const struct bt_play *play);
void bt_match_follow_host(struct bt_play *play);
void bt_match_send_to_host(struct bt_play *play);
/* False if the message is malformed. */
bool bt_match_on_host_message(struct bt_play *play, unsigned kind, bt_reader *reader);

#endif
