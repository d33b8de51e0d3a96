#include "must.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn void give_up(const char *reason) {
    fflush(stdout);
    fprintf(stderr, "benchmarks: %s\n", reason);
    exit(EXIT_FAILURE);
}

void must(baton_result result) {
    if (result != BATON_OK) give_up(baton_error_text());
}

void *must_allocate(size_t count, size_t bytes_each) {
    void *block = calloc(count, bytes_each);
    if (!block) give_up("there is not enough memory");
    return block;
}
