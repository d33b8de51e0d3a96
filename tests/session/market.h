/* A small game for tests, with the checks that hold for any correct session built in.
 *
 * Each player has an avatar. The host moves a cart and its shadow, which a whole tick never parts,
 * and now and then replaces a crate. A purchase is a request that enters its order in a ledger, so
 * the world shows how often each has run. */
#ifndef TESTS_SESSION_MARKET_H
#define TESTS_SESSION_MARKET_H

#include <baton/baton.h>

enum {
    MARKET_MAX_ORDERS = 8192,
    MARKET_MAX_SEEN = 256
};

typedef struct market_order {
    const baton_session *buyer;
    uint64_t request;
    baton_outcome outcome;
    uint64_t lineage; /* The buyer's, when it was answered. */
} market_order;

typedef struct market {
    baton_schema *schema;
    baton_type avatar, cart, crate;
    baton_field avatar_gaze, avatar_purse, cart_position, crate_serial, crate_trap;
    baton_field ledger, shadow, score, colour;
    baton_random random;
    bool still; /* The game writes nothing of its own accord. */
    market_order orders[MARKET_MAX_ORDERS];
    size_t order_count;
    baton_entity crates[MARKET_MAX_ORDERS]; /* By serial: the id that each was given. */
    size_t crate_count;
} market;

/* What one process has been told. */
typedef struct market_view {
    baton_entity entities[MARKET_MAX_SEEN];
    baton_player players[MARKET_MAX_SEEN];
    size_t entity_count, player_count;
    uint64_t tick;
    bool holding;
} market_view;

void market_open(market *self, uint64_t seed);
void market_close(market *self);
void market_view_clear(market_view *view);

/* Fails the test on an event that no session may raise after those before it. */
void market_watch(market *self, market_view *view, baton_session *session,
                  const baton_event *event);
void market_play(market *self, baton_session *session, const baton_event *event);

/* Each returns its order. The host enters a haggle in the ledger too, and then refuses it. */
size_t buy(market *self, baton_session *session);
size_t haggle(market *self, baton_session *session);
int64_t times_run(const market *self, baton_session *session, size_t order);
baton_entity avatar_of(const market *self, baton_session *session, baton_player player);

#endif
