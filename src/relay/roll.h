/* The roll: whom a lobby's host has let in. Anyone with the code may take a place, and whoever is
 * not on the roll is a stranger, who keeps that place only until the lobby is full. */
#ifndef BT_RELAY_ROLL_H
#define BT_RELAY_ROLL_H

#include "relay/lobby.h"

/* Only the holder of the code is heeded. Its roll stands until the next, whoever sends that. */
void bt_take_roll(baton_relay *relay, const bt_visitor *visitor, bt_span aliases);
/* The visitor, as a member that enters now. */
bt_lobby_member bt_roll_assess(const baton_relay *relay, const bt_lobby *lobby,
                               bt_visitor *visitor);
/* The stranger who must give way to `newcomer` in a full lobby, or NULL. */
bt_visitor *bt_roll_find_outranked(const baton_relay *relay, const bt_lobby *lobby,
                                   const bt_lobby_member *newcomer);

#endif
