/* A session: a world that several machines share, and that outlives its host.
 *
 * Playing alone, hosting and joining give the same object, driven by the same frame:
 *
 *     baton_receive(session);
 *     for (baton_event event; baton_poll(session, &event);) handle(&event);
 *     baton_send(session);
 *     baton_wait(session, 1000000);   // or draw
 */
#ifndef BATON_SESSION_H
#define BATON_SESSION_H

#include <baton/transport.h>
#include <baton/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_session baton_session;

enum {
    BATON_MAX_PLAYERS = 1024,
    BATON_MAX_HEIRS = 2,
    BATON_NO_HEIRS = 255, /* For baton_session_config.heirs, where 0 means the default. */
    BATON_MAX_SCENE_BYTES = 255
};

/* What a machine is to the session. */
typedef enum baton_member_kind {
    BATON_MEMBER_PLAYER = 0, /* Has a player, and may be an heir where a player hosts. */
    BATON_MEMBER_GUEST = 1,  /* Has a player, but is never an heir or a voter: a ghost, say. */
    BATON_MEMBER_SERVER = 2  /* Has no player: a dedicated server, or one that joins as standby. */
} baton_member_kind;

/* Which players may be heirs, and so hold a mirror with every hidden field. Standbys always may. */
typedef enum baton_heir_policy {
    BATON_HEIRS_DEFAULT = 0, /* ANY_PLAYER if a player starts the session, CHOSEN if a server. */
    BATON_HEIRS_ANY_PLAYER = 1,
    BATON_HEIRS_CHOSEN = 2 /* Only the first host, and those that baton_allow_heir names. */
} baton_heir_policy;

typedef struct baton_session_config {
    size_t size;
    const baton_schema *schema;
    baton_transport *transport; /* Borrowed: it must outlive the session. */
    const baton_allocator *allocator;
    const baton_logger *logger;
    /* BATON_KEY_BYTES of secret randomness that are this player: a machine that joins with the
     * same secret gets the same seat. NULL makes a new one. */
    const uint8_t *secret;
    /* BATON_KEY_BYTES that the first host and its standbys share. NULL admits no standby. */
    const uint8_t *standby_secret;
    const char *name;     /* The player's, up to BATON_MAX_NAME_BYTES; "Player". */
    const char *scene;    /* Where a new world starts; "". */
    const char *claim;    /* Who this player is, as the game's backend signed it; see identity.h. */
    const char *password; /* What a first host demands, or a joiner offers. */
    const struct baton_door_config *door;   /* Whom a first host lets in, by door.h; anyone. */
    const struct baton_lobby_config *lobby; /* The relay to host or join at, by lobby.h; none. */
    struct baton_store *store; /* Where the world is loaded from and saved, by store.h; nowhere. */
    baton_member_kind kind;

    /* The rules. The first host's hold for the whole session, and a joiner's own are ignored. */
    uint32_t tick_rate_hz;       /* 60, up to 1,000. */
    uint32_t send_rate_hz;       /* 30, and never above the tick rate. */
    uint32_t max_players;        /* Present at once; 64, up to BATON_MAX_PLAYERS. */
    uint32_t max_seats;          /* Present or away; 4,096. */
    uint32_t max_entities;       /* 1,048,576. */
    uint32_t heirs;              /* BATON_MAX_HEIRS. */
    uint32_t max_request_bytes;  /* 64 KiB, up to 1 MiB. */
    uint32_t max_message_bytes;  /* Of a message or a reply; 128 KiB, up to 1 MiB. */
    uint32_t max_requests_per_s; /* From one member; 240. */
    uint32_t hold_ms;            /* Silence from the host before a hold; 500. */
    uint32_t takeover_ms;        /* ...before the first heir stands; 1,000. */
    uint32_t adrift_ms;          /* ...before play goes on without a majority; 3,000. */
    uint32_t settle_ms;          /* Play adrift before a side settles; 30,000. */
    uint32_t timeout_ms;         /* Silence before a member is dropped, or a join fails; 10,000. */
    uint32_t regroup_ms;         /* Waiting for members after a takeover; 20,000. */
    uint32_t gates_ms;           /* Waiting at the game's own gates; 15,000. */
    uint32_t load_ms;            /* The longest declared load; 120,000. */
    baton_heir_policy heir_policy;
    uint32_t budget_bytes_per_s; /* Of state for each player; what the link carries. */
    uint32_t max_transfer_bytes; /* Of one bulk transfer; 16 MiB, up to 1 GiB. */
    uint32_t reserved;
    double interest_radius; /* How far from what they own players see; everything. */
} baton_session_config;

/* Checks the rules, and replaces each zero among them with its default, as starting a session does.
 * Errors: ARGUMENT. */
BATON_API baton_result baton_complete_rules(baton_session_config *config);
/* The values that a whole-numbered rule may have, by its name in the config, such as "max_seats".
 * Errors: ARGUMENT, NOT_FOUND. */
BATON_API baton_result baton_rule_range(const char *name, uint32_t *least, uint32_t *most);

/* Starts a new world, or loads the store's, with this machine as its host, and lets others join.
 * Errors: ARGUMENT, SCHEMA, MEMORY, and those of a load (store.h). */
BATON_API baton_result baton_host(const baton_session_config *config, baton_session **session);
/* The same, but offline: only the transport's clock and randomness are used. */
BATON_API baton_result baton_play_offline(const baton_session_config *config,
                                          baton_session **session);
/* Lets others join an offline session, which uses `transport` from here on, in place of the one
 * that it began with. Errors: ARGUMENT, STATE, MEMORY. */
BATON_API baton_result baton_go_online(baton_session *session, baton_transport *transport);
/* Starts to join the session at "HOST:PORT", which may be any of its members, or the one that a
 * lobby code or an invite names (lobby.h). It does not block: BATON_EVENT_JOINED or
 * BATON_EVENT_REFUSED follows. Errors: ARGUMENT, NOT_FOUND, SCHEMA, MEMORY. */
BATON_API baton_result baton_join(const baton_session_config *config, const char *address,
                                  baton_session **session);

/* Starts to leave. A host first hands the session to an heir, and nothing is lost. Keep the frame
 * going until BATON_EVENT_LEFT, which comes within three seconds. Errors: ARGUMENT, STATE. */
BATON_API baton_result baton_leave(baton_session *session);
/* Frees the session and its world. Unless the session is over, this sends nothing, and the others
 * take it for a crash. NULL is ignored. */
BATON_API void baton_session_destroy(baton_session *session);

/* Takes in what has arrived, and runs the timers. Errors: ARGUMENT; LIMIT while over four million
 * events wait to be polled; MEMORY, which the others see as loss. */
BATON_API baton_result baton_receive(baton_session *session);
/* Ends the tick, if one was polled, and sends what is due. Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_send(baton_session *session);
/* When, on the transport's clock, the session next needs a frame even if nothing arrives. */
BATON_API uint64_t baton_next_deadline_us(const baton_session *session);
/* Sleeps until a datagram arrives, that deadline comes or `limit_us` has passed. */
BATON_API void baton_wait(baton_session *session, uint64_t limit_us);

/* The same pointer for the session's whole life, takeovers included. The session owns it. */
BATON_API baton_world *baton_session_world(baton_session *session);
/* The session's copy of the game's schema, for reflection. It has no levels. */
BATON_API const baton_schema *baton_session_schema(const baton_session *session);
/* The one that it now uses, which is still the game's: that of its config, or of baton_go_online.
 */
BATON_API baton_transport *baton_session_transport(const baton_session *session);
/* True wherever this machine has authority over the world, offline too. */
BATON_API bool baton_is_host(const baton_session *session);
/* The number of the newest BATON_EVENT_TICK. It never runs backward; it skips forward at a
 * takeover, and on a member that fell behind. */
BATON_API uint64_t baton_tick(const baton_session *session);

#ifdef __cplusplus
}
#endif
#endif
