/* Copies between two versions of one public struct. */
#include "base/sized.h"

#include "base/error.h"
#include "base/numbers.h"

#include <string.h>

/* No struct comes near this, so a larger size is one that was never set. */
enum {
    LARGEST_STRUCT_BYTES = 4096
};

static baton_result size_of(const void *theirs, const char *name, size_t *size) {
    if (!theirs) return BT_FAIL(BATON_ERROR_ARGUMENT, "the %s is NULL.", name);
    memcpy(size, theirs, sizeof *size);
    if (*size < sizeof *size || *size > LARGEST_STRUCT_BYTES || *size % sizeof *size) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "%s.size is %zu. Set it to sizeof(%s).", name, *size,
                       name);
    }
    return BATON_OK;
}

baton_result bt_sized_read(void *ours, size_t our_size, const void *theirs, const char *name) {
    size_t size;
    BT_TRY(size_of(theirs, name, &size));
    for (size_t at = our_size; at < size; at++) {
        if (((const uint8_t *)theirs)[at]) {
            return BT_FAIL(BATON_ERROR_ARGUMENT,
                           "the %s sets an option that Baton %s lacks. Use a newer library.", name,
                           BATON_VERSION);
        }
    }
    memset(ours, 0, our_size);
    memcpy(ours, theirs, BT_MIN(size, our_size));
    return BATON_OK;
}

baton_result bt_sized_write(void *theirs, const void *ours, size_t our_size, const char *name) {
    size_t size;
    BT_TRY(size_of(theirs, name, &size));
    memset(theirs, 0, size);
    memcpy(theirs, ours, BT_MIN(size, our_size));
    memcpy(theirs, &size, sizeof size);
    return BATON_OK;
}
