/* The things that can go wrong. Each is drawn from the party's generator, and noted. */
#ifndef BT_CLI_SIM_FAULTS_H
#define BT_CLI_SIM_FAULTS_H

#include "cli/sim_party.h"

/* Sets a new delay, jitter, loss, duplication and reordering between all machines: those of
 * --impair, if it was given. */
void bt_fault_weather(bt_party *party);
void bt_fault_clear_weather(bt_party *party);

/* These take a machine that is awake. */
void bt_fault_crash(bt_peer *peer);
void bt_fault_leave(bt_peer *peer);

/* These four last until bt_fault_mend. */
void bt_fault_pause(bt_peer *peer);
/* Puts `peer`, and `companion` unless it is NULL, on a side of their own. */
void bt_fault_partition(bt_peer *peer, const bt_peer *companion);
/* Stops one direction between `peer` and `other`, or with NULL everyone. */
void bt_fault_one_way(bt_peer *peer, const bt_peer *other);
/* Puts about half of the machines on a side of their own. */
void bt_fault_split(bt_party *party);
void bt_fault_mend(bt_party *party);

#endif
