/* Saves in a party, at 100 ms and 5% loss: players' records, and the save following the host. */
#include "homestead.h"

static homestead *party_of(size_t count, uint64_t seed) {
    homestead *home = homestead_open(seed);
    settle_party(home, count);
    return home;
}

static baton_copy_relation compare(settler *first, const char *name, settler *second) {
    baton_copy_relation relation;
    assert_ok(baton_compare_saved_worlds(&first->cellar.provider,
                                         cellar_find(&first->cellar, name)->name,
                                         &second->cellar.provider, "home", &relation));
    return relation;
}

static settler *await_successor(const settler *former) {
    pass_until(former->home, successor_of(former), 6000);
    settler *successor = successor_of(former);
    size_t saves = successor->events[BATON_EVENT_SAVED];
    pass_until(former->home, successor->events[BATON_EVENT_SAVED] > saves, 4000);
    return successor;
}

static void kill_all(homestead *home) {
    for (size_t i = 0; i < home->count; i++) kill_settler(&home->settlers[i]);
}

static void cut_off(const settler *self) {
    assert_ok(baton_sim_partition(self->home->sim, &self->machine, 1));
}

TEST(a_successor_saves_everything_at_once_absent_players_included) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        homestead *home = party_of(4, seed);
        settler *ann = home->settlers;
        settler *dan = ann + 3;
        baton_player absent = baton_me(dan->session);
        for (size_t i = 1; i < 4; i++) home->settlers[i].store_config.world = NULL;
        set_int_at(ann, absent, home->purse, 77);
        assert_ok(quit(dan));
        pass_until(home, status_at(ann).voters == 3 && status_at(ann).heir_count == 2, 6000);
        assert_ok(baton_despawn(world_at(ann), baton_authored_id("", "old")));
        for (int i = 0; i < 100; i++) stir(ann);
        assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
        uint64_t checksum = baton_world_checksum(world_at(ann));
        kill_settler(ann);

        settler *heir = await_successor(ann);
        assert_int_equal(compare(ann, "home", heir), BATON_COPY_OLDER);
        assert_int_equal(compare(heir, "home", ann), BATON_COPY_NEWER);
        kill_all(home);
        heir->store_config.world = "home";
        assert_ok(start_hosting(heir));
        assert_int_equal(baton_world_checksum(world_at(heir)), checksum);
        start_joining(dan, heir);
        pass_until(home, dan->events[BATON_EVENT_JOINED], 5000);
        assert_int_equal(baton_me(dan->session), absent);
        assert_int_equal(int_at(dan, absent, home->purse), 77);
        assert_int_equal(baton_world_audience_checksum(world_at(dan), absent),
                         baton_world_audience_checksum(world_at(heir), absent));
        homestead_close(home);
    }
}

TEST(an_item_that_moves_as_the_host_dies_exists_once_in_every_copy) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        homestead *home = party_of(3, seed);
        settler *ann = home->settlers;
        baton_entity chest = baton_authored_id("", "full");
        baton_player taker = baton_me(ann[1].session);
        for (uint64_t move = 0; move < 10 + 3 * seed; move++) {
            set_int_at(ann, chest, home->coins, (int64_t)(move % 6));
            set_int_at(ann, taker, home->purse, 5 - (int64_t)(move % 6));
            assert_ok(baton_commit(ann->session, NULL));
            pass_ms(home, 32);
            assert_true(saving_at(ann).saved_tick <= status_at(ann).confirmed_tick);
        }
        kill_settler(ann);
        settler *copies[] = {await_successor(ann), ann};
        kill_all(home);
        for (size_t i = 0; i < 2; i++) {
            assert_ok(start_hosting(copies[i]));
            assert_int_equal(
                int_at(copies[i], chest, home->coins) + int_at(copies[i], taker, home->purse), 5);
        }
        homestead_close(home);
    }
}

TEST(a_logout_is_saved_at_once_and_counts_only_if_it_reads_back) {
    homestead *home = party_of(2, 1);
    settler *ann = home->settlers;
    baton_player bob = baton_me(ann[1].session);
    set_int_at(ann, bob, home->purse, 12);
    ann->cellar.forgetful = true;
    assert_ok(quit(ann + 1));
    pass_until(home, ann->events[BATON_EVENT_SAVE_FAILED], 3000);
    assert_contains(saving_at(ann).failure, "did not read back");
    assert_int_equal(ann->events[BATON_EVENT_PLAYER_SAVED], 0);

    /* Back in while that write is still in flight. */
    start_joining(ann + 1, ann);
    pass_until(home, ann[1].events[BATON_EVENT_JOINED], 5000);
    assert_int_equal(int_at(ann + 1, bob, home->purse), 12);
    ann->cellar.forgetful = false;
    pass_until(home, ann->events[BATON_EVENT_PLAYER_SAVED], 3000);
    assert_int_equal(ann->last[BATON_EVENT_PLAYER_SAVED].player, bob);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, bob, home->purse), 12);
    homestead_close(home);
}

TEST(a_joiner_who_never_got_in_changes_no_record_and_leaves_none) {
    homestead *home = party_of(2, 1);
    settler *ann = home->settlers;
    baton_player bob = baton_me(ann[1].session);
    set_int_at(ann, bob, home->purse, 12);
    assert_ok(quit(ann + 1));
    settler *joiners[] = {ann + 1, add_settler(home)};
    for (size_t i = 0; i < 2; i++) {
        start_joining(joiners[i], ann);
        assert_ok(baton_add_gate(joiners[i]->session, "chunks"));
        pass_until(home, joiners[i]->events[BATON_EVENT_ARRIVED], 5000);
    }
    commit(ann);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, bob, home->purse), 12);
    assert_int_equal(baton_count(world_at(ann), BATON_TYPE_PLAYER), 2);
    commit(ann);
    assert_ok(baton_check_saved_world(&ann->cellar.provider, "home"));
    homestead_close(home);
}

TEST(a_host_that_hands_over_has_the_last_tick_and_may_take_the_world_back) {
    homestead *home = party_of(3, 1);
    settler *ann = home->settlers;
    set_int_at(ann, BATON_SHARED, home->days, 3);
    assert_ok(baton_hand_over(ann->session, 0, NULL));
    settler *heir = await_successor(ann);
    pass_ms(home, 2000);
    assert_false(saving_at(ann).saving);
    assert_null(cellar_find(&ann->cellar, "home")->holder);
    assert_int_equal(compare(ann, "home", heir), BATON_COPY_OLDER);

    set_int_at(heir, BATON_SHARED, home->days, 4);
    assert_ok(baton_hand_over(heir->session, baton_me(ann->session), NULL));
    pass_until(home, baton_is_host(ann->session), 5000);
    assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
    assert_int_equal(ann->events[BATON_EVENT_OTHER_COPY], 0);
    set_int_at(ann, BATON_SHARED, home->days, 5);
    assert_ok(quit(ann));
    assert_int_equal(compare(ann, "home", await_successor(ann)), BATON_COPY_OLDER);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, BATON_SHARED, home->days), 5);
    homestead_close(home);
}

TEST(an_adrift_host_saves_beside_the_majoritys_copy) {
    homestead *home = party_of(3, 1);
    settler *ann = home->settlers;
    set_int_at(ann, BATON_SHARED, home->days, 1);
    commit(ann);
    cut_off(ann);
    set_int_at(ann, BATON_SHARED, home->days, 2);
    assert_int_equal(commit(ann), BATON_OUTCOME_PROVISIONAL);
    assert_contains(saving_at(ann).copy, "home.side-");
    assert_int_equal(ann->events[BATON_EVENT_OTHER_COPY], 1);
    settler *heir = successor_of(ann);
    commit(heir);
    assert_int_equal(compare(ann, "home", heir), BATON_COPY_OLDER);
    assert_int_equal(compare(ann, "home.side-", heir), BATON_COPY_DIVERGED);

    baton_sim_heal(home->sim);
    pass_until(home, ann->events[BATON_EVENT_YIELDED], 15000);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, BATON_SHARED, home->days), 1);
    pass_until(home, ann->events[BATON_EVENT_OTHER_COPY], 100);
    assert_int_equal(ann->last[BATON_EVENT_OTHER_COPY].number, BATON_COPY_NEWER);
    homestead_close(home);
}

TEST(a_side_that_settles_takes_the_name) {
    homestead *home = party_of(3, 2);
    settler *ann = home->settlers;
    cut_off(ann);
    set_int_at(ann, BATON_SHARED, home->days, 2);
    assert_int_equal(commit(ann), BATON_OUTCOME_PROVISIONAL);
    assert_ok(baton_settle(ann->session));
    pass_ms(home, 100);
    assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
    assert_null(cellar_find(&ann->cellar, "home."));
    assert_int_equal(compare(ann, "home", successor_of(ann)), BATON_COPY_DIVERGED);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, BATON_SHARED, home->days), 2);
    homestead_close(home);
}

TEST(the_last_of_two_has_no_other_copy_and_saves_under_the_name) {
    homestead *home = party_of(2, 1);
    kill_settler(home->settlers);
    settler *bob = await_successor(home->settlers);
    assert_true(status_at(bob).adrift);
    assert_string_equal(saving_at(bob).copy, "home");
    assert_int_equal(compare(home->settlers, "home", bob), BATON_COPY_OLDER);
    homestead_close(home);
}

TEST(a_host_that_leaves_unheard_keeps_its_play_as_a_copy_that_diverged) {
    homestead *home = party_of(3, 1);
    settler *ann = home->settlers;
    cut_off(ann);
    pass_ms(home, 100);
    set_int_at(ann, BATON_SHARED, home->days, 8);
    assert_ok(quit(ann));
    settler *heir = successor_of(ann);
    commit(heir);
    assert_int_equal(compare(ann, "home", heir), BATON_COPY_DIVERGED);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, BATON_SHARED, home->days), 8);
    homestead_close(home);
}

/* Ann hosts with Bob, and hands over to him, who has what `relation` says under the same name. */
static void inherit_over(baton_copy_relation relation, const char *copy, const char *aside) {
    homestead *home = party_of(1, 1);
    settler *ann = home->settlers;
    settler *bob = add_settler(home);
    assert_ok(quit(ann));
    if (relation != BATON_COPY_UNRELATED) {
        cellar_add(&bob->cellar, "home", cellar_find(&ann->cellar, "home"));
    }
    if (relation != BATON_COPY_OLDER) {
        bob->store_config.version = relation == BATON_COPY_UNREADABLE ? 2 : 1;
        assert_ok(start_hosting(bob));
        set_int_at(bob, BATON_SHARED, home->days, 40);
        commit(bob);
        bob->store_config.version = 1;
    }
    settle_party(home, 2);
    assert_ok(quit(ann));
    assert_int_equal(commit(bob), BATON_OUTCOME_CONFIRMED);
    assert_contains(saving_at(bob).copy, copy);
    assert_int_equal(bob->events[BATON_EVENT_OTHER_COPY], aside != NULL);
    if (aside) {
        assert_int_equal(bob->last[BATON_EVENT_OTHER_COPY].number, relation);
        bob->store_config.world = cellar_find(&bob->cellar, aside)->name;
        bob->store_config.version = 2;
        assert_ok(start_hosting(bob));
        assert_int_equal(int_at(bob, BATON_SHARED, home->days), 40);
    }
    homestead_close(home);
}

TEST(a_successor_replaces_only_an_older_copy) {
    inherit_over(BATON_COPY_OLDER, "home", NULL);
    inherit_over(BATON_COPY_DIVERGED, "home", "home.other-");
    inherit_over(BATON_COPY_UNRELATED, "home", "home.other-");
    inherit_over(BATON_COPY_UNREADABLE, "home.side-", "home");
}

static homestead *sharing_party_of(size_t count, uint64_t seed) {
    homestead *home = homestead_open(seed);
    settler *first = add_settler(home);
    first->cellar.provider.shared = 1;
    while (home->count < MAX_SETTLERS)
        add_settler(home)->store_config.provider = &first->cellar.provider;
    settle_party(home, count);
    return home;
}

TEST(a_shared_store_goes_to_a_majority_and_never_to_a_side_adrift) {
    homestead *home = sharing_party_of(3, 1);
    settler *ann = home->settlers;
    cut_off(ann);
    set_int_at(ann, BATON_SHARED, home->days, 1);
    assert_int_equal(commit(ann), BATON_OUTCOME_PROVISIONAL);
    settler *heir = successor_of(ann);
    set_int_at(heir, BATON_SHARED, home->days, 2);
    assert_int_equal(commit(heir), BATON_OUTCOME_CONFIRMED);
    assert_ok(baton_settle(ann->session));
    pass_ms(home, 100);
    commit(ann);
    assert_contains(saving_at(ann).copy, "home.side-");
    assert_ok(quit(ann));
    assert_ok(quit(heir));
    kill_all(home);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, BATON_SHARED, home->days), 2);
    homestead_close(home);
}

static settler *drift_with_two_newcomers(homestead *home) {
    settler *first = home->settlers;
    for (size_t i = 1; i < 3; i++) kill_settler(&home->settlers[i]);
    pass_until(home, status_at(first).adrift, 5000);
    for (size_t i = 3; i < 5; i++) start_joining(&home->settlers[i], first);
    pass_until(home, status_at(first).heir_count == 2, 5000);
    return first;
}

TEST(a_successor_on_a_side_apart_takes_its_copy_from_a_host_that_still_holds_it) {
    for (int settles = 0; settles < 2; settles++) {
        homestead *home = sharing_party_of(3, 2);
        settler *ann = drift_with_two_newcomers(home);
        if (settles) assert_ok(baton_settle(ann->session));
        pass_ms(home, 800);
        baton_outcome outcome = settles ? BATON_OUTCOME_CONFIRMED : BATON_OUTCOME_PROVISIONAL;
        assert_int_equal(commit(ann), outcome);

        cut_off(ann);
        settler *heir = await_successor(ann);
        assert_int_equal(heir->events[BATON_EVENT_SAVE_FAILED], 0);
        assert_string_equal(saving_at(heir).copy, saving_at(ann).copy);
        baton_sim_heal(home->sim);
        pass_until(home, !baton_is_host(ann->session), 3000);
        pass_ms(home, 1000);
        assert_int_equal(commit(heir), outcome);
        assert_ok(quit(ann));
        homestead_close(home);
    }
}

TEST(a_host_with_no_heirs_is_told_if_its_last_save_is_fenced_out) {
    homestead *home = sharing_party_of(1, 3);
    settler *ann = home->settlers;
    assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
    cellar_find(&ann->cellar, "home")->holder = NULL;
    set_int_at(ann, BATON_SHARED, home->days, 1);
    assert_int_equal(quit(ann), BATON_ERROR_DENIED);
    homestead_close(home);
}

TEST(a_host_with_no_heirs_is_told_of_a_fenced_save_even_after_its_session_is_destroyed) {
    homestead *home = sharing_party_of(1, 3);
    settler *ann = home->settlers;
    assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
    cellar_find(&ann->cellar, "home")->holder = NULL;
    set_int_at(ann, BATON_SHARED, home->days, 1);
    assert_int_equal(commit(ann), BATON_OUTCOME_UNKNOWN);
    baton_session_destroy(ann->session);
    ann->session = NULL;
    assert_int_equal(baton_store_flush(ann->store), BATON_ERROR_DENIED);
    homestead_close(home);
}

TEST(a_party_that_quits_together_leaves_its_last_play_in_a_shared_store) {
    for (uint64_t seed = 0; seed < 45; seed++) {
        size_t count = 2 + seed % 3;
        uint64_t lag_ms = 16 * (seed / 3);
        homestead *home = sharing_party_of(count, seed);
        settler *ann = home->settlers;
        set_int_at(ann, BATON_SHARED, home->days, 1);
        pass_ms(home, 500);
        assert_ok(baton_leave(ann->session));
        pass_ms(home, lag_ms);
        for (size_t i = 1; i < count; i++) assert_ok(baton_leave(home->settlers[i].session));
        pass_ms(home, 3000);
        for (size_t i = 0; i < count; i++) {
            baton_result result = baton_store_flush(home->settlers[i].store);
            bool election_began = lag_ms > 100;
            if (!election_began || result != BATON_ERROR_DENIED) assert_ok(result);
        }
        kill_all(home);
        assert_ok(start_hosting(ann));
        assert_int_equal(int_at(ann, BATON_SHARED, home->days), 1);
        homestead_close(home);
    }
}

static settler *second_heir_of(const settler *host) {
    settler *found = host->home->settlers;
    while (baton_me(found->session) != status_at(host).heirs[1]) found++;
    return found;
}

TEST(a_host_that_leaves_a_shared_store_waits_little_for_a_dead_heir_and_not_for_one_that_quit) {
    for (int quits = 0; quits < 2; quits++) {
        homestead *home = sharing_party_of(4, 5);
        settler *ann = home->settlers;
        if (quits) {
            assert_ok(baton_leave(second_heir_of(ann)->session));
        } else {
            kill_settler(second_heir_of(ann));
        }
        assert_ok(baton_leave(ann->session));
        pass_until(home, successor_of(ann), quits ? 450 : 900);
        homestead_close(home);
    }
}

TEST(a_settled_host_that_leaves_unheard_puts_no_unconfirmed_play_in_a_shared_store) {
    homestead *home = sharing_party_of(3, 4);
    settler *ann = drift_with_two_newcomers(home);
    assert_ok(baton_settle(ann->session));
    pass_ms(home, 800);
    assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
    for (size_t i = 3; i < 5; i++) kill_settler(&home->settlers[i]);
    size_t writes = ann->cellar.writes;
    set_int_at(ann, BATON_SHARED, home->days, 1);
    assert_int_equal(quit(ann), BATON_ERROR_DENIED);
    assert_contains(baton_error_text(), "the heirs could not be reached");
    assert_int_equal(ann->cellar.writes, writes);
    homestead_close(home);
}

/* Every stretch of play moves the day on, and is committed. Returns the last confirmed day. */
static int64_t play_on(homestead *home, int64_t confirmed) {
    for (settler *each = home->settlers; each < home->settlers + home->count; each++) {
        if (!each->session || !baton_is_host(each->session)) continue;
        int64_t day = int_at(each, BATON_SHARED, home->days) + 1;
        for (int i = 0; i < 8; i++) stir(each);
        set_int_at(each, BATON_SHARED, home->days, day);
        if (commit(each) != BATON_OUTCOME_CONFIRMED) continue;
        assert_true(day > confirmed);
        confirmed = day;
    }
    return confirmed;
}

static baton_result check_copy(void *context, const char *name) {
    baton_result result = baton_check_saved_world(context, name);
    return result == BATON_ERROR_NOT_FOUND ? BATON_OK : result;
}

TEST(every_copy_stays_whole_through_a_chain_of_faults) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        homestead *home = party_of(5, seed);
        int64_t confirmed = 0;
        settler *host = home->settlers;
        for (int fault = 0; fault < 4; fault++) {
            confirmed = play_on(home, confirmed);
            uint64_t kind = baton_random_below(&home->random, 3);
            if (kind == 0) kill_settler(host);
            if (kind == 1) assert_ok(quit(host));
            if (kind == 2) cut_off(host);
            pass_ms(home, 3500);
            confirmed = play_on(home, confirmed);
            baton_sim_heal(home->sim);
            settler *heir = successor_of(host);
            if (!host->session) start_joining(host, heir);
            host = heir;
            pass_until(home, status_at(host).voters == 5 && !successor_of(host), 30000);
            pass_until(home, status_at(host).heir_count == 2, 10000);
            pass_ms(home, 1000);
            for (size_t i = 0; i < home->count; i++) {
                baton_store_provider *provider = &home->settlers[i].cellar.provider;
                assert_ok(provider->list(provider->context, check_copy, provider));
            }
        }
        confirmed = play_on(home, confirmed);
        uint64_t checksum = baton_world_checksum(world_at(host));
        kill_all(home);
        assert_null(cellar_find(&host->cellar, "home.other-"));
        assert_ok(start_hosting(host));
        assert_int_equal(int_at(host, BATON_SHARED, home->days), confirmed);
        assert_int_equal(baton_world_checksum(world_at(host)), checksum);
        homestead_close(home);
    }
}

/* Another program holds Bob's file for all of his spell as host, and puts his successor's save in
 * it. */
TEST(a_save_that_comes_late_keeps_the_newer_copy_that_it_finds) {
    homestead *home = party_of(3, 1);
    settler *ann = home->settlers;
    settler *bob = ann + 1;
    settler *cy = ann + 2;
    cellar_world *held = cellar_add(&bob->cellar, "home", NULL);
    held->holder = home;
    set_int_at(ann, BATON_SHARED, home->days, 1);
    assert_ok(baton_hand_over(ann->session, baton_me(bob->session), NULL));
    pass_until(home, bob->events[BATON_EVENT_SAVE_FAILED], 5000);
    pass_until(home, status_at(bob).heir_count == 2, 5000);
    assert_ok(baton_hand_over(bob->session, baton_me(cy->session), NULL));
    pass_until(home, baton_is_host(cy->session), 5000);
    set_int_at(cy, BATON_SHARED, home->days, 2);
    assert_int_equal(commit(cy), BATON_OUTCOME_CONFIRMED);

    const cellar_world *newer = cellar_find(&cy->cellar, "home");
    for (size_t i = 0; i < newer->count; i++) cellar_put(held, &newer->records[i]);
    held->holder = NULL;
    pass_until(home, bob->events[BATON_EVENT_OTHER_COPY], 10000);
    assert_int_equal(bob->last[BATON_EVENT_OTHER_COPY].number, BATON_COPY_NEWER);
    assert_int_equal(compare(bob, "home.other-", cy), BATON_COPY_SAME);
    kill_all(home);
    assert_ok(start_hosting(bob));
    assert_int_equal(int_at(bob, BATON_SHARED, home->days), 1);
    bob->store_config.world = cellar_find(&bob->cellar, "home.other-")->name;
    assert_ok(start_hosting(bob));
    assert_int_equal(int_at(bob, BATON_SHARED, home->days), 2);
    homestead_close(home);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_successor_saves_everything_at_once_absent_players_included),
        cmocka_unit_test(an_item_that_moves_as_the_host_dies_exists_once_in_every_copy),
        cmocka_unit_test(a_logout_is_saved_at_once_and_counts_only_if_it_reads_back),
        cmocka_unit_test(a_joiner_who_never_got_in_changes_no_record_and_leaves_none),
        cmocka_unit_test(a_host_that_hands_over_has_the_last_tick_and_may_take_the_world_back),
        cmocka_unit_test(an_adrift_host_saves_beside_the_majoritys_copy),
        cmocka_unit_test(a_side_that_settles_takes_the_name),
        cmocka_unit_test(the_last_of_two_has_no_other_copy_and_saves_under_the_name),
        cmocka_unit_test(a_host_that_leaves_unheard_keeps_its_play_as_a_copy_that_diverged),
        cmocka_unit_test(a_successor_replaces_only_an_older_copy),
        cmocka_unit_test(a_shared_store_goes_to_a_majority_and_never_to_a_side_adrift),
        cmocka_unit_test(
            a_successor_on_a_side_apart_takes_its_copy_from_a_host_that_still_holds_it),
        cmocka_unit_test(a_host_with_no_heirs_is_told_if_its_last_save_is_fenced_out),
        cmocka_unit_test(
            a_host_with_no_heirs_is_told_of_a_fenced_save_even_after_its_session_is_destroyed),
        cmocka_unit_test(a_party_that_quits_together_leaves_its_last_play_in_a_shared_store),
        cmocka_unit_test(
            a_host_that_leaves_a_shared_store_waits_little_for_a_dead_heir_and_not_for_one_that_quit),
        cmocka_unit_test(
            a_settled_host_that_leaves_unheard_puts_no_unconfirmed_play_in_a_shared_store),
        cmocka_unit_test(every_copy_stays_whole_through_a_chain_of_faults),
        cmocka_unit_test(a_save_that_comes_late_keeps_the_newer_copy_that_it_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
