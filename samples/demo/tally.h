/* All that is known of one run of the story, gathered from the actors' reports. */
#ifndef DEMO_TALLY_H
#define DEMO_TALLY_H

#include "demo/report.h"

typedef struct actor_tally {
    bool started, killed, audited;
    baton_player player; /* 0 until it has joined. */
    trade trades[MAX_TRADES];
    trade_fate fates[MAX_TRADES];
    audit books; /* The newest. */
} actor_tally;

typedef struct takeover_tally {
    size_t victim, successor;
    bool taken_over;
    int64_t played_tick;       /* The victim's last. */
    int64_t held_tick;         /* Where the successor carried on from. */
    uint64_t pause_us[ACTORS]; /* 0 until that actor has resumed. */
} takeover_tally;

/* Start from all zeroes. */
typedef struct tally {
    actor_tally actors[ACTORS];
    takeover_tally takeovers[KILLS];
    size_t kills;
    size_t host;
    int64_t tick;
    char address[BATON_ADDRESS_TEXT_BYTES]; /* The first host's, once it is known. */
    char fault[512];                        /* Why the story broke off, if it did. */
} tally;

void tally_add(tally *run, const report *news);
void tally_kill_host(tally *run);

/* Whether every living actor has had state from a successor to the last host that was killed. */
bool tally_has_resumed(const tally *run);
/* Whether every living actor has sent an audit, and all of those are of the same world. */
bool tally_survivors_agree(const tally *run);
size_t tally_count_trades(const tally *run, trade_fate fate);

#endif
