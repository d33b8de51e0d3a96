/* A joiner's first step: from the text of an address or an invite to whoever is there. */
#ifndef BT_SESSION_APPROACH_H
#define BT_SESSION_APPROACH_H

#include "link/endpoint.h"

#include <baton/lobby.h>

enum {
    BT_MAX_DIALS = 8,
    BT_MAX_ADDRESS_TEXT_BYTES = 320
};

typedef struct bt_approach {
    char text[BT_MAX_ADDRESS_TEXT_BYTES];
    bool resolving;
    bt_key code_holder; /* The last that the relay named. */
    bt_link_id
        dials[BT_MAX_DIALS]; /* Every address is tried at once, and the first to open wins. */
} bt_approach;

/* Errors: ARGUMENT, for an address that could never be dialled; those of bt_venue_begin_join. */
baton_result bt_approach_begin(baton_session *session, const baton_lobby_config *lobby,
                               const char *address);
void bt_approach_step(baton_session *session);
/* Each returns whether the link was one of its dials. */
bool bt_approach_on_opened(baton_session *session, bt_link_id link, const bt_link_info *info);
bool bt_approach_on_closed(baton_session *session, const bt_link_event *event);

#endif
