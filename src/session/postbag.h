/* The host's messages to players. They wait for the end of their tick, so that a refused request
 * can take them back. */
#ifndef BT_SESSION_POSTBAG_H
#define BT_SESSION_POSTBAG_H

#include <baton/session.h>

void bt_postbag_empty(baton_session *session);

#endif
