/* Judging a run: its figures, and whether each is within its limit. */
#ifndef DEMO_VERDICT_H
#define DEMO_VERDICT_H

#include "demo/tally.h"

enum {
    MAX_PAUSE_MS = 2000,
    MAX_ERROR_MM = 10
};

typedef enum promise {
    PROMISE_FINISHED,     /* The story ran to its end. */
    PROMISE_SHORT_PAUSES, /* Every survivor of each kill resumed within MAX_PAUSE_MS. */
    PROMISE_ANSWERED,     /* A trade is confirmed or refused, unless its sender was killed first. */
    PROMISE_EXACTLY_ONCE, /* Each ran as often as its sender was told. */
    PROMISE_COINS,        /* None was made or lost, and each purse follows from the ledger. */
    PROMISE_LAST_FRAME,   /* It is the recording's, to MAX_ERROR_MM. */
    PROMISE_AGREEMENT,
    PROMISES
} promise;

/* A figure that each survivor has is that of the worst. */
typedef struct verdict {
    bool kept[PROMISES];
    uint64_t pause_us[KILLS]; /* The longest; 0 if a survivor never resumed. */
    size_t sent, confirmed, refused;
    size_t orphaned;   /* Unanswered when their senders were killed. They may have run, once. */
    size_t unanswered; /* The others that were neither confirmed nor refused. */
    size_t applied, misapplied;
    int64_t coins;
    size_t wrong_purses;
    frame_match last_frame;
    double worst_ever_m; /* No promise: in a crowd too large for the link, some walkers lag. */
    uint64_t state_bytes, entity_updates; /* Of all survivors together. */
} verdict;

verdict verdict_judge(const tally *run);
bool verdict_passes(const verdict *judged);

#endif
