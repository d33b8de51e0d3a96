/* Finding what is near a viewer's viewpoints, each thing once. Errors: MEMORY. */
#ifndef BT_REPLICATE_SEARCHING_H
#define BT_REPLICATE_SEARCHING_H

#include "replicate/interest.h"

/* Leaves in `finds` the layer's notes that are within `reach`. */
baton_result bt_search_notes(const bt_interest *interest, const bt_layer *layer, double reach,
                             bt_search_space *space);
/* Leaves in `finds` the layer's subjects whose anchors are from `inner` to `outer` away. */
baton_result bt_search_subjects(const bt_interest *interest, const bt_layer *layer, double inner,
                                double outer, bt_search_space *space);

#endif
