/* Probes never stop while a link is not direct. They come more often than a NAT forgets a flow, so
 * the two ends need not start together, and a route that comes back is found again. */
#include "link/punch.h"

#include "base/address.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "link/pulse.h"

#include <sodium.h>

enum {
    QUICK_ROUNDS = 10,
    QUICK_WAIT_US = 100000,
    MOST_DOUBLINGS = 6,
    LONGEST_DOUBT_US = QUICK_ROUNDS * QUICK_WAIT_US
};

bool bt_punch_start(const bt_port *port, bt_link *link, const baton_address *peer) {
    link->path.punch = bt_allocate(port->config.allocator, 1, sizeof *link->path.punch);
    if (!link->path.punch) return false;
    link->path.punch->relayed.peer = *peer;
    bt_punch_apply_cap(port, link);
    return bt_pulse_reserve_relayed(port, link);
}

void bt_punch_free(const bt_port *port, bt_link *link) {
    if (!link->path.punch) return;
    sodium_memzero(link->path.punch, sizeof *link->path.punch);
    bt_free(port->config.allocator, link->path.punch);
    link->path.punch = NULL;
}

void bt_punch_apply_cap(const bt_port *port, bt_link *link) {
    bool direct = link->path.punch->state == BT_PUNCH_DIRECT;
    bt_congestion_set_cap(&link->flight.congestion,
                          direct ? 0 : port->detour.config.link_cap_bytes_per_s);
}

static void enter(bt_port *port, bt_link *link, bt_punch_state state, const baton_address *peer) {
    bt_punch *punch = link->path.punch;
    punch->state = state;
    punch->doubt_due_us = UINT64_MAX;
    if (!bt_address_equal(peer, &link->path.route.peer)) {
        link->path.route = (bt_route){.peer = *peer};
        bt_link_forget_path(link);
        link->ping_wanted = true;
        bt_pulse_update(port, link);
    }
    bt_punch_apply_cap(port, link);
    bt_link_wake(port, link);
}

/* A peer must not have this machine probe its own loopback, or a whole group. */
static bool is_worth_probing(const bt_port *port, const baton_address *address) {
    if (baton_address_is_loopback(address)) {
        return baton_address_is_loopback(&port->detour.config.relay);
    }
    uint8_t first = address->bytes[0];
    if (address->family == BATON_FAMILY_IPV4) return first != 0 && first < 224;
    return address->family == BATON_FAMILY_IPV6 && first != 0 && first != 0xFF;
}

/* With a `token`, only the one that was given it counts. */
static bool is_candidate(const bt_punch *punch, const baton_address *address,
                         const uint32_t *token) {
    for (size_t i = 0; i < BT_COUNT_OF(punch->candidates); i++) {
        const bt_candidate *candidate = &punch->candidates[i];
        if (bt_address_equal(&candidate->address, address))
            return !token || *token == candidate->token;
    }
    return false;
}

static void nominate(const bt_port *port, bt_punch *punch, size_t place,
                     const baton_address *address) {
    if (is_candidate(punch, address, NULL) || !is_worth_probing(port, address)) return;
    punch->rounds = 0;
    punch->candidates[place].address = *address;
    bt_port_random(port, &punch->candidates[place].token, sizeof punch->candidates[place].token);
}

void bt_punch_aim(bt_port *port, bt_link *link, const baton_address *addresses, size_t count) {
    bt_punch *punch = link->path.punch;
    for (size_t i = 0; i < count; i++) nominate(port, punch, i, &addresses[i]);
    punch->allowed = true;
    bt_link_wake(port, link);
}

/* Behind a NAT that picks its ports at random, a peer is only to be found where it probes from. */
static void answer(bt_port *port, bt_link *link, const baton_datagram *datagram, uint32_t token) {
    bt_punch *punch = link->path.punch;
    bt_route back = bt_route_back(datagram);
    bt_probe_send(port, &punch->keys, &back, &(bt_probe){BT_ECHO, link->peer_connection_id, token});
    nominate(port, punch, BT_MAX_CANDIDATES, &datagram->peer);
    punch->rounds = BT_MIN(punch->rounds, (unsigned)QUICK_ROUNDS - 1);
    bt_link_wake(port, link);
}

bt_verdict bt_punch_take(bt_port *port, bt_link *link, const baton_datagram *datagram) {
    bt_punch *punch = link->path.punch;
    if (!punch || link->state != BT_STATE_OPEN) return BT_UNKNOWN;
    bt_probe probe;
    bt_verdict verdict = bt_probe_read(&punch->keys, datagram, &probe);
    if (verdict != BT_TAKEN || !punch->allowed || bt_is_relayed(&datagram->peer)) return verdict;

    if (probe.kind == BT_PROBE) {
        answer(port, link, datagram, probe.token);
    } else if (punch->state != BT_PUNCH_DIRECT &&
               is_candidate(punch, &datagram->peer, &probe.token)) {
        enter(port, link, BT_PUNCH_DIRECT, &datagram->peer);
    }
    return BT_TAKEN;
}

static uint64_t probe_due_us(const bt_punch *punch) {
    if (!punch->allowed || punch->state == BT_PUNCH_DIRECT) return UINT64_MAX;
    unsigned slow_rounds = punch->rounds - BT_MIN(punch->rounds, (unsigned)QUICK_ROUNDS);
    return punch->probed_us + ((uint64_t)QUICK_WAIT_US << slow_rounds);
}

static void probe_candidates(bt_port *port, bt_link *link) {
    bt_punch *punch = link->path.punch;
    for (size_t i = 0; i < BT_COUNT_OF(punch->candidates); i++) {
        const bt_candidate *candidate = &punch->candidates[i];
        if (candidate->address.family == BATON_FAMILY_NONE) continue;
        bt_probe_send(port, &punch->keys, &(bt_route){.peer = candidate->address},
                      &(bt_probe){BT_PROBE, link->peer_connection_id, candidate->token});
    }
    punch->probed_us = port->now_us;
    if (punch->rounds < QUICK_ROUNDS + MOST_DOUBLINGS) punch->rounds++;
}

/* Only acks end a doubt in the relay's favour: with none, it is the peer that is away. */
static void note_acks(bt_port *port, bt_link *link) {
    bt_punch *punch = link->path.punch;
    if (punch->acked_end == link->flight.acked_end) return;
    punch->acked_end = link->flight.acked_end;
    punch->acked_us = port->now_us;
    punch->doubt_due_us = UINT64_MAX;
    uint64_t longest_us = LONGEST_DOUBT_US + link->flight.round_trip.smoothed_us;
    if (punch->state == BT_PUNCH_DOUBTFUL && port->now_us - punch->doubted_us >= longest_us) {
        enter(port, link, BT_PUNCH_RELAYED, &punch->relayed.peer);
    }
}

void bt_punch_begin_flush(bt_port *port, bt_link *link) {
    bt_punch *punch = link->path.punch;
    note_acks(port, link);
    if (punch->state == BT_PUNCH_DIRECT && port->now_us >= punch->doubt_due_us) {
        punch->doubted_us = port->now_us;
        punch->rounds = 0;
        link->ping_wanted = true;
        enter(port, link, BT_PUNCH_DOUBTFUL, &link->path.route.peer);
    }
    if (port->now_us >= probe_due_us(punch)) probe_candidates(port, link);
}

uint64_t bt_punch_end_flush(const bt_port *port, bt_link *link) {
    bt_punch *punch = link->path.punch;
    if (punch->state != BT_PUNCH_DIRECT) return probe_due_us(punch);
    bool awaits_ack = link->prompted_us == port->now_us || link->news_us == port->now_us;
    if (awaits_ack && punch->doubt_due_us == UINT64_MAX) {
        /* A busy link's acks come in a stream, so a gap in it shows sooner than a late one. */
        uint64_t patience_us = port->detour.config.patience_us;
        bool streaming =
            port->now_us < link->busy_until_us && port->now_us - punch->acked_us < patience_us;
        uint64_t expected_us = port->now_us + link->flight.round_trip.smoothed_us;
        punch->doubt_due_us = (streaming ? punch->acked_us : expected_us) + patience_us;
    }
    return punch->doubt_due_us;
}

void bt_punch_copy_packet(bt_port *port, const bt_link *link) {
    const bt_punch *punch = link->path.punch;
    /* A link that is closing no longer watches its route. */
    bool unwatched = punch->state == BT_PUNCH_DIRECT && link->state != BT_STATE_OPEN;
    if (punch->state == BT_PUNCH_DOUBTFUL || unwatched) bt_port_repeat(port, &punch->relayed);
}
