/* The end of an event, which is the next poll, receive or send. */
#ifndef BT_SESSION_POLL_H
#define BT_SESSION_POLL_H

#include <baton/session.h>

/* Does what was put off while the game was handling the last event. */
void bt_finish_event(baton_session *session);

#endif
