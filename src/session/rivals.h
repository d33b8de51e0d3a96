/* Hosts of two sides of one session find each other, compare, and the loser joins the winner. */
#ifndef BT_SESSION_RIVALS_H
#define BT_SESSION_RIVALS_H

#include "session/contacts.h"
#include "session/messages.h"

/* Whether this host is looking for other sides. */
bool bt_rivals_are_sought(const baton_session *session);
/* Opens a meeting with the host at `rival`. */
void bt_rivals_challenge(baton_session *session, const bt_contact *rival);
/* False if the message is malformed. */
bool bt_rivals_on_meeting(baton_session *session, bt_link_id link, bt_reader *reader);

#endif
