/* A sender's running trial of the predictors on one field. */
#ifndef BT_REPLICATE_TUNING_H
#define BT_REPLICATE_TUNING_H

#include "replicate/motion.h"

/* All zero is a fresh one. */
typedef struct bt_tuning {
    uint32_t scores[BT_PREDICTORS];
    uint32_t trials;
    uint32_t next;       /* The update to be tried, counting from the first of the frame in hand. */
    uint32_t bits;       /* What an update took, on average, in the last frame that had any. */
    bt_predictor chosen; /* The one that has lately done best. */
} bt_tuning;

/* One update of a field. */
typedef struct bt_trial {
    const bt_field *field;
    bt_moment moment;
    bt_timing timing;
    const bt_track *tracks;
    const bt_quad *quads;
} bt_trial;

/* Tries every predictor on update `next`, which is one of the frame's `count` that have the field,
 * and moves `next` on. */
void bt_tuning_try(bt_tuning *tuning, const bt_trial *trial, size_t count);

#endif
