#include "demo/director.h"

#include <inttypes.h>

enum {
    PATIENCE_S = 15 /* Longer than a join takes to fail, so that its own reason is heard. */
};

static bool is_due_to_start(const director *self, size_t index) {
    if (self->run.actors[index].started) return false;
    if (index == 0) return true;
    if (!self->run.address[0]) return false;
    return index != LATE_ACTOR || self->run.tick >= self->story->late_join_tick;
}

static bool is_due_to_kill(const director *self) {
    const tally *run = &self->run;
    for (size_t i = 0; i < ACTORS; i++) {
        if (!run->actors[i].player) return false;
    }
    return run->kills < KILLS && run->tick >= self->story->kill_ticks[run->kills] &&
           tally_has_resumed(run);
}

static bool has_stalled(director *self, uint64_t now_us) {
    if (self->run.tick > self->farthest_tick) {
        self->farthest_tick = self->run.tick;
        self->advanced_us = now_us;
    }
    return now_us - self->advanced_us > UINT64_C(1000000) * PATIENCE_S;
}

cue director_cue(director *self, uint64_t now_us) {
    tally *run = &self->run;
    if (!run->fault[0] && has_stalled(self, now_us)) {
        snprintf(run->fault, sizeof run->fault, "%d s after tick %" PRId64 " of %" PRId64 ", %s",
                 PATIENCE_S, run->tick, self->story->ticks,
                 run->tick < self->story->ticks ? "play had not gone on"
                                                : "the survivors had not settled on one world");
    }
    if (run->fault[0]) return (cue){.kind = CUE_END};

    for (size_t i = 0; i < ACTORS; i++) {
        if (!is_due_to_start(self, i)) continue;
        run->actors[i].started = true;
        return (cue){CUE_START, i};
    }
    if (is_due_to_kill(self)) {
        tally_kill_host(run);
        return (cue){CUE_KILL, run->host};
    }
    bool over = run->kills == KILLS && tally_has_resumed(run) && tally_survivors_agree(run);
    return (cue){.kind = over ? CUE_END : CUE_WAIT};
}
