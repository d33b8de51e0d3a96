/* When two sides of one session meet: which gives way. */
#ifndef BT_SESSION_STANDING_H
#define BT_SESSION_STANDING_H

#include "relay/proof.h"

typedef struct bt_standing {
    const bt_proof *proof; /* With its whole chain. */
    uint64_t
        ticks_played; /* Since the world began, so both count the same ticks before the split. */
    uint64_t members;
    bool regathered; /* It now has most of the voters of the line that it left. */
} bt_standing;

/* True for at most one of two different sides; for neither if they have settled apart. */
bool bt_standing_yields(const bt_standing *ours, const bt_standing *theirs);

#endif
