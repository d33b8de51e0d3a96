/* When a host deals a level's avatars: to a player who joins, to everyone as a level is entered,
 * and to those who wait when a leaver's come free. The only error is MEMORY. */
#ifndef BT_SESSION_AVATARS_H
#define BT_SESSION_AVATARS_H

#include <baton/session.h>

/* To each player who is present, in the order of their first joining. */
baton_result bt_avatars_deal(baton_session *session);
/* Applies each type's on_leave to what the leaver owns, and deals any avatar that comes free. */
baton_result bt_avatars_release(baton_session *session, baton_player leaver);

#endif
