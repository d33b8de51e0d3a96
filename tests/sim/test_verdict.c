/* Each check can fail. No game can make a sound library fail them, so these tests cause faults that
 * the plan never would, or leave them unmended. */
#include "cli/sim_census.h"
#include "cli/sim_faults.h"
#include "cli/sim_peer.h"
#include "cli/sim_verdict.h"
#include "support/check.h"

static const bt_sim_options options = {.folder = SOURCE_DIRECTORY "/samples/coins", .players = 4};

/* The last player has yet to come. */
static bt_party *calm_party_of_three(void) {
    bt_party *party = bt_party_create(&options, 1, false);
    assert_non_null(party);
    bt_peer_start(&party->peers[1], &party->peers[0]);
    bt_peer_start(&party->peers[2], &party->peers[0]);
    bt_verdict_await_calm(party);
    assert_string_equal(party->failure, "");
    assert_true(bt_census_is_heir(&party->peers[1]) && bt_census_is_heir(&party->peers[2]));
    return party;
}

static void assert_failed(bt_party *party, const char *words) {
    assert_true(party->failed);
    assert_contains(party->failure, words);
    bt_party_destroy(party);
}

TEST(a_calm_party_agrees) {
    bt_party *party = calm_party_of_three();
    assert_int_equal(bt_verdict_await_agreement(party), 2);
    assert_false(party->failed);
    bt_party_destroy(party);
}

TEST(two_hosts_of_one_lineage_fail) {
    bt_party *party = calm_party_of_three();
    bt_fault_partition(&party->peers[0], NULL);
    bt_party_run(party, BT_SIM_SECOND_US);
    bt_verdict_await_calm(party);
    assert_failed(party, "both still host one lineage");
}

TEST(a_member_that_never_finds_its_host_fails) {
    bt_party *party = calm_party_of_three();
    bt_fault_pause(&party->peers[1]);
    bt_fault_crash(&party->peers[0]);
    bt_verdict_await_calm(party);
    assert_failed(party, "player 2 is still following a host that is gone");
}

TEST(a_session_lost_without_an_excuse_fails) {
    bt_party *party = calm_party_of_three();
    bt_peer_start(&party->peers[3], &party->peers[0]);
    bt_verdict_await_calm(party);
    bt_peer *member = party->peers + 1;
    while (bt_census_is_heir(member)) member++;
    bt_fault_partition(member, NULL);
    bt_party_run(party, BT_SIM_SECOND_US);
    bt_verdict_await_calm(party);
    assert_failed(party, "lost a session that should have survived");
}

TEST(a_refusal_without_an_excuse_fails) {
    bt_party *party = calm_party_of_three();
    assert_ok(baton_sim_cut(party->sim, party->peers[3].machine, BATON_ANY_MACHINE));
    bt_peer_start(&party->peers[3], &party->peers[0]);
    bt_verdict_await_calm(party);
    assert_failed(party, "player 4 could not join");
}

TEST(the_last_keeper_of_a_world_cannot_be_spared) {
    bt_party *party = calm_party_of_three();
    for (size_t i = 0; i < 2; i++) {
        assert_true(bt_census_can_spare(&party->peers[i]));
        bt_fault_crash(&party->peers[i]);
    }
    assert_false(bt_census_can_spare(&party->peers[2]));
    bt_party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_calm_party_agrees),
        cmocka_unit_test(two_hosts_of_one_lineage_fail),
        cmocka_unit_test(a_member_that_never_finds_its_host_fails),
        cmocka_unit_test(a_session_lost_without_an_excuse_fails),
        cmocka_unit_test(a_refusal_without_an_excuse_fails),
        cmocka_unit_test(the_last_keeper_of_a_world_cannot_be_spared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
