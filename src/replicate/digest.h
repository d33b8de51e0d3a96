/* Digests: what every sender would work out from a row that has changed, worked out once a round
 * and laid side by side. A sender that has one for an entity need not read its row. */
#ifndef BT_REPLICATE_DIGEST_H
#define BT_REPLICATE_DIGEST_H

#include "replicate/grid.h"
#include "replicate/past.h"

#define BT_NO_DIGEST UINT32_MAX

typedef struct bt_digest {
    /* If it has only moved, and distance decides who has it: where it is, and the square of the
     * distance at which it leaves a view. Otherwise that is infinite. */
    bt_point point;
    double leave_squared;
    baton_entity id;
    uint64_t fields;   /* Those that changed in this round. */
    uint64_t settled;  /* The revision at which any other field, or the owner, last changed. */
    uint32_t snapshot; /* Its position in the past. */
} bt_digest;

typedef BT_ARRAY(bt_digest) bt_digest_list;

/* All zero is empty. */
typedef struct bt_digests {
    bt_digest_list all, last_round;
    bt_indices next; /* For each of the last round's: the one that goes on with its streak. */
    bt_past past;
    bt_indices at_slot; /* Some are left from earlier rounds. */
} bt_digests;

void bt_digests_free(const baton_allocator *allocator, bt_digests *digests);
/* Starts a round of a world that has this many slots. False if memory ran out. */
bool bt_digests_begin(const baton_allocator *allocator, bt_digests *digests,
                      size_t slots) BT_MUST_USE;
/* For a row that has changed since the last round's `revision`. NULL if memory ran out. */
bt_digest *bt_digests_add(const baton_allocator *allocator, bt_digests *digests, const bt_row *row,
                          uint64_t revision);

/* NULL if the entity has not changed in this round. */
static inline const bt_digest *bt_digests_find(const bt_digests *digests, uint32_t slot,
                                               baton_entity id) {
    uint32_t at = digests->at_slot.items[slot];
    return at < digests->all.count && digests->all.items[at].id == id ? &digests->all.items[at]
                                                                      : NULL;
}

#endif
