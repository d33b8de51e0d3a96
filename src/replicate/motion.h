/* Predicting a motion field from its track: the three newest samples that both ends have.
 *
 * All arithmetic is on whole numbers and wraps, so both ends agree whatever the values. */
#ifndef BT_REPLICATE_MOTION_H
#define BT_REPLICATE_MOTION_H

#include "world/shape.h"

typedef enum bt_predictor {
    BT_PREDICT_LINE,   /* Through the two newest samples. */
    BT_PREDICT_STEADY, /* At the mean speed of all three, which rounding disturbs less. */
    BT_PREDICT_CURVE,  /* The parabola through all three. */
    BT_PREDICT_HOLD,   /* The newest sample. */
    BT_PREDICTORS
} bt_predictor;

/* When a sample is taken, or wanted. */
typedef struct bt_moment {
    uint64_t tick;
    /* A field with no sample from this tick was at rest then, so its speed is forgotten. */
    uint64_t rest_tick;
} bt_moment;

/* A track is this many words. All zero is empty, and predicts zero. */
static inline uint32_t bt_track_words(const bt_shape *shape) {
    return 2 + (3 * shape->lane_count);
}

/* A field's lanes as they are now, and its track. */
typedef struct bt_sample {
    uint64_t *track;
    const int64_t *lanes;
} bt_sample;

/* Makes each the newest of its track. */
void bt_samples_add(const bt_sample *samples, size_t count, const bt_shape *shape,
                    bt_moment moment);

/* Each lane's distance from the prediction, with its sign folded in. `errors` gets a column of
 * `count` for each lane. */
void bt_sample_errors(const bt_sample *samples, size_t count, const bt_shape *shape,
                      bt_predictor predictor, bt_moment moment, uint64_t *errors);
/* The way back, for one sample. */
void bt_track_lanes(const uint64_t *track, const bt_shape *shape, bt_predictor predictor,
                    bt_moment moment, const uint64_t *errors, int64_t *lanes);

/* A sender's running trial of the predictors on one field. All zero is a fresh one. */
typedef struct bt_tuning {
    uint32_t scores[BT_PREDICTORS];
    uint32_t trials;
    uint32_t untried; /* Samples to pass over before the next trial. */
    uint32_t bits;    /* What a sample took, on average, in the last frame that had any. */
    bt_predictor chosen;
} bt_tuning;

/* Tries every predictor on a few of the samples, and returns the one that has lately done best. */
bt_predictor bt_tune(bt_tuning *tuning, const bt_sample *samples, size_t count,
                     const bt_shape *shape, bt_moment moment);

#endif
