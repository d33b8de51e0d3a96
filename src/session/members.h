/* The host's members: adding them, linking them, hearing from them, and letting them go. */
#ifndef BT_SESSION_MEMBERS_H
#define BT_SESSION_MEMBERS_H

#include "session/callers.h"
#include "session/host.h"

/* Takes what the books say of whoever is in `seat`. */
void bt_members_fill(baton_session *session, bt_member *member, baton_entity seat);
/* NULL for lack of memory. */
bt_member *bt_members_add(baton_session *session, bt_host *host, baton_entity seat);
void bt_member_free(baton_session *session, bt_member *member);
bt_member *bt_members_of_seat(const bt_host *host, baton_entity seat);
bt_member *bt_members_of_key(const bt_host *host, const bt_key *key);

/* Works out again whether it may vote and inherit, and whether it comes first. */
void bt_member_review(baton_session *session, bt_member *member);
/* It is welcomed on this link at the next send, or once its admission is confirmed. */
void bt_member_link(baton_session *session, bt_member *member, bt_caller *caller);
/* Ends its streams. It stays a member, and may join again. */
void bt_member_unlink(baton_session *session, bt_member *member);
void bt_member_stop_mirror(baton_session *session, bt_member *member);
/* It is gone, and `member` is freed. Its link, if any, is closed with this code and reason. */
void bt_member_depart(baton_session *session, bt_member *member, uint8_t code, const char *reason);
/* The same, and its process may not come back. */
void bt_member_oust(baton_session *session, bt_member *member, uint8_t code, const char *reason);

void bt_member_on_link_closed(baton_session *session, bt_member *member, uint8_t code);
/* Drops the silent, and counts who is still awaited. */
void bt_members_step(baton_session *session);
/* The kick is carried out at the next poll, so that a refused request can take it back. */
void bt_member_kick(baton_session *session, bt_member *member, const char *reason);
void bt_members_carry_out_kicks(baton_session *session);

#endif
