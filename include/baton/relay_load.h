/* A load for a relay: many lobbies, whose members send it datagrams to forward and check what comes
 * back. It is what `baton relay-bench` runs. Step it until every member is placed, and then send.
 */
#ifndef BATON_RELAY_LOAD_H
#define BATON_RELAY_LOAD_H

#include <baton/relay.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_relay_load baton_relay_load;

typedef struct baton_relay_load_config {
    size_t size;
    const baton_allocator *allocator;
    /* One for each member of a lobby, which every lobby shares. Borrowed, as for a session. */
    baton_transport *const *transports;
    const char *relay;    /* "HOST:PORT", or "KEY@HOST:PORT" to pin its key. */
    const char *game_key; /* None. */
    uint32_t members;     /* Of each lobby: from 2 to 1,024. */
    uint32_t lobbies;     /* 1. */
} baton_relay_load_config;

typedef struct baton_relay_load_report {
    size_t size;
    uint64_t sent, received;
    uint64_t damaged; /* Came, but not as sent, or to the wrong member. They are not `received`. */
    uint64_t total_delay_us, longest_delay_us; /* Of those received: to the relay and back. */
    uint32_t placed;                           /* Members, in all. */
    uint32_t cap_bytes_per_s;                  /* A guest's. */
    char relay_key[BATON_KEY_TEXT_BYTES];      /* "" until the relay has answered. */
    char reserved[7];
} baton_relay_load_report;

/* Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_relay_load_create(const baton_relay_load_config *config,
                                               baton_relay_load **load);
/* Tells the relay, once, that the members have left. NULL is ignored. */
BATON_API void baton_relay_load_destroy(baton_relay_load *load);

/* Takes in what has arrived, and keeps the links up. Call it every few milliseconds. It is PENDING
 * until every member is placed. Errors: ARGUMENT; DENIED, with the relay's sentence; MEMORY. */
BATON_API baton_result baton_relay_load_step(baton_relay_load *load);
/* The next `count` members, in turn, each send a datagram of `bytes` (from 32 to 1,200) to another
 * of their lobby. Errors: ARGUMENT, STATE (some are not placed). */
BATON_API baton_result baton_relay_load_send(baton_relay_load *load, size_t count, size_t bytes);
/* Errors: ARGUMENT. */
BATON_API baton_result baton_relay_load_get_report(const baton_relay_load *load,
                                                   baton_relay_load_report *report);

#ifdef __cplusplus
}
#endif
#endif
