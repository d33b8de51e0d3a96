/* A track's words:
 *
 *     0      the newest sample's tick plus one; 0 while there is none
 *     1      the ticks from the second sample to the newest, and in the upper half from the third
 *            to the second; 0 where there is no such sample
 *     2...   for each lane: the newest sample, the step that led to it, and the step before that
 */
#include "replicate/motion.h"

#include "base/compiler.h"
#include "base/numbers.h"

enum {
    MAX_GAP_TICKS = 0xFFFF, /* Nothing is carried further. It keeps the weights within 64 bits. */
    WEIGHT_BITS = 24,       /* After the point. */
    FIRST_TRIALS = 64,      /* A new field is tried at every sample, */
    MAX_TRIAL_GAP = 210,    /* and then at ever fewer; 211 is prime, so each entity has its turn. */
    MAX_FRAMES_UNTRIED = 6,
    TRIAL_MEMORY = 256 /* Scores fade over about this many trials. */
};

/* What to multiply the two steps by. */
typedef struct weights {
    uint64_t newer, older;
} weights;

/* An angle's lanes wrap to its width, and any other's to 64 bits. */
typedef struct wrap {
    uint64_t half, mask;
} wrap;

static const wrap NO_WRAP = {0, UINT64_MAX};

static wrap wrap_of(const bt_shape *shape) {
    uint64_t half = ((uint64_t)1 << shape->wrap_bits) >> 1;
    return (wrap){half, (2 * half) - 1};
}

static uint64_t wrapped(wrap width, uint64_t lane) {
    return ((lane + width.half) & width.mask) - width.half;
}

static bool has_rested(const uint64_t *track, bt_moment moment) {
    return track[0] != 0 && moment.rest_tick >= track[0];
}

/* The ticks from the newest sample to `tick`, or 0 if it is of no use by then. */
static uint64_t ticks_since(const uint64_t *track, uint64_t tick) {
    uint64_t ticks = tick + 1 - track[0];
    return track[0] != 0 && ticks <= MAX_GAP_TICKS ? ticks : 0;
}

static BT_ALWAYS_INLINE void add_sample(uint64_t *track, size_t lane_count, wrap width,
                                        bt_moment moment, const int64_t *lanes) {
    uint64_t gaps = track[1];
    uint64_t kept = UINT64_MAX;
    if (has_rested(track, moment)) {
        gaps = (gaps << 32) | ticks_since(track, moment.rest_tick);
        track[0] = moment.rest_tick + 1;
        kept = 0;
    }
    track[1] = (gaps << 32) | ticks_since(track, moment.tick);
    track[0] = moment.tick + 1;
    for (size_t lane = 0; lane < lane_count; lane++) {
        uint64_t *samples = &track[2 + (3 * lane)];
        uint64_t value = (uint64_t)lanes[lane];
        samples[2] = samples[1] & kept;
        samples[1] = wrapped(width, value - samples[0]);
        samples[0] = value;
    }
}

static BT_ALWAYS_INLINE void add_samples(const bt_sample *samples, size_t count, size_t lane_count,
                                         wrap width, bt_moment moment) {
    for (size_t i = 0; i < count; i++) {
        add_sample(samples[i].track, lane_count, width, moment, samples[i].lanes);
    }
}

/* Only an angle wraps, and it has one lane. */
void bt_samples_add(const bt_sample *samples, size_t count, const bt_shape *shape,
                    bt_moment moment) {
    switch (shape->lane_count) {
    case 1: add_samples(samples, count, 1, wrap_of(shape), moment); break;
    case 2: add_samples(samples, count, 2, NO_WRAP, moment); break;
    case 3: add_samples(samples, count, 3, NO_WRAP, moment); break;
    default: add_samples(samples, count, BT_MAX_LANES, NO_WRAP, moment);
    }
}

static weights weigh(const uint64_t *track, bt_predictor predictor, bt_moment moment) {
    uint64_t newer_gap = track[1] & UINT32_MAX;
    uint64_t older_gap = track[1] >> 32;
    if (predictor == BT_PREDICT_HOLD || newer_gap == 0 || has_rested(track, moment)) {
        return (weights){0, 0};
    }
    uint64_t ahead = ticks_since(track, moment.tick);
    uint64_t scaled = ahead << WEIGHT_BITS;
    if (predictor == BT_PREDICT_LINE || older_gap == 0) return (weights){scaled / newer_gap, 0};

    uint64_t span = newer_gap + older_gap;
    if (predictor == BT_PREDICT_STEADY) return (weights){scaled / span, scaled / span};
    uint64_t bend = scaled * (ahead + newer_gap) / span;
    return (weights){(scaled + bend) / newer_gap, 0 - (bend / older_gap)};
}

typedef struct prediction {
    uint64_t lane;
    /* All ones if the error is negated, so that the likelier sign gets the shorter code. */
    uint64_t flip;
} prediction;

/* Signs are as good as random here, so nothing branches on one. */
static uint64_t negated_if(uint64_t flip, uint64_t value) {
    return (value ^ flip) - flip;
}

/* Rounds to the nearest, and halves towards zero. The truth is likelier on the side that rounding
 * left; or, with nothing rounded off, on the side of the older step, since rounded steps alternate.
 */
static inline prediction predict(const uint64_t *samples, weights weight) {
    uint64_t move = (samples[1] * weight.newer) + (samples[2] * weight.older);
    uint64_t under_half = ((uint64_t)1 << (WEIGHT_BITS - 1)) - 1;
    uint64_t backward = 0 - (move >> 63);
    uint64_t rounded =
        negated_if(backward, (under_half + negated_if(backward, move)) >> WEIGHT_BITS);
    uint64_t lean = move - (rounded << WEIGHT_BITS);
    lean |= (samples[2] - samples[1]) & (0 - (uint64_t)(lean == 0));
    return (prediction){samples[0] + rounded, 0 - (uint64_t)((int64_t)lean > 0)};
}

/* The same for weights that are whole, as they are while samples come at even intervals. */
static inline prediction predict_exactly(const uint64_t *samples, weights weight) {
    uint64_t move = (samples[1] * weight.newer) + (samples[2] * weight.older);
    uint64_t half = (uint64_t)1 << (63 - WEIGHT_BITS);
    return (prediction){samples[0] + ((move >> WEIGHT_BITS) ^ half) - half,
                        0 - (uint64_t)((int64_t)(samples[2] - samples[1]) > 0)};
}

/* Things that move together were sampled at the same ticks, and so share their weights. */
static BT_ALWAYS_INLINE void find_errors(const bt_sample *samples, size_t count, size_t lane_count,
                                         wrap width, bt_predictor predictor, bt_moment moment,
                                         uint64_t *restrict errors) {
    uint64_t weighed[2] = {0, 0};
    weights weight = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const uint64_t *track = samples[i].track;
        if ((track[0] ^ weighed[0]) | (track[1] ^ weighed[1])) {
            weighed[0] = track[0];
            weighed[1] = track[1];
            weight = weigh(track, predictor, moment);
        }
        bool whole = ((weight.newer | weight.older) & ((1U << WEIGHT_BITS) - 1)) == 0;
        for (size_t lane = 0; lane < lane_count; lane++) {
            const uint64_t *past = &track[2 + (3 * lane)];
            prediction guess = whole ? predict_exactly(past, weight) : predict(past, weight);
            uint64_t error = negated_if(guess.flip, (uint64_t)samples[i].lanes[lane] - guess.lane);
            errors[(lane * count) + i] = bt_zigzag((int64_t)wrapped(width, error));
        }
    }
}

void bt_sample_errors(const bt_sample *samples, size_t count, const bt_shape *shape,
                      bt_predictor predictor, bt_moment moment, uint64_t *errors) {
    switch (shape->lane_count) {
    case 1: find_errors(samples, count, 1, wrap_of(shape), predictor, moment, errors); break;
    case 2: find_errors(samples, count, 2, NO_WRAP, predictor, moment, errors); break;
    case 3: find_errors(samples, count, 3, NO_WRAP, predictor, moment, errors); break;
    default: find_errors(samples, count, BT_MAX_LANES, NO_WRAP, predictor, moment, errors);
    }
}

void bt_track_lanes(const uint64_t *track, const bt_shape *shape, bt_predictor predictor,
                    bt_moment moment, const uint64_t *errors, int64_t *lanes) {
    weights weight = weigh(track, predictor, moment);
    for (size_t lane = 0; lane < shape->lane_count; lane++) {
        prediction guess = predict(&track[2 + (3 * lane)], weight);
        uint64_t error = negated_if(guess.flip, (uint64_t)bt_unzigzag(errors[lane]));
        lanes[lane] = (int64_t)wrapped(wrap_of(shape), guess.lane + error);
    }
}

/* About twice the error's logarithm, scaled up so that fading does not round it away. */
static uint32_t score_of(uint64_t error) {
    uint64_t size = BT_MIN(error, INT32_MAX) + 1;
    return bt_bit_width(size * size) * TRIAL_MEMORY;
}

static void try_predictors(bt_tuning *tuning, const bt_sample *sample, const bt_shape *shape,
                           bt_moment moment) {
    for (unsigned predictor = 0; predictor < BT_PREDICTORS; predictor++) {
        uint64_t errors[BT_MAX_LANES];
        bt_sample_errors(sample, 1, shape, (bt_predictor)predictor, moment, errors);
        uint32_t *score = &tuning->scores[predictor];
        *score -= *score / TRIAL_MEMORY;
        for (size_t lane = 0; lane < shape->lane_count; lane++) *score += score_of(errors[lane]);
    }
    for (unsigned predictor = 0; predictor < BT_PREDICTORS; predictor++) {
        if (tuning->scores[predictor] < tuning->scores[tuning->chosen]) {
            tuning->chosen = (bt_predictor)predictor;
        }
    }
}

bt_predictor bt_tune(bt_tuning *tuning, const bt_sample *samples, size_t count,
                     const bt_shape *shape, bt_moment moment) {
    size_t at = tuning->untried;
    while (at < count) {
        try_predictors(tuning, &samples[at], shape, moment);
        tuning->trials += tuning->trials < FIRST_TRIALS + MAX_TRIAL_GAP;
        size_t gap = BT_MAX(tuning->trials, FIRST_TRIALS) - FIRST_TRIALS;
        at += 1 + BT_MIN(gap, MAX_FRAMES_UNTRIED * count);
    }
    tuning->untried = (uint32_t)(at - count);
    return tuning->chosen;
}
