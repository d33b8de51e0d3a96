/* Watches each machine: puts its news on the timeline, and fails the seed if its script raises or
 * it loses its session for no good reason. */
#ifndef BT_CLI_SIM_WITNESS_H
#define BT_CLI_SIM_WITNESS_H

#include "cli/sim_party.h"

void bt_witness_event(bt_peer *peer, baton_session *session, const baton_event *event);
/* The peer's process is about to end, and not by a crash. */
void bt_witness_exit(bt_peer *peer);

#endif
