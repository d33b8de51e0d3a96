/* The life of the game's process on one simulated machine. */
#ifndef BT_CLI_SIM_PEER_H
#define BT_CLI_SIM_PEER_H

#include "cli/sim_party.h"

/* Loads the script afresh, and joins through `contact`; or with NULL, hosts a new world. */
void bt_peer_start(bt_peer *peer, const bt_peer *contact);
/* Runs one frame, and sets when the next is due. The process ends with its session. */
void bt_peer_frame(bt_peer *peer);
void bt_peer_leave(bt_peer *peer);
/* Ends the process at once, with no word to the others. */
void bt_peer_stop(bt_peer *peer);

/* Whether the game is running, and the machine is not paused. */
bool bt_peer_is_awake(const bt_peer *peer);
/* These give NULL, all zero and false where the game is not running. */
baton_session *bt_peer_session(const bt_peer *peer);
baton_status bt_peer_status(const bt_peer *peer);
bool bt_peer_is_host(const bt_peer *peer);

#endif
