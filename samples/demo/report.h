/* What an actor tells whoever runs the story. It travels outside the session, so what a killed
 * actor knew is still there to check the survivors against. */
#ifndef DEMO_REPORT_H
#define DEMO_REPORT_H

#include "demo/audit.h"

/* Each comment names the member of `as` that is set. */
typedef enum report_kind {
    REPORT_HOSTING,   /* text: the address to join. */
    REPORT_JOINED,    /* player */
    REPORT_PLAYED,    /* progress: the host has played a tick. */
    REPORT_ASKED,     /* asked: a trade is about to be sent. */
    REPORT_ANSWERED,  /* answer */
    REPORT_HOLDING,   /* Nothing. */
    REPORT_TOOK_OVER, /* progress: what the new host holds, before it plays. */
    REPORT_RESUMED,   /* pause_us */
    REPORT_ADRIFT,    /* Nothing. */
    REPORT_AUDIT,     /* books: sent again and again, once the actor has nothing more to do. */
    REPORT_FAULT      /* text */
} report_kind;

typedef struct report {
    report_kind kind;
    size_t actor;
    union {
        char text[400];
        baton_player player;
        struct {
            int64_t tick;
            size_t walkers;
        } progress;
        trade asked;
        struct {
            int64_t number;
            trade_fate fate;
        } answer;
        uint64_t pause_us;
        audit books;
    } as;
} report;

typedef struct report_sink {
    void *context;
    void (*take)(void *context, const report *news);
} report_sink;

#endif
