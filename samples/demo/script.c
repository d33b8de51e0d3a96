#include "demo/script.h"

#include <baton/maths.h>

static uint32_t rate_to_fit(const trace *crowd) {
    size_t rate_hz = (crowd->frame_count + STORY_SECONDS / 2) / STORY_SECONDS;
    if (rate_hz < 16) return 16;
    return rate_hz > 1000 ? 1000 : (uint32_t)rate_hz;
}

script script_write(const trace *crowd, uint32_t rate_hz, uint64_t seed) {
    script story = {
        .crowd = crowd, .seed = seed, .rate_hz = rate_hz ? rate_hz : rate_to_fit(crowd)};
    story.ticks = (int64_t)story.rate_hz * STORY_SECONDS;
    if (story.ticks < (int64_t)crowd->frame_count) story.ticks = (int64_t)crowd->frame_count;

    /* A crash is outvoted only once the line has taken in the change before it, which is what the
     * gaps are for. The seed moves each kill a little, to catch the host at different moments. */
    baton_random random;
    baton_random_seed(&random, seed);
    story.late_join_tick = story.ticks / 8;
    for (int64_t kill = 0; kill < KILLS; kill++) {
        int64_t shift = (int64_t)baton_random_below(&random, story.rate_hz / 2);
        story.kill_ticks[kill] = story.ticks * 3 * (kill + 1) / 8 + shift;
    }

    /* Trading goes on through the pauses, so some of MAX_TRADES is kept for them. */
    story.trade_interval_us = (uint64_t)story.ticks * 1000000 / story.rate_hz / 200;
    return story;
}

const char *actor_name(size_t actor) {
    static const char *const names[ACTORS] = {"Red", "Green", "Blue", "Gold"};
    return names[actor];
}
