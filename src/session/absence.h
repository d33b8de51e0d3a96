/* The game's thread is away: in a slow frame, in a declared load, or because the machine slept. */
#ifndef BT_SESSION_ABSENCE_H
#define BT_SESSION_ABSENCE_H

#include <baton/session.h>

/* Tells the link for how long its pulse may stand in for this machine. */
void bt_absence_allow(baton_session *session);
/* Before reading what has arrived: `gap_us` has passed since the last receive. */
void bt_absence_excuse_others(baton_session *session, uint64_t gap_us);
/* After reading it. */
void bt_absence_step(baton_session *session);

#endif
