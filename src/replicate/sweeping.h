/* Looking round a view, and filing what is near its edge. Errors: MEMORY. */
#ifndef BT_REPLICATE_SWEEPING_H
#define BT_REPLICATE_SWEEPING_H

#include "replicate/interest.h"

/* Judges all that is near the viewer, and all that was. */
baton_result bt_sweep_view(bt_interest *interest, bt_search_space *space);
/* The same for the edge alone, once the round's notes have been followed. That is enough if the
 * view was right in the last round, and no viewpoint has gone further than `move` since. */
baton_result bt_sweep_edge(bt_interest *interest, bt_search_space *space, double move);

#endif
