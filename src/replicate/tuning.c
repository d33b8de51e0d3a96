/* A new field is tried at every sample, and then at ever fewer. */
#include "replicate/tuning.h"

#include "base/compiler.h"
#include "base/numbers.h"

enum {
    FIRST_TRIALS = 64,
    GAP_GROWTH = 4,
    MAX_TRIAL_GAP = 508, /* 509 is prime, so each entity has its turn. */
    MAX_FRAMES_UNTRIED = 6,
    MARGIN = 32,       /* A predictor must beat the simpler ones by one part in this many. */
    TRIAL_MEMORY = 256 /* Scores fade over about this many trials. */
};

/* About twice the error's logarithm, scaled up so that fading does not round it away. */
static uint32_t score_of(uint32_t error) {
    uint64_t size = (uint64_t)BT_MIN(error, INT32_MAX) + 1;
    return bt_bit_width(size * size) * TRIAL_MEMORY;
}

void bt_tuning_try(bt_tuning *tuning, const bt_trial *trial, size_t count) {
    const bt_field *field = trial->field;
    for (unsigned predictor = 0; predictor < BT_PREDICTORS; predictor++) {
        bt_weights weights = bt_weigh(trial->timing, (bt_predictor)predictor, trial->moment);
        uint32_t *score = &tuning->scores[predictor];
        *score -= *score / TRIAL_MEMORY;
        for (size_t i = field->first_lane; i < field->first_lane + field->shape.lane_count; i++) {
            size_t quad = i / BT_QUAD_LANES;
            size_t lane = i % BT_QUAD_LANES;
            bt_guess guess = bt_track_guess(&trial->tracks[quad], lane, weights);
            *score += score_of(bt_error_of(&field->type->quads[quad], lane, guess,
                                           trial->quads[quad].lanes[lane]));
        }
    }
    /* Where there is little in it, viewers then choose alike, and so share their errors. */
    tuning->chosen = BT_PREDICT_HOLD;
    for (unsigned predictor = 0; predictor < BT_PREDICT_HOLD; predictor++) {
        uint32_t score = tuning->scores[predictor];
        if (score + (score / MARGIN) < tuning->scores[tuning->chosen]) {
            tuning->chosen = (bt_predictor)predictor;
        }
    }
    tuning->trials += tuning->trials < FIRST_TRIALS + (MAX_TRIAL_GAP / GAP_GROWTH);
    size_t gap = GAP_GROWTH * (size_t)(BT_MAX(tuning->trials, FIRST_TRIALS) - FIRST_TRIALS);
    tuning->next += 1 + (uint32_t)BT_MIN(gap, MAX_FRAMES_UNTRIED * count);
}
