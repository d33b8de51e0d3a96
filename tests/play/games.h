/* Parties that play in the arena. */
#ifndef TESTS_PLAY_GAMES_H
#define TESTS_PLAY_GAMES_H

#include "session/party.h"

/* With no machines yet, and a market that is still. */
party *arena_party(network conditions);
/* Each has a runner. */
party *runners(size_t players, network conditions);
/* Each has a fighter, and the match is running everywhere. */
party *fighters(size_t players, network conditions);
void begin_match(party *all);

baton_entity runner_of(const peer *on, const peer *whose);
baton_entity fighter_of(const peer *on, const peer *whose);
double x_of(const peer *on, baton_entity runner);
baton_prediction_status prediction_of(const peer *on, const peer *whose);
/* Everyone lets go of the controls, and the network catches up. */
void come_to_rest(party *all);
/* The match has gone on by about that many ticks on every live machine, and they have agreed. */
void assert_match_goes_on(party *all, uint64_t ms);

#endif
