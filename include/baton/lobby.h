/* Joining by code. A host opens a lobby on a relay and is given a code, which others pass to
 * baton_join. No one forwards a port, and the code outlives the host. docs/joining.md is the guide.
 *
 *     baton_lobby_config lobby = {.size = sizeof lobby, .relay = "relay.example.org:7770"};
 *     config.lobby = &lobby;
 *     baton_host(&config, &session);            // then show baton_lobby_code(session)
 *     baton_join(&config, "qk7-rm", &session);  // on a friend's machine
 */
#ifndef BATON_LOBBY_H
#define BATON_LOBBY_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Everything is copied. */
typedef struct baton_lobby_config {
    size_t size;
    /* One relay, as "HOST:PORT", or "KEY@HOST:PORT" to pin its key; or a list of them by region, as
     * "E=eu.example.org:7770, U=us.example.org:7770". A host needs it, and so does a joiner that
     * has only a code. */
    const char *relay;
    const char *region;   /* The letter of the relay that a host uses; the list's default. */
    const char *game_key; /* For a relay that asks for one. */
    /* Nonzero keeps this machine's address from other members, by sending everything through the
     * relay. On the host that opens the lobby it does so for every member, for good. */
    uint32_t relay_only;
    uint32_t reserved;
} baton_lobby_config;

/* Opens a lobby for a session that this machine already hosts. It does not block, and play goes on
 * whatever the relay says: BATON_EVENT_LOBBY follows, and after a refusal it asks again now and
 * then. Errors: ARGUMENT, NOT_FOUND (the region), DENIED (not the host), STATE (offline, or it has
 * a lobby that was not refused), MEMORY. */
BATON_API baton_result baton_open_lobby(baton_session *session, const baton_lobby_config *config);

/* Whether baton_join would take `text` for a code or an invite, and not for a machine's address. */
BATON_API bool baton_is_invite(const char *text);
/* Writes the "HOST:PORT" of the relay that a code or an invite leads to, or for NULL of the one
 * that a host would use, cut to fit `capacity`. It sends nothing, so it can check what a player has
 * typed. `config` may be NULL. Errors: ARGUMENT, NOT_FOUND (no relay for that region). */
BATON_API baton_result baton_find_relay(const baton_lobby_config *config, const char *invite,
                                        char *address, size_t capacity);

typedef enum baton_lobby_state {
    BATON_LOBBY_NONE = 0,
    BATON_LOBBY_CONNECTING = 1, /* To the relay: at first, or again after losing it. */
    BATON_LOBBY_STARTING = 2,   /* The relay is waking the lobby's server. */
    BATON_LOBBY_OPEN = 3,
    BATON_LOBBY_REFUSED = 4 /* The relay said no, or never answered. */
} baton_lobby_state;

/* Where this machine stands with the relay. `sentence`, unless NULL, is set to that in words for a
 * person. It and the two texts below are the session's, and live until the next receive. */
BATON_API baton_lobby_state baton_lobby_state_of(const baton_session *session,
                                                 const char **sentence);
/* On any member; NULL until a relay has given one. */
BATON_API const char *baton_lobby_code(const baton_session *session);
/* "relay://HOST:PORT/CODE/KEY", for baton_join. It pins the session's key, so that not even the
 * relay can pass another session off as this one. NULL until there is a code and a session. */
BATON_API const char *baton_lobby_invite(const baton_session *session);

typedef enum baton_route {
    BATON_ROUTE_NONE = 0, /* There is no link. */
    BATON_ROUTE_DIRECT = 1,
    BATON_ROUTE_RELAYED = 2
} baton_route;

/* How this machine now sends to a player, or for 0 to the host. The host has a link with everyone,
 * and each member has one with each heir. */
BATON_API baton_route baton_route_to(baton_session *session, baton_player player);

#ifdef __cplusplus
}
#endif
#endif
