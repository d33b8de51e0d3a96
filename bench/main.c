/* Runs the benchmarks that are named, or all of them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "benchmarks.h"

typedef struct benchmark {
    const char *name;
    const char *measures;
    bool (*run)(void);
} benchmark;

static const benchmark benchmarks[] = {
    {"link", "the link by itself, beside ENet", bench_link},
    {"bytes", "state bytes per moving entity per update", bench_bytes},
    {"columns", "moving 10,000 transforms in one call", bench_columns},
    {"drawn", "how far what a member draws is from the true path", bench_drawn},
    {"scale", "the host's time and memory for one send, beside Colyseus", bench_scale},
    {"takeover", "the pause, and the play lost, when the host goes", bench_takeover},
    {"relay", "the cost of forwarding, a full relay's memory, and a burst", bench_relay},
    {"rollback", "the bytes and the time of a match's frame", bench_rollback},
    {"assembly", "the bytes of a raft, a weld and its motion, and the time of a cut",
     bench_assembly},
    {"transfer", "a 5 MB image each way", bench_transfer},
    {"save", "saving and loading a world of 100,000 entities", bench_save},
};

enum {
    BENCHMARK_COUNT = sizeof benchmarks / sizeof *benchmarks,
    EXIT_BAD_INPUT = 2
};

static void print_usage(FILE *out) {
    fputs("usage: benchmarks [NAME...]\n\n", out);
    for (size_t i = 0; i < BENCHMARK_COUNT; i++)
        fprintf(out, "  %-10s %s\n", benchmarks[i].name, benchmarks[i].measures);
    fputs("\nThe exit status is 1 if a target is missed, or what arrived is not what was sent.\n",
          out);
}

static bool choose(const char *name, bool *chosen) {
    for (size_t i = 0; i < BENCHMARK_COUNT; i++) {
        if (strcmp(benchmarks[i].name, name) != 0) continue;
        chosen[i] = true;
        return true;
    }
    return false;
}

int main(int argc, char **argv) {
    bool chosen[BENCHMARK_COUNT] = {false};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_usage(stdout);
            return EXIT_SUCCESS;
        }
        if (!choose(argv[i], chosen)) {
            fprintf(stderr, "benchmarks: there is none named \"%s\".\n", argv[i]);
            print_usage(stderr);
            return EXIT_BAD_INPUT;
        }
    }

    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < BENCHMARK_COUNT; i++) {
        if (argc > 1 && !chosen[i]) continue;
        printf("%s: %s\n\n", benchmarks[i].name, benchmarks[i].measures);
        if (!benchmarks[i].run()) status = EXIT_FAILURE;
    }
    return status;
}
