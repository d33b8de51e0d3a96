/* The authored entities that go without saying in one stream.
 *
 * While an entity's cohort is live, a receiver has it as its level does, with no word from the
 * sender. Once an entry of the stream names it, it is for good an entity like any other. Each end
 * keeps its own record of which have been named; the sender's is ahead, until its entries arrive.
 */
#ifndef BT_REPLICATE_UNSAID_H
#define BT_REPLICATE_UNSAID_H

#include "base/memory.h"
#include "world/levels.h"

typedef struct bt_unsaid {
    const baton_allocator *allocator;
    baton_world *world;
    bool mirror;
    bool *named; /* By place in the catalogue. */
} bt_unsaid;

/* Whatever the result, it is then fit for bt_unsaid_free. Errors: MEMORY. */
baton_result bt_unsaid_start(bt_unsaid *unsaid, const baton_allocator *allocator,
                             baton_world *world, bool mirror);
void bt_unsaid_free(bt_unsaid *unsaid);

/* Its pattern, if the receiver has this entity without being told; otherwise NULL. */
const bt_row *bt_unsaid_pattern(const bt_unsaid *unsaid, baton_entity id);
/* Any id will do. */
void bt_unsaid_name(bt_unsaid *unsaid, baton_entity id);
/* The fields that a receiver takes from a pattern. */
uint64_t bt_unsaid_fields(const bt_unsaid *unsaid, const bt_type *type);
/* Whether the row is unsaid, and what the receiver so has is all that it should. `visible` is the
 * fields that it may be sent. */
bool bt_unsaid_suffices(const bt_unsaid *unsaid, const bt_row *row, uint64_t visible);

#endif
