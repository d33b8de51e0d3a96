/* What the host does with what a member tells it about itself and its streams. */
#ifndef BT_SESSION_HEARING_H
#define BT_SESSION_HEARING_H

#include "session/callers.h"

#include <baton/session.h>

/* Each returns false if the message is malformed. Any machine may be sent them. */
bool bt_hearing_on_ack(baton_session *session, const bt_caller *caller, bt_reader *reader);
/* Writes that are too large for one message come in parts, and then only the last is `whole`. */
bool bt_hearing_on_owner_writes(baton_session *session, const bt_caller *caller, bool whole,
                                bt_reader *reader);

#endif
