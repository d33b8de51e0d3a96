/* Who gets in: greeting callers on any machine, and admitting or refusing them on the host. */
#ifndef BT_SESSION_DOOR_H
#define BT_SESSION_DOOR_H

#include "session/callers.h"

#include <baton/session.h>

void bt_door_on_opened(baton_session *session, bt_link_id link, const bt_key *key);
/* Each returns false if the message is malformed. Either may remove the caller. */
bool bt_door_on_hello(baton_session *session, bt_caller *caller, bt_reader *reader);
bool bt_door_on_join(baton_session *session, bt_caller *caller, bt_reader *reader);

/* The door has asked for another JOIN, which need not wait its turn. */
void bt_door_expect_join(baton_session *session, bt_link_id link);

void bt_door_close(baton_session *session, bt_link_id link, uint8_t code, const char *reason);
/* Closes the links of strangers that neither joined nor went away. */
void bt_door_sweep(baton_session *session);

#endif
