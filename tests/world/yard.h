/* A world of carts and what they carry, for the tests of parents, groups, levels and columns. */
#ifndef TESTS_WORLD_YARD_H
#define TESTS_WORLD_YARD_H

#include "game.h"

#include <baton/audience.h>
#include <baton/levels.h>
#include <baton/tree.h>

typedef enum yard_type {
    CART,  /* A vec3 and a quat. Its link is a parent and an attachment. */
    SACK,  /* A vec3 and a yaw. Its link is only an attachment. */
    TOKEN, /* A vec2 and an angle. Likewise. */
    NOTE,  /* As a sack, but its link is only a parent, it is permanent, and for its group only. */
    YARD_TYPES
} yard_type;

typedef struct yard {
    counting_allocator memory;
    baton_schema *schema;
    baton_world *world;
    baton_type types[YARD_TYPES];
    baton_field at[YARD_TYPES], turn[YARD_TYPES], link[YARD_TYPES], group[YARD_TYPES];
} yard;

void yard_start(yard *self);
/* Takes the world as a draft of levels, and puts in its place an empty one that has them. */
baton_result yard_adopt_levels(yard *self);
/* Also checks that no memory is left. */
void yard_end(yard *self);

baton_entity yard_spawn(const yard *self, yard_type type, baton_entity parent);
baton_player yard_player(const yard *self);

#endif
