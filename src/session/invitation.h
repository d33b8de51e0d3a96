/* From what the game says, to a relay and a lobby on it. */
#ifndef BT_SESSION_INVITATION_H
#define BT_SESSION_INVITATION_H

#include "relay/invite.h"

#include <baton/lobby.h>

/* For a host, `text` is NULL and only the relay is filled in. Errors: ARGUMENT, NOT_FOUND. */
baton_result bt_read_invite(const baton_lobby_config *config, const char *text, bt_invite *invite);

#endif
