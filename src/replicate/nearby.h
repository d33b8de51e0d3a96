/* Finding what distance decides for one viewer, without looking at the rest. Errors: MEMORY. */
#ifndef BT_REPLICATE_NEARBY_H
#define BT_REPLICATE_NEARBY_H

#include "replicate/interest.h"

/* Decides how this round is done, given how far the viewpoints have moved. True for a sweep. */
bool bt_nearby_begin(bt_interest *interest, double move);

/* Judges what has changed near the viewer, and what its move may have taken over the edge. */
baton_result bt_nearby_follow(bt_interest *interest, bt_search_space *space);
/* Judges all that is near the viewer, and all that was. */
baton_result bt_nearby_sweep(bt_interest *interest, bt_search_space *space);

#endif
