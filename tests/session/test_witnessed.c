/* Sessions whose relay is their witness: ties, a relay that fails, and where the code goes. */
#include "lobbies.h"
#include "session/state.h"

static const baton_nat NATS[] = {BATON_NAT_ORDINARY, BATON_NAT_RANDOM};

static bool is_witnessed(party *all) {
    const baton_session *leader = host_of(all)->session;
    return status_of(host_of(all)).witnessed &&
           bt_lineup_is_current(&leader->host->lineup, &leader->proof.line);
}

static party *witnessed_party(size_t players, uint64_t seed, baton_nat nat) {
    party *all = lobby_of(players, rough(seed), nat);
    run_until(all, is_witnessed(all), 2000);
    return all;
}

/* Returns how long that took. */
static uint64_t assert_buys(peer *buyer, baton_outcome outcome) {
    party *all = buyer->party;
    uint64_t began_ms = now_ms(all);
    size_t order = buy(&all->market, buyer->session);
    run_until(all, all->market.orders[order].outcome != BATON_OUTCOME_NONE, 5000);
    assert_int_equal(all->market.orders[order].outcome, outcome);
    return now_ms(all) - began_ms;
}

static peer *send_newcomer(const peer *friend) {
    peer *newcomer = party_add_behind(friend->party, BATON_NAT_RANDOM);
    join_lobby(newcomer, baton_lobby_code(friend->session));
    return newcomer;
}

static void assert_code_leads_to(const peer *leader) {
    const peer *newcomer = send_newcomer(leader);
    run_until(leader->party, is_playing(newcomer), 8000);
    assert_int_equal(status_of(newcomer).term, status_of(leader).term);
}

static uint64_t time_takeover_ms(party *all) {
    const peer *heir = heir_of(all, 0);
    uint64_t began_ms = now_ms(all);
    crash(host_of(all));
    run_until(all, baton_is_host(heir->session), 2500);
    return now_ms(all) - began_ms;
}

TEST(one_of_two_players_is_elected_as_quickly_as_one_of_three) {
    enum {
        SEEDS = 6
    };
    uint64_t two_ms = 0;
    uint64_t three_ms = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        party *all = witnessed_party(2, seed, NATS[seed % 2]);
        peer *heir = &all->peers[1];
        assert_buys(heir, BATON_OUTCOME_CONFIRMED);
        two_ms += time_takeover_ms(all);
        assert_buys(heir, BATON_OUTCOME_CONFIRMED);
        run_for_ms(all, 4000);
        assert_story(heir, "hold host:B left:A resume");
        assert_int_equal(status_of(heir).epoch, 2);
        assert_int_equal(times_run(&all->market, heir->session, 0), 1);
        party_destroy(all);

        all = party_of(3, rough(seed));
        three_ms += time_takeover_ms(all);
        party_destroy(all);
    }
    assert_true(10 * two_ms <= 11 * three_ms);
}

TEST(half_of_four_players_elect_a_host) {
    party *all = witnessed_party(4, 1, BATON_NAT_ORDINARY);
    crash(heir_of(all, 1));
    time_takeover_ms(all);
    run_until(all, status_of(host_of(all)).voters == 2 && heir_of(all, 0) && is_witnessed(all),
              5000);
    assert_buys(heir_of(all, 0), BATON_OUTCOME_CONFIRMED);
    assert_int_equal(host_of(all)->events[BATON_EVENT_ADRIFT], 0);
    party_destroy(all);
}

TEST(a_host_keeps_its_majority_when_its_only_guest_dies) {
    party *all = witnessed_party(2, 2, BATON_NAT_ORDINARY);
    crash(&all->peers[1]);
    assert_true(assert_buys(all->peers, BATON_OUTCOME_CONFIRMED) < 2000);
    run_for_ms(all, 4000);
    assert_int_equal(all->peers->events[BATON_EVENT_ADRIFT], 0);
    party_destroy(all);
}

TEST(whichever_of_two_is_cut_off_yields_to_the_one_that_kept_the_witness) {
    for (size_t lost = 0; lost < 2; lost++) {
        party *all = witnessed_party(2, 3, NATS[lost]);
        peer *kept = &all->peers[1 - lost];
        cut_off(&all->peers[lost]);
        run_for_ms(all, 5000);
        assert_buys(kept, BATON_OUTCOME_CONFIRMED);
        assert_buys(&all->peers[lost], BATON_OUTCOME_PROVISIONAL);
        baton_sim_heal(all->sim);
        run_until(all, is_in_order(all) && is_witnessed(all), 8000);
        assert_ptr_equal(host_of(all), kept);
        assert_int_equal(kept->events[BATON_EVENT_ADRIFT], 0);
        assert_int_equal(all->peers[lost].events[BATON_EVENT_YIELDED], 1);
        party_destroy(all);
    }
}

TEST(the_witness_deposes_no_host_that_is_only_slow) {
    party *all = witnessed_party(2, 4, BATON_NAT_RANDOM);
    assert_ok(baton_sim_stall(all->sim, all->peers->machine));
    run_for_ms(all, 5000);
    assert_ok(baton_sim_resume(all->sim, all->peers->machine));
    run_for_ms(all, 1000);
    assert_story(&all->peers[1], "hold resume");
    party_destroy(all);
}

TEST(a_host_that_has_gone_deaf_is_replaced) {
    party *all = witnessed_party(2, 5, BATON_NAT_ORDINARY);
    peer *heir = &all->peers[1];
    assert_ok(baton_sim_cut(all->sim, BATON_ANY_MACHINE, all->peers->machine));
    run_until(all, baton_is_host(heir->session), 3500);
    assert_buys(heir, BATON_OUTCOME_CONFIRMED);
    party_destroy(all);
}

TEST(a_dead_relay_holds_up_no_reply_and_no_change_of_line) {
    party *all = witnessed_party(2, 6, BATON_NAT_NONE);
    crash_relay(all);
    join(party_add(all), all->peers);
    for (uint64_t until_ms = now_ms(all) + 3000; now_ms(all) < until_ms;)
        assert_true(assert_buys(&all->peers[1], BATON_OUTCOME_CONFIRMED) < 700);
    assert_true(is_in_order(all));
    assert_false(is_witnessed(all));
    party_destroy(all);
}

TEST(a_restarted_relay_has_no_vote_until_it_is_readmitted) {
    for (int readmitted = 0; readmitted < 2; readmitted++) {
        party *all = witnessed_party(2, 7, BATON_NAT_ORDINARY);
        peer *heir = &all->peers[1];
        crash_relay(all);
        start_relay(all);
        if (readmitted) run_for_ms(all, 8000);
        crash(all->peers);
        run_until(all, baton_is_host(heir->session), 4000);
        assert_int_equal(status_of(heir).adrift, !readmitted);
        run_until(all, baton_lobby_state_of(heir->session, NULL) == BATON_LOBBY_OPEN, 8000);
        assert_code_leads_to(heir);
        party_destroy(all);
    }
}

TEST(the_code_follows_a_hand_over_and_a_host_that_leaves) {
    party *all = witnessed_party(2, 8, BATON_NAT_RANDOM);
    assert_ok(baton_hand_over(all->peers->session, 0, NULL));
    run_until(all, host_of(all) == &all->peers[1] && is_in_order(all), 3000);
    assert_code_leads_to(host_of(all));
    run_until(all, is_in_order(all), 3000);
    assert_ok(baton_leave(all->peers[1].session));
    run_until(all, all->peers[1].over && is_in_order(all), 5000);
    assert_code_leads_to(host_of(all));
    assert_int_equal(status_of(host_of(all)).epoch, 3);
    party_destroy(all);
}

TEST(a_newcomer_with_the_code_gets_in_before_during_or_after_a_takeover) {
    enum {
        CRASH_MS = 900
    };
    for (uint64_t at_ms = 0; at_ms <= 2400; at_ms += 200) {
        party *all = witnessed_party(2, at_ms, NATS[at_ms / 200 % 2]);
        peer *heir = &all->peers[1];
        const peer *newcomer = NULL;
        for (uint64_t ms = 0; ms <= CRASH_MS || !newcomer; ms += 100) {
            if (ms == at_ms) newcomer = send_newcomer(heir);
            if (ms == CRASH_MS) crash(all->peers);
            run_for_ms(all, 100);
        }
        run_until(all, host_of(all) && is_playing(newcomer) && is_in_order(all), 6000);
        assert_int_equal(status_of(newcomer).term, status_of(heir).term);
        party_destroy(all);
    }
}

TEST(a_side_adrift_has_the_code_only_until_the_majority_is_back) {
    party *all = lobby_of(3, rough(9), BATON_NAT_NONE);
    peer *stray = heir_of(all, 0);
    baton_machine majority[] = {all->peers->machine, heir_of(all, 1)->machine};
    assert_ok(baton_sim_partition(all->sim, majority, 2));
    run_until(all, baton_is_host(stray->session), 5000);
    assert_ok(baton_settle(stray->session));
    assert_code_leads_to(stray);

    baton_sim_heal(all->sim);
    run_for_ms(all, 6000);
    assert_code_leads_to(all->peers);
    party_destroy(all);
}

TEST(a_member_with_a_full_invite_finds_a_side_whose_host_it_never_knew) {
    party *all = lobby_of(2, rough(10), BATON_NAT_RANDOM);
    peer *absent = party_add_behind(all, BATON_NAT_RANDOM);
    absent->config.kind = BATON_MEMBER_GUEST;
    join_lobby(absent, baton_lobby_invite(all->peers->session));
    run_until(all, is_playing(absent), 5000);
    cut_off(absent);

    const peer *stranger = send_newcomer(all->peers);
    run_until(all, heir_of(all, 1) == stranger, 5000);
    run_for_ms(all, 1000);
    crash(&all->peers[0]);
    crash(&all->peers[1]);
    run_until(all, baton_is_host(stranger->session), 5000);
    baton_sim_heal(all->sim);
    run_until(all, is_playing(absent), 8000);
    party_destroy(all);
}

TEST(two_who_met_by_code_find_each_other_again_without_the_relay) {
    party *all = witnessed_party(2, 11, BATON_NAT_ORDINARY);
    crash_relay(all);
    cut_off(all->peers);
    run_for_ms(all, 6000);
    baton_sim_heal(all->sim);
    run_until(all, is_in_order(all), 15000);
    party_destroy(all);
}

TEST(one_who_came_by_address_asks_the_relay_for_a_host_that_it_never_knew) {
    party *all = lobby_of(1, rough(13), BATON_NAT_NONE);
    peer *absent = party_add(all);
    absent->config.kind = BATON_MEMBER_GUEST;
    join(absent, all->peers);
    run_until(all, is_playing(absent), 5000);
    cut_off(absent);

    const peer *stranger = send_newcomer(all->peers);
    run_until(all, status_of(stranger).witnessed, 5000);
    time_takeover_ms(all);
    baton_sim_heal(all->sim);
    run_until(all, is_playing(absent), 4000);
    party_destroy(all);
}

/* As members do who each see the host at another port of its router, or at an old address. */
static void dispute_the_hosts_address(peer *self) {
    bt_contacts *contacts = &self->session->contacts;
    bt_contact *host = bt_contacts_find(contacts, &self->party->peers->session->self.identity.key);
    if (self == self->party->peers || !host || host->open) return;
    baton_address address = *(const baton_address *)self->party->context;
    for (int i = 0; i < 2; i++, address.port++)
        bt_contacts_note(contacts, &host->key, &address, NULL, self->session->now_us);
}

TEST(informants_who_disagree_keep_no_one_from_the_host) {
    for (int relayed = 0; relayed < 2; relayed++) {
        party *all = relayed ? lobby_of(2, rough(12), BATON_NAT_RANDOM) : party_of(2, rough(12));
        bt_contacts *contacts = &all->peers[1].session->contacts;
        bt_contact *host = bt_contacts_find(contacts, &all->peers->session->self.identity.key);
        baton_address address =
            relayed ? bt_venue_status(&all->peers->session->venue)->public_address : host->address;
        bt_follower_detach(all->peers[1].session);
        bt_contacts_hang_up(contacts, host, BT_CLOSE_UNWANTED, "");
        all->context = &address;
        all->after_frame = dispute_the_hosts_address;
        run_until(all, all->peers[1].session->follower.streaming, 8000);
        party_destroy(all);
    }
}

TEST(a_witness_that_missed_a_takeover_is_shown_the_proof_and_breaks_the_next_tie) {
    party *all = witnessed_party(4, 30, BATON_NAT_NONE);
    peer *second = heir_of(all, 0);
    peer *third = heir_of(all, 1);
    peer *voter = commoner_of(all);
    run_for_ms(all, 2000);
    set_network(all, 50, 0);
    uint64_t epoch = status_of(second).epoch;
    assert_ok(baton_sim_cut(all->sim, second->machine, all->relay_machine));
    crash(host_of(all));
    run_until(all, status_of(third).epoch > epoch && status_of(voter).epoch > epoch, 2500);
    crash(second);
    run_until(all, baton_is_host(third->session), 2900);
    assert_false(status_of(third).adrift);
    assert_int_equal(status_of(third).epoch, epoch + 2);
    assert_buys(voter, BATON_OUTCOME_CONFIRMED);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_of_two_players_is_elected_as_quickly_as_one_of_three),
        cmocka_unit_test(half_of_four_players_elect_a_host),
        cmocka_unit_test(a_host_keeps_its_majority_when_its_only_guest_dies),
        cmocka_unit_test(whichever_of_two_is_cut_off_yields_to_the_one_that_kept_the_witness),
        cmocka_unit_test(the_witness_deposes_no_host_that_is_only_slow),
        cmocka_unit_test(a_host_that_has_gone_deaf_is_replaced),
        cmocka_unit_test(a_dead_relay_holds_up_no_reply_and_no_change_of_line),
        cmocka_unit_test(a_restarted_relay_has_no_vote_until_it_is_readmitted),
        cmocka_unit_test(the_code_follows_a_hand_over_and_a_host_that_leaves),
        cmocka_unit_test(a_newcomer_with_the_code_gets_in_before_during_or_after_a_takeover),
        cmocka_unit_test(a_side_adrift_has_the_code_only_until_the_majority_is_back),
        cmocka_unit_test(a_member_with_a_full_invite_finds_a_side_whose_host_it_never_knew),
        cmocka_unit_test(two_who_met_by_code_find_each_other_again_without_the_relay),
        cmocka_unit_test(informants_who_disagree_keep_no_one_from_the_host),
        cmocka_unit_test(one_who_came_by_address_asks_the_relay_for_a_host_that_it_never_knew),
        cmocka_unit_test(
            a_witness_that_missed_a_takeover_is_shown_the_proof_and_breaks_the_next_tie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
