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

/* Writes the public key that it presents, for members to pin, and returns `text`. */
BATON_API const char *baton_relay_key(const baton_relay *relay, char text[BATON_KEY_TEXT_BYTES]);
/* Presents the key of another secret from now on. No link or lobby ends. Errors: ARGUMENT. */
BATON_API baton_result baton_relay_set_secret(baton_relay *relay, const uint8_t *secret);

/* The name of a count, such as "lobbies" or "refused_join_rate", with its value; or NULL once
 * `index` is past the last. Names are constants, and their order may differ between versions. */
BATON_API const char *baton_relay_count_at(const baton_relay *relay, size_t index, uint64_t *value);

/* From now on only a host with one of these game keys opens a lobby; NULL lets anyone, as at first.
 * Each line of the text is `NAME KEY [players=N] [lobbies=N] [revoked]`, and # starts a comment. No
 * lobby ends, and a key keeps its counts. Errors: ARGUMENT; DATA or LIMIT, with the line; MEMORY.
 */
BATON_API baton_result baton_relay_set_game_keys(baton_relay *relay, const char *text,
                                                 size_t length);

typedef struct baton_game_usage {
    size_t size;
    char name[BATON_GAME_NAME_BYTES];
    uint64_t lobbies_opened, joins, refusals, bytes_forwarded; /* Since the relay started. */
    uint32_t lobbies, players;                                 /* Now. */
    uint32_t max_lobbies, max_players;                         /* UINT32_MAX for no ceiling. */
    uint32_t revoked;
    uint32_t reserved;
} baton_game_usage;

/* Of the game key at `index` in the text. Errors: ARGUMENT, NOT_FOUND. */
BATON_API baton_result baton_relay_describe_game(const baton_relay *relay, size_t index,
                                                 baton_game_usage *usage);

/* Keeps each code for the server with that public key, in hexadecimal, which gets it whenever it
 * hosts. These replace any earlier reservations, and are numbered by their places here. No lobby
 * ends. After an error nothing has changed, and `*wrong`, which may be NULL, is the place at fault.
 * Errors: ARGUMENT, STATE (it is taken), LIMIT, MEMORY. */
BATON_API baton_result baton_relay_set_reservations(baton_relay *relay, const char *const *codes,
                                                    const char *const *server_keys, size_t count,
                                                    size_t *wrong);
/* After a step: whether someone now waits for a reserved server, which the caller is to start. */
BATON_API bool baton_relay_next_wake(baton_relay *relay, size_t *reservation);
/* Whether that server has been asked for, and has neither come nor been given up. */
BATON_API bool baton_relay_is_waking(const baton_relay *relay, size_t reservation);
/* Refuses those who wait for that server now, and not after `wake_ms`. */
BATON_API void baton_relay_wake_failed(baton_relay *relay, size_t reservation);

#ifdef __cplusplus
}
#endif
#endif
