/* Which line a machine goes by: learning of newer ones, and deciding whom it may follow. */
#ifndef BT_SESSION_ALLEGIANCE_H
#define BT_SESSION_ALLEGIANCE_H

#include "link/endpoint.h"
#include "relay/deed.h"

/* False if the message is malformed. */
bool bt_allegiance_on_proof(baton_session *session, bt_link_id link, bt_reader *reader);

/* These three are about `session->offered`, which has been verified. `informant` sent it. */
bool bt_adopt_if_newer(baton_session *session, const bt_link_info *informant);
bool bt_may_follow_offered(const baton_session *session);
void bt_adopt_offered(baton_session *session, const bt_link_info *informant);

/* Makes the first line of the round that this machine has won with `deed`, the last in its chain.
 */
void bt_begin_round(baton_session *session, const bt_deed *deed, uint64_t term);
/* Gives up this machine's vote and heirship, as a restart would. */
void bt_renew_ticket(baton_session *session);
/* Enters the line's voters in the contacts. `informant` is NULL for a line of this machine's. */
void bt_note_voters(baton_session *session, const baton_address *informant);

/* Sends the whole proof, unless the link is still busy with the last. */
void bt_send_proof(baton_session *session, bt_link_id link);
void bt_send_sighting(baton_session *session, bt_link_id link);

#endif
