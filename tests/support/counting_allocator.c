#include "support/counting_allocator.h"

#include <stdlib.h>

/* It comes before each block. */
typedef union label {
    size_t bytes;
    max_align_t alignment;
} label;

static void *resize(void *context, void *block, size_t bytes) {
    counting_allocator *counter = context;
    label *old = block ? (label *)block - 1 : NULL;
    size_t old_bytes = old ? old->bytes : 0;
    if (bytes == 0) {
        counter->live--;
        counter->live_bytes -= old_bytes;
        free(old);
        return NULL;
    }
    if (++counter->calls == counter->refuse_at || bytes > SIZE_MAX - sizeof *old) return NULL;
    label *made = realloc(old, sizeof *made + bytes);
    if (!made) return NULL;
    if (!block) counter->live++;
    counter->live_bytes += bytes - old_bytes;
    made->bytes = bytes;
    return made + 1;
}

void counting_allocator_start(counting_allocator *counter) {
    *counter = (counting_allocator){.allocator = {.context = counter, .resize = resize}};
}
