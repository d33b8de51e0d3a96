/* A proof: a line, and the chain of deeds that leads to its host from the session's first. */
#ifndef BT_RELAY_PROOF_H
#define BT_RELAY_PROOF_H

#include "base/memory.h"
#include "relay/deed.h"

enum {
    BT_MAX_DEEDS = 256 /* A longer chain forgets its oldest. */
};

/* All zero is the proof of a joiner that knows no session yet. */
typedef struct bt_proof {
    BT_ARRAY(bt_deed) deeds;
    bt_line line;
} bt_proof;

void bt_proof_free(const baton_allocator *allocator, bt_proof *proof);

static inline bool bt_proof_is_empty(const bt_proof *proof) {
    return proof->deeds.count == 0;
}

static inline const bt_deed *bt_proof_last_deed(const bt_proof *proof) {
    return &proof->deeds.items[proof->deeds.count - 1];
}

/* The deed whose holder signed `line`, or NULL. */
const bt_deed *bt_proof_deed_for(const bt_proof *proof, const bt_line *line);
/* The deed by which the chain went adrift from `side`, or NULL. */
const bt_deed *bt_proof_departure_from(const bt_proof *proof, uint64_t side);

/* Ends the chain with `deed`, in place of whatever followed its base. False for lack of memory. */
bool bt_proof_extend(const baton_allocator *allocator, bt_proof *proof, const bt_deed *deed);

/* Writes the line and its newest `deeds` deeds; BT_MAX_DEEDS for all. */
void bt_write_proof(bt_writer *writer, const bt_proof *proof, size_t deeds);
/* Reads what is offered, unchecked. Lack of memory fails the reader. */
void bt_read_proof(bt_reader *reader, const baton_allocator *allocator, bt_proof *offered);
/* Checks every step from what `known` vouches for to the offered line, and fills in the start of
 * the offered chain. With nothing known, the first deed is taken on trust. */
bool bt_proof_verify(const baton_allocator *allocator, const bt_proof *known, bt_proof *offered);

#endif
