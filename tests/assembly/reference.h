/* A plain model of joints and roots: a matrix, and searches by brute force. */
#ifndef TESTS_ASSEMBLY_REFERENCE_H
#define TESTS_ASSEMBLY_REFERENCE_H

#include "yard.h"

enum {
    MODEL_PARTS = 12
};

/* The parts are by rising id. */
typedef struct model {
    baton_entity parts[MODEL_PARTS];
    uint8_t joints[MODEL_PARTS][MODEL_PARTS]; /* 0, or the kind of edit that made it. */
    uint8_t roots[MODEL_PARTS];
    bool carried[MODEL_PARTS], anchored[MODEL_PARTS];
} model;

model model_scatter(baton_world *world, baton_random *random);
/* As the public reads have it. */
model model_read(const baton_world *world, const baton_entity *parts);
/* Whether the two are in one island, or with `past_hinges` in one assembly. */
bool model_connects(const model *self, size_t one, size_t other, bool past_hinges);

/* One of the kinds up to `last`. It moves nothing. */
baton_edit model_random_edit(const model *self, baton_random *random, baton_edit_kind last);
/* False, with nothing changed, if Baton must refuse them. */
bool model_apply(model *self, const baton_edit *edits, size_t count);
bool model_equal(const model *one, const model *other);

#endif
