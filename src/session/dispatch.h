/* From the link's events to the part of the session that each concerns. */
#ifndef BT_SESSION_DISPATCH_H
#define BT_SESSION_DISPATCH_H

#include "link/endpoint.h"

#include <baton/session.h>

void bt_dispatch(baton_session *session, const bt_link_event *event);

#endif
