/* Trading coins through requests, with a ledger in the world of how often each trade has run. */
#ifndef DEMO_TRADE_H
#define DEMO_TRADE_H

#include <baton/events.h>

#include "demo/game.h"
#include "demo/script.h"

/* A request's bytes. Every machine in the demo is the same build, so it is sent as it is. */
typedef struct trade {
    int64_t number; /* Among its sender's, from 0. */
    int64_t coins;
    baton_player to;
} trade;

/* What a trade's sender has been told. */
typedef enum trade_fate {
    TRADE_UNSENT,
    TRADE_OPEN,
    TRADE_CONFIRMED,
    TRADE_REFUSED,  /* By the game, for want of coins. */
    TRADE_IN_DOUBT, /* Any other answer, or a second one. No takeover with a majority gives one. */
    TRADE_FATES
} trade_fate;

typedef struct account {
    baton_player player;
    int64_t coins;
    uint8_t runs[MAX_TRADES]; /* The ledger. */
} account;

/* On the host, for a BATON_EVENT_REQUEST. */
baton_result trade_run(const game *rules, baton_session *session, const baton_event *request);
/* For a BATON_EVENT_REPLY. */
trade_fate trade_fate_of(const baton_event *reply);

baton_result trade_read_account(const game *rules, baton_player player, account *read);

#endif
