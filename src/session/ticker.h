/* The fixed tick: when the next is due, and what its number is. */
#ifndef BT_SESSION_TICKER_H
#define BT_SESSION_TICKER_H

#include <baton/core.h>

typedef struct bt_ticker {
    uint64_t tick; /* The newest that was taken. */
    bool running;  /* It has not ended yet. */
    uint64_t rate_hz;
    /* Due times are counted from an origin, not added up, so rounding never makes them drift. */
    uint64_t origin_us, taken;
    uint64_t offset; /* How far this machine's numbers are above the host's. */
} bt_ticker;

/* The next tick is due at once. */
void bt_ticker_restart(bt_ticker *ticker, uint64_t rate_hz, uint64_t now_us);
uint64_t bt_ticker_due_us(const bt_ticker *ticker);
/* Starts the tick that is due. Ticks that are long overdue are let go. */
void bt_ticker_take(bt_ticker *ticker, uint64_t now_us);
/* On a member, for each frame: keeps the numbers near the host's without ever lowering them. */
void bt_ticker_follow(bt_ticker *ticker, uint64_t host_tick);

/* The tick that a write made now belongs to. */
static inline uint64_t bt_ticker_open_tick(const bt_ticker *ticker) {
    return ticker->running ? ticker->tick : ticker->tick + 1;
}

#endif
