/* The demo: four processes on loopback play on through two killed hosts.
 *
 * The game is game.c, playback.c and trade.c, and actor.c is one machine's frame. director.c runs
 * the story from the actors' reports, and verdict.c judges it. Only child.c and supervisor.c know
 * of processes, so the tests tell the same story in the simulator.
 */
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "demo/crowd.h"
#include "demo/options.h"
#include "demo/summary.h"
#include "demo/supervisor.h"
#include "trace/csv.h"

enum {
    EXIT_BAD_INPUT = 2,
    GENERATED_WALKERS = 100,
    GENERATED_RATE_HZ = 30
};

static bool load_crowd(const options *chosen, uint64_t seed, trace *crowd, problem *why) {
    if (chosen->trace_path) return trace_read_csv(chosen->trace_path, crowd, why);
    uint32_t rate_hz = chosen->rate_hz ? chosen->rate_hz : GENERATED_RATE_HZ;
    return crowd_generate(GENERATED_WALKERS, rate_hz, seed, crowd, why);
}

static void describe_crowd(const trace *crowd) {
    baton_vec3 low = crowd->rows[0].position;
    baton_vec3 high = low;
    for (size_t i = 0; i < crowd->row_count; i++) {
        const baton_vec3 *at = &crowd->rows[i].position;
        low = (baton_vec3){fmin(low.x, at->x), fmin(low.y, at->y), fmin(low.z, at->z)};
        high = (baton_vec3){fmax(high.x, at->x), fmax(high.y, at->y), fmax(high.z, at->z)};
    }
    printf("The crowd: %zu walkers over %zu ticks, in %zu rows that span %.3f by %.3f by %.3f m.\n",
           crowd->thing_count, crowd->frame_count, crowd->row_count, high.x - low.x, high.y - low.y,
           high.z - low.z);
}

static void describe_story(const options *chosen, const script *story) {
    printf("Every tick is played, at %u Hz, which takes %.1f s%s.\n", (unsigned)story->rate_hz,
           (double)story->crowd->frame_count / story->rate_hz,
           chosen->trace_path && !chosen->rate_hz ? " (the file has no rate; --rate sets one)"
                                                  : "");
    if (chosen->impaired) {
        char text[BATON_IMPAIRMENT_TEXT_BYTES];
        printf("The network: UDP on loopback, with %s each way.\n\n",
               baton_impairment_format(&chosen->impairment, text, sizeof text));
    } else {
        puts("The network: UDP on loopback.\n");
    }
}

static bool perform(const options *chosen, const trace *crowd, uint64_t seed) {
    script story = script_write(crowd, chosen->rate_hz, seed);
    describe_story(chosen, &story);

    director show = {.story = &story};
    supervise(&show, chosen->impaired ? &chosen->impairment : NULL, stdout);
    verdict judged = verdict_judge(&show.run);
    summary_print(stdout, &show.run, &judged);
    return verdict_passes(&judged);
}

int main(int argc, char **argv) {
    options chosen;
    problem why;
    if (!options_read(argc ? argv + 1 : argv, &chosen, &why)) {
        problem_print(&why, "demo", stderr);
        return EXIT_BAD_INPUT;
    }
    if (chosen.help) {
        options_print_usage(stdout);
        return EXIT_SUCCESS;
    }

    uint64_t seed = (uint64_t)time(NULL);
    trace crowd;
    int status = EXIT_BAD_INPUT;
    if (load_crowd(&chosen, seed, &crowd, &why)) {
        describe_crowd(&crowd);
        status = chosen.check || perform(&chosen, &crowd, seed) ? EXIT_SUCCESS : EXIT_FAILURE;
    } else {
        problem_print(&why, chosen.trace_path ? chosen.trace_path : "demo", stderr);
    }
    trace_free(&crowd);
    return status;
}
