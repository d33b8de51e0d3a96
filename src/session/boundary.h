/* New runs and travel, on the host. */
#ifndef BT_SESSION_BOUNDARY_H
#define BT_SESSION_BOUNDARY_H

#include <baton/events.h>

bool bt_boundary_take_clearing(baton_session *session, baton_event *event);
/* At the end of a tick: clears what the announced boundary ends, and enters it in the books. */
void bt_boundary_cross(baton_session *session);

#endif
