/* A flood for a server on this machine's loopback, in three equal parts: junk, first HELLOs, and
 * HELLOs that return a cookie with a random stamp and then never finish. A test uses it too. */
#ifndef BENCH_FLOODER_H
#define BENCH_FLOODER_H

#include <baton/maths.h>
#include <baton/transport.h>

enum {
    FLOODER_SOCKETS = 8
};

typedef struct flooder {
    baton_address target;
    baton_transport *sockets[FLOODER_SOCKETS];
    baton_random random;
    uint32_t hellos;
    uint64_t turns, sent, sent_bytes;
    uint64_t welcomes, answered_bytes;
} flooder;

/* Its sockets are bound to loopback, so they reach nothing else. Close it even after a failure. */
baton_result flooder_open(flooder *self, const baton_address *target);
void flooder_close(flooder *self);
/* Sends a burst, of at most 48, from the next socket. */
void flooder_send(flooder *self);

#endif
