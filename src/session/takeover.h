/* Changing roles: an heir becomes the host, and a host steps down. */
#ifndef BT_SESSION_TAKEOVER_H
#define BT_SESSION_TAKEOVER_H

#include "relay/line.h"

/* The candidacy's deed is complete, and the mirror becomes the world. The game is not the host
 * yet: it is first told what the old host had done, so that it does not do it again. */
void bt_takeover_begin(baton_session *session);
/* Returns whether there was a takeover to finish. */
bool bt_takeover_finish(baton_session *session);

void bt_step_down(baton_session *session, const bt_line *successor);

#endif
