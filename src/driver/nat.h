/* A simulated home router with one machine behind it. It changes ports, and lets in only what
 * answers something that went out. */
#ifndef BT_DRIVER_NAT_H
#define BT_DRIVER_NAT_H

#include "base/memory.h"

#include <baton/maths.h>
#include <baton/sim.h>

typedef struct bt_nat_flow {
    baton_address peer;
    uint16_t inner_port, outer_port;
    uint64_t used_us;
} bt_nat_flow;

/* All zero is no router. */
typedef struct bt_nat {
    baton_nat kind;
    baton_random random;
    uint16_t port_shift; /* An ordinary one's, from inner to outer. */
    BT_ARRAY(bt_nat_flow) flows;
} bt_nat;

/* Forgets every flow. */
void bt_nat_restart(bt_nat *nat, baton_nat kind, baton_random random);
/* Each rewrites the port of `datagram->local`, or is false if the datagram is dropped. */
bool bt_nat_let_out(const baton_allocator *allocator, bt_nat *nat, baton_datagram *datagram,
                    uint64_t now_us);
bool bt_nat_let_in(bt_nat *nat, baton_datagram *datagram, uint64_t now_us);

#endif
