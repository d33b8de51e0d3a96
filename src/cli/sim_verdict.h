/* What must come true once faults stop. Each of these lets time pass until it has, and fails the
 * seed if that takes too long. */
#ifndef BT_CLI_SIM_VERDICT_H
#define BT_CLI_SIM_VERDICT_H

#include "cli/sim_party.h"

/* Every running machine plays under a host, and no lineage has two, for two seconds on end. The
 * weather clears if that is slow to come. */
void bt_verdict_await_calm(bt_party *party);

/* Every member's view is what its host would show it. No script runs from here on. Returns how many
 * views were compared. */
size_t bt_verdict_await_agreement(bt_party *party);

#endif
