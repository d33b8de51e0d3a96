/* Hats are unlocked by stats, and stay in the player's own profile. */
#ifndef RAFT_HATS_H
#define RAFT_HATS_H

#include <baton/stats.h>

typedef enum hat {
    NO_HAT,
    HARD_HAT,
    STRAW_HAT,
    PIRATE_HAT,
    HATS
} hat;

typedef struct wardrobe {
    baton_profile *profile;
    baton_field choice;
    hat worn;
    char news[128];
} wardrobe;

/* With no `folder`, or one that cannot be used just now, nothing is kept. */
wardrobe hats_open(const char *folder);
void hats_close(wardrobe *self);
/* Returns a notice for the player, or NULL. */
const char *hats_update(wardrobe *self, uint64_t now_us);
void hats_wear_next(wardrobe *self);

#endif
