/* A config that starts with its own size, and so may be older or newer than this build. */
#ifndef BT_KIT_CONFIG_H
#define BT_KIT_CONFIG_H

#include "kit/refuse.h"

#include <string.h>

/* Copies the caller's config over ours, which keeps whatever the caller's lacks. A newer one that
 * sets something unknown is an error. `name` is the struct's, for the message. */
static inline baton_result bt_read_config(void *ours, size_t our_size, const void *theirs,
                                          const char *name) {
    const size_t largest_bytes = 4096; /* No config comes near it, so more was never set. */
    if (!theirs) return bt_refuse(BATON_ERROR_ARGUMENT, "the %s is NULL.", name);
    size_t size;
    memcpy(&size, theirs, sizeof size);
    if (!size || size % sizeof size || size > largest_bytes) {
        return bt_refuse(BATON_ERROR_ARGUMENT, "%s.size is %zu. Set it to sizeof(%s).", name, size,
                         name);
    }
    for (size_t at = our_size; at < size; at++) {
        if (!((const uint8_t *)theirs)[at]) continue;
        return bt_refuse(BATON_ERROR_ARGUMENT,
                         "the %s sets an option that Baton %s lacks. Use a newer library.", name,
                         BATON_VERSION);
    }
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return BATON_OK;
}

#endif
