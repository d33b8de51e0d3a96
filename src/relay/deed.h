/* A deed: the evidence that a member became host. It rests on a line of the host before. */
#ifndef BT_RELAY_DEED_H
#define BT_RELAY_DEED_H

#include "relay/line.h"

/* What a vote is for: "from this line, this member hosts this side in this round". */
typedef struct bt_claim {
    uint64_t session_id, base_side;
    bt_revision base_revision;
    bt_key claimant;
    uint64_t side, round;
} bt_claim;

/* An election keeps the side, raises the round and needs a majority of the base. Going adrift
 * starts a side, and needs only the claimant. A chain's first deed changes neither. */
typedef struct bt_deed {
    bt_line base;
    size_t claimant; /* Its rank in the base: the host or an heir. */
    uint64_t side, round;
    /* Where the claimant had found the base's host, which a line does not say. Only a hint for
     * those who join later, so it is not signed. */
    baton_address former_address;
    unsigned signers; /* A bit for each rank. */
    bt_signature signatures[BT_RANKS];
} bt_deed;

bt_signature bt_claim_sign(const bt_claim *claim, const bt_identity *voter);

static inline const bt_voter *bt_deed_holder(const bt_deed *deed) {
    return &deed->base.voters[deed->claimant];
}

/* Adds the claimant's own signature. */
void bt_deed_sign(bt_deed *deed, const bt_identity *claimant);
/* False, and nothing is added, unless the voter of that rank signed this deed's claim. */
bool bt_deed_add_vote(bt_deed *deed, size_t rank, const bt_signature *signature);

/* Whether the signatures earn what the deed claims, if its base is to be believed. */
bool bt_deed_is_earned(const bt_deed *deed);
/* Whether `line` is one that the deed's holder may sign. */
bool bt_deed_covers(const bt_deed *deed, const bt_line *line);
/* Whether its holder may lack ticks that were confirmed under `line`, of the same side as its base.
 */
bool bt_deed_is_outdated_by(const bt_deed *deed, const bt_line *line);

void bt_write_deed(bt_writer *writer, const bt_deed *deed);
void bt_read_deed(bt_reader *reader, bt_deed *deed);

#endif
