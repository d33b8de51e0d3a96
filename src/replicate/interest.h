/* Interest: which entities a viewer is told of, judged from its viewpoints, which are the
 * positioned entities that it owns. */
#ifndef BT_REPLICATE_INTEREST_H
#define BT_REPLICATE_INTEREST_H

#include "base/id_map.h"
#include "base/memory.h"
#include "world/rows.h"

typedef struct bt_viewpoint {
    baton_entity id;
    double parts[3];
} bt_viewpoint;

typedef struct bt_interest {
    const baton_allocator *allocator;
    baton_player viewer;
    double radius; /* 0 for everything. */
    BT_ARRAY(bt_viewpoint) viewpoints;
    bt_id_map places; /* In `viewpoints`. */
    bool moved;       /* Set when a viewpoint comes, goes or moves. The caller clears it. */
} bt_interest;

void bt_interest_free(bt_interest *interest);

/* To be told of every row that changes, and of every despawn. Errors: MEMORY. */
baton_result bt_interest_note(bt_interest *interest, const bt_row *row);
void bt_interest_forget(bt_interest *interest, baton_entity id);

/* The square of the distance to the nearest viewpoint: infinite if there is none, and 0 for a row
 * that has no position. */
double bt_interest_distance_squared(const bt_interest *interest, const bt_row *row);
/* Whether distance can keep an entity of this type from the viewer. */
bool bt_interest_limits(const bt_interest *interest, const bt_type *type);
/* What is `in_view` stays so a little beyond the radius, so that it does not flicker. */
bool bt_interest_covers(const bt_interest *interest, const bt_row *row, bool in_view);

#endif
