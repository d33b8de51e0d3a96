/* Deeds, and the chains of them that lead to a host. */
#include "dynasty.h"

enum {
    MAJORITY = 0x18 /* The last two of five, who make three with the claimant. */
};

/* Whether `known` believes the newest `deeds` of `offered`, sent over the wire. */
static bool believes(const bt_proof *known, const bt_proof *offered, size_t deeds) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_proof copy = dynasty_copy(offered, deeds);
    bool believed = bt_proof_verify(&allocator, known, &copy);
    if (believed) assert_int_equal(copy.deeds.count, offered->deeds.count);
    dynasty_free(&copy);
    return believed;
}

TEST(an_election_needs_a_majority_and_going_adrift_only_the_claimant) {
    bt_proof known = dynasty_found();
    bt_proof offers[] = {dynasty_found(), dynasty_found(), dynasty_found()};
    dynasty_elect(&offers[0], 1, MAJORITY);
    dynasty_elect(&offers[1], 1, 0x10);
    dynasty_drift(&offers[2], 2, 7);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(believes(&known, &offers[i], 1), i != 1);
        assert_int_equal(bt_proof_departure_from(&offers[i], known.line.side) != NULL, i == 2);
        dynasty_free(&offers[i]);
    }
    dynasty_free(&known);
}

TEST(a_vote_counts_only_for_its_own_voter_claimant_and_round) {
    bt_proof proof = dynasty_found();
    dynasty_elect(&proof, 1, MAJORITY);
    const bt_deed *won = bt_proof_last_deed(&proof);
    bt_deed others[] = {*won, *won, *won, *won};
    others[1].claimant = 2;
    others[2].round++;
    others[3].base.revision.count++;
    assert_false(bt_deed_add_vote(&others[0], 2, &won->signatures[3]));
    assert_false(bt_deed_add_vote(&others[0], BT_UNRANKED, &won->signatures[3]));
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(bt_deed_add_vote(&others[i], 3, &won->signatures[3]), i == 0);
        assert_int_equal(bt_deed_is_earned(&others[i]), i == 0);
    }
    dynasty_free(&proof);
}

TEST(a_chain_is_checked_from_the_newest_shared_deed_and_may_have_no_gap) {
    bt_proof known = dynasty_found();
    bt_proof offered = dynasty_found();
    dynasty_revise(&offered);
    assert_true(believes(&known, &offered, 0));
    dynasty_elect(&offered, 1, MAJORITY);
    dynasty_elect(&offered, 2, MAJORITY);
    assert_false(believes(&known, &offered, 1));
    assert_true(believes(&known, &offered, 2));
    assert_true(believes(&(bt_proof){0}, &offered, BT_MAX_DEEDS));
    assert_false(believes(&(bt_proof){0}, &offered, 0));

    dynasty_drift(&known, 2, 7);
    assert_true(believes(&known, &offered, BT_MAX_DEEDS));
    dynasty_free(&known);
    dynasty_free(&offered);
}

TEST(no_byte_of_a_proof_can_be_changed_unnoticed) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_writer wire = bt_writer_growing(&allocator);
    bt_proof known = dynasty_found();
    bt_proof offered = dynasty_found();
    dynasty_elect(&offered, 1, MAJORITY);
    bt_write_proof(&wire, &offered, 1);
    for (size_t i = 0; i <= wire.length; i++) {
        uint8_t flip = (uint8_t)(1U << i % 8);
        if (i < wire.length) wire.data[i] ^= flip;
        bt_reader reader = bt_reader_over(wire.data, wire.length);
        bt_read_proof(&reader, &allocator, &offered);
        assert_int_equal(bt_reader_done(&reader) && bt_proof_verify(&allocator, &known, &offered),
                         i == wire.length);
        if (i < wire.length) wire.data[i] ^= flip;
    }
    bt_writer_free(&wire);
    dynasty_free(&known);
    dynasty_free(&offered);
}

TEST(a_long_chain_forgets_its_oldest_deeds_and_still_convinces) {
    bt_proof proof = dynasty_found();
    bt_key first = *bt_line_host(&proof.line);
    for (size_t i = 0; i < BT_MAX_DEEDS; i++) dynasty_elect(&proof, 1, MAJORITY);
    bt_proof known = dynasty_copy(&proof, BT_MAX_DEEDS);
    dynasty_elect(&proof, 2, MAJORITY);
    assert_int_equal(proof.deeds.count, BT_MAX_DEEDS);
    assert_true(bt_key_equal(&bt_deed_holder(proof.deeds.items)->key, &first));
    assert_true(believes(&known, &proof, 1));
    dynasty_free(&known);
    dynasty_free(&proof);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_election_needs_a_majority_and_going_adrift_only_the_claimant),
        cmocka_unit_test(a_vote_counts_only_for_its_own_voter_claimant_and_round),
        cmocka_unit_test(a_chain_is_checked_from_the_newest_shared_deed_and_may_have_no_gap),
        cmocka_unit_test(no_byte_of_a_proof_can_be_changed_unnoticed),
        cmocka_unit_test(a_long_chain_forgets_its_oldest_deeds_and_still_convinces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
