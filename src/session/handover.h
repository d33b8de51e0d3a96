/* Giving up the role on purpose. The host stops, sends its last tick, and tells everyone whom to
 * elect. The election is the usual one, with no wait for silence. */
#ifndef BT_SESSION_HANDOVER_H
#define BT_SESSION_HANDOVER_H

#include "session/host.h"

/* To the member in `seat`, or with 0 to the first heir. */
void bt_handover_begin(baton_session *session, baton_entity seat, uint64_t patience_us);
void bt_handover_step(baton_session *session);
/* The last tick's frames have been posted. */
void bt_handover_abdicate(baton_session *session);
/* If the party breaks up in mid-election, no successor saves. So a host that is leaving a shared
 * store saves its last tick, and has it confirmed first. */
bool bt_handover_needs_last_save(const baton_session *session);
/* Heirs stop acknowledging once they vote, so the election may have to wait for their answer. */
bool bt_handover_awaits_confirmation(const baton_session *session);
void bt_handover_on_ack(baton_session *session, const bt_member *member, bool reclaiming);
/* Whether any member is an heir, or could become one. */
bool bt_handover_is_possible(const baton_session *session);

#endif
