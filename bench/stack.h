/* What Baton's link and its peers have in common, so that one workload can drive them all. */
#ifndef BENCH_STACK_H
#define BENCH_STACK_H

#include <baton/transport.h>

/* One machine's end. The workload fills in the first part, and the stack the rest. */
typedef struct station station;
struct station {
    baton_transport *simulated;       /* Borrowed. NULL for a real socket on loopback. */
    const baton_allocator *allocator; /* Only Baton takes one. */
    uint32_t max_links;
    void (*on_message)(station *self, uint64_t link, const uint8_t *data, size_t length);
    void *context;

    const struct stack *stack;
    void *state;
    baton_address address;
    size_t opened;
    uint64_t link; /* The latest to open. */
};

/* A link that closes ends the program. */
typedef struct stack {
    void (*open)(station *self);
    void (*close)(station *self);
    void (*dial)(station *self, const baton_address *address);
    void (*receive)(station *self);
    void (*send)(station *self, uint64_t link, bool reliable, const uint8_t *data, size_t length);
    void (*flush)(station *self);
    /* UDP payload that it has sent, in all. */
    void (*count)(const station *self, uint64_t *datagrams, uint64_t *bytes);
} stack;

const stack *baton_stack(void);
/* NULL in a build without it. */
const stack *enet_stack(void);
/* Batched system calls, the cipher and nothing else: real sockets and unreliable messages only.
 * NULL on a system that has no such calls. */
const stack *floor_stack(void);

/* Of a station of Baton's. */
struct baton_endpoint *endpoint_of(const station *self);
/* What ENet keeps for a peer with one channel. */
size_t enet_idle_link_bytes(void);

/* Binds 127.0.0.1, at any port. */
baton_transport *open_loopback(void);

static inline void station_open(station *self, const stack *kind) {
    self->stack = kind;
    kind->open(self);
}

static inline void station_frame(station *self) {
    self->stack->receive(self);
    self->stack->flush(self);
}

#endif
