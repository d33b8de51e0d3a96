/* Reserved codes, and the programs that wake their servers. Each line of the file is
 *
 *     CODE SERVER_KEY [PROGRAM [ARGUMENT...]]
 *
 * where a word in double quotes may have spaces. No shell sees it. */
#ifndef BT_CLI_RELAY_WAKING_H
#define BT_CLI_RELAY_WAKING_H

#include "cli/lines.h"

#include <baton/relay.h>

/* All zero has no reservations. */
typedef struct bt_wakers {
    struct bt_waker *items; /* In the order of the relay's reservations. */
    size_t count;
} bt_wakers;

/* Reserves the file's codes, in place of any before. If it is false, nothing has changed, and
 * `lines` has the problem. */
bool bt_wakers_load(bt_wakers *wakers, baton_relay *relay, const char *path, bt_lines *lines);
/* Leaves the programs running, since one may be the server itself. */
void bt_wakers_free(bt_wakers *wakers);

/* Starts the programs of the servers that are now wanted. */
void bt_wakers_start(bt_wakers *wakers, baton_relay *relay);
/* Notes those that have ended. */
void bt_wakers_reap(bt_wakers *wakers, baton_relay *relay);

#endif
