/* What the game and the log are told of the lobby. */
#ifndef BT_SESSION_VENUE_NEWS_H
#define BT_SESSION_VENUE_NEWS_H

#include <baton/events.h>

/* Puts the lobby's present state into words. If they are new, an event follows. */
void bt_venue_review(baton_session *session);
bool bt_venue_take_event(baton_session *session, baton_event *event);

#endif
