/* Going away and coming back: a seat is kept, whoever hosts by then. */
#include "fair.h"

#include <string.h>

static baton_player_info describe(const peer *self, baton_player player) {
    baton_player_info info = {.size = sizeof info};
    assert_ok(baton_describe_player(self->session, player, &info));
    return info;
}

TEST(a_player_returns_to_the_same_id_record_and_boat_under_another_host) {
    party *all = fair_of(4, rough(1));
    peer *sailor = commoner_of(all);
    baton_player player = player_of(sailor);
    baton_player_info before = describe(host_of(all), player);
    baton_entity boat = spawn(host_of(all), wares_of(all)->boat, player);
    assert_ok(baton_set_int(world_of(host_of(all)), player, all->market.colour, 7));
    run_until(all, baton_exists(world_of(sailor), boat), 1000);
    assert_ok(baton_set_int(world_of(sailor), boat, wares_of(all)->boat_sail, 3));
    leave(sailor);
    assert_story(sailor, "gone");
    assert_fails(baton_leave(sailor->session), BATON_ERROR_STATE, "over already");
    await_order(all);
    for_each_live(each, all) {
        assert_story(each, "left:$", sailor);
        assert_string_equal(last_note(each, BATON_EVENT_PLAYER_LEFT)->text, "they quit");
        assert_false(describe(each, player).present);
    }

    join(sailor, lose_host(all));
    await_order(all);
    assert_int_equal(player_of(sailor), player);
    assert_int_equal(read_int(sailor, player, all->market.colour), 7);
    assert_int_equal(baton_owner_of(world_of(sailor), boat), player);
    assert_int_equal(read_int(sailor, boat, wares_of(all)->boat_sail), 3);
    assert_int_equal(strlen(before.identity), 64);
    assert_string_equal(describe(sailor, player).identity, before.identity);
    assert_views_agree(all);
    fair_close(all);
}

static bool check_belongings_are_still_there(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_PLAYER_LEFT || !baton_is_host(self->session)) return false;
    baton_entity tool = baton_next(world_of(self), wares_of(self->party)->tool, 0);
    assert_int_not_equal(avatar_of(&self->party->market, self->session, event->player), 0);
    assert_int_equal(baton_owner_of(world_of(self), tool), event->player);
    return false;
}

TEST(what_a_leaver_owns_goes_waits_or_is_freed_once_the_host_has_been_told) {
    for (int way = 0; way < 3; way++) {
        party *all = fair_of(3, rough(2));
        peer *leaver = way == 0 ? heir_of(all, 1) : host_of(all);
        baton_player player = player_of(leaver);
        baton_entity avatar = avatar_of(&all->market, leaver->session, player);
        baton_entity boat = spawn(host_of(all), wares_of(all)->boat, player);
        baton_entity tool = spawn(host_of(all), wares_of(all)->tool, player);
        fair_play(all, check_belongings_are_still_there);
        run_for_ms(all, 500);
        (way == 2 ? crash : leave)(leaver);
        await_order(all);
        latecomer(all);

        for_each_live(each, all) {
            assert_false(baton_exists(world_of(each), avatar));
            assert_int_equal(baton_owner_of(world_of(each), boat), player);
            assert_true(baton_exists(world_of(each), tool));
            assert_int_equal(baton_owner_of(world_of(each), tool), 0);
            if (each == &all->peers[3]) continue;
            assert_true(last_note(each, BATON_EVENT_PLAYER_LEFT) <
                        entity_note(each, BATON_EVENT_DESPAWNED, avatar));
        }
        fair_close(all);
    }
}

TEST(nothing_can_be_given_to_a_player_who_is_away) {
    party *all = fair_of(4, rough(3));
    baton_player away = player_of(commoner_of(all));
    baton_entity tool = spawn(host_of(all), wares_of(all)->tool, 0);
    leave(commoner_of(all));
    await_order(all);
    for (size_t hosts = 0; hosts < 2; hosts++) {
        peer *leader = hosts ? lose_host(all) : host_of(all);
        assert_fails(baton_spawn(world_of(leader), wares_of(all)->boat, away, NULL),
                     BATON_ERROR_STALE, "is away");
        assert_fails(baton_set_owner(world_of(leader), tool, away), BATON_ERROR_STALE, "is away");
        assert_fails(baton_message(leader->session, away, "hello", NULL, 0), BATON_ERROR_STALE,
                     "is not present");
    }
    fair_close(all);
}

TEST(a_player_who_crashes_and_returns_at_once_replaces_the_old_link) {
    party *all = fair_of(4, rough(4));
    peer *members[] = {commoner_of(all), heir_of(all, 0)};
    for (size_t i = 0; i < 2; i++) {
        baton_player player = player_of(members[i]);
        clear_diaries(all);
        crash(members[i]);
        join(members[i], host_of(all));
        run_until(all, is_playing(members[i]), 3000);
        await_order(all);

        assert_int_equal(player_of(members[i]), player);
        for_each_live(each, all) {
            if (each != members[i]) assert_story(each, "left:$ in:$", members[i], members[i]);
        }
    }
    lose_host(all);
    assert_views_agree(all);
    fair_close(all);
}

TEST(a_player_who_joins_from_a_second_machine_ends_the_first) {
    party *all = fair_of(3, rough(5));
    peer *first = heir_of(all, 0);
    peer *second = fair_add(all, BATON_MEMBER_PLAYER);
    baton_player player = player_of(first);
    second->config.secret = first->secret;
    join(second, host_of(all));
    await_order(all);

    assert_story(first, "ended");
    assert_contains(first->last_reason, "joined from elsewhere");
    assert_int_equal(player_of(second), player);
    fair_close(all);
}

TEST(a_host_that_crashes_and_joins_at_once_gets_its_own_seat) {
    party *all = fair_of(3, rough(6));
    peer *old = host_of(all);
    peer *heir = heir_of(all, 0);
    baton_player player = player_of(old);
    crash(old);
    join(old, heir);
    await_order(all);

    assert_ptr_equal(host_of(all), heir);
    assert_int_equal(player_of(old), player);
    assert_purchase(old, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_silent_member_is_dropped_after_ten_seconds_and_comes_back_by_itself) {
    party *all = fair_of(4, rough(7));
    peer *leader = host_of(all);
    peer *member = commoner_of(all);
    uint64_t cut_ms = now_ms(all);
    cut_off(member);
    size_t order = buy(&all->market, member->session);
    run_until(all, leader->events[BATON_EVENT_PLAYER_LEFT], 11000);
    assert_in_range(now_ms(all) - cut_ms, 9800, 10200);
    assert_contains(last_note(leader, BATON_EVENT_PLAYER_LEFT)->text, "for 10 s");

    run_for_ms(all, 2000);
    baton_sim_heal(all->sim);
    await_order(all);
    assert_story(leader, "left:$ in:$", member, member);
    assert_int_equal(member->events[BATON_EVENT_JOINED], 2);
    assert_int_equal(await_outcome(all, order), BATON_OUTCOME_CONFIRMED);
    assert_views_agree(all);
    fair_close(all);
}

TEST(a_member_whose_address_changes_plays_on_and_can_still_inherit) {
    party *all = fair_of(3, rough(8));
    peer *heir = heir_of(all, 0);
    assert_ok(baton_sim_change_address(all->sim, heir->machine));
    run_for_ms(all, 3000);
    assert_story(host_of(all), "");
    lose_host(all);
    assert_int_equal(status_of(heir).epoch, 2);
    assert_purchase(heir, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_kicked_player_is_told_why_under_heavy_loss_and_keeps_the_seat) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        party *all = fair_of(4, rough(seed));
        peer *rogue = seed % 2 ? heir_of(all, 0) : commoner_of(all);
        baton_player player = player_of(rogue);
        set_network(all, 50, 0.3);
        assert_ok(baton_kick(host_of(all)->session, player, "no running"));
        run_until(all, rogue->over, 3000);
        set_network(all, 50, 0.05);
        await_order(all);

        assert_string_equal(last_note(rogue, BATON_EVENT_KICKED)->text, "no running");
        for_each_live(each, all) {
            assert_string_equal(last_note(each, BATON_EVENT_PLAYER_LEFT)->text, "no running");
        }
        join(rogue, host_of(all));
        await_order(all);
        assert_int_equal(player_of(rogue), player);
        fair_close(all);
    }
}

TEST(a_player_who_missed_the_kick_hears_of_it_from_the_next_host) {
    party *all = fair_of(4, rough(9));
    peer *rogue = commoner_of(all);
    cut_off(rogue);
    assert_ok(baton_kick(host_of(all)->session, player_of(rogue), "no hiding"));
    run_for_ms(all, 2500);
    crash(host_of(all));
    run_for_ms(all, 2000);
    baton_sim_heal(all->sim);
    run_until(all, rogue->over, 5000);
    assert_string_equal(last_note(rogue, BATON_EVENT_KICKED)->text, "no hiding");
    fair_close(all);
}

static bool kick_and_think_again(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_REQUEST) return false;
    assert_ok(baton_kick(self->session, event->player, "cheek"));
    assert_ok(baton_refuse(self->session, "on second thoughts"));
    return true;
}

TEST(a_refused_request_takes_its_kick_back) {
    party *all = fair_of(2, rough(10));
    peer *member = &all->peers[1];
    fair_play(all, kick_and_think_again);
    assert_string_equal(await_reply(member, ask(member, "favour"))->text, "on second thoughts");
    run_for_ms(all, 1000);
    for_each_live(each, all) assert_story(each, "");
    assert_true(is_playing(member));
    fair_close(all);
}

TEST(a_wrong_kick_says_what_is_wrong) {
    party *all = fair_of(2, rough(11));
    peer *leader = host_of(all);
    peer *member = &all->peers[1];
    baton_player player = player_of(member);
    assert_fails(baton_kick(member->session, player_of(leader), ""), BATON_ERROR_DENIED,
                 "only the host may kick");
    assert_fails(baton_kick(leader->session, player_of(leader), ""), BATON_ERROR_ARGUMENT,
                 "its own player");
    assert_fails(baton_kick(leader->session, 12345, ""), BATON_ERROR_STALE, "12345 is no player");
    leave(member);
    await_order(all);
    assert_fails(baton_kick(leader->session, player, ""), BATON_ERROR_STALE, "is not present");
    fair_close(all);
}

TEST(a_joiner_may_give_up_at_any_moment_and_leaves_no_one_behind) {
    party *all = fair_of(2, rough(12));
    peer *joiner = fair_add(all, BATON_MEMBER_PLAYER);
    for (uint64_t delay_ms = 0; delay_ms <= 800; delay_ms += 100) {
        join(joiner, host_of(all));
        run_for_ms(all, delay_ms);
        leave(joiner);
        await_order(all);
        assert_int_equal(baton_count(world_of(host_of(all)), all->market.avatar), 2);
    }
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_returns_to_the_same_id_record_and_boat_under_another_host),
        cmocka_unit_test(what_a_leaver_owns_goes_waits_or_is_freed_once_the_host_has_been_told),
        cmocka_unit_test(nothing_can_be_given_to_a_player_who_is_away),
        cmocka_unit_test(a_player_who_crashes_and_returns_at_once_replaces_the_old_link),
        cmocka_unit_test(a_player_who_joins_from_a_second_machine_ends_the_first),
        cmocka_unit_test(a_host_that_crashes_and_joins_at_once_gets_its_own_seat),
        cmocka_unit_test(a_silent_member_is_dropped_after_ten_seconds_and_comes_back_by_itself),
        cmocka_unit_test(a_member_whose_address_changes_plays_on_and_can_still_inherit),
        cmocka_unit_test(a_kicked_player_is_told_why_under_heavy_loss_and_keeps_the_seat),
        cmocka_unit_test(a_player_who_missed_the_kick_hears_of_it_from_the_next_host),
        cmocka_unit_test(a_refused_request_takes_its_kick_back),
        cmocka_unit_test(a_wrong_kick_says_what_is_wrong),
        cmocka_unit_test(a_joiner_may_give_up_at_any_moment_and_leaves_no_one_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
