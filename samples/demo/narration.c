#include "demo/narration.h"

#include <inttypes.h>

enum {
    PROGRESS_LINES = 8
};

/* Starts a line about an actor, and returns `out` for the rest of it. */
static FILE *about(FILE *out, uint64_t now_us, size_t index) {
    fprintf(out, "%6.2f s  %-5s  ", (double)now_us / 1e6, actor_name(index));
    return out;
}

static void narrate_progress(FILE *out, uint64_t now_us, const director *show, const report *news) {
    int64_t tick = news->as.progress.tick;
    int64_t ticks = show->story->ticks;
    if (tick * PROGRESS_LINES / ticks <= show->farthest_tick * PROGRESS_LINES / ticks) return;
    fprintf(about(out, now_us, news->actor),
            "plays tick %" PRId64 " of %" PRId64 ": %zu walking, %zu trades confirmed\n", tick,
            ticks, news->as.progress.walkers, tally_count_trades(&show->run, TRADE_CONFIRMED));
}

void narrate_report(FILE *out, uint64_t now_us, const director *show, const report *news) {
    size_t who = news->actor;
    switch (news->kind) {
    case REPORT_HOSTING: fprintf(about(out, now_us, who), "hosts at %s\n", news->as.text); break;
    case REPORT_PLAYED: narrate_progress(out, now_us, show, news); break;
    case REPORT_HOLDING: fputs("hears no host, and holds\n", about(out, now_us, who)); break;
    case REPORT_ADRIFT: fputs("has no majority, and is adrift\n", about(out, now_us, who)); break;
    case REPORT_FAULT: fprintf(about(out, now_us, who), "fails: %s\n", news->as.text); break;
    case REPORT_JOINED:
        if (who == show->run.host) break;
        fprintf(about(out, now_us, who), "has joined, at tick %" PRId64 "\n", show->run.tick);
        break;
    case REPORT_TOOK_OVER:
        fprintf(about(out, now_us, who), "TAKES OVER, and carries on from tick %" PRId64 "\n",
                news->as.progress.tick);
        break;
    case REPORT_RESUMED:
        fprintf(about(out, now_us, who), "plays on, after a pause of %.2f s\n",
                (double)news->as.pause_us / 1e6);
        break;
    default: break;
    }
}

void narrate_cue(FILE *out, uint64_t now_us, const director *show, cue done, long process) {
    if (done.kind == CUE_START) {
        fprintf(about(out, now_us, done.actor), "starts%s, as process %ld\n",
                done.actor == LATE_ACTOR ? " late" : "", process);
    } else if (done.kind == CUE_KILL) {
        fprintf(about(out, now_us, done.actor),
                "IS KILLED: SIGKILL to process %ld, the host, at tick %" PRId64 "\n", process,
                show->run.tick);
    }
}
