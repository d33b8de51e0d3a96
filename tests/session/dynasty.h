/* Five members with keys, and the lines, deeds and proofs between them, with no session. */
#ifndef TESTS_SESSION_DYNASTY_H
#define TESTS_SESSION_DYNASTY_H

#include "relay/proof.h"
#include "support/check.h"

enum {
    DYNASTY_MEMBERS = 5,
    DYNASTY_FIRST_SIDE = 100
};

/* Members are numbered from 0. */
bt_identity dynasty_identity(size_t member);
bt_voter dynasty_voter(size_t member);
/* The first line, signed: the first `voters` members in order, of whom `heirs` follow the host. */
bt_line dynasty_line(size_t voters, size_t heirs);

/* The caller frees each proof that it is given. */
bt_proof dynasty_found(void);
bt_proof dynasty_copy(const bt_proof *proof, size_t deeds);
void dynasty_free(bt_proof *proof);
/* Numbers and signs the line anew, as its host would after a change. */
void dynasty_revise(bt_proof *proof);
/* The voter of rank `claimant` becomes the host, with the votes of the ranks in `voters`. */
void dynasty_elect(bt_proof *proof, size_t claimant, unsigned voters);
void dynasty_drift(bt_proof *proof, size_t claimant, uint64_t side);

#endif
