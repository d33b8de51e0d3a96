/* What one machine's world holds when the story is over. */
#ifndef DEMO_AUDIT_H
#define DEMO_AUDIT_H

#include "demo/playback.h"
#include "demo/trade.h"

typedef struct audit {
    uint64_t checksum; /* Of the whole world, since the game hides nothing. */
    frame_match last_frame;
    double worst_ever_m; /* As last_frame.worst_m, in any frame that the actor showed. */
    int64_t coins;       /* Of every player with a seat, the dead included. */
    account accounts[ACTORS];
    uint64_t state_bytes, entity_updates; /* Received. */
} audit;

baton_result audit_take(const game *rules, const trace *crowd, const baton_session *session,
                        audit *books);

#endif
