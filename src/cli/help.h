/* A subcommand's --help. */
#ifndef BT_CLI_HELP_H
#define BT_CLI_HELP_H

#include "cli/flags.h"

void bt_print_help(const bt_usage *usage);

#endif
