#include "motion.h"

#include <stdlib.h>

#include "must.h"
#include "trace/csv.h"
#include "wander.h"

bool motion_load(const char *path, uint32_t rate_hz, motion *loaded) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    fclose(file);

    problem why;
    *loaded = (motion){.rate_hz = rate_hz};
    if (trace_read_csv(path, &loaded->frames, &why)) return true;
    problem_print(&why, path, stderr);
    give_up("a recording is damaged");
}

/* The rows are added in the order that a finished trace has, so the yaws stay beside them. */
motion motion_wander(size_t wanderers, size_t ticks, uint64_t seed) {
    const double side_m = 200;
    baton_random random;
    baton_random_seed(&random, seed);
    wanderer *all = must_allocate(wanderers, sizeof *all);
    for (size_t i = 0; i < wanderers; i++) all[i] = wanderer_start(&random, side_m);

    problem why;
    motion made = {.rate_hz = WANDER_RATE_HZ,
                   .yaws = must_allocate(wanderers * ticks, sizeof(double))};
    for (size_t tick = 0; tick < ticks; tick++) {
        for (size_t i = 0; i < wanderers; i++) {
            wanderer_step(&all[i], &random);
            made.yaws[made.frames.row_count] = wanderer_yaw(&all[i]);
            trace_row row = {.tick = (int64_t)tick,
                             .id = (int64_t)i,
                             .position = {all[i].position.x, all[i].position.y, 0}};
            if (!trace_add(&made.frames, &row, &why)) give_up(why.text);
        }
    }
    free(all);
    if (!trace_finish(&made.frames, &why)) give_up(why.text);
    return made;
}

void motion_free(motion *moves) {
    trace_free(&moves->frames);
    free(moves->yaws);
    *moves = (motion){0};
}
