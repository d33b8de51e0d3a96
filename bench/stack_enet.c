/* ENet, with its default settings but for two that are explained below.
 *
 * ENet knows only real sockets and the real clock. To put it on a simulated network, a bridge
 * carries its datagrams between a loopback socket and the simulator, and its clock is set to the
 * simulator's before each call. */
#define _POSIX_C_SOURCE 200809L

#include "must.h"
#include "stack.h"

#ifdef HAVE_ENET

#include <enet/enet.h>
#include <stdlib.h>
#include <string.h>

typedef struct state {
    ENetHost *host;
    baton_address bound;
    baton_transport *bridge;
    baton_address far_end; /* In the simulator. */
} state;

static void set_clock(const station *self) {
    if (!self->simulated) return;
    enet_time_set((enet_uint32)(baton_transport_now_us(self->simulated) / 1000));
}

static ENetAddress address_for_enet(const baton_address *address) {
    ENetAddress converted = {.port = address->port};
    memcpy(&converted.host, address->bytes, sizeof converted.host);
    return converted;
}

static void open_station(station *self) {
    state *made = self->state = must_allocate(1, sizeof *made);
    made->bound = (baton_address){BATON_FAMILY_IPV4, .bytes = {127, 0, 0, 1}};
    ENetAddress loopback = address_for_enet(&made->bound);
    if (enet_initialize() != 0) give_up("ENet cannot start");
    made->host = enet_host_create(&loopback, self->max_links, 1, 0, 0);
    if (!made->host) give_up("ENet cannot open a socket");
    made->bound.port = made->host->address.port;
    self->address = made->bound;
    if (!self->simulated) return;
    /* The simulator carries no more. */
    made->host->mtu = BATON_MAX_DATAGRAM_BYTES;
    for (size_t i = 0; i < made->host->peerCount; i++) enet_peer_reset(&made->host->peers[i]);
    made->bridge = open_loopback();
    baton_transport_address(self->simulated, &self->address);
}

static void close_station(station *self) {
    state *own = self->state;
    enet_host_destroy(own->host);
    enet_deinitialize();
    baton_transport_close(own->bridge);
    free(own);
}

static void dial(station *self, const baton_address *address) {
    state *own = self->state;
    baton_address first_hop = own->far_end = *address;
    if (own->bridge) baton_transport_address(own->bridge, &first_hop);
    ENetAddress target = address_for_enet(&first_hop);
    if (!enet_host_connect(own->host, &target, 1, 0)) give_up("ENet cannot dial");
}

static void carry_in(const station *self) {
    state *own = self->state;
    for (baton_datagram datagram; baton_transport_receive(self->simulated, &datagram, 1);) {
        own->far_end = datagram.peer;
        datagram.peer = own->bound;
        baton_transport_send(own->bridge, &datagram, 1);
    }
}

static void carry_out(const station *self) {
    const state *own = self->state;
    for (baton_datagram datagram; baton_transport_receive(own->bridge, &datagram, 1);) {
        if (datagram.length == 0) give_up("ENet sent a datagram that the simulator cannot carry");
        datagram.peer = own->far_end;
        datagram.local = (baton_address){0};
        baton_transport_send(self->simulated, &datagram, 1);
    }
}

static void take_event(station *self, const ENetEvent *event) {
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        self->on_message(self, event->peer->incomingPeerID, event->packet->data,
                         event->packet->dataLength);
        enet_packet_destroy(event->packet);
    } else if (event->type == ENET_EVENT_TYPE_CONNECT) {
        self->opened++;
        self->link = event->peer->incomingPeerID;
        if (self->simulated) return;
        /* It would take a busy machine for congestion, and drop unreliable messages. */
        enet_peer_throttle_configure(event->peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    } else {
        give_up("one of ENet's links timed out");
    }
}

static void receive(station *self) {
    const state *own = self->state;
    if (own->bridge) carry_in(self);
    set_clock(self);
    for (ENetEvent event; enet_host_service(own->host, &event, 0) > 0;) take_event(self, &event);
}

static void send_message(station *self, uint64_t link, bool reliable, const uint8_t *data,
                         size_t length) {
    const state *own = self->state;
    ENetPacket *packet = enet_packet_create(data, length, reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (!packet || enet_peer_send(&own->host->peers[link], 0, packet) != 0) {
        give_up("ENet refused a message");
    }
}

static void flush(station *self) {
    const state *own = self->state;
    set_clock(self);
    enet_host_flush(own->host);
    if (own->bridge) carry_out(self);
}

static void count(const station *self, uint64_t *datagrams, uint64_t *bytes) {
    const state *own = self->state;
    *datagrams = own->host->totalSentPackets;
    *bytes = own->host->totalSentData;
}

const stack *enet_stack(void) {
    static const stack calls = {open_station, close_station, dial, receive,
                                send_message, flush,         count};
    return &calls;
}

size_t enet_idle_link_bytes(void) {
    return sizeof(ENetPeer) + sizeof(ENetChannel);
}

#else

const stack *enet_stack(void) {
    return NULL;
}

size_t enet_idle_link_bytes(void) {
    return 0;
}

#endif
