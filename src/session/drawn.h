/* Keeps the session's smoother fed. */
#ifndef BT_SESSION_DRAWN_H
#define BT_SESSION_DRAWN_H

#include <baton/session.h>

/* The world has just become that of `session->shown`. */
void bt_drawn_note_state(baton_session *session);

#endif
