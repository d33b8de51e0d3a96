/* The least job system: the calling thread and one more. */
#ifndef BENCH_SCALE_PAIR_H
#define BENCH_SCALE_PAIR_H

#include <stddef.h>

typedef struct thread_pair thread_pair;

thread_pair *thread_pair_create(void);
void thread_pair_destroy(thread_pair *pair);
/* A baton_parallel_for, whose context is the pair. */
void thread_pair_for(void *pair, size_t count, void (*job)(void *jobs, size_t i), void *jobs);

#endif
