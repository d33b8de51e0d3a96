/* Sessions of games/ledger, in which each player earns one coin each time that they join. */
#ifndef TESTS_CLI_LEDGER_H
#define TESTS_CLI_LEDGER_H

#include "cli/process.h"

/* Each has a data folder named for its player, and returns once that player's coin is confirmed. */
process *host_as(const char *name);
process *join_as(const char *name, process *member);

/* The id that the player had when they last joined. */
const char *player_id(const process *player);

#endif
