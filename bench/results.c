#include "results.h"

#include <stdio.h>

void results_print_heading(void) {
    printf("  %-41s %8s %8s  %-6s  %s\n", "", "Baton", "target", "", "peers");
}

bool results_print(const result *row) {
    bool met = row->measured <= row->at_most;
    printf("  %-10s %-30s %8.3f ", row->workload, row->setting, row->measured);
    if (isinf(row->at_most)) {
        printf("%8s  %-6s", "-", "");
    } else {
        printf("%8.2f  %-6s", row->at_most, met ? "met" : "MISSED");
    }
    printf("  %s\n", row->peers ? row->peers : "-");
    fflush(stdout);
    return met;
}

void results_print_skipped(const char *workload, const char *reason) {
    printf("  %-10s skipped: %s\n", workload, reason);
}
