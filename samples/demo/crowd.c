#include "demo/crowd.h"

#include <math.h>

#include <baton/maths.h>

#include "demo/script.h"

static const double corridor_length_m = 16;
static const double corridor_width_m = 4;
static const double strides_radians_per_s = 5.5;

typedef struct walk {
    double lane_m, height_m, start_m, speed_m_per_s, phase, direction;
} walk;

static double between(baton_random *random, double low, double high) {
    return low + (high - low) * baton_random_unit(random);
}

static walk choose_walk(baton_random *random) {
    walk chosen;
    chosen.lane_m = between(random, 0, corridor_width_m);
    chosen.height_m = between(random, 1.55, 1.95);
    chosen.start_m = between(random, 0, corridor_length_m);
    chosen.speed_m_per_s = between(random, 0.8, 1.6);
    chosen.phase = between(random, 0, 6);
    chosen.direction = baton_random_below(random, 2) ? 1 : -1;
    return chosen;
}

/* Whoever walks out at one end is followed in at the other by someone with a new id. */
bool crowd_generate(size_t walkers, uint32_t rate_hz, uint64_t seed, trace *crowd, problem *why) {
    baton_random random;
    baton_random_seed(&random, seed);
    *crowd = (trace){0};
    for (size_t walker = 0; walker < walkers; walker++) {
        walk path = choose_walk(&random);
        for (uint32_t tick = 0; tick < rate_hz * STORY_SECONDS; tick++) {
            double time_s = (double)tick / rate_hz;
            double walked_m = path.start_m + path.speed_m_per_s * time_s;
            size_t crossing = (size_t)(walked_m / corridor_length_m);
            double along_m = fmod(walked_m, corridor_length_m) - corridor_length_m / 2;
            double sway_m = 0.04 * sin(path.phase + strides_radians_per_s * time_s);
            trace_row row = {
                .tick = tick,
                .id = (int64_t)(crossing * walkers + walker),
                .position = {path.lane_m + sway_m, path.height_m, path.direction * along_m}};
            if (!trace_add(crowd, &row, why)) return false;
        }
    }
    return trace_finish(crowd, why);
}
