/* Proofs, checked by a member that knows the session's first host and by one that knows nothing.
 * The first may be led only to a host that the session really had. */
#include "fuzz/target.h"
#include "session/fair.h"
#include "session/state.h"

enum {
    HOSTS = 3
};

static bt_proof known;
static bt_key hosts[HOSTS];

void fuzz_prepare(bt_writer *sample) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    party *all = fair_of(5, (network){1, 1, 0});
    for (size_t i = 0; i < HOSTS; i++) {
        const bt_proof *proof = &(i ? lose_host(all) : host_of(all))->session->proof;
        hosts[i] = *bt_line_host(&proof->line);
        if (i == 0) {
            known.line = proof->line;
            assert_true(bt_proof_extend(&allocator, &known, bt_proof_last_deed(proof)));
        }
        bt_write_proof(sample, proof, BT_MAX_DEEDS);
        keep_sample(sample);
    }
    fair_close(all);
}

static bool verify(bt_span input, const bt_proof *against, bt_key *host_key) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_proof offered = {0};
    bt_reader reader = bt_reader_over(input.data, input.length);
    bt_read_proof(&reader, &allocator, &offered);
    bool verified = bt_reader_done(&reader) && bt_proof_verify(&allocator, against, &offered);
    *host_key = *bt_line_host(&offered.line);
    bt_proof_free(&allocator, &offered);
    return verified;
}

bool fuzz_input(bt_span input) {
    bt_key host_key;
    bool convinces_stranger = verify(input, &(bt_proof){0}, &host_key);
    if (!verify(input, &known, &host_key)) return false;
    bool real = false;
    for (size_t i = 0; i < HOSTS; i++) real = real || bt_key_equal(&host_key, &hosts[i]);
    assert_true(real);
    return convinces_stranger;
}
