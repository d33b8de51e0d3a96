/* The least that forwarding can cost: a batch in, a batch out, and nothing checked. A datagram's
 * first two bytes are the port on loopback that it goes on to. */
#ifndef BENCH_RELAY_FLOOR_H
#define BENCH_RELAY_FLOOR_H

#include <baton/transport.h>

typedef struct bare_forwarder bare_forwarder;

/* NULL on a system with no batched calls. */
bare_forwarder *bare_forwarder_open(baton_address *address);
void bare_forwarder_close(bare_forwarder *self);
/* Forwards all that is waiting. */
void bare_forwarder_step(bare_forwarder *self);

#endif
