/* All that the host sends its members in a frame: welcomes, views, mirrors, beats and the line. */
#ifndef BT_SESSION_BROADCAST_H
#define BT_SESSION_BROADCAST_H

#include "session/host.h"

/* Welcomes the members that are due it. */
void bt_broadcast_welcomes(baton_session *session);
/* Only straight after a tick has ended, while the world is as that tick left it. */
void bt_broadcast_frames(baton_session *session);
void bt_broadcast_signs_of_life(baton_session *session);

/* Posts what was composed on a member's view or mirror channel, or drops a member that has let too
 * much pile up there. False if the member is now unlinked or freed. */
bool bt_broadcast_post(baton_session *session, bt_member *member, bt_channel channel);

#endif
