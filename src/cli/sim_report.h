/* What `baton sim` says. Standard output depends on the seeds alone, so whatever depends on the
 * real clock goes to standard error. */
#ifndef BT_CLI_SIM_REPORT_H
#define BT_CLI_SIM_REPORT_H

#include "cli/sim_party.h"

typedef struct bt_sim_totals {
    uint64_t seeds, simulated_us, faults, takeovers;
    uint64_t views;  /* That were compared with their hosts'. */
    uint64_t lonely; /* Seeds with no view to compare. */
} bt_sim_totals;

/* The failing seed, its error, its timeline, and the command that replays it. */
void bt_sim_report_failure(const bt_party *party, uint64_t seed);
void bt_sim_report_success(const bt_sim_options *options, const bt_sim_totals *totals);

#endif
