/* An allocator that counts, and can be told to refuse. */
#ifndef TESTS_SUPPORT_COUNTING_ALLOCATOR_H
#define TESTS_SUPPORT_COUNTING_ALLOCATOR_H

#include <baton/core.h>

typedef struct counting_allocator {
    baton_allocator allocator;
    size_t calls;      /* That asked for memory. */
    size_t live;       /* Blocks not yet freed. */
    size_t live_bytes; /* In those. */
    size_t refuse_at;  /* The call, from 1, that is refused; 0 for none. */
} counting_allocator;

void counting_allocator_start(counting_allocator *counter);

#endif
