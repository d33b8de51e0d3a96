/* The transports of a real machine: UDP, and a clock with no network. */
#ifndef BATON_UDP_H
#define BATON_UDP_H

#include <baton/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_UDP_MAX_SOCKETS = 2 /* One for IPv4 and one for IPv6. */
};

typedef struct baton_udp_config {
    size_t size;
    const baton_allocator *allocator;
    /* One of this machine's addresses, without a port, such as "127.0.0.1" or "::1"; or
     * "localhost" for both loopbacks. NULL or "" is every address of both families. A transport
     * that is bound to loopback resolves, and sends to, only loopback addresses. */
    const char *bind;
    uint32_t port;         /* 0 picks a free one; baton_transport_address tells which. */
    uint32_t buffer_bytes; /* To ask of the system, for each socket and direction: 4 MiB. */
} baton_udp_config;

/* Opens non-blocking UDP, with a thread for its pulse. Close it with baton_transport_close, which
 * joins that thread and never waits for a lookup. A forked child must not use or close it.
 * Errors: ARGUMENT, MEMORY, SYSTEM (the port is in use, or the address is not this machine's). */
BATON_API baton_result baton_udp_open(const baton_udp_config *config, baton_transport **transport);

typedef struct baton_udp_info {
    size_t size;
    /* For an engine's own poll loop: file descriptors, or SOCKETs. They stay the transport's. */
    int64_t sockets[BATON_UDP_MAX_SOCKETS];
    uint32_t socket_count;
    /* What the system granted, which may be far less than was asked for. */
    uint32_t receive_buffer_bytes;
    uint32_t send_buffer_bytes;
    uint32_t reserved;
    /* Datagrams that were lost before they left: no route, no buffers, or not for loopback. */
    uint64_t failed_sends;
} baton_udp_info;

/* Errors: ARGUMENT, also for a transport that is not from baton_udp_open. */
BATON_API baton_result baton_udp_get_info(const baton_transport *transport, baton_udp_info *info);

/* Whether `text`, with or without a port, is "localhost" or a loopback address. It looks nothing
 * up, so any other name gives false, as does malformed text. */
BATON_API bool baton_address_text_is_loopback(const char *text);

/* Opens the system's clock, randomness and sleep with no socket, for offline play.
 * Errors: ARGUMENT, MEMORY, SYSTEM. */
BATON_API baton_result baton_clock_open(const baton_allocator *allocator,
                                        baton_transport **transport);

#ifdef __cplusplus
}
#endif
#endif
