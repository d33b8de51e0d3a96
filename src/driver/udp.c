/* The UDP transport, on any platform. Dual stack is two sockets on one port, because one socket
 * cannot be bound to both loopbacks, and some machines have no IPv6. */
#include <baton/udp.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "base/transport.h"
#include "driver/clock.h"
#include "driver/pulser.h"
#include "driver/resolver.h"
#include "driver/socket.h"
#include "driver/system_time.h"

enum {
    DEFAULT_BUFFER_BYTES = 4 * 1024 * 1024,
    PORT_ATTEMPTS = 32,    /* To pick a port that is free in both families. */
    LOOKUP_POLL_US = 10000 /* The longest wait while a lookup runs, since its end wakes no one. */
};

typedef struct udp_transport {
    baton_allocator allocator;
    bt_socket sockets[BATON_UDP_MAX_SOCKETS];
    size_t socket_count;
    size_t turn; /* The socket that is read first, so that a flood on one starves no other. */
    bt_resolver resolver;
    bool answer_pending; /* Since the last wait, `resolve` has told the caller to ask again. */
    uint64_t failed_sends;
    bt_pulser pulser;
} udp_transport;

typedef struct bind_plan {
    baton_address addresses[BATON_UDP_MAX_SOCKETS];
    size_t count;
    uint32_t buffer_bytes;
    /* Of the attempt that failed. */
    baton_address refused;
    char detail[BT_SOCKET_DETAIL_BYTES];
} bind_plan;

static size_t udp_receive(void *context, baton_datagram *datagrams, size_t capacity) {
    udp_transport *udp = context;
    size_t count = 0;
    udp->turn++;
    for (size_t i = 0; i < udp->socket_count; i++) {
        const bt_socket *socket = &udp->sockets[(udp->turn + i) % udp->socket_count];
        for (bool more = true; more && count < capacity;) {
            size_t room = BT_MIN(capacity - count, BT_SOCKET_BATCH);
            size_t received = bt_socket_receive(socket, datagrams + count, room);
            count += received;
            more = received == room;
        }
    }
    return count;
}

static bool can_carry(const bt_socket *socket, const baton_datagram *datagram) {
    const baton_address *peer = &datagram->peer;
    if (peer->family != socket->bound.family || bt_address_is_unspecified(peer)) return false;
    if (datagram->length > BATON_MAX_DATAGRAM_BYTES) return false;
    return !baton_address_is_loopback(&socket->bound) || baton_address_is_loopback(peer);
}

/* Sends those of the datagrams that are this socket's to carry, and returns how many left. */
static size_t send_share(const bt_socket *socket, const baton_datagram *datagrams, size_t count) {
    size_t sent = 0;
    for (size_t at = 0; at < count;) {
        const baton_datagram *batch[BT_SOCKET_BATCH];
        size_t batched = 0;
        for (; at < count && batched < BT_SOCKET_BATCH; at++) {
            if (can_carry(socket, &datagrams[at])) batch[batched++] = &datagrams[at];
        }
        if (batched) sent += batched - bt_socket_send(socket, batch, batched);
    }
    return sent;
}

/* Runs on the pulser's thread. The sockets do not change while that lives. */
static void send_pulses(void *context, const baton_datagram *datagrams, size_t count) {
    const udp_transport *udp = context;
    for (size_t i = 0; i < udp->socket_count; i++) send_share(&udp->sockets[i], datagrams, count);
}

static void udp_send(void *context, const baton_datagram *datagrams, size_t count) {
    udp_transport *udp = context;
    size_t sent = 0;
    for (size_t i = 0; i < udp->socket_count; i++) {
        sent += send_share(&udp->sockets[i], datagrams, count);
    }
    udp->failed_sends += count - sent;
    bt_pulser_note_presence(&udp->pulser, false);
}

static void udp_wait(void *context, uint64_t until_us) {
    udp_transport *udp = context;
    if (udp->answer_pending) {
        udp->answer_pending = false;
        uint64_t poll_us = bt_system_now_us() + LOOKUP_POLL_US;
        until_us = BT_MIN(until_us, poll_us);
    }
    int64_t handles[BATON_UDP_MAX_SOCKETS] = {0};
    for (size_t i = 0; i < udp->socket_count; i++) handles[i] = udp->sockets[i].handle;
    bt_pulser_note_presence(&udp->pulser, true);
    bt_system_wait(handles, udp->socket_count, until_us);
    bt_pulser_note_presence(&udp->pulser, false);
}

static baton_result udp_resolve(void *context, const char *text, baton_address *addresses,
                                size_t capacity, size_t *count) {
    udp_transport *udp = context;
    baton_result result = bt_resolve(&udp->resolver, text, addresses, capacity, count);
    if (result == BATON_PENDING) udp->answer_pending = true;
    return result;
}

static void udp_address(void *context, baton_address *address) {
    const udp_transport *udp = context;
    *address = udp->sockets[0].bound;
}

static baton_result udp_set_pulse(void *context, uint64_t id, const baton_pulse *pulse) {
    udp_transport *udp = context;
    return bt_pulser_set(&udp->pulser, id, pulse);
}

static void udp_allow_absence(void *context, uint64_t interval_us, uint64_t limit_us, double loss) {
    udp_transport *udp = context;
    bt_pulser_allow_absence(&udp->pulser, interval_us, limit_us, loss);
}

static void udp_check_in(void *context, baton_absence *absence) {
    udp_transport *udp = context;
    bt_pulser_check_in(&udp->pulser, absence);
}

static void close_sockets(udp_transport *udp) {
    while (udp->socket_count) bt_socket_close(&udp->sockets[--udp->socket_count]);
}

static void udp_close(void *context) {
    udp_transport *udp = context;
    bt_pulser_stop(&udp->pulser);
    close_sockets(udp);
    bt_resolver_free(&udp->resolver);
    bt_free(&udp->allocator, udp);
}

static baton_result make_plan(const baton_udp_config *config, bind_plan *plan) {
    if (config->port > UINT16_MAX) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "port %lu is above 65535. Use 0 for any free port.",
                       (unsigned long)config->port);
    }
    const char *host = config->bind && *config->bind ? config->bind : "::";
    bt_parsed_address parsed;
    BT_TRY(bt_parse_host(host, &parsed));
    BT_TRY(bt_resolve_zone(&parsed));
    if (parsed.kind == BT_HOST_NAME) {
        return BT_FAIL(
            BATON_ERROR_ARGUMENT,
            "cannot bind \"%s\": it is a name. Write one of this machine's addresses, or "
            "localhost.",
            host);
    }

    *plan = (bind_plan){.count = 2, .buffer_bytes = config->buffer_bytes};
    if (plan->buffer_bytes == 0) plan->buffer_bytes = DEFAULT_BUFFER_BYTES;
    if (parsed.kind == BT_HOST_LOCALHOST) {
        plan->addresses[0] = bt_loopback_address(BATON_FAMILY_IPV4, 0);
        plan->addresses[1] = bt_loopback_address(BATON_FAMILY_IPV6, 0);
    } else if (parsed.address.family == BATON_FAMILY_IPV6 &&
               bt_address_is_unspecified(&parsed.address)) {
        plan->addresses[0].family = BATON_FAMILY_IPV4;
        plan->addresses[1].family = BATON_FAMILY_IPV6;
    } else {
        plan->addresses[0] = parsed.address;
        plan->count = 1;
    }
    return BATON_OK;
}

/* A family that the machine lacks is left out, so long as one socket opens. */
static bt_socket_fault open_sockets(udp_transport *udp, bind_plan *plan, uint16_t port) {
    for (size_t i = 0; i < plan->count; i++) {
        baton_address address = plan->addresses[i];
        address.port = udp->socket_count ? udp->sockets[0].bound.port : port;
        bt_socket_fault fault = bt_socket_open(&udp->sockets[udp->socket_count], &address,
                                               plan->buffer_bytes, plan->detail);
        if (fault == BT_SOCKET_OK) {
            udp->socket_count++;
            continue;
        }
        plan->refused = address;
        if (fault != BT_SOCKET_NO_SUCH_ADDRESS) {
            close_sockets(udp);
            return fault;
        }
    }
    return udp->socket_count ? BT_SOCKET_OK : BT_SOCKET_NO_SUCH_ADDRESS;
}

static const char *explain(bt_socket_fault fault, const char *detail) {
    switch (fault) {
    case BT_SOCKET_PORT_IN_USE:
        return "the port is in use. Stop the program that has it, or choose another port";
    case BT_SOCKET_PORT_DENIED:
        return "this program may not use that port. Choose one from 1024 up";
    case BT_SOCKET_NO_SUCH_ADDRESS:
        return "that is not an address of this machine. Bind one that is, or none for all of them";
    default: return detail;
    }
}

static baton_result bind_sockets(udp_transport *udp, const baton_udp_config *config) {
    bind_plan plan;
    BT_TRY(make_plan(config, &plan));
    bt_socket_fault fault = BT_SOCKET_PORT_IN_USE;
    size_t attempts = config->port ? 1 : PORT_ATTEMPTS;
    for (size_t i = 0; i < attempts && fault == BT_SOCKET_PORT_IN_USE; i++) {
        fault = open_sockets(udp, &plan, (uint16_t)config->port);
    }
    if (fault == BT_SOCKET_OK) return BATON_OK;
    char text[BATON_ADDRESS_TEXT_BYTES];
    return BT_FAIL(BATON_ERROR_SYSTEM, "cannot listen on %s: %s.",
                   baton_address_format(&plan.refused, text, sizeof text),
                   explain(fault, plan.detail));
}

static baton_result start(udp_transport *udp, const baton_udp_config *config,
                          baton_transport **transport) {
    baton_driver driver;
    BT_TRY(bt_clock_driver(&driver));
    BT_TRY(bind_sockets(udp, config));
    BT_TRY(bt_pulser_start(&udp->pulser, &udp->allocator, send_pulses, udp));
    udp->resolver = (bt_resolver){
        .look_up = bt_lookup_with_system,
        .has_ipv4 = udp->sockets[0].bound.family == BATON_FAMILY_IPV4,
        .has_ipv6 = udp->sockets[udp->socket_count - 1].bound.family == BATON_FAMILY_IPV6,
        .loopback_only = baton_address_is_loopback(&udp->sockets[0].bound),
    };
    driver.context = udp;
    driver.receive = udp_receive;
    driver.send = udp_send;
    driver.wait = udp_wait;
    driver.resolve = udp_resolve;
    driver.address = udp_address;
    driver.close = udp_close;
    driver.set_pulse = udp_set_pulse;
    driver.allow_absence = udp_allow_absence;
    driver.check_in = udp_check_in;
    return baton_transport_open(&driver, &udp->allocator, transport);
}

baton_result baton_udp_open(const baton_udp_config *config, baton_transport **transport) {
    BT_REQUIRE(transport);
    baton_udp_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_udp_config"));
    baton_allocator allocator = bt_allocator_or_default(given.allocator);
    udp_transport *udp = bt_allocate(&allocator, 1, sizeof *udp);
    if (!udp) return BATON_ERROR_MEMORY;
    udp->allocator = allocator;
    baton_result result = start(udp, &given, transport);
    if (result != BATON_OK) udp_close(udp);
    return result;
}

baton_result baton_udp_get_info(const baton_transport *transport, baton_udp_info *info) {
    BT_REQUIRE(transport);
    const udp_transport *udp = bt_transport_context(transport, udp_close);
    if (!udp) return BT_FAIL(BATON_ERROR_ARGUMENT, "that transport is not from baton_udp_open.");
    baton_udp_info ours = {.socket_count = (uint32_t)udp->socket_count,
                           .receive_buffer_bytes = udp->sockets[0].receive_buffer_bytes,
                           .send_buffer_bytes = udp->sockets[0].send_buffer_bytes,
                           .failed_sends = udp->failed_sends};
    for (size_t i = 0; i < BATON_UDP_MAX_SOCKETS; i++) {
        ours.sockets[i] = i < udp->socket_count ? udp->sockets[i].handle : -1;
    }
    return bt_sized_write(info, &ours, sizeof ours, "baton_udp_info");
}
