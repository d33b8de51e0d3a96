/* Starting a session of each kind, and saying in words how that is going. */
#ifndef RAFT_CONNECTION_H
#define RAFT_CONNECTION_H

#include "raft/game/game.h"

enum {
    RAFT_PORT = 7777
};

typedef struct network_options {
    const char *name, *bind, *relay;
    uint32_t port;
    bool no_lan;
    baton_impairment lag;
} network_options;

typedef enum opening {
    ALONE,
    HOSTING,
    JOINING
} opening;

/* The caller closes the transport, after the session. `address` may be a code. */
baton_result connect_session(const network_options *options, const schema *ids, opening way,
                             const char *address, baton_transport **transport,
                             baton_session **session);
void describe_connection(const game *self, char *words, size_t capacity);

#endif
