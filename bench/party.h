/* A host and its members on the simulator, over links of 50 Mbit/s. */
#ifndef BENCH_PARTY_H
#define BENCH_PARTY_H

#include <baton/baton.h>

typedef struct party_network {
    uint32_t round_trip_ms;
    double loss; /* Each way. */
} party_network;

typedef struct party_member {
    baton_machine machine;
    baton_transport *transport;
    baton_session *session;
} party_member;

typedef struct party {
    baton_sim *sim;
    party_member *members; /* The first host, then the others. */
    size_t count;
} party;

typedef void (*party_handler)(void *context, baton_session *session, const baton_event *event);

/* Returns once all `count` machines are in. `config` is the host's, less its transport, and the
 * others join as `kind`. */
party party_gather(const baton_session_config *config, size_t count, baton_member_kind kind,
                   const party_network *network, uint64_t seed);
void party_disband(party *group);

/* Runs a frame on each running machine, then lets a millisecond pass. `handle` may be NULL. */
void party_step(party *group, party_handler handle, void *context);

#endif
