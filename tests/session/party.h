/* A party of simulated machines that play the game of market.h, so that a test reads as a story.
 * Set BATON_TRACE=1 to see every event and log line. */
#ifndef TESTS_SESSION_PARTY_H
#define TESTS_SESSION_PARTY_H

#include "arena.h"
#include "market.h"
#include "support/check.h"

enum {
    PARTY_MAX = 20,
    PARTY_PORT = 7777,
    PARTY_FRAME_US = 16667,
    EVENT_KINDS = 80
};

typedef struct party party;
typedef struct peer peer;

/* Sees each event before the game does, and returns true to keep it from the game. */
typedef bool (*peer_hook)(peer *self, const baton_event *event);

struct peer {
    party *party;
    char name[8]; /* "A", "B", ... */
    baton_machine machine;
    baton_transport *transport;
    baton_session *session;      /* NULL while no process runs on the machine. */
    baton_session_config config; /* For its next process. */
    uint8_t secret[BATON_KEY_BYTES];
    baton_lobby_config lobby; /* In its config, once it has hosted or joined by code. */
    baton_logger logger;
    peer_hook hook;
    uint64_t frame_due_us;

    /* The rest is about its present process. */
    unsigned process; /* Counts from 1. */
    size_t events[EVENT_KINDS];
    char story[4096]; /* Its events about the session, as "hold host:B left:A resume ". */
    char log[8192];
    char last_reason[BATON_MAX_REASON_BYTES + 1];
    bool over;
    uint64_t state_term, state_us, longest_pause_us; /* Between two hosts' states. */
    market_view view;
    arena_view *played; /* With an arena. */
};

struct party {
    baton_sim *sim;
    market market;
    arena *arena;               /* Or NULL. Open it before the first process starts. */
    baton_session_config rules; /* What each new peer's config starts as. */
    uint64_t frame_us;
    peer peers[PARTY_MAX];
    size_t count;
    bool traced;
    /* For lobbies.h. */
    baton_relay_config relay_config; /* For the relay's next process. */
    baton_machine relay_machine;
    baton_relay *relay; /* NULL while none runs. */
    char relay_address[BATON_ADDRESS_TEXT_BYTES];
    void (*after_frame)(peer *self);
    void *context;
};

typedef struct network {
    uint64_t seed;
    uint32_t delay_ms; /* Each way. */
    double loss;
} network;

/* 100 ms there and back, and 5% loss each way. */
static inline network rough(uint64_t seed) {
    return (network){seed, 50, 0.05};
}

party *party_empty(network conditions);
/* The first hosts, and all have joined and taken their places in the line. */
party *party_of(size_t players, network conditions);
void party_fill(party *self, size_t players);
void party_destroy(party *self);
void set_network(party *self, uint32_t delay_ms, double loss);

/* A machine with no process yet. */
peer *party_add(party *self);
/* Each starts a process, in place of one that has crashed or is over. */
void host(peer *self);
void join(peer *self, const peer *at);
void join_address(peer *self, const char *address);
void crash(peer *self);
void cut_off(peer *self);

uint64_t now_ms(const party *self);
void run_for_ms(party *self, uint64_t ms);
/* Runs until `condition` holds, and fails the test if it does not within `limit_ms`. */
#define run_until(party, condition, limit_ms)                                                      \
    do {                                                                                           \
        uint64_t until_ms = now_ms(party) + (limit_ms);                                            \
        while (!(condition) && now_ms(party) < until_ms) run_for_ms(party, 4);                     \
        assert_true(condition);                                                                    \
    } while (0)

baton_status status_of(const peer *self);
baton_counters counters_of(const peer *self);
baton_world *world_of(const peer *self);
baton_player player_of(const peer *self);
bool is_live(const peer *self);
bool is_playing(const peer *self);
/* The only live host, or NULL. */
peer *host_of(party *self);
/* From 0; NULL if there is no such heir. */
peer *heir_of(party *self, size_t place);
/* A live member that is neither the host nor an heir, or NULL. */
peer *commoner_of(party *self);
/* One host, everyone live plays under it, and the line is as full as it can be. */
bool is_in_order(party *self);

void forget_stories(party *self);
/* `$` in `story` stands for each of the peers that follow, in turn. */
void assert_story(const peer *self, const char *story, ...);
/* Stops the game's writes, lets the network catch up, and compares every view with the host's. */
void assert_views_agree(party *self);

#endif
