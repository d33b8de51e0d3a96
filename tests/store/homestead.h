/* Simulated machines that each have a store, and a game in which everything but a mule is
 * permanent. The tests write the world themselves, between frames. */
#ifndef TESTS_STORE_HOMESTEAD_H
#define TESTS_STORE_HOMESTEAD_H

#include "cellar.h"
#include "support/check.h"

#include <baton/baton.h>

enum {
    MAX_SETTLERS = 5,
    SETTLER_EVENT_KINDS = 128
};

typedef struct homestead homestead;

typedef struct settler {
    homestead *home;
    baton_machine machine;
    uint8_t secret[BATON_KEY_BYTES];
    cellar cellar;
    baton_store_config store_config; /* These two are for its next process. */
    baton_session_config config;
    baton_transport *transport;
    baton_store *store;
    baton_session *session;
    baton_profile *profile; /* Borrowed, or NULL. It is shown each event. */
    /* Of its present process, by kind. */
    size_t events[SETTLER_EVENT_KINDS];
    baton_event last[SETTLER_EVENT_KINDS]; /* Their text is not kept. */
} settler;

struct homestead {
    baton_sim *sim;
    baton_random random;
    baton_schema *schema;
    baton_type chest, mule;
    /* A chest has a field of every kind. */
    baton_field open, coins, weight, spot, position, yaw, tilt, wood, label, scroll, next, maker;
    baton_field items, shelves, carrier, mule_position;
    baton_field days, purse; /* Of the shared record, and of a player. */
    settler settlers[MAX_SETTLERS];
    size_t count;
};

/* The first scene's level has the chests "full", "old" and "plain", each with two items and 5
 * coins. "cave" has "deep", likewise. The network takes 100 ms there and back, and loses 5%. */
homestead *homestead_open(uint64_t seed);
void homestead_close(homestead *self);
settler *add_settler(homestead *self);
/* The first hosts "home", and all have their places in the line. */
void settle_party(homestead *self, size_t count);

/* Each starts a process, in place of any that is there. */
baton_result start_hosting(settler *self);
void start_joining(settler *self, const settler *at);
void kill_settler(settler *self);
/* Leaves, flushes, and ends the process. */
baton_result quit(settler *self);

void pass_ms(homestead *self, uint64_t ms);
#define pass_until(home, condition, limit_ms)                                                      \
    do {                                                                                           \
        for (unsigned passed = 0; !(condition) && passed < (limit_ms); passed += 16) {             \
            pass_ms(home, 16);                                                                     \
        }                                                                                          \
        assert_true(condition);                                                                    \
    } while (0)
/* Commits, and waits for the answer. */
baton_outcome commit(settler *self);
/* A live host other than `former`, or NULL. */
settler *successor_of(const settler *former);

baton_world *world_at(const settler *self);
baton_status status_at(const settler *self);
baton_store_status saving_at(const settler *self);
int64_t int_at(const settler *self, baton_entity entity, baton_field id);
void set_int_at(const settler *self, baton_entity entity, baton_field id, int64_t value);
/* Makes one random change to a host's world: a spawn, a despawn or a write of any kind. */
void stir(settler *self);

#endif
