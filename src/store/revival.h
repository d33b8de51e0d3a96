/* The end of a load: making the rows that were read into a world that a session can run. */
#ifndef BT_STORE_REVIVAL_H
#define BT_STORE_REVIVAL_H

#include "store/tracker.h"

/* `has_owners` is false if no entity was saved with one. Errors: DATA, LIMIT, MEMORY. */
baton_result bt_revive_world(baton_session *session, bt_tracker *tracker, const bt_head *head,
                             bool has_owners);

#endif
