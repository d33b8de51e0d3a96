/* The crowd of `--ghosts N`. Wherever a function takes one, NULL is an empty crowd. */
#ifndef BT_CLI_GHOSTS_H
#define BT_CLI_GHOSTS_H

#include "cli/network.h"

#include <baton/session.h>

typedef struct bt_ghosts bt_ghosts;

/* They start to join this process's host, whose settings must outlive them. Says why before it
 * returns NULL. */
bt_ghosts *bt_ghosts_create(size_t count, const bt_network *network,
                            const baton_session_config *host);
void bt_ghosts_destroy(bt_ghosts *ghosts);

/* Runs their frames if those are due, and returns when they next are. */
uint64_t bt_ghosts_frame(bt_ghosts *ghosts, uint64_t now_us);

/* Keep the frames going until they are gone. */
void bt_ghosts_leave(bt_ghosts *ghosts);
bool bt_ghosts_are_gone(const bt_ghosts *ghosts);
/* The closing report, on standard output. */
void bt_ghosts_report(const bt_ghosts *ghosts);

#endif
