/* The host's desk: it runs each request at most once, and replies when the effect is confirmed. */
#ifndef BT_SESSION_DESK_H
#define BT_SESSION_DESK_H

#include "session/host.h"
#include "session/marks.h"

/* False if the member has broken a limit, or memory ran out. */
bool bt_desk_accept(baton_session *session, bt_member *member, const bt_parcel *request);
bool bt_desk_take_request(baton_session *session, baton_event *event);
/* Ends the request that is being handled. After an error it is still being handled. */
baton_result bt_desk_answer(baton_session *session, const bt_mark *mark);
/* Ends the request that the game left unanswered, if there is one. */
void bt_desk_finish(baton_session *session);
void bt_desk_send_replies(baton_session *session);

#endif
