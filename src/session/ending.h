/* How a session ends for one machine: by leaving, or by being told that it is over. */
#ifndef BT_SESSION_ENDING_H
#define BT_SESSION_ENDING_H

#include "base/compiler.h"

#include <baton/events.h>

/* Closes every link. `kind` is the last event. */
void bt_end(baton_session *session, baton_event_kind kind, const char *reason_format, ...)
    BT_PRINTF(3, 4);
/* Takes a machine that is leaving one step further. */
void bt_ending_step(baton_session *session);
/* While `seeing_off`, the only source of events. The next step ends the session. */
bool bt_ending_see_off(baton_session *session, baton_event *event);
bool bt_ending_take_event(baton_session *session, baton_event *event);

#endif
