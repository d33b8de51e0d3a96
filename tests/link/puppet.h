/* A dialler that a test moves by hand, to say what no endpoint would. It lays out its packets from
 * docs/protocol/link.md, not with the link's own code, so it checks that page too. */
#ifndef TESTS_LINK_PUPPET_H
#define TESTS_LINK_PUPPET_H

#include "link/noise.h"
#include "link/rig.h"

typedef struct puppet {
    node *target;
    baton_transport *transport;
    uint32_t id, peer_id;
    bt_noise noise;
    uint8_t cookie[16];
    bt_cipher sending, receiving;
    uint64_t number;
} puppet;

/* Puts a puppet on a machine of its own. Its transport is the caller's to close. */
puppet puppet_of(node *target);
/* Starts a new handshake, under another connection id. */
void puppet_restart(puppet *self, uint32_t id);
void puppet_send(const puppet *self, const uint8_t *data, size_t length);
/* Lets the target run, and returns its first answer; of length 0 if there was none. */
baton_datagram puppet_await(const puppet *self);

void puppet_send_hello(const puppet *self, unsigned version);
void puppet_fetch_cookie(puppet *self);
/* The whole handshake. A puppet that is not `honest` claims an identity that it does not hold. */
void puppet_shake_hands(puppet *self, bool honest);
/* A data packet. `ack` is the header's ack, or empty. */
void puppet_send_frames(puppet *self, bt_span ack, bt_span frames);

#endif
