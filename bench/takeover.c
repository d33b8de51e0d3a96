/* What a change of host costs: the pause on each survivor, and the play that is lost. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "benchmarks.h"
#include "must.h"
#include "results.h"
#include "takeover_processes.h"
#include "takeover_trial.h"

enum {
    SEEDS = 200,
    ENTITIES = 20,
    LARGE_SEEDS = 3,
    LARGE_ENTITIES = 10000,
    MEDIAN_PAUSE_MS = 1500,
    P99_PAUSE_MS = 2000
};

static const double large_pause_ratio = 1.1;

typedef struct spread {
    double median, p99, worst;
} spread;

/* The trials of one plan, from seed 1. */
typedef struct series {
    spread pause_ms, whole_ms; /* Over every survivor of every trial. */
    spread lost_ms, seen_lost_ms;
    double tick_ms, send_ms;
    int64_t confirmed, confirmed_lost;
} series;

static int compare(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* By nearest rank, so each figure is one that was measured. Frees `samples`. */
static spread spread_of(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare);
    spread found = {samples[(count - 1) / 2], samples[(count * 99 - 1) / 100], samples[count - 1]};
    free(samples);
    return found;
}

static series run_series(trial_plan plan, size_t seeds) {
    size_t survivors = plan.players - 1;
    double *pause_ms = must_allocate(seeds * survivors, sizeof *pause_ms);
    double *whole_ms = must_allocate(seeds * survivors, sizeof *whole_ms);
    double *lost_ms = must_allocate(seeds, sizeof *lost_ms);
    double *seen_lost_ms = must_allocate(seeds, sizeof *seen_lost_ms);
    series all = {0};
    for (size_t i = 0; i < seeds; i++) {
        plan.seed = i + 1;
        trial_result one = trial_run(&plan);
        for (size_t place = 0; place < survivors; place++) {
            pause_ms[i * survivors + place] = one.pause_ms[place];
            whole_ms[i * survivors + place] = one.whole_ms[place];
        }
        lost_ms[i] = one.lost_ms;
        seen_lost_ms[i] = one.seen_lost_ms;
        all.tick_ms = one.tick_ms;
        all.send_ms = one.send_ms;
        all.confirmed += one.confirmed;
        all.confirmed_lost += one.confirmed_lost;
    }
    all.pause_ms = spread_of(pause_ms, seeds * survivors);
    all.whole_ms = spread_of(whole_ms, seeds * survivors);
    all.lost_ms = spread_of(lost_ms, seeds);
    all.seen_lost_ms = spread_of(seen_lost_ms, seeds);
    return all;
}

typedef struct table {
    size_t players;
    bool met;
} table;

static void judge(table *self, const char *setting, double measured, double at_most,
                  const char *peers) {
    char workload[32];
    snprintf(workload, sizeof workload, "%zu players", self->players);
    const result row = {workload, setting, measured, at_most, peers};
    if (!results_print(&row)) self->met = false;
}

static void judge_confirmed(table *self, const char *setting, const series *all) {
    if (all->confirmed == 0) give_up("no request was confirmed");
    judge(self, setting, (double)all->confirmed_lost, 0, NULL);
}

static void judge_crash(table *self) {
    series all = run_series((trial_plan){.players = self->players, .entities = ENTITIES}, SEEDS);
    judge(self, "crash: median pause, s", all.pause_ms.median / 1000, MEDIAN_PAUSE_MS / 1000.0,
          "Unity takes 5 to notice");
    judge(self, "crash: p99 pause, s", all.pause_ms.p99 / 1000, P99_PAUSE_MS / 1000.0, NULL);
    judge(self, "crash: median play lost, ms", all.lost_ms.median,
          TRIAL_ROUND_TRIP_MS + 2 * all.send_ms, "Unity up to 2,000, Photon Fusion about 10,000");
    judge_confirmed(self, "crash: confirmed and lost", &all);
    printf("%13sAt worst: a pause of %.3f s; %.0f ms lost, and %.0f ms seen and lost. %" PRId64
           " confirmed.\n",
           "", all.pause_ms.worst / 1000, all.lost_ms.worst, all.seen_lost_ms.worst, all.confirmed);
}

static void judge_large_world(table *self) {
    trial_plan plan = {.players = self->players, .entities = ENTITIES};
    series small = run_series(plan, LARGE_SEEDS);
    plan.entities = LARGE_ENTITIES;
    series large = run_series(plan, LARGE_SEEDS);
    judge(self, "10,000 entities: pause, ratio", large.pause_ms.median / small.pause_ms.median,
          large_pause_ratio, NULL);
    judge_confirmed(self, "10,000: confirmed and lost", &large);
    printf("%13sMedian pause %.3f s against %.3f. Views whole after %.3f s, at worst %.3f.\n", "",
           large.pause_ms.median / 1000, small.pause_ms.median / 1000, large.whole_ms.median / 1000,
           large.whole_ms.worst / 1000);
}

static void judge_leaving(table *self) {
    trial_plan plan = {.players = self->players, .entities = ENTITIES, .on_purpose = true};
    series all = run_series(plan, SEEDS);
    judge(self, "leaving: median pause, ms", all.pause_ms.median,
          2 * TRIAL_ROUND_TRIP_MS + 2 * all.tick_ms, NULL);
    judge(self, "leaving: most play lost, ms", fmax(all.lost_ms.worst, all.seen_lost_ms.worst), 0,
          NULL);
    judge_confirmed(self, "leaving: confirmed and lost", &all);
    printf("%13sp99 pause %.0f ms, and at worst %.0f. %" PRId64 " confirmed.\n", "",
           all.pause_ms.p99, all.pause_ms.worst, all.confirmed);
}

bool bench_takeover(void) {
    const size_t parties[] = {4, TRIAL_MAX_PLAYERS};
    table rows = {.met = true};
    results_print_heading();
    for (size_t i = 0; i < sizeof parties / sizeof *parties; i++) {
        rows.players = parties[i];
        judge_crash(&rows);
        judge_large_world(&rows);
    }
    rows.players = parties[0];
    judge_leaving(&rows);
    judge(&rows, "processes: longest pause, s", processes_longest_pause_ms() / 1000,
          P99_PAUSE_MS / 1000.0, NULL);

    printf("\n"
           "  %d seeds, or %d for 10,000 entities, at a %d ms round trip and %d%% loss each way.\n"
           "  Every survivor came to show the new host's world, and its requests each ran once.\n"
           "  The peers' figures are from their own documents. None publishes a pause: they\n"
           "  reconnect, and restore a snapshot.\n\n",
           SEEDS, LARGE_SEEDS, TRIAL_ROUND_TRIP_MS, TRIAL_LOSS_PERCENT);
    return rows.met;
}
