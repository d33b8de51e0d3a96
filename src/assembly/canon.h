/* Numbering the parts of an assembly in a way that depends on its shape alone.
 *
 * A walk from a given part, which takes each one's joints in the order of their labels, numbers all
 * the rest. So it is enough to walk from each of the parts that look rarest, and to keep the walk
 * that gives the lowest bytes. */
#ifndef BT_ASSEMBLY_CANON_H
#define BT_ASSEMBLY_CANON_H

#include "assembly/graph.h"

/* `kinds` has each node's place in a blueprint's kinds. `labels` has two numbers for each link: how
 * the blueprint writes its label when `a` is the earlier part, and when `b` is. Writes the table of
 * parts, and sets `first` to the node that it starts with. Errors: MEMORY. */
baton_result bt_write_canon(const bt_graph *graph, const uint32_t *kinds, const uint32_t *labels,
                            bt_writer *writer, uint32_t *first);

#endif
