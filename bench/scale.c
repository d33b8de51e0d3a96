/* The host's processor time for one send, beside Colyseus's encoder, and how it grows. */
#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "benchmarks.h"
#include "must.h"
#include "results.h"
#include "scale_pair.h"
#include "scale_town.h"

enum {
    WARM_UP_TICKS = 40,
    TICKS = 150,
    FEW_TICKS = 40, /* For the largest town. */
    FINE_STEP_US = 5000,
    LONGEST_JOIN_US = 20000000
};

static const town_plan small_town = {.viewers = 64, .things = 10000};
static const town_plan large_town = {.viewers = 100, .things = 50000};
static const town_plan city = {.viewers = 1000, .things = 100000};

typedef struct cost {
    double send_ms, worst_send_ms, receive_ms, wall_ms; /* Medians, but for the worst. */
    double peak_mib, seen, bytes_a_viewer;
} cost;

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_size);
    return values[count / 2];
}

static double bytes_sent(const town *place) {
    baton_counters counters = {.size = sizeof counters};
    must(baton_session_counters(place->host, &counters));
    return (double)counters.bytes_sent;
}

/* A town that has been played with its viewers, and checked. */
typedef struct recording {
    town *place;
    size_t ticks, last_step;
    uint64_t digest; /* Of what the host had sent by that step. */
    double seen;
} recording;

static recording record(const town_plan *plan, size_t ticks) {
    town *place = town_found(plan);
    for (size_t i = 0; i < WARM_UP_TICKS + ticks; i++) town_step(place, TOWN_TICK_US);
    recording made = {place, ticks, place->steps, meter_digest(place->gauge), 0};
    made.seen = town_check(place);
    return made;
}

/* `pair` is NULL for one thread. */
static cost play_back(const recording *made, thread_pair *pair) {
    town *place = made->place;
    size_t ticks = made->ticks;
    town_rewind(place);
    if (pair) must(baton_set_parallel_for(place->host, thread_pair_for, pair));
    while (place->steps < made->last_step - ticks) town_step(place, TOWN_TICK_US);
    double sends[TICKS];
    double receives[TICKS];
    double walls[TICKS];
    double bytes_before = bytes_sent(place);
    for (size_t i = 0; i < ticks; i++) {
        town_step(place, TOWN_TICK_US);
        sends[i] = place->send_ms;
        receives[i] = place->receive_ms;
        walls[i] = place->send_wall_ms;
    }
    if (meter_digest(place->gauge) != made->digest)
        give_up("the host that was timed did not send what the viewers had");
    cost taken = {.send_ms = median(sends, ticks),
                  .receive_ms = median(receives, ticks),
                  .wall_ms = median(walls, ticks),
                  .peak_mib = meter_peak_mib(place->gauge),
                  .seen = made->seen};
    taken.worst_send_ms = sends[ticks - 1];
    taken.bytes_a_viewer =
        (bytes_sent(place) - bytes_before) / (double)(ticks * place->plan.viewers);
    return taken;
}

/* With `on_two`, it is timed again with a second thread. */
static cost measure(const town_plan *plan, size_t ticks, cost *on_two) {
    recording made = record(plan, ticks);
    cost taken = play_back(&made, NULL);
    if (on_two) {
        thread_pair *pair = thread_pair_create();
        *on_two = play_back(&made, pair);
        must(baton_set_parallel_for(made.place->host, NULL, NULL));
        thread_pair_destroy(pair);
    }
    town_raze(made.place);
    return taken;
}

/* False if the peer is not installed. */
static bool run_colyseus(double *send_ms, double *encoder_ms) {
    char command[4096];
    snprintf(command, sizeof command, "node '%s/scale.js' %zu %zu %f %d %d %d", COLYSEUS_DIRECTORY,
             small_town.viewers, small_town.things, town_side_m(small_town.things), TOWN_RADIUS_M,
             WARM_UP_TICKS, TICKS);
    FILE *installed = fopen(COLYSEUS_DIRECTORY "/node_modules/@colyseus/schema/package.json", "r");
    if (!installed) return false;
    fclose(installed);
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c): it is made of constants.
    char line[64];
    if (!output || !fgets(line, sizeof line, output) || pclose(output) != 0)
        give_up("the Colyseus script failed");
    char *rest;
    *send_ms = strtod(line, &rest);
    *encoder_ms = strtod(rest, NULL);
    return true;
}

static bool judge(const char *workload, const char *setting, double measured, double at_most,
                  const char *peers) {
    return results_print(&(result){workload, setting, measured, at_most, peers});
}

static bool judge_against_colyseus(const cost *first) {
    double send_ms;
    double encoder_ms;
    if (!run_colyseus(&send_ms, &encoder_ms)) {
        printf("  64/10k     %.3f ms a send\n", first->send_ms);
        results_print_skipped("Colyseus", "it is not installed; ./dev bench installs it");
        return true;
    }
    char peers[128];
    snprintf(peers, sizeof peers, "Colyseus %.2f (%.1f times); %.2f with relevance", encoder_ms,
             encoder_ms / first->send_ms, send_ms);
    return judge("64/10k", "ms a send", first->send_ms, encoder_ms / 12, peers);
}

static uint64_t state_tick_of(baton_session *session) {
    baton_status status = {.size = sizeof status};
    must(baton_session_status(session, &status));
    return status.state_tick;
}

/* The most ticks by which a viewer that was there before is behind the host. */
static uint64_t worst_lag(const town *place) {
    uint64_t worst = 0;
    for (size_t i = 1; i <= place->plan.viewers; i++) {
        uint64_t lag = baton_tick(place->host) - state_tick_of(place->group.members[i].session);
        worst = lag > worst ? lag : worst;
    }
    return worst;
}

static bool judge_join(void) {
    const town_plan plan = {.viewers = 4, .things = 50000, .sees_all = true, .round_trip_ms = 100};
    town *place = town_found(&plan);
    for (size_t i = 0; i < WARM_UP_TICKS; i++) town_step(place, TOWN_TICK_US);
    uint64_t lag_before = 0;
    for (size_t i = 0; i < 200; i++) {
        town_step(place, FINE_STEP_US);
        if (i >= 100 && worst_lag(place) > lag_before) lag_before = worst_lag(place);
    }
    const baton_session *joiner = town_admit(place, BATON_MEMBER_GUEST);
    uint64_t waited_us = 0;
    uint64_t lag = 0;
    double worst_send_ms = 0;
    for (; !baton_me(joiner); waited_us += FINE_STEP_US) {
        if (waited_us > LONGEST_JOIN_US) give_up("the joiner never got in");
        town_step(place, FINE_STEP_US);
        if (worst_lag(place) > lag) lag = worst_lag(place);
        worst_send_ms = fmax(worst_send_ms, place->send_ms);
    }
    town_check(place);
    town_raze(place);
    bool met = judge("join 50k", "s until ready, at 100 ms", (double)waited_us / 1e6, 2, NULL);
    met &= judge("", "others' worst lag, in ticks", (double)lag, (double)lag_before, NULL);
    met &= judge("", "ms, the host's worst send", worst_send_ms, TOWN_TICK_US / 1e3, NULL);
    return met;
}

static void describe(const char *name, const cost *taken) {
    printf("  %-10s %8.3f %8.3f %10.3f %8.0f %14.0f\n", name, taken->send_ms, taken->worst_send_ms,
           taken->receive_ms, taken->seen, taken->bytes_a_viewer);
}

static void describe_heir(const cost *first) {
    town_plan plan = small_town;
    plan.heir = true;
    cost with_heir = measure(&plan, TICKS, NULL);
    printf("  An heir adds %.3f ms and %.0f bytes to each send of the first row, and %.1f MiB.\n",
           with_heir.send_ms - first->send_ms,
           (with_heir.bytes_a_viewer - first->bytes_a_viewer) * (double)plan.viewers,
           with_heir.peak_mib - first->peak_mib);
}

bool bench_scale(void) {
    results_print_heading();
    cost first_on_two;
    cost first = measure(&small_town, TICKS, &first_on_two);
    town_plan sprawl = small_town;
    sprawl.outlying = 9 * (sprawl.things - (sprawl.things / 10));
    cost sprawling = measure(&sprawl, TICKS, NULL);
    cost second = measure(&large_town, TICKS, NULL);
    bool met = judge_against_colyseus(&first);
    met &= judge("", "MiB", first.peak_mib, 64, NULL);
    met &= judge("100/50k", "times the first row", second.send_ms / first.send_ms, 5, NULL);
    met &= judge("", "MiB", second.peak_mib, 192, NULL);
    cost third_on_two;
    cost third = measure(&city, FEW_TICKS, &third_on_two);
    met &= judge("1000/100k", "times the first row", third.send_ms / first.send_ms, 40, NULL);
    met &= judge("", "MiB", third.peak_mib, 1024, NULL);
    met &= judge("resting", "ten times as many, out of view", sprawling.send_ms / first.send_ms,
                 1.2, NULL);
    met &= judge_join();

    puts("\n              send ms    worst receive ms     seen bytes a viewer");
    describe("64/10k", &first);
    describe("100/50k", &second);
    describe("1000/100k", &third);
    printf("\n  On two threads, a send's wall time goes from %.3f to %.3f ms in the first row,\n"
           "  and from %.2f to %.2f ms in the third.\n",
           first.wall_ms, first_on_two.wall_ms, third.wall_ms, third_on_two.wall_ms);
    describe_heir(&first);
    puts("  Rows are viewers/entities. The viewers that were checked had what was sent.\n");
    return met;
}
