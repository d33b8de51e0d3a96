/* A relay: it gives sessions codes to join by, forwards bytes that it cannot read, and is the
 * witness of their takeovers. `baton relay` runs one on UDP; this runs one on any transport.
 *
 *     while (running) {
 *         baton_relay_step(relay);
 *         baton_transport_wait(transport, baton_relay_next_deadline_us(relay));
 *     }
 */
#ifndef BATON_RELAY_H
#define BATON_RELAY_H

#include <baton/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_relay baton_relay;

enum {
    BATON_RELAY_PORT = 7770,        /* Where a relay that is named without a port is dialled. */
    BATON_CODE_BYTES = 8,           /* Holds any lobby code and its terminator. */
    BATON_KEY_TEXT_BYTES = 65,      /* Holds a public key in hexadecimal, and its terminator. */
    BATON_MAX_GAME_KEY_BYTES = 128, /* Of a game key. */
    BATON_GAME_NAME_BYTES = 40      /* Holds the name of a game key, and its terminator. */
};

typedef struct baton_relay_config {
    size_t size;
    baton_transport *transport; /* Borrowed: it must outlive the relay, and serve nothing else. */
    const baton_allocator *allocator;
    const baton_logger *logger;
    /* BATON_KEY_BYTES of secret randomness, from which its key comes. NULL makes a new one. */
    const uint8_t *secret;
    const char *region; /* One letter, which starts each of its codes; none. */

    uint32_t max_lobbies;        /* 4,096. */
    uint32_t max_members;        /* Of one lobby, its host included; 64. */
    uint32_t lobbies_per_minute; /* That one address may open; 10. */
    uint32_t joins_per_minute;   /* That one address may try; 30. */
    uint32_t pages_per_minute;   /* Of listings, that one address may ask for; 300. */
    uint32_t cap_bytes_per_s;    /* From a member, and from a host for each guest; 500,000. */
    uint32_t over_cap_ms;        /* Above the cap before a sender is closed; 3,000. */
    uint32_t empty_ms;           /* Without a guest before a player's lobby expires; 1,800,000. */
    uint32_t wake_ms;            /* For a sleeping server to start; 60,000. */
    uint32_t relay_only;         /* Nonzero: members are asked not to swap addresses. */
} baton_relay_config;

/* Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_relay_create(const baton_relay_config *config, baton_relay **relay);
/* Sends nothing: members take it for a restart, and keep dialling. NULL is ignored. */
BATON_API void baton_relay_destroy(baton_relay *relay);

/* Forwards and answers what has arrived, and runs the timers. It never blocks. When memory runs out
 * the member concerned is refused, in words, and the rest go on. */
BATON_API void baton_relay_step(baton_relay *relay);
/* When, on the transport's clock, it next needs a step even if nothing arrives. */
BATON_API uint64_t baton_relay_next_deadline_us(const baton_relay *relay);

#ifdef __cplusplus
}
#endif
#endif
