/* Steam: a transport, lobbies and invitations, an identity, a cloud for profiles, and stats.
 *
 * Link with baton::steam. It needs no SDK to build: it loads the Steam library that the game ships.
 *
 *     if (baton_steam_open(&config, &steam) != BATON_OK) carry_on_without(baton_error_text());
 *     baton_steam_open_transport(steam, &session_config.transport);
 *     baton_host(&session_config, &session);   // or baton_join, at "steam:ID"
 *     baton_steam_attach(steam, session, NULL);
 *
 * In each frame, with a session or without:
 *
 *     for (baton_steam_news news; baton_steam_poll(steam, &news);) handle(&news);
 *
 * It has been run only against a stand-in, and never against Steam itself.
 */
#ifndef BATON_STEAM_H
#define BATON_STEAM_H

#include <baton/stats.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_steam baton_steam;

enum {
    BATON_STEAM_MAX_LOBBY_MEMBERS = 250,
    BATON_STEAM_MAX_PEERS = 2048,
    BATON_STEAM_DEFAULT_CHANNEL = 100
};

/* Who starts Steam, takes its callbacks and shuts it down. A process has one such owner. */
typedef enum baton_steam_owner {
    /* Baton does, for a game that makes no other use of Steam. */
    BATON_STEAM_OWNER_BATON = 0,
    /* The game does, with SteamAPI_RunCallbacks. Baton listens beside it. */
    BATON_STEAM_OWNER_RUN_CALLBACKS = 1,
    /* The game does, by manual dispatch, and passes callbacks on with baton_steam_hear. */
    BATON_STEAM_OWNER_MANUAL_DISPATCH = 2
} baton_steam_owner;

typedef struct baton_steam_config {
    size_t size;
    /* The path of Steam's library; the copy that the process has loaded, or else one that is beside
     * the program or where the system looks. It stays loaded. */
    const char *library;
    const baton_allocator *allocator;
    const baton_logger *logger;
    /* The program's, where "+connect_lobby ID" becomes BATON_STEAM_JOIN_REQUESTED. */
    const char *const *arguments;
    size_t argument_count;
    /* Borrowed, for time, randomness and sleep; the system's, without which there is no pulse. */
    baton_transport *clock;
    baton_steam_owner owner;
    /* Baton's messages use this channel and the next, which the game must leave alone. */
    uint32_t channel;
} baton_steam_config;

/* It works for a player who is offline too, who has the cloud and stats but no transport.
 * Errors: ARGUMENT, MEMORY, SYSTEM; UNAVAILABLE, with the cause, wherever there is no Steam to use;
 * STATE, if Baton is to be the owner and Steam has been started already. */
BATON_API baton_result baton_steam_open(const baton_steam_config *config, baton_steam **steam);
/* Comes after its sessions, transports and profiles have gone, and before a game that owns Steam
 * shuts it down. No callback may be running. NULL is ignored. */
BATON_API void baton_steam_close(baton_steam *steam);

/* Passes on one of Steam's callbacks, as its id and the bytes of its struct. Those that Baton has
 * no use for are ignored. Any thread may call this. Errors: ARGUMENT, LIMIT (256 are waiting). */
BATON_API baton_result baton_steam_hear(baton_steam *steam, int32_t callback, const void *data,
                                        size_t length);

typedef struct baton_steam_info {
    size_t size;
    uint64_t user;         /* This player's Steam id. */
    uint64_t lobby;        /* That this player is in, or 0. */
    uint64_t lobby_owner;  /* The host, except for a while after a takeover. */
    uint64_t failed_sends; /* Datagrams that Steam would not take. */
    uint32_t app;
    uint32_t logged_on;
    char name[BATON_MAX_NAME_BYTES + 1]; /* Their Steam name, made fit for a session's config. */
    char identity[BATON_ADDRESS_TEXT_BYTES]; /* "steam:ID", as a session knows them. */
    char address[BATON_ADDRESS_TEXT_BYTES];  /* For others' baton_join: the lobby, or else that. */
} baton_steam_info;

/* Errors: ARGUMENT. */
BATON_API baton_result baton_steam_get_info(const baton_steam *steam, baton_steam_info *info);

typedef enum baton_steam_news_kind {
    /* The player wants to join the address in `text`, by way of the friend in `user`, or of 0. */
    BATON_STEAM_JOIN_REQUESTED = 1,
    BATON_STEAM_LOBBY_OPEN = 2, /* This player is in the lobby whose address is in `text`. */
    BATON_STEAM_LOBBY_LOST = 3, /* Or could not make one. Play goes on, and Baton tries again. */
    BATON_STEAM_LOGGED_OFF = 4,
    BATON_STEAM_LOGGED_ON = 5,
    BATON_STEAM_PEER_FAILED = 6, /* Steam cannot reach `user`. Sending to them tries again. */
    BATON_STEAM_STATS_FAILED = 7
} baton_steam_news_kind;

typedef struct baton_steam_news {
    baton_steam_news_kind kind;
    uint32_t reserved;
    uint64_t user;
    /* Unless it is an address, a sentence for a person, which is logged too. It is never NULL, and
     * lives until the next poll. */
    const char *text;
    uint64_t more_reserved[4];
} baton_steam_news;

/* Does Steam's share of the frame, then takes the next news or returns false. Past 64 that wait,
 * the oldest is dropped. Ignore kinds that you do not know. */
BATON_API bool baton_steam_poll(baton_steam *steam, baton_steam_news *news);

/* One at a time. It dials "steam:ID", of a lobby or of a member, and links that start with
 * "steam://joinlobby/". Closing it leaves the lobby.
 * Errors: ARGUMENT, STATE, MEMORY, SYSTEM, UNAVAILABLE (the player is offline). */
BATON_API baton_result baton_steam_open_transport(baton_steam *steam, baton_transport **transport);

/* For baton_play_offline: a transport with no network, on which the player is still their Steam id,
 * so that a saved world knows them either way. Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_steam_open_clock(baton_steam *steam, baton_transport **transport);

/* With a lobby, only those who can enter it can reach the session. */
typedef enum baton_steam_visibility {
    BATON_STEAM_FRIENDS = 0, /* Friends, and those who are invited. */
    BATON_STEAM_PRIVATE = 1, /* Those who are invited, or have its id. */
    BATON_STEAM_PUBLIC = 2,
    BATON_STEAM_NO_LOBBY = 3 /* Anyone who has a member's Steam id. */
} baton_steam_visibility;

typedef struct baton_steam_lobby_config {
    size_t size;
    baton_steam_visibility visibility;
    uint32_t max_members; /* 64. */
} baton_steam_lobby_config;

/* Call it straight after baton_host, baton_go_online or baton_join. A host makes a lobby, by
 * `config`, which may be NULL. Every member then helps to keep that with the host, through any
 * takeover, and leaves it when its session is over. It is one of the session's observers. Errors:
 * ARGUMENT, LIMIT, STATE (there is no transport, or a session is attached already). */
BATON_API baton_result baton_steam_attach(baton_steam *steam, baton_session *session,
                                          const baton_steam_lobby_config *config);

/* Invites a user to the lobby; or with 0, opens the overlay for the player to choose.
 * Errors: ARGUMENT, STATE (there is no lobby), UNAVAILABLE. */
BATON_API baton_result baton_steam_invite(baton_steam *steam, uint64_t user);
/* Sets a key of the player's rich presence, or removes it for NULL or "". Baton sets "connect".
 * Errors: ARGUMENT, LIMIT (63 bytes for a key, 255 for a value, and 30 keys). */
BATON_API baton_result baton_steam_set_presence(baton_steam *steam, const char *key,
                                                const char *value);

/* These two are for baton_profile_config.cloud and baton_profile_set_platform. What they give
 * belongs to `steam`. Errors: ARGUMENT, UNAVAILABLE. */
BATON_API baton_result baton_steam_cloud(baton_steam *steam, const baton_cloud_provider **provider);
BATON_API baton_result baton_steam_stats(baton_steam *steam, const baton_stats_platform **platform);

#ifdef __cplusplus
}
#endif
#endif
