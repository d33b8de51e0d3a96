/* What rests is not touched. The sample that it is owed is added when it next moves. */
#include "replicate/motion.h"

enum {
    MAX_GAP_TICKS = 0xFFFF /* Nothing is carried further. */
};

/* The ticks since the newest sample, or 0 if that is of no use by then. */
static uint32_t gap_until(bt_timing timing, uint32_t tick) {
    uint32_t gap = tick - (uint32_t)timing;
    return gap <= MAX_GAP_TICKS ? gap : 0;
}

static bt_timing with_sample(bt_timing timing, uint32_t tick) {
    return (timing >> 32 << 48) | ((uint64_t)gap_until(timing, tick) << 32) | tick;
}

bt_timing bt_timing_after(bt_timing timing, bt_moment moment) {
    if (bt_has_rested(timing, moment))
        timing = with_sample(timing, moment.tick - moment.since_rest);
    return with_sample(timing, moment.tick);
}

bt_weights bt_weigh(bt_timing timing, bt_predictor predictor, bt_moment moment) {
    uint32_t newer_gap = (timing >> 32) & MAX_GAP_TICKS;
    uint32_t older_gap = (uint32_t)(timing >> 48);
    if (predictor == BT_PREDICT_HOLD || newer_gap == 0 || bt_has_rested(timing, moment)) {
        return (bt_weights){0, 0};
    }
    uint32_t ahead = gap_until(timing, moment.tick);
    uint32_t scaled = ahead << BT_WEIGHT_BITS;
    if (predictor == BT_PREDICT_LINE || older_gap == 0) return (bt_weights){scaled / newer_gap, 0};

    uint32_t span = newer_gap + older_gap;
    if (predictor == BT_PREDICT_STEADY) return (bt_weights){scaled / span, scaled / span};
    uint64_t bend = (uint64_t)scaled * (ahead + newer_gap) / span;
    return (bt_weights){(uint32_t)((scaled + bend) / newer_gap), 0 - (uint32_t)(bend / older_gap)};
}
