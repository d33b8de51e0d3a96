/* An heir's copy of the whole world, out of the game's sight. */
#ifndef BT_SESSION_MIRROR_H
#define BT_SESSION_MIRROR_H

#include "relay/line.h"
#include "replicate/receiver.h"

typedef struct bt_mirror {
    baton_world *world;
    uint64_t tick; /* Whose end the world shows; 0 while it shows none. */
    bt_key source; /* The host that it came from, */
    uint64_t term; /* and in which term. */
    uint64_t fed_us;
    bt_receiver *stream;
    /* The last line under which it held everything confirmed. A member that is an heir no more may
     * still go adrift from that line, if there is no one better. */
    bt_line line;
} bt_mirror;

void bt_mirror_start(baton_session *session, uint64_t first_number);
/* False if the frame is malformed. */
bool bt_mirror_feed(baton_session *session, bt_span frame, bool reliable);
/* The world stays as it is until another stream's first frame replaces it. */
void bt_mirror_stop(baton_session *session);
/* Keeps the world of a host that is stepping down. */
void bt_mirror_keep_own_world(baton_session *session, uint64_t tick);
void bt_mirror_discard(baton_session *session);
/* Discards a mirror that the host has long stopped feeding. */
void bt_mirror_expire(baton_session *session);

#endif
