#include "dynasty.h"

bt_identity dynasty_identity(size_t member) {
    uint8_t seed[BT_KEY_BYTES] = {(uint8_t)member};
    bt_identity identity;
    assert_ok(bt_identity_from_seed(&identity, seed));
    return identity;
}

bt_voter dynasty_voter(size_t member) {
    return (bt_voter){.key = dynasty_identity(member).key, .ticket = member + 1};
}

static bt_identity identity_at(const bt_line *line, size_t rank) {
    return dynasty_identity((size_t)line->voters[rank].ticket - 1);
}

static void sign(bt_line *line) {
    bt_identity signer = identity_at(line, 0);
    bt_line_sign(line, &signer);
}

bt_line dynasty_line(size_t voters, size_t heirs) {
    bt_line line = {.session_id = DYNASTY_FIRST_SIDE,
                    .side = DYNASTY_FIRST_SIDE,
                    .lineage = DYNASTY_FIRST_SIDE,
                    .revision = {1, 1},
                    .epoch = 1,
                    .term = 1,
                    .voter_count = voters,
                    .heir_count = heirs};
    for (size_t i = 0; i < voters; i++) line.voters[i] = dynasty_voter(i);
    sign(&line);
    return line;
}

static void extend(bt_proof *proof, const bt_deed *deed) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    assert_true(bt_proof_extend(&allocator, proof, deed));
}

bt_proof dynasty_found(void) {
    bt_proof proof = {.line = dynasty_line(DYNASTY_MEMBERS, 2)};
    extend(&proof, &(bt_deed){.base = proof.line, .side = proof.line.side, .round = 1});
    return proof;
}

bt_proof dynasty_copy(const bt_proof *proof, size_t deeds) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_writer writer = bt_writer_growing(&allocator);
    bt_proof copy = {0};
    bt_write_proof(&writer, proof, deeds);
    bt_reader reader = bt_reader_over(writer.data, writer.length);
    bt_read_proof(&reader, &allocator, &copy);
    assert_true(bt_reader_done(&reader));
    bt_writer_free(&writer);
    return copy;
}

void dynasty_free(bt_proof *proof) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_proof_free(&allocator, proof);
}

void dynasty_revise(bt_proof *proof) {
    proof->line.revision.count++;
    sign(&proof->line);
}

/* The old host takes the claimant's place in the line. */
static void succeed(bt_proof *proof, bt_deed *deed) {
    bt_line *line = &proof->line;
    bt_identity claimant = identity_at(line, deed->claimant);
    bt_deed_sign(deed, &claimant);
    extend(proof, deed);
    line->voters[deed->claimant] = line->voters[0];
    line->voters[0] = *bt_deed_holder(deed);
    line->side = deed->side;
    line->revision = (bt_revision){deed->round, 1};
    line->term++;
    if (!bt_line_is_adrift(line)) line->epoch = deed->round;
    sign(line);
}

void dynasty_elect(bt_proof *proof, size_t claimant, unsigned voters) {
    const bt_line *base = &proof->line;
    bt_deed deed = {
        .base = *base, .claimant = claimant, .side = base->side, .round = base->revision.round + 1};
    bt_claim claim = {.session_id = base->session_id,
                      .base_side = base->side,
                      .base_revision = base->revision,
                      .claimant = base->voters[claimant].key,
                      .side = deed.side,
                      .round = deed.round};
    for (size_t rank = 0; rank < base->voter_count; rank++) {
        if (!(voters >> rank & 1)) continue;
        bt_identity voter = identity_at(base, rank);
        bt_signature vote = bt_claim_sign(&claim, &voter);
        assert_true(bt_deed_add_vote(&deed, rank, &vote));
    }
    succeed(proof, &deed);
}

void dynasty_drift(bt_proof *proof, size_t claimant, uint64_t side) {
    bt_deed deed = {.base = proof->line,
                    .claimant = claimant,
                    .side = side,
                    .round = proof->line.revision.round};
    succeed(proof, &deed);
}
