/* The demo's schema, and a world seen through it. */
#ifndef DEMO_GAME_H
#define DEMO_GAME_H

#include <baton/world.h>

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        baton_result tried = (call);                                                               \
        if (tried != BATON_OK) return tried;                                                       \
    } while (0)

typedef struct game {
    baton_world *world;
    baton_field tick;   /* Shared: how many ticks of the story have been played. */
    baton_field coins;  /* A player's. */
    baton_field ledger; /* A player's: for each trade's number, how often that trade has run. */
    baton_type walker;
    baton_field id; /* A walker's, in the recording. */
    baton_field position;
} game;

/* Fills in all of `rules` but its world. */
baton_result game_declare(baton_schema *schema, game *rules);

#endif
