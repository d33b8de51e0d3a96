#include "takeover_processes.h"

#include <math.h>

#include "demo/crowd.h"
#include "demo/summary.h"
#include "demo/supervisor.h"
#include "must.h"
#include "takeover_trial.h"

enum {
    SEED = 1,
    WALKERS = 100,
    TICK_RATE_HZ = 60 /* The default. */
};

/* The narration is not wanted, so it goes to a temporary file if there can be one. */
static void perform(director *show) {
    const baton_impairment network = {.size = sizeof network,
                                      .delay_us = TRIAL_ROUND_TRIP_MS * 500,
                                      .loss = TRIAL_LOSS_PERCENT / 100.0};
    FILE *narration = tmpfile();
    supervise(show, &network, narration ? narration : stderr);
    if (narration) fclose(narration);
}

double processes_longest_pause_ms(void) {
    trace crowd;
    problem why;
    if (!crowd_generate(WALKERS, TICK_RATE_HZ, SEED, &crowd, &why))
        give_up("the crowd could not be generated");
    script story = script_write(&crowd, TICK_RATE_HZ, SEED);
    director show = {.story = &story};
    perform(&show);

    verdict judged = verdict_judge(&show.run);
    for (promise each = 0; each < PROMISES; each++) {
        if (judged.kept[each] || each == PROMISE_SHORT_PAUSES) continue;
        summary_print(stderr, &show.run, &judged);
        give_up("the real processes broke a promise");
    }
    trace_free(&crowd);

    double longest_ms = 0;
    for (size_t kill = 0; kill < KILLS; kill++) {
        if (!judged.pause_us[kill]) give_up("a real process never resumed");
        longest_ms = fmax(longest_ms, (double)judged.pause_us[kill] / 1000);
    }
    return longest_ms;
}
