/* Events. No game code runs inside Baton: the game polls for what happened, and a hosting player
 * gets the same events as a remote one. */
#ifndef BATON_EVENTS_H
#define BATON_EVENTS_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each comment names the members of baton_event that are set. Ignore kinds that you do not know. */
typedef enum baton_event_kind {
    /* On the first host of a new world, once, before anything else. */
    BATON_EVENT_CREATED = 1,
    /* This machine's player is in, and has the host's state: `player`. It comes again when a
     * player who had been dropped is back. */
    BATON_EVENT_JOINED = 2,

    /* One of these four is a session's last event. `text` is the reason. */
    BATON_EVENT_REFUSED = 3, /* The join failed. */
    BATON_EVENT_KICKED = 4,
    BATON_EVENT_ENDED = 5, /* The session is over for good. */
    BATON_EVENT_LEFT = 6,  /* baton_leave is done. */

    /* `player`. A joiner gets one for each player who is present, itself included. */
    BATON_EVENT_PLAYER_JOINED = 7,
    /* `player`, and the reason in `text`. What the player owned can still be read; on the host, it
     * is all still there. */
    BATON_EVENT_PLAYER_LEFT = 8,

    /* `entity`, `type`: it came into, or went out of, this machine's view. Until the next poll its
     * fields can be read, even if it is gone. */
    BATON_EVENT_SPAWNED = 9,
    BATON_EVENT_DESPAWNED = 10,

    /* `number`: time to simulate one step. It comes at the tick rate, after what the network has
     * brought, and not during a hold. At most a quarter of a second is made up after a stall. */
    BATON_EVENT_TICK = 11,

    /* On the host: `request`, `player` (0 from a dedicated server), the name in `text`, `data`. */
    BATON_EVENT_REQUEST = 12,
    /* `request`, `outcome`, and the reply in `data` or the reason for a failure in `text`. */
    BATON_EVENT_REPLY = 13,
    /* From the host: the name in `text`, `data`, and the stream in `number`. */
    BATON_EVENT_MESSAGE = 14,

    BATON_EVENT_HOLD = 15, /* The host has fallen silent: freeze the game. */
    BATON_EVENT_RESUME = 16,
    /* `player` is the new host's, or 0; `number` is how many ticks that this machine had seen
     * were lost. The old host's PLAYER_LEFT follows if it has gone, and then RESUME. */
    BATON_EVENT_HOST_CHANGED = 17,
    BATON_EVENT_ADRIFT = 18,  /* Play goes on without a majority, so it is provisional. */
    BATON_EVENT_SETTLED = 19, /* This side's play is no longer provisional. */
    BATON_EVENT_YIELDED = 20, /* This side gave way to another; `number` is the ticks it lost. */

    BATON_EVENT_RUN = 21,   /* A new run began: its index in `number`. */
    BATON_EVENT_SCENE = 22, /* The party travelled: the scene in `text`. */
    /* On the host, last in a tick that ends a scene or run, while all is still there: the
     * baton_lifetime that is ending in `number`. */
    BATON_EVENT_CLEARING = 23,
    BATON_EVENT_TIMER = 24, /* On the host, once: the timer's name in `text`. */
    /* On a joiner that has gates: the host's state is here, and entities and ticks follow. JOINED
     * comes once the gates are passed. */
    BATON_EVENT_ARRIVED = 25,
    /* After a takeover: every earlier member is back, or has been given up on. */
    BATON_EVENT_REGROUPED = 26,
    /* On the host: the session also goes on elsewhere, as the lineage in `number`. */
    BATON_EVENT_OTHER_LINEAGE = 27,

    /* In these three, `request` is the baton_transfer, and `player` is the other end, or 0 for the
     * host. An offer has its name in `text`, and its size in `number`: accept it or cancel it. */
    BATON_EVENT_TRANSFER_OFFERED = 28,
    /* At both ends, at most once a frame: the name in `text`, and the bytes done in `number`. */
    BATON_EVENT_TRANSFER_PROGRESS = 29,
    /* The final baton_transfer_state in `number`. With DONE the receiver gets `data`; with any
     * other the reason is in `text`. */
    BATON_EVENT_TRANSFER_ENDED = 30,

    /* This machine's standing with the relay has changed: the baton_lobby_state in `number`, and
     * words for a person in `text`. */
    BATON_EVENT_LOBBY = 31,
    /* On the host, if the door asks the game: a joiner waits for baton_admit or baton_turn_away.
     * The knock is in `request`, and the name that they chose in `text`. */
    BATON_EVENT_KNOCK = 32,

    /* These five come only with a store (store.h). The first takes the place of CREATED
     * on a host that loaded its world: `number` is the version in which that was saved. */
    BATON_EVENT_LOADED = 33,
    BATON_EVENT_SAVED = 34, /* The tick in `number` is on disk. */
    /* The record of `player`, who left, is on disk and reads back. */
    BATON_EVENT_PLAYER_SAVED = 35,
    /* A write failed, and will be tried again: the baton_result in `number`, the reason in `text`.
     * It is not repeated until a write has succeeded or the result is another. */
    BATON_EVENT_SAVE_FAILED = 36,
    /* This machine has a copy of the world that the present one does not replace, and keeps both:
     * the baton_copy_relation of the other in `number`, and the two names in `text`. */
    BATON_EVENT_OTHER_COPY = 37,

    /* A team event (baton_tally): its name in `text`, and how much it rose by in `number`. */
    BATON_EVENT_TALLY = 38,

    /* These two come only with play (play.h), before their BATON_EVENT_TICK. The first asks for the
     * input of the controller in `number`, at the machine of `player`. */
    BATON_EVENT_INPUT = 39,
    /* Step `entity`, of `type`, once. `player` is its owner, and `number` rises by one from each of
     * its steps to the next. */
    BATON_EVENT_STEP = 40,

    /* These come only with a match (match.h), on each machine. */
    BATON_EVENT_MATCH_STARTED = 41, /* Also on one that joins while it runs. */
    BATON_EVENT_MATCH_ENDED = 42,
    /* The match waits for the input of `player`, or with 0 for the host. */
    BATON_EVENT_STALLED = 43,
    BATON_EVENT_UNSTALLED = 44,
    /* The machine of `player`, or with 0 a server, diverged in the match's tick `number`. `text`
     * names it and the field. It is put right. */
    BATON_EVENT_DESYNC = 45,
    /* The tick in `number` came out differently when this machine ran it again: see `text`. */
    BATON_EVENT_AUDIT = 46,
    BATON_EVENT_REPLAY_ENDED = 47, /* A replay (replay.h) has played its last tick. */

    /* These three come only with assemblies (assembly.h), after the news of their parts. When an
     * assembly changes, all of its islands go, and then those that it has become are to be built.
     */
    BATON_EVENT_ISLAND_GONE = 48, /* `entity` was its root. Its hinges go with it. */
    BATON_EVENT_ISLAND = 49,      /* Build it: the root in `entity`, `type`. */
    BATON_EVENT_HINGE = 50 /* Between two built islands: the parts in `entity` and `number`. */
} baton_event_kind;

typedef enum baton_outcome {
    BATON_OUTCOME_NONE = 0,
    BATON_OUTCOME_CONFIRMED = 1,   /* It took effect, once, and that survives the host. */
    BATON_OUTCOME_PROVISIONAL = 2, /* It took effect on an adrift side, which may yet yield. */
    BATON_OUTCOME_FAILED = 3,      /* It never will. */
    BATON_OUTCOME_UNKNOWN = 4      /* The sender was cut off; it took effect once or not at all. */
} baton_outcome;

/* `text` and `data` belong to the session, and live until the next poll, receive or send. */
typedef struct baton_event {
    baton_event_kind kind;
    baton_outcome outcome;
    baton_type type;
    uint32_t length; /* Of `data`. */
    baton_player player;
    baton_entity entity;
    uint64_t request;
    uint64_t number;
    const char *text; /* Never NULL. */
    const void *data;
    uint64_t reserved[8];
} baton_event;

/* Takes the next event, or returns false. Poll until false in every frame. */
BATON_API bool baton_poll(baton_session *session, baton_event *event);

#ifdef __cplusplus
}
#endif
#endif
