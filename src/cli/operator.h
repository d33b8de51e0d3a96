/* A dedicated server's side of `baton admin`, and its file of bans. */
#ifndef BT_CLI_OPERATOR_H
#define BT_CLI_OPERATOR_H

#include "cli/ban_file.h"
#include "cli/order_socket.h"

#include <baton/events.h>

/* All zero does nothing, as for a player. */
typedef struct bt_operator {
    const char *data;
    bt_order_socket socket;
    bt_ban_file bans;
    uint64_t listen_due_us, chores_due_us;
    bool stop_ordered;
} bt_operator;

/* `data` is the data folder, or empty; `bans` is a path, or NULL for that folder's bans.txt. Says
 * why before it returns false. */
bool bt_operator_open(bt_operator *self, const char *data, const char *bans);
void bt_operator_close(bt_operator *self);
/* Starts to take orders, under the port of the session's transport. */
void bt_operator_listen(bt_operator *self, baton_transport *transport);

/* Call it between frames, and once before the first, so that no one joins ahead of the bans. */
void bt_operator_frame(bt_operator *self, baton_session *session, uint64_t now_us);
void bt_operator_observe(const bt_operator *self, baton_session *session, const baton_event *event);

#endif
