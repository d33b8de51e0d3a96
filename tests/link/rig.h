/* Endpoints on a simulated network, each run once a frame, with a record of what each one heard. */
#ifndef TESTS_LINK_RIG_H
#define TESTS_LINK_RIG_H

#include "link/endpoint.h"
#include "support/check.h"
#include "support/counting_allocator.h"

#include <baton/sim.h>

enum {
    RIG_MOST_NODES = 4,
    RIG_PORT = 7777,
    UNRELIABLE = BT_LINK_STREAMS, /* As a channel, after the streams. */
    CHANNELS,
    LEAST_NUMBERED_BYTES = 9
};

/* Zero means default. */
typedef struct rig_config {
    uint64_t seed;
    uint32_t delay_ms, jitter_ms;
    double loss, duplication, reordering;
    uint32_t bandwidth_bytes_per_s, queue_bytes;
    uint32_t frame_ms;   /* 16 */
    uint32_t timeout_ms; /* 10,000 */
    size_t nodes;        /* 2 */
    size_t max_links;    /* 8 */
    uint64_t first_number;
    size_t refuse_at[RIG_MOST_NODES]; /* Counted from after the endpoint is made. */
} rig_config;

typedef struct node {
    struct rig *rig;
    baton_machine machine;
    baton_transport *transport;
    bt_identity identity;
    counting_allocator memory;
    bt_endpoint *endpoint;
    uint64_t next_frame_ms;
    void (*on_event)(struct node *self, const bt_link_event *event);
    void *context; /* For `on_event`. */

    bt_link_id link; /* The latest to open. */
    size_t opened, closed, messages;
    uint8_t close_code;
    char close_reason[BT_MAX_CLOSE_REASON_BYTES + 1];

    /* Numbered messages are checked as they come: whole, once, and on a stream in order. */
    bool unnumbered; /* Unless this is set. */
    uint32_t sent[CHANNELS], received[CHANNELS];
    uint8_t unreliable_seen[1 << 14];
    size_t took_ms[1024]; /* How many reliable ones took each time; the last counts all longer. */
} node;

typedef struct rig {
    rig_config config;
    baton_sim *sim;
    node nodes[RIG_MOST_NODES];
    node *a, *b; /* The first two. */
} rig;

rig *rig_of(rig_config config);
/* A rig in which a has dialled b, and both have opened. */
rig *linked_rig_of(rig_config config);
/* Also checks that no memory is left. */
void rig_destroy(rig *self);
void rig_set_loss(rig *self, double loss);

uint64_t rig_now_ms(const rig *self);
void run_for_ms(rig *self, uint64_t duration_ms);
/* Runs until the count reaches `wanted`, which it must within `most_ms`; returns how long it took.
 */
uint64_t run_until(rig *self, const size_t *count, size_t wanted, uint64_t most_ms);

baton_address address_of(const node *self);
bt_link_id dial(node *from, const node *to);
bt_link_info info_of(const node *self);
const bt_endpoint_counters *counters_of(const node *self);
uint64_t dropped_by(const node *self);

/* Sends the channel's next numbered message, of at least LEAST_NUMBERED_BYTES. */
baton_result send_numbered(node *from, unsigned channel, size_t length);
/* The time within which this share of the reliable numbered messages came. */
size_t percentile_ms(const node *self, double share);

#endif
