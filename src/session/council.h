/* The host and its voters: keeping the line, and what the host does on losing its majority. */
#ifndef BT_SESSION_COUNCIL_H
#define BT_SESSION_COUNCIL_H

#include "relay/deed.h"

/* Counts acknowledgements, and so confirms ticks. */
void bt_council_tally(baton_session *session);
/* The same, then revises the line, goes adrift or settles as need be. */
void bt_council_step(baton_session *session);

/* The ranks of the line that the host is in touch with. */
unsigned bt_council_in_touch(baton_session *session);
/* The ranks of an earlier line whose holders are now with this host, and have not restarted: one
 * that has knows nothing of what it saw meanwhile. */
unsigned bt_council_gathered(const baton_session *session, const bt_line *line);
void bt_council_go_adrift(baton_session *session);
void bt_council_settle(baton_session *session);
/* The host has stood again and won, or is going adrift. False for lack of memory. */
bool bt_council_renew(baton_session *session, const bt_deed *deed);
/* Keeps the books' note of when play adrift began in step with the line. */
void bt_council_note_drift(baton_session *session);

#endif
