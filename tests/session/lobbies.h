/* A party with a relay, whose members host and join by code. */
#ifndef TESTS_SESSION_LOBBIES_H
#define TESTS_SESSION_LOBBIES_H

#include "party.h"

/* Starts the party's relay from `relay_config`, or starts it again with the same key. */
void start_relay(party *self);
void crash_relay(party *self);

/* A machine with no process yet, behind a router of its own. */
peer *party_add_behind(party *self, baton_nat nat);
/* Each starts a process that knows of the party's relay, and does not wait. */
void host_lobby(peer *self);
void join_lobby(peer *self, const char *code);

/* As party_of and party_fill, but the first hosts a lobby and the others join it by code. */
party *lobby_of(size_t players, network conditions, baton_nat nat);
void lobby_fill(party *self, size_t players, baton_nat nat);

#endif
