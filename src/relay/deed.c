/* Signing and checking one deed. */
#include "relay/deed.h"

#include "base/address.h"
#include "base/error.h"

enum {
    MAX_CLAIM_BYTES = 96
};

static const char purpose[] = "baton vote";

static size_t encode(const bt_claim *claim, uint8_t bytes[MAX_CLAIM_BYTES]) {
    bt_writer writer = bt_writer_over(bytes, MAX_CLAIM_BYTES);
    bt_write_u64(&writer, claim->session_id);
    bt_write_u64(&writer, claim->base_side);
    bt_write_revision(&writer, claim->base_revision);
    bt_write_bytes(&writer, &claim->claimant, sizeof claim->claimant);
    bt_write_u64(&writer, claim->side);
    bt_write_varint(&writer, claim->round);
    BT_ASSERT(!writer.failed);
    return writer.length;
}

static bt_claim claim_of(const bt_deed *deed) {
    return (bt_claim){.session_id = deed->base.session_id,
                      .base_side = deed->base.side,
                      .base_revision = deed->base.revision,
                      .claimant = bt_deed_holder(deed)->key,
                      .side = deed->side,
                      .round = deed->round};
}

bt_signature bt_claim_sign(const bt_claim *claim, const bt_identity *voter) {
    uint8_t bytes[MAX_CLAIM_BYTES];
    size_t length = encode(claim, bytes);
    return bt_sign(voter, purpose, bytes, length);
}

static bool is_signed_by(const bt_deed *deed, size_t rank, const bt_signature *signature) {
    const bt_line *base = &deed->base;
    if (!(bt_line_ranks(base) >> rank & 1)) return false;
    const bt_key *key = rank == BT_WITNESS_RANK ? &base->witness : &base->voters[rank].key;
    bt_claim claim = claim_of(deed);
    uint8_t bytes[MAX_CLAIM_BYTES];
    size_t length = encode(&claim, bytes);
    return bt_verify(key, signature, purpose, bytes, length);
}

void bt_deed_sign(bt_deed *deed, const bt_identity *claimant) {
    bt_claim claim = claim_of(deed);
    deed->signatures[deed->claimant] = bt_claim_sign(&claim, claimant);
    deed->signers |= 1U << deed->claimant;
}

bool bt_deed_add_vote(bt_deed *deed, size_t rank, const bt_signature *signature) {
    if (!is_signed_by(deed, rank, signature)) return false;
    deed->signatures[rank] = *signature;
    deed->signers |= 1U << rank;
    return true;
}

bool bt_deed_is_earned(const bt_deed *deed) {
    const bt_line *base = &deed->base;
    bool elected = deed->side == base->side && deed->round > base->revision.round &&
                   bt_line_is_majority(base, deed->signers);
    bool drifted = deed->side != base->side && deed->side != base->lineage &&
                   deed->round == base->revision.round;
    if (!(elected || drifted) || !(deed->signers >> deed->claimant & 1)) return false;

    for (size_t rank = 0; rank < BT_RANKS; rank++) {
        bool signer = deed->signers >> rank & 1;
        if (signer && !is_signed_by(deed, rank, &deed->signatures[rank])) return false;
    }
    return true;
}

bool bt_deed_covers(const bt_deed *deed, const bt_line *line) {
    bool settled = line->lineage == line->side;
    return line->session_id == deed->base.session_id && line->side == deed->side &&
           line->revision.round == deed->round &&
           (settled || line->lineage == deed->base.lineage) &&
           bt_key_equal(bt_line_host(line), &bt_deed_holder(deed)->key);
}

bool bt_deed_is_outdated_by(const bt_deed *deed, const bt_line *line) {
    if (bt_revision_compare(deed->base.revision, line->revision) >= 0) return false;
    const bt_voter *holder = bt_deed_holder(deed);
    return !bt_line_holds_world(line, bt_line_rank_of(line, &holder->key, holder->ticket));
}

void bt_write_deed(bt_writer *writer, const bt_deed *deed) {
    bt_write_line(writer, &deed->base);
    bt_write_varint(writer, deed->claimant);
    bt_write_u64(writer, deed->side);
    bt_write_varint(writer, deed->round);
    bt_write_address(writer, &deed->former_address);
    bt_write_varint(writer, deed->signers);
    for (size_t rank = 0; rank < BT_RANKS; rank++) {
        if (deed->signers >> rank & 1) {
            bt_write_bytes(writer, &deed->signatures[rank], sizeof(bt_signature));
        }
    }
}

void bt_read_deed(bt_reader *reader, bt_deed *deed) {
    *deed = (bt_deed){0};
    bt_read_line(reader, &deed->base);
    deed->claimant = (size_t)bt_read_at_most(reader, deed->base.heir_count);
    deed->side = bt_read_u64(reader);
    deed->round = bt_read_at_most(reader, INT64_MAX);
    deed->former_address = bt_read_address(reader);
    deed->signers = (unsigned)bt_read_at_most(reader, (1U << BT_RANKS) - 1);
    if (deed->signers & ~bt_line_ranks(&deed->base)) bt_reader_fail(reader);
    for (size_t rank = 0; rank < BT_RANKS; rank++) {
        if (deed->signers >> rank & 1) {
            bt_read_bytes(reader, &deed->signatures[rank], sizeof(bt_signature));
        }
    }
}
