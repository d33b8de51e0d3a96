/* The options of `run` and `serve` that name a relay. */
#ifndef BT_CLI_LOBBY_OPTIONS_H
#define BT_CLI_LOBBY_OPTIONS_H

#include <baton/lobby.h>

typedef struct bt_lobby_options {
    baton_lobby_config config; /* Its texts are set by their flags. */
    const char *list_path;     /* Of --relays. */
    bool relay_only;
    char list[4096];
} bt_lobby_options;

/* Reads the list, completes the config and checks it, for the subcommand `name`. Returns an exit
 * status. */
int bt_lobby_options_settle(bt_lobby_options *options, const char *name);

#endif
