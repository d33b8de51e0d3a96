/* A small game with a field of every kind, for the world's tests. */
#ifndef TESTS_WORLD_GAME_H
#define TESTS_WORLD_GAME_H

#include "support/check.h"
#include "support/counting_allocator.h"
#include "world/field_coding.h"
#include "world/hosting.h"

#include <baton/containers.h>
#include <baton/fields.h>
#include <baton/maths.h>

#define FIELD(...) (&(baton_field_config){.size = sizeof(baton_field_config), __VA_ARGS__})
#define TYPE(...) (&(baton_type_config){.size = sizeof(baton_type_config), __VA_ARGS__})
#define INT(value) (&(baton_value){.kind = BATON_KIND_INT, .as.integer = (value)})
#define TEXT(value) (&(baton_value[]){text_value(value)}[0])

/* Indices into a game's `field`. All but the last two belong to the type "crate". */
enum {
    OPEN,    /* bool */
    HEALTH,  /* int, 1 to 100 */
    SCORE,   /* int */
    MASS,    /* exact float */
    HEAT,    /* float, -10.004 to 10.006, to 0.01 */
    SIZE,    /* exact vec2 */
    AT,      /* vec3, to 0.01; the position */
    HEADING, /* angle */
    SPIN,    /* quat */
    MOOD,    /* enum of idle, angry, calm; calm by default */
    LABEL,   /* string of 100 bytes; "new" by default */
    BLOB,    /* bytes */
    TARGET,  /* entity */
    CARRIER, /* player */
    PATH,    /* list of 40 ints */
    STOCK,   /* map of 400 bytes, from string to int */
    MARKS,   /* map from int to a record of `weight` (float, to 0.5) and `note` (string) */
    CODE,    /* int, for the owner */
    ORDERS,  /* int, for the group */
    LOOT,    /* int, for the host */
    GAZE,    /* float, to 0.25, written by the owner */
    VOTE,    /* int, written by the owner, for the host */
    FRIENDS, /* list of players, written by the owner */
    MONEY,   /* int of the shared record */
    COINS,   /* int of a player's record */
    FIELD_COUNT
};

typedef struct game {
    counting_allocator memory;
    baton_world *world;
    baton_type crate, barrel, roster; /* A barrel has no fields. The roster is an own type. */
    baton_field field[FIELD_COUNT];
    baton_field seat; /* An int of the roster. */
    size_t log_lines;
    char last_line[512];
} game;

enum {
    REVERSED = 1, /* Types, fields, members and enum values are declared backwards. */
    WITH_ROSTER = 2
};

baton_result game_try_start(game *play, unsigned options, size_t refuse_at);
void game_start(game *play, unsigned options);
/* Also checks that no memory is left. */
void game_end(game *play);

baton_value text_value(const char *text);
baton_player add_player(game *play);
baton_entity add_crate(game *play, baton_player owner);
int64_t int_of(const game *play, baton_entity entity, int field);
double float_of(const game *play, baton_entity entity, int field);
size_t length_of(const game *play, baton_entity entity, int field);
baton_result set_mark(game *play, baton_entity crate, int64_t key, double weight, const char *note);
/* Two players and three entities, with every field of one crate set. Returns that crate. */
baton_entity furnish(game *play);

const bt_field *field_of(const game *play, int field);
/* The caller frees it with test_free. */
uint8_t *encode(const game *play, size_t *length);

#endif
