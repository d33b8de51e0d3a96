/* A benchmark that has gone wrong has no figure to give, so these end the program. */
#ifndef BENCH_MUST_H
#define BENCH_MUST_H

#include <baton/core.h>

_Noreturn void give_up(const char *reason);
void must(baton_result result);
/* As calloc. */
void *must_allocate(size_t count, size_t bytes_each);

#endif
