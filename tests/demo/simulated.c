#include "simulated.h"

#include <inttypes.h>

#include "demo/actor.h"
#include "demo/crowd.h"
#include "demo/summary.h"
#include "support/check.h"

enum {
    FRAME_US = 5000
};

typedef struct stage {
    director *show;
    baton_sim *sim;
    baton_machine machines[ACTORS];
    actor actors[ACTORS];
} stage;

static void take_report(void *context, const report *news) {
    tally_add(context, news);
}

static void start(stage *set, size_t index) {
    tally *run = &set->show->run;
    actor *started = &set->actors[index];
    *started = (actor){.index = index, .story = set->show->story, .sink = {run, take_report}};
    assert_ok(baton_sim_add_machine(set->sim, &set->machines[index]));
    assert_ok(baton_sim_open(set->sim, set->machines[index], 0, &started->transport));
    actor_start(started, index ? run->address : NULL);
}

/* A fault is reported, and the director then ends the story. */
static void run_frames(stage *set) {
    for (size_t i = 0; i < ACTORS; i++) {
        if (set->actors[i].session && baton_sim_is_running(set->sim, set->machines[i]))
            actor_frame(&set->actors[i]);
    }
    baton_sim_advance(set->sim, FRAME_US);
}

void simulate(director *show, const baton_conditions *conditions) {
    const baton_sim_config config = {
        .size = sizeof config, .conditions = conditions, .seed = show->story->seed};
    stage set = {.show = show};
    assert_ok(baton_sim_create(&config, &set.sim));

    for (cue order; (order = director_cue(show, baton_sim_now_us(set.sim))).kind != CUE_END;) {
        if (order.kind == CUE_START) start(&set, order.actor);
        if (order.kind == CUE_KILL) assert_ok(baton_sim_crash(set.sim, set.machines[order.actor]));
        if (order.kind == CUE_WAIT) run_frames(&set);
    }

    for (size_t i = 0; i < ACTORS; i++) {
        actor_stop(&set.actors[i]);
        baton_transport_close(set.actors[i].transport);
    }
    baton_sim_destroy(set.sim);
}

trace small_crowd(uint64_t seed) {
    trace crowd;
    problem why;
    assert_true(crowd_generate(8, 30, seed, &crowd, &why));
    return crowd;
}

void assert_passes(const director *show) {
    verdict judged = verdict_judge(&show->run);
    if (verdict_passes(&judged)) return;
    summary_print(stderr, &show->run, &judged);
    fail_msg("the story failed with seed %" PRIu64, show->story->seed);
}
