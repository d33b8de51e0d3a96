#include "demo/playback.h"

#include <math.h>
#include <stdlib.h>

static baton_result move_or_despawn(const game *rules, baton_entity walker, trace_frame before,
                                    trace_frame frame) {
    int64_t id;
    TRY(baton_get_int(rules->world, walker, rules->id, &id));
    const trace_row *row = trace_find(frame, id);
    if (row) return baton_set_vec3(rules->world, walker, rules->position, &row->position);
    row = trace_find(before, id);
    return row && row->last ? baton_despawn(rules->world, walker) : BATON_OK;
}

static baton_result spawn(const game *rules, const trace_row *row) {
    baton_entity walker;
    TRY(baton_spawn(rules->world, rules->walker, 0, &walker));
    TRY(baton_set_int(rules->world, walker, rules->id, row->id));
    return baton_set_vec3(rules->world, walker, rules->position, &row->position);
}

baton_result playback_play(const game *rules, const trace *crowd, size_t index) {
    trace_frame frame = trace_frame_at(crowd, index);
    trace_frame before = trace_frame_at(crowd, index ? index - 1 : 0);
    for (baton_entity walker = 0; (walker = baton_next(rules->world, rules->walker, walker));)
        TRY(move_or_despawn(rules, walker, before, frame));
    for (size_t i = 0; i < frame.count; i++) {
        if (frame.rows[i].first) TRY(spawn(rules, &frame.rows[i]));
    }
    return BATON_OK;
}

static double distance_m(const baton_vec3 *a, const baton_vec3 *b) {
    return hypot(hypot(a->x - b->x, a->y - b->y), a->z - b->z);
}

/* `taken` has a flag for each row, which keeps two walkers from sharing one. */
static baton_result match_walkers(const game *rules, trace_frame frame, bool *taken,
                                  frame_match *match) {
    *match = (frame_match){.strays = frame.count};
    for (baton_entity walker = 0; (walker = baton_next(rules->world, rules->walker, walker));) {
        int64_t id;
        baton_vec3 position;
        TRY(baton_get_int(rules->world, walker, rules->id, &id));
        TRY(baton_get_vec3(rules->world, walker, rules->position, &position));
        match->walkers++;
        const trace_row *row = trace_find(frame, id);
        if (!row || taken[row - frame.rows]) {
            match->strays++;
            continue;
        }
        taken[row - frame.rows] = true;
        match->strays--;
        match->worst_m = fmax(match->worst_m, distance_m(&position, &row->position));
    }
    return BATON_OK;
}

baton_result playback_compare(const game *rules, trace_frame frame, frame_match *match) {
    bool *taken = calloc(frame.count, sizeof *taken);
    baton_result result = taken ? match_walkers(rules, frame, taken, match) : BATON_ERROR_MEMORY;
    free(taken);
    return result;
}
