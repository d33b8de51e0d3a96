/* UDP on loopback under a clock that the benchmark moves, so that one thread can play both a relay
 * and its thousands of members, and a busy machine times no link out. */
#ifndef BENCH_RELAY_SOCKET_H
#define BENCH_RELAY_SOCKET_H

#include <baton/transport.h>

typedef struct timed_socket {
    const uint64_t *now_us;
    baton_transport *udp;
    baton_transport *transport; /* The one to use. */
} timed_socket;

/* It asks for the buffers that `baton relay` does, and must not move. */
void timed_socket_open(timed_socket *self, const uint64_t *now_us);
void timed_socket_close(timed_socket *self);

#endif
