#define _POSIX_C_SOURCE 200809L

#include "measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double thread_cpu_us(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e6 + (double)used.tv_nsec / 1e3;
}

/* Each block has its size before it. */
static void *resize_and_weigh(void *context, void *block, size_t bytes) {
    size_t *total = context;
    max_align_t *whole = block ? (max_align_t *)block - 1 : NULL;
    size_t before = 0;
    if (whole) memcpy(&before, whole, sizeof before);
    *total = *total - before + bytes;
    if (bytes == 0) {
        free(whole);
        return NULL;
    }
    max_align_t *moved = realloc(whole, sizeof *whole + bytes);
    if (!moved) return NULL;
    memcpy(moved, &bytes, sizeof bytes);
    return moved + 1;
}

baton_allocator weighing_allocator(size_t *total) {
    return (baton_allocator){total, resize_and_weigh};
}

static int compare(const void *a, const void *b) {
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

double quantile(double *samples, size_t count, double share) {
    qsort(samples, count, sizeof *samples, compare);
    size_t rank = (size_t)ceil(share * (double)count);
    return samples[rank ? rank - 1 : 0];
}
