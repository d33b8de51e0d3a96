/* What two builds compare of their levels: for each, in the order of names, its name, the number of
 * its entities, a hash of their keys, types, values and avatar numbers, and a few sums from which a
 * key that differs can be told. */
#ifndef BT_WORLD_LEVEL_DIGEST_H
#define BT_WORLD_LEVEL_DIGEST_H

#include "base/reader.h"
#include "world/levels.h"

enum {
    BT_DIGEST_BINS = 8,
    BT_MAX_DIGEST_BYTES =
        BATON_MAX_LEVELS * (BATON_MAX_AUTHORED_NAME_BYTES + 15 + 8 * BT_DIGEST_BINS)
};

/* Fills in the digest from the catalogue and the patterns. Errors: MEMORY. */
baton_result bt_digest_build(bt_levels *levels);
/* Errors: DATA, or SCHEMA with a sentence of at most 200 bytes on the first level that differs. */
baton_result bt_digest_compare(const bt_levels *ours, bt_span theirs, const char *our_name,
                               const char *their_name);

#endif
