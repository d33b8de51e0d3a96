#include "support/counting_allocator.h"

#include <stdlib.h>

static void *resize(void *context, void *block, size_t bytes) {
    counting_allocator *counter = context;
    if (bytes == 0) {
        counter->live--;
        free(block);
        return NULL;
    }
    if (++counter->calls == counter->refuse_at) return NULL;
    if (!block) counter->live++;
    return realloc(block, bytes);
}

void counting_allocator_start(counting_allocator *counter) {
    *counter = (counting_allocator){.allocator = {.context = counter, .resize = resize}};
}
