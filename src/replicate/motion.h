/* Predicting an entity's motion from its tracks: the three newest samples that both ends have.
 *
 * All arithmetic is on 32 bits and wraps, so both ends agree whatever the values. It has no
 * branches, so a compiler makes vector instructions of a loop over a quad's lanes. */
#ifndef BT_REPLICATE_MOTION_H
#define BT_REPLICATE_MOTION_H

#include "base/numbers.h"
#include "world/quads.h"

/* As on every two's complement machine, conversion to a signed number is taken to wrap, and its
 * shift to keep the sign. */
_Static_assert((int32_t)UINT32_MAX == -1, "Conversion must wrap.");

typedef enum bt_predictor {
    BT_PREDICT_LINE,   /* Through the two newest samples. */
    BT_PREDICT_STEADY, /* At the mean speed of all three, which rounding disturbs less. */
    BT_PREDICT_CURVE,  /* The parabola through all three. */
    BT_PREDICT_HOLD,   /* The newest sample. */
    BT_PREDICTORS
} bt_predictor;

enum {
    BT_WEIGHT_BITS = 10 /* After the point. */
};

/* When an entity's samples were taken. From the lowest bit: 32 of the newest one's tick; 16 for the
 * ticks from the second to the newest; 16 for those from the third to the second. A gap is 0 where
 * there is no such sample. Things that move together have the same. */
typedef uint64_t bt_timing;

/* For one quad: the newest sample, the step that led to it, and the step before that. */
typedef struct bt_track {
    bt_quad sample, newer_step, older_step;
} bt_track;

/* When a sample is taken, or wanted. */
typedef struct bt_moment {
    uint32_t tick;
    /* What has had no sample for longer than this has rested, so its speed is forgotten. */
    uint32_t since_rest;
} bt_moment;

/* For what is known to have had a sample in every frame. */
static inline bt_moment bt_restless(uint32_t tick) {
    return (bt_moment){tick, UINT32_MAX};
}

/* What to multiply a lane's two steps by. */
typedef struct bt_weights {
    uint32_t newer, older;
} bt_weights;

typedef struct bt_quad_weights {
    bt_quad newer, older;
} bt_quad_weights;

bt_weights bt_weigh(bt_timing timing, bt_predictor predictor, bt_moment moment);
/* Once it has a sample at this moment. */
bt_timing bt_timing_after(bt_timing timing, bt_moment moment);

static inline bool bt_has_rested(bt_timing timing, bt_moment moment) {
    return moment.tick - (uint32_t)timing > moment.since_rest;
}

static inline uint32_t bt_wrapped(const bt_quad_form *form, size_t lane, uint32_t value) {
    uint32_t half = form->wrap_half.lanes[lane];
    return ((value + half) & form->wrap_mask.lanes[lane]) - half;
}

typedef struct bt_guess {
    uint32_t value;
    /* All ones if the error is negated, so that the likelier sign gets the shorter code. */
    uint32_t flip;
} bt_guess;

/* Rounds to the nearest, and halves towards zero. The truth is likelier on the side that rounding
 * left; or, with nothing rounded off, on the side of the older step, since rounded steps alternate.
 */
static inline bt_guess bt_track_guess(const bt_track *track, size_t lane, bt_weights weights) {
    uint32_t newer = track->newer_step.lanes[lane];
    uint32_t older = track->older_step.lanes[lane];
    uint32_t sum = (newer * weights.newer) + (older * weights.older);
    uint32_t under_half = (1U << (BT_WEIGHT_BITS - 1)) - 1;
    uint32_t move = (uint32_t)((int32_t)(sum + under_half + (sum >> 31)) >> BT_WEIGHT_BITS);
    uint32_t lean = sum - (move << BT_WEIGHT_BITS) + ((int32_t)older > (int32_t)newer);
    return (bt_guess){track->sample.lanes[lane] + move, 0U - ((int32_t)lean > 0)};
}

/* The value's distance from the guess, with its sign folded in. */
static inline uint32_t bt_error_of(const bt_quad_form *form, size_t lane, bt_guess guess,
                                   uint32_t value) {
    uint32_t error = bt_wrapped(form, lane, ((value - guess.value) ^ guess.flip) - guess.flip);
    return bt_zigzag32(error);
}

/* The way back. */
static inline uint32_t bt_value_of(const bt_quad_form *form, size_t lane, bt_guess guess,
                                   uint32_t error) {
    return bt_wrapped(form, lane, guess.value + ((bt_unzigzag32(error) ^ guess.flip) - guess.flip));
}

static inline bt_quad bt_track_errors(const bt_track *track, const bt_quad_form *form,
                                      const bt_quad_weights *weights, const bt_quad *values) {
    bt_quad errors;
    BT_VECTOR_LOOP
    for (size_t i = 0; i < BT_QUAD_LANES; i++) {
        bt_weights weight = {weights->newer.lanes[i], weights->older.lanes[i]};
        errors.lanes[i] = bt_error_of(form, i, bt_track_guess(track, i, weight), values->lanes[i]);
    }
    return errors;
}

/* The lanes of `fields` from `carried`, and the others from `rest`. */
static inline bt_quad bt_quad_blend(const bt_quad_form *form, uint64_t fields, bt_quad carried,
                                    bt_quad rest) {
    BT_VECTOR_LOOP
    for (size_t i = 0; i < BT_QUAD_LANES; i++) {
        carried.lanes[i] = bt_quad_has(form, i, fields) ? carried.lanes[i] : rest.lanes[i];
    }
    return carried;
}

static inline bt_quad bt_quad_step(const bt_quad_form *form, bt_quad from, bt_quad to) {
    bt_quad step;
    BT_VECTOR_LOOP
    for (size_t i = 0; i < BT_QUAD_LANES; i++) {
        step.lanes[i] = bt_wrapped(form, i, to.lanes[i] - from.lanes[i]);
    }
    return step;
}

/* Adds a sample, in which a lane that is not of `fields` has the value of the last. */
static inline void bt_tracks_add(bt_track *restrict tracks, const bt_quad_form *restrict forms,
                                 size_t count, uint64_t fields, const bt_quad *restrict quads) {
    for (size_t at = 0; at < count; at++) {
        bt_track *track = &tracks[at];
        bt_quad sample = bt_quad_blend(&forms[at], fields, quads[at], track->sample);
        track->older_step = track->newer_step;
        track->newer_step = bt_quad_step(&forms[at], track->sample, sample);
        track->sample = sample;
    }
}

#endif
