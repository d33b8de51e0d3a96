/* Public structs that start with their own size, and so may be older or newer than this build. */
#ifndef BT_BASE_SIZED_H
#define BT_BASE_SIZED_H

#include <baton/core.h>

/* Copies the caller's struct to ours, with zero for whatever the caller's lacks. A newer struct
 * that sets something we do not know is an error. `name` is the struct's, for that message. */
baton_result bt_sized_read(void *ours, size_t our_size, const void *theirs, const char *name);

/* Fills the caller's struct from ours, and leaves its size as it is. */
baton_result bt_sized_write(void *theirs, const void *ours, size_t our_size, const char *name);

#endif
