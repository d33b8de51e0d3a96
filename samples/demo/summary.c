#include "demo/summary.h"

#include <inttypes.h>

typedef char phrase[80];

static void print_figure(FILE *out, const char *what, const char *measured) {
    fprintf(out, "  %-34s %s\n", what, measured);
}

static void print_check(FILE *out, const char *what, const char *measured, const char *limit,
                        bool kept) {
    fprintf(out, "  %-34s %-26s %-14s %s\n", what, measured, limit, kept ? "ok" : "FAILED");
}

static void print_count(FILE *out, const char *what, size_t count) {
    fprintf(out, "  %-34s %zu\n", what, count);
}

static void print_none_allowed(FILE *out, const char *what, size_t count) {
    phrase measured;
    snprintf(measured, sizeof measured, "%zu", count);
    print_check(out, what, measured, "none", count == 0);
}

static void print_takeover(FILE *out, const takeover_tally *takeover, uint64_t pause_us) {
    phrase what;
    phrase limit;
    phrase measured = "play did not resume";
    snprintf(what, sizeof what, "Longest pause after %s died", actor_name(takeover->victim));
    snprintf(limit, sizeof limit, "at most %g s", MAX_PAUSE_MS / 1e3);
    if (pause_us) snprintf(measured, sizeof measured, "%.3f s", (double)pause_us / 1e6);
    print_check(out, what, measured, limit, pause_us && pause_us <= MAX_PAUSE_MS * 1000);

    if (!takeover->taken_over) return;
    snprintf(measured, sizeof measured, "%" PRId64, takeover->played_tick - takeover->held_tick);
    print_figure(out, "  ticks lost, and played again", measured);
}

static void print_answers(FILE *out, const verdict *judged) {
    print_count(out, "Requests sent", judged->sent);
    print_count(out, "  confirmed", judged->confirmed);
    print_count(out, "  refused for want of coins", judged->refused);
    print_count(out, "  open when their sender died", judged->orphaned);
    print_none_allowed(out, "  unanswered, or left in doubt", judged->unanswered);
}

static void print_ledger(FILE *out, const verdict *judged) {
    phrase measured;
    phrase limit;
    print_count(out, "Requests applied", judged->applied);
    print_none_allowed(out, "  lost, doubled or unasked for", judged->misapplied);
    snprintf(measured, sizeof measured, "%" PRId64, judged->coins);
    snprintf(limit, sizeof limit, "exactly %d", ACTORS * STARTING_COINS);
    print_check(out, "Coins", measured, limit, judged->coins == ACTORS * STARTING_COINS);
    print_none_allowed(out, "  purses at odds with the ledger", judged->wrong_purses);
}

static void print_crowd(FILE *out, const verdict *judged) {
    const frame_match *match = &judged->last_frame;
    phrase measured;
    phrase limit;
    print_count(out, "Walkers in the last frame", match->walkers);
    print_none_allowed(out, "  missing or extra", match->strays);
    snprintf(measured, sizeof measured, "%.2f cm", match->worst_m * 100);
    snprintf(limit, sizeof limit, "at most %g cm", MAX_ERROR_MM / 10.0);
    print_check(out, "  farthest from the recording", measured, limit,
                match->worst_m <= MAX_ERROR_MM / 1000.0);
    snprintf(measured, sizeof measured, "%.2f cm", judged->worst_ever_m * 100);
    print_figure(out, "  the same in any frame shown", measured);

    if (!judged->entity_updates) return;
    snprintf(measured, sizeof measured, "%.2f with the trades; see ./dev bench bytes",
             (double)judged->state_bytes / (double)judged->entity_updates);
    print_figure(out, "Bytes per entity update", measured);
}

static bool has_all_audits(const tally *run) {
    for (size_t i = 0; i < ACTORS; i++) {
        if (!run->actors[i].killed && !run->actors[i].audited) return false;
    }
    return true;
}

static void print_agreement(FILE *out, const tally *run, bool agree) {
    print_check(out, "Survivors' worlds", agree ? "identical" : "different", "identical", agree);
    for (size_t i = 0; i < ACTORS; i++) {
        if (run->actors[i].killed) continue;
        phrase what;
        phrase measured;
        snprintf(what, sizeof what, "  %s's checksum", actor_name(i));
        snprintf(measured, sizeof measured, "%016" PRIx64, run->actors[i].books.checksum);
        print_figure(out, what, measured);
    }
}

void summary_print(FILE *out, const tally *run, const verdict *judged) {
    fprintf(out, "\n  %-34s %-26s %s\n", "", "measured", "limit");
    for (size_t kill = 0; kill < run->kills; kill++)
        print_takeover(out, &run->takeovers[kill], judged->pause_us[kill]);
    print_answers(out, judged);
    if (has_all_audits(run)) {
        print_ledger(out, judged);
        print_crowd(out, judged);
        print_agreement(out, run, judged->kept[PROMISE_AGREEMENT]);
    }

    if (verdict_passes(judged)) {
        fputs("\nPASSED: the session outlived two hosts, and every answered request ran as its "
              "sender was told.\n",
              out);
    } else if (run->fault[0]) {
        fprintf(out, "\nFAILED: the story broke off. %s\n", run->fault);
    } else {
        fputs("\nFAILED: see the lines marked above.\n", out);
    }
}
