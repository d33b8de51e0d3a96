#include "trace/problem.h"

void problem_print(const problem *why, const char *path, FILE *out) {
    if (why->line) {
        fprintf(out, "%s:%zu: %s\n", path, why->line, why->text);
    } else {
        fprintf(out, "%s: %s\n", path, why->text);
    }
}
