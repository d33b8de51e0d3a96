/* All that the machines share. A new host needs nothing else, so the rules keep no state. */
#ifndef RAFT_SCHEMA_H
#define RAFT_SCHEMA_H

#include "raft/game/catalogue.h"

enum {
    SIDES =
        4 /* A hull part is a metre square, with a socket on each side from east round by north. */
};

#define PADDLE_LENGTH 1.8

typedef struct schema {
    baton_schema *all;
    baton_type part, walker;
    baton_input move, row;
    /* Of a walker. Its position, facing and oar are relative to the raft that it stands on. */
    baton_field position, facing, oar, breath;
    baton_field hat, shirt; /* Of a player. */
    /* Of the team. */
    baton_field seed, lives, metres, stocked, raft, money, blueprint;
} schema;

schema schema_declare(const catalogue *parts);

/* Ends the program with Baton's sentence, for a call that only a bug could fail. */
void must(baton_result result);

#endif
