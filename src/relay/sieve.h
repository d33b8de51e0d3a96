/* A sieve stands between a transport and an endpoint, and takes out the forwarded datagrams. */
#ifndef BT_RELAY_SIEVE_H
#define BT_RELAY_SIEVE_H

#include <baton/transport.h>

enum {
    BT_SIEVE_BATCH = 32
};

typedef struct bt_sieve {
    baton_transport *transport;
    /* Given each forwarded datagram. It may rewrite it, and returns whether to send the result. */
    bool (*take)(void *context, baton_datagram *datagram);
    void *context;

    baton_transport *rest; /* For the endpoint. It has no pulse. */
    unsigned batches_left;
    baton_datagram batch[BT_SIEVE_BATCH];
} bt_sieve;

/* Set the first three fields first. The sieve must not move. Errors: MEMORY. */
baton_result bt_sieve_open(bt_sieve *sieve, const baton_allocator *allocator);
void bt_sieve_close(bt_sieve *sieve);

#endif
