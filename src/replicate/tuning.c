/* A new field is tried at every sample, and then at ever fewer. */
#include "replicate/tuning.h"

#include "base/compiler.h"
#include "base/numbers.h"

enum {
    FIRST_TRIALS = 64,
    MAX_TRIAL_GAP = 210, /* 211 is prime, so each entity has its turn. */
    MAX_FRAMES_UNTRIED = 6,
    TRIAL_MEMORY = 256 /* Scores fade over about this many trials. */
};

/* About twice the error's logarithm, scaled up so that fading does not round it away. */
static uint32_t score_of(uint32_t error) {
    uint64_t size = (uint64_t)BT_MIN(error, INT32_MAX) + 1;
    return bt_bit_width(size * size) * TRIAL_MEMORY;
}

void bt_tuning_try(bt_tuning *tuning, const bt_field *field, const bt_tracked *entity,
                   const bt_quad *quads, bt_moment moment, size_t count) {
    for (unsigned predictor = 0; predictor < BT_PREDICTORS; predictor++) {
        bt_weights weights = bt_weigh(entity->timing, (bt_predictor)predictor, moment);
        uint32_t *score = &tuning->scores[predictor];
        *score -= *score / TRIAL_MEMORY;
        for (size_t i = field->first_lane; i < field->first_lane + field->shape.lane_count; i++) {
            size_t quad = i / BT_QUAD_LANES;
            size_t lane = i % BT_QUAD_LANES;
            bt_guess guess = bt_track_guess(&entity->tracks[quad], lane, weights);
            *score += score_of(
                bt_error_of(&field->type->quads[quad], lane, guess, quads[quad].lanes[lane]));
        }
    }
    for (unsigned predictor = 0; predictor < BT_PREDICTORS; predictor++) {
        if (tuning->scores[predictor] < tuning->scores[tuning->chosen]) {
            tuning->chosen = (bt_predictor)predictor;
        }
    }
    tuning->trials += tuning->trials < FIRST_TRIALS + MAX_TRIAL_GAP;
    size_t gap = BT_MAX(tuning->trials, FIRST_TRIALS) - FIRST_TRIALS;
    tuning->next += 1 + (uint32_t)BT_MIN(gap, MAX_FRAMES_UNTRIED * count);
}
