/* The course of one seed: when faults strike, whom, and for how long. */
#ifndef BT_CLI_SIM_PLAN_H
#define BT_CLI_SIM_PLAN_H

#include "cli/sim_party.h"

/* Gathers the players, and puts them through rounds of faults for the options' seconds. Then it
 * heals the network, brings everyone back and lets them play. It stops early at a failure, or once
 * no machine runs the game. */
void bt_sim_play(bt_party *party);

#endif
