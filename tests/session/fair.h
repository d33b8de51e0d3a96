/* A fair is a party whose market has a few more declarations, and whose peers each keep a diary of
 * their events, so that a test can ask afterwards what came, and in what order. */
#ifndef TESTS_SESSION_FAIR_H
#define TESTS_SESSION_FAIR_H

#include "party.h"

typedef struct wares {
    baton_type stone; /* Lives for a scene. It is left out of diaries, so there can be many. */
    baton_type relic; /* Lives for a run. */
    baton_type boat;  /* Lives for the session, and waits for an owner who has left. */
    baton_type tool;  /* Lives for the session, and is freed when its owner leaves. */
    baton_field stone_weight, boat_sail;
    baton_field weather, fame; /* Shared: for a scene, and permanent. */
    baton_field motto;         /* Shared: a string of at most 16 bytes. */
    baton_field plot;          /* Shared: a string that only the host may read. */
} wares;

typedef struct note {
    baton_event event; /* Its text and the start of its data are kept below. */
    char text[BATON_MAX_REASON_BYTES + 1];
    char data[16];
    uint64_t at_ms;
} note;

party *fair_empty(network conditions);
party *fair_of(size_t players, network conditions);
/* Adds players until there are this many machines, waits for order, and clears the diaries. */
void fair_fill(party *all, size_t players);
void fair_close(party *all);
const wares *wares_of(const party *all);
/* `game` sees every peer's events, as a peer's hook does. */
void fair_play(party *all, peer_hook game);

/* A machine with no process yet. */
peer *fair_add(party *all, baton_member_kind kind);
/* A new player, who has joined. */
peer *latecomer(party *all);
/* Crashes the host, waits for order, and returns the new host. */
peer *lose_host(party *all);
void await_order(party *all);
void leave(peer *self);

/* The diary covers the peer's present process, and has no ticks. Notes lie in the order of their
 * events, so their addresses can be compared. */
void clear_diaries(party *all);
size_t count_notes(const peer *self, baton_event_kind kind);
/* From 0. It fails the test if there is no such note. */
const note *nth_note(const peer *self, baton_event_kind kind, size_t place);
const note *last_note(const peer *self, baton_event_kind kind);
/* Each of these three gives NULL if there is no such note. */
const note *next_note(const peer *self, const note *after);
const note *entity_note(const peer *self, baton_event_kind kind, baton_entity entity);
const note *reply_to(const peer *self, uint64_t request);
const note *await_reply(peer *self, uint64_t request);

/* A request with no data, which the market answers with an empty reply. */
uint64_t ask(peer *self, const char *name);
/* Buys something, and checks that it took effect once, with this outcome. */
size_t assert_purchase(peer *self, baton_outcome outcome);
baton_outcome await_outcome(party *all, size_t order);
baton_entity spawn(peer *self, baton_type type, baton_player owner);
int64_t read_int(const peer *self, baton_entity entity, baton_field field);

#define for_each_live(each, all)                                                                   \
    for (peer * (each) = (all)->peers; (each) < (all)->peers + (all)->count; (each)++)             \
        if (is_live(each))

#endif
