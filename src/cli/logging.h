/* The flags that ask for a log, and the logbook that they open, for `run`, `serve` and `relay`. */
#ifndef BT_CLI_LOGGING_H
#define BT_CLI_LOGGING_H

#include "cli/flags.h"

#include <baton/logbook.h>

#ifdef BATON_HAS_TELEMETRY
#define BT_TELEMETRY_HELP(text) text
#else
#define BT_TELEMETRY_HELP(text) NULL
#endif

enum {
    BT_LOGGING_FLAGS = 4
};

typedef struct bt_logging_options {
    const char *path, *levels; /* As given; each may be NULL. */
    uint64_t size_mb;
    bool personal;
} bt_logging_options;

/* It does not end the table. */
void bt_logging_flags(bt_logging_options *options, bt_flag table[BT_LOGGING_FLAGS]);
/* Returns an exit status for the subcommand `name`, having said what is wrong. */
int bt_logging_check(const bt_logging_options *options, const char *name);

#ifdef BATON_HAS_TELEMETRY
/* The logbook hides the environment's secrets. Errors: as for baton_logbook_open. */
baton_result bt_logging_open(const bt_logging_options *options, const baton_logger *sink,
                             bool playtest, baton_logbook **logbook);
/* It ignores NULL and "", and warns if the secret cannot be hidden. */
void bt_logging_hide(baton_logbook *logbook, const char *secret);
/* Such lines reach the console through the sink, which is the only way that the logbook's own can.
 */
bool bt_logging_is_about_the_disk(const char *tag);
#endif

#endif
