/* One ghost: a real client, with its own socket and world, that runs no script and only listens. */
#ifndef BT_CLI_GHOST_H
#define BT_CLI_GHOST_H

#include "cli/network.h"

#include <baton/session.h>

/* Start with a zeroed one. */
typedef struct bt_ghost {
    char name[32];
    const baton_schema *schema;
    baton_transport *transport;
    baton_session *session; /* NULL once it is gone. */
    bool connected;         /* It was, at some time. */
    bool leaving;           /* Its counts are final. */
    uint64_t *sent_by_type; /* Entities that came into its view. */
    uint64_t
        *seen_by_field; /* For a field that is not for everyone: on how many it could read it. */
    uint64_t state_bytes;
    char trouble[BATON_MAX_REASON_BYTES + 1]; /* Why it was refused or cut short. */
} bt_ghost;

/* Starts to join this process's host. Returns NULL, or why not. The host's schema must outlive it.
 */
const char *bt_ghost_start(bt_ghost *ghost, size_t number, const bt_network *network,
                           const baton_session_config *host);
void bt_ghost_frame(bt_ghost *ghost);
/* Keep the frames going until its session is NULL. */
void bt_ghost_leave(bt_ghost *ghost);
/* Prints what it was sent, once it is gone. */
void bt_ghost_report(const bt_ghost *ghost);
void bt_ghost_free(bt_ghost *ghost);

#endif
