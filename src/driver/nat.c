/* In the words of RFC 4787, both kinds filter by address and port. An ordinary one's mapping is
 * independent of the peer, and a random one's depends on the peer's address and port. */
#include "driver/nat.h"

#include "base/address.h"

enum {
    IDLE_US = 30000000,
    MOST_FLOWS = 4096
};

static uint16_t draw_port(bt_nat *nat) {
    return (uint16_t)(1 + baton_random_below(&nat->random, UINT16_MAX));
}

void bt_nat_restart(bt_nat *nat, baton_nat kind, baton_random random) {
    nat->kind = kind;
    nat->random = random;
    nat->port_shift = draw_port(nat);
    nat->flows.count = 0;
}

static bool has_lapsed(const bt_nat_flow *flow, uint64_t now_us) {
    return now_us >= flow->used_us + IDLE_US;
}

static bt_nat_flow *find_flow(const bt_nat *nat, const baton_datagram *datagram, bool outward,
                              uint64_t now_us) {
    for (size_t i = 0; i < nat->flows.count; i++) {
        bt_nat_flow *flow = &nat->flows.items[i];
        if ((outward ? flow->inner_port : flow->outer_port) == datagram->local.port &&
            bt_address_equal(&flow->peer, &datagram->peer) && !has_lapsed(flow, now_us)) {
            return flow;
        }
    }
    return NULL;
}

static bt_nat_flow *spare_flow(const baton_allocator *allocator, bt_nat *nat, uint64_t now_us) {
    for (size_t i = 0; i < nat->flows.count; i++) {
        if (has_lapsed(&nat->flows.items[i], now_us)) return &nat->flows.items[i];
    }
    bool room = nat->flows.count < MOST_FLOWS && BT_PUSH(allocator, nat->flows, (bt_nat_flow){0});
    return room ? &nat->flows.items[nat->flows.count - 1] : NULL;
}

static uint16_t outer_port_for(bt_nat *nat, uint16_t inner_port) {
    if (nat->kind == BATON_NAT_RANDOM) return draw_port(nat);
    return (uint16_t)(1 + (inner_port + nat->port_shift) % UINT16_MAX);
}

bool bt_nat_let_out(const baton_allocator *allocator, bt_nat *nat, baton_datagram *datagram,
                    uint64_t now_us) {
    if (nat->kind == BATON_NAT_NONE) return true;
    bt_nat_flow *flow = find_flow(nat, datagram, true, now_us);
    if (!flow) {
        flow = spare_flow(allocator, nat, now_us);
        if (!flow) return false;
        flow->peer = datagram->peer;
        flow->inner_port = datagram->local.port;
        flow->outer_port = outer_port_for(nat, flow->inner_port);
    }
    flow->used_us = now_us;
    datagram->local.port = flow->outer_port;
    return true;
}

bool bt_nat_let_in(bt_nat *nat, baton_datagram *datagram, uint64_t now_us) {
    if (nat->kind == BATON_NAT_NONE) return true;
    bt_nat_flow *flow = find_flow(nat, datagram, false, now_us);
    if (!flow) return false;
    flow->used_us = now_us;
    datagram->local.port = flow->inner_port;
    return true;
}
