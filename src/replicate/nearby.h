/* Finding what distance decides for one viewer, without looking at the rest. */
#ifndef BT_REPLICATE_NEARBY_H
#define BT_REPLICATE_NEARBY_H

#include "replicate/interest.h"

/* Judges what has changed near the viewer, and what may have crossed the edge of its view now that
 * its viewpoints have gone as far as `move`. Errors: MEMORY. */
baton_result bt_nearby_observe(bt_interest *interest, bt_search_space *space, double move);

#endif
