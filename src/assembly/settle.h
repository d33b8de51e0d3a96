/* Making the world agree with a graph: its joints, roots, offsets, motion and seals. */
#ifndef BT_ASSEMBLY_SETTLE_H
#define BT_ASSEMBLY_SETTLE_H

#include "assembly/graph.h"

/* After an error, the caller's group must be undone. Errors: ARGUMENT (a cycle of parents), LIMIT,
 * RANGE, MEMORY. */
baton_result bt_settle(bt_graph *graph);

/* Settles the assemblies of those of the entities that exist, or changes nothing. */
baton_result bt_mend(baton_world *world, const baton_entity *parts, size_t count);

#endif
