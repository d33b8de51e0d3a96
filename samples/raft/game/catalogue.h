/* The kinds of part, read from a file, and drawing one by lot. */
#ifndef RAFT_CATALOGUE_H
#define RAFT_CATALOGUE_H

#include <baton/baton.h>

#include "trace/problem.h"

enum {
    MAX_KINDS = 64
};

typedef enum category {
    DECK,
    BUMPER,
    PADDLE,
    CATEGORIES
} category;

typedef enum tier {
    COMMON,
    RARE,
    EPIC,
    TIERS
} tier;

typedef struct kind {
    char name[BATON_MAX_NAME_BYTES + 1];
    category category;
    tier tier;
    double mass, toughness;
    uint32_t colour;
} kind;

typedef struct catalogue {
    kind kinds[MAX_KINDS];
    size_t count;
} catalogue;

bool catalogue_read(const char *path, catalogue *parts, problem *why);
/* Each tier's weight is split evenly among its parts of that category. */
const kind *catalogue_draw(const catalogue *parts, category wanted, baton_random *random);

#endif
