/* Composing one message at a time, and posting it on a link. */
#ifndef BT_SESSION_COURIER_H
#define BT_SESSION_COURIER_H

#include "session/messages.h"

bt_writer *bt_compose(baton_session *session, bt_message_kind kind);
/* Posts what was composed, which may then be posted again. False if the link is gone or full, or
 * memory ran out. */
bool bt_post(baton_session *session, bt_link_id link, bt_channel channel);

/* As bt_link_describe, with its times on the session's clock. */
bool bt_describe_link(const baton_session *session, bt_link_id link, bt_link_info *info);
/* Whether all that was posted on the control channel has arrived. */
bool bt_is_link_idle(const baton_session *session, bt_link_id link);

/* Never 0, and below 2^62. */
uint64_t bt_draw_id(const baton_session *session);

#endif
