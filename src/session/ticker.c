/* Small errors against the host are slewed away, and large ones re-seated. */
#include "session/ticker.h"

#include "base/numbers.h"

enum {
    SECOND_US = 1000000,
    MAX_CATCH_UP_US = SECOND_US / 4,
    SLEW_DIVISOR = 16, /* Each frame removes this share of the error, */
    MAX_SLEW_TICKS = 8 /* counted up to here. */
};

void bt_ticker_restart(bt_ticker *ticker, uint64_t rate_hz, uint64_t now_us) {
    ticker->rate_hz = rate_hz;
    ticker->origin_us = now_us;
    ticker->taken = 0;
}

uint64_t bt_ticker_due_us(const bt_ticker *ticker) {
    return ticker->origin_us + ticker->taken * SECOND_US / ticker->rate_hz;
}

void bt_ticker_take(bt_ticker *ticker, uint64_t now_us) {
    if (now_us - bt_ticker_due_us(ticker) > MAX_CATCH_UP_US) {
        bt_ticker_restart(ticker, ticker->rate_hz, now_us - MAX_CATCH_UP_US);
    }
    ticker->taken++;
    ticker->tick++;
    ticker->running = true;
}

static uint64_t slew_us(const bt_ticker *ticker, uint64_t error_ticks) {
    if (error_ticks <= 1) return 0;
    return BT_MIN(error_ticks, MAX_SLEW_TICKS) * SECOND_US / ticker->rate_hz / SLEW_DIVISOR;
}

void bt_ticker_follow(bt_ticker *ticker, uint64_t host_tick) {
    uint64_t target = host_tick + ticker->offset;
    if (target < ticker->tick) {
        uint64_t ahead = ticker->tick - target;
        if (ahead > 2 * ticker->rate_hz) {
            ticker->offset += ahead;
        } else {
            ticker->origin_us += slew_us(ticker, ahead);
        }
        return;
    }
    uint64_t behind = target - ticker->tick;
    if (behind <= ticker->rate_hz / 4 + 1) {
        ticker->origin_us -= slew_us(ticker, behind);
        return;
    }
    uint64_t from_offset = BT_MIN(behind, ticker->offset);
    ticker->offset -= from_offset;
    ticker->tick += behind - from_offset;
}
