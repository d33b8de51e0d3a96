/* Who hosts, who follows whom, and who could inherit, as only a simulator can know it. */
#ifndef BT_CLI_SIM_CENSUS_H
#define BT_CLI_SIM_CENSUS_H

#include "cli/sim_party.h"

/* The machine that hosts what `peer` is playing, which may be itself; or NULL. */
bt_peer *bt_census_host_of(const bt_peer *peer);
/* Another machine that hosts the same lineage as `host`, or NULL. */
const bt_peer *bt_census_rival_of(const bt_peer *host);
/* Whether the host of `peer` counts it as an heir, and it knows that. */
bool bt_census_is_heir(const bt_peer *peer);
/* Whether the world would outlive `peer`: its host or an heir of its host would be left. */
bool bt_census_can_spare(const bt_peer *peer);
/* How many machines are running the game. */
size_t bt_census_running(const bt_party *party);

#endif
