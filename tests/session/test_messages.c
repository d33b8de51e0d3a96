/* What else passes between machines: the host's messages, and fields by writer and audience. */
#include "fair.h"

#include <string.h>

TEST(a_message_reaches_one_player_or_all_in_order) {
    party *all = fair_of(3, rough(1));
    latecomer(all);
    for (size_t hosts = 0; hosts < 2; hosts++) {
        peer *leader = hosts ? lose_host(all) : host_of(all);
        clear_diaries(all);
        for (uint8_t round = 0; round < 30; round++) {
            assert_ok(baton_message(leader->session, 0, "all", &round, 1));
            for_each_live(each, all) {
                assert_ok(baton_message(leader->session, player_of(each), each->name, &round, 1));
            }
            run_for_ms(all, 20);
        }
        run_for_ms(all, 1000);
        for_each_live(each, all) {
            assert_int_equal(count_notes(each, BATON_EVENT_MESSAGE), 60);
            for (size_t i = 0; i < 60; i++) {
                const note *message = nth_note(each, BATON_EVENT_MESSAGE, i);
                assert_string_equal(message->text, i % 2 ? each->name : "all");
                assert_int_equal(message->data[0], i / 2);
            }
        }
    }
    fair_close(all);
}

static bool look_at_the_stone(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_MESSAGE) return false;
    baton_entity stone;
    memcpy(&stone, event->data, sizeof stone);
    assert_int_equal(read_int(self, stone, wares_of(self->party)->stone_weight), 5);
    return true;
}

TEST(a_message_may_name_an_entity_that_was_spawned_in_its_tick) {
    party *all = fair_of(3, rough(2));
    peer *leader = host_of(all);
    fair_play(all, look_at_the_stone);
    set_network(all, 50, 0.2);
    for (size_t round = 0; round < 40; round++) {
        /* Now and then there are more than one frame can carry. */
        baton_entity stone = 0;
        for (size_t i = 0; i < (round % 20 == 5 ? 2000 : 1); i++) {
            stone = spawn(leader, wares_of(all)->stone, 0);
            assert_ok(baton_set_int(world_of(leader), stone, wares_of(all)->stone_weight, 5));
        }
        assert_ok(baton_message(leader->session, 0, "look", &stone, sizeof stone));
        run_for_ms(all, 25);
    }
    for_each_live(each, all) run_until(all, count_notes(each, BATON_EVENT_MESSAGE) == 40, 8000);
    fair_close(all);
}

static bool greet(peer *self, const baton_event *event) {
    if (event->kind == BATON_EVENT_PLAYER_JOINED && baton_is_host(self->session)) {
        assert_ok(baton_message(self->session, event->player, "welcome", NULL, 0));
    }
    return false;
}

TEST(a_newcomer_gets_its_greeting_after_it_has_joined_and_no_older_message) {
    party *all = fair_of(2, rough(3));
    fair_play(all, greet);
    assert_ok(baton_message(host_of(all)->session, 0, "old news", NULL, 0));
    peer *joiner = latecomer(all);
    assert_int_equal(count_notes(joiner, BATON_EVENT_MESSAGE), 1);
    assert_string_equal(last_note(joiner, BATON_EVENT_MESSAGE)->text, "welcome");
    assert_true(last_note(joiner, BATON_EVENT_PLAYER_JOINED) <
                last_note(joiner, BATON_EVENT_MESSAGE));
    fair_close(all);
}

TEST(a_wrong_message_says_what_is_wrong_and_the_rest_arrive) {
    static const uint8_t zeros[128 * 1024 + 1];
    party *all = fair_of(2, rough(4));
    peer *leader = host_of(all);
    peer *member = &all->peers[1];
    assert_fails(baton_message(member->session, 0, "hi", NULL, 0), BATON_ERROR_DENIED,
                 "only the host may send a message");
    assert_fails(baton_message(leader->session, 777, "hi", NULL, 0), BATON_ERROR_STALE,
                 "777 is no player");
    assert_fails(baton_message(leader->session, 0, "hi", NULL, 1), BATON_ERROR_ARGUMENT, "no data");
    assert_fails(baton_message(leader->session, 0, "map", zeros, sizeof zeros), BATON_ERROR_LIMIT,
                 "\"map\" is 131073 bytes; its limit is 131072");
    assert_ok(baton_message(leader->session, 0, "map", zeros, sizeof zeros - 1));
    for (size_t i = 0; i < 30; i++) {
        assert_ok(baton_message(leader->session, player_of(leader), "map", zeros, 131072));
    }
    assert_fails(baton_message(leader->session, 0, "map", zeros, 131072), BATON_ERROR_LIMIT,
                 "limit of 4194304 bytes");

    run_until(all, member->events[BATON_EVENT_MESSAGE], 10000);
    assert_int_equal(last_note(member, BATON_EVENT_MESSAGE)->event.length, 131072);
    assert_int_equal(leader->events[BATON_EVENT_MESSAGE], 31);
    fair_close(all);
}

static void assert_everyone_reads(party *all, baton_entity entity, baton_field field,
                                  int64_t value) {
    for_each_live(each, all) run_until(all, read_int(each, entity, field) == value, 2000);
    run_for_ms(all, 300);
    for_each_live(each, all) assert_int_equal(read_int(each, entity, field), value);
}

TEST(an_owner_writes_its_field_for_everyone_through_a_takeover) {
    party *all = fair_of(4, rough(5));
    baton_field sail = wares_of(all)->boat_sail;
    peer *owners[] = {commoner_of(all), heir_of(all, 0)};
    baton_entity boats[2];
    for (size_t i = 0; i < 2; i++) {
        boats[i] = spawn(host_of(all), wares_of(all)->boat, player_of(owners[i]));
    }
    run_for_ms(all, 600);
    for (size_t i = 0; i < 2; i++) {
        assert_ok(baton_set_int(world_of(owners[i]), boats[i], sail, 1));
        assert_everyone_reads(all, boats[i], sail, 1);
        assert_fails(baton_set_int(world_of(host_of(all)), boats[i], sail, 5), BATON_ERROR_DENIED,
                     "Boat.sail");
        assert_fails(baton_set_int(world_of(owners[1 - i]), boats[i], sail, 5), BATON_ERROR_DENIED,
                     "Boat.sail");
    }
    assert_int_equal(read_int(latecomer(all), boats[0], sail), 1);

    /* These writes never reach the old host. */
    for (size_t i = 0; i < 2; i++) assert_ok(baton_set_int(world_of(owners[i]), boats[i], sail, 2));
    lose_host(all);
    for (size_t i = 0; i < 2; i++) assert_everyone_reads(all, boats[i], sail, 2);
    fair_close(all);
}

TEST(a_new_run_clears_an_owner_written_field_on_its_owner_too) {
    party *all = fair_of(3, rough(6));
    peer *owner = heir_of(all, 1);
    baton_field gaze = all->market.avatar_gaze;
    baton_entity avatar = avatar_of(&all->market, owner->session, player_of(owner));
    all->market.still = true;
    assert_ok(baton_set_int(world_of(owner), avatar, gaze, -4));
    assert_everyone_reads(all, avatar, gaze, -4);
    assert_ok(baton_new_run(host_of(all)->session));
    assert_everyone_reads(all, avatar, gaze, 0);
    assert_ok(baton_set_int(world_of(owner), avatar, gaze, -4));
    assert_everyone_reads(all, avatar, gaze, -4);
    fair_close(all);
}

TEST(the_right_to_write_goes_with_the_entity) {
    party *all = fair_of(3, rough(7));
    baton_field sail = wares_of(all)->boat_sail;
    peer *seller = heir_of(all, 0);
    peer *buyer = heir_of(all, 1);
    baton_entity boat = spawn(host_of(all), wares_of(all)->boat, player_of(seller));
    run_for_ms(all, 600);
    assert_ok(baton_set_owner(world_of(host_of(all)), boat, player_of(buyer)));
    assert_ok(baton_set_int(world_of(seller), boat, sail, 1));
    assert_everyone_reads(all, boat, sail, 0);
    assert_ok(baton_set_int(world_of(buyer), boat, sail, 2));
    assert_everyone_reads(all, boat, sail, 2);
    fair_close(all);
}

static void assert_audiences_hold(party *all) {
    for_each_live(each, all) {
        bool hosts = baton_is_host(each->session);
        const char *plot;
        assert_int_equal(baton_get_string(world_of(each), BATON_SHARED, wares_of(all)->plot, &plot),
                         hosts ? BATON_OK : BATON_ERROR_HIDDEN);
        if (hosts) assert_string_equal(plot, "the butler");
        for_each_live(owner, all) {
            baton_entity avatar = avatar_of(&all->market, each->session, player_of(owner));
            bool shown = hosts || owner == each;
            int64_t purse;
            assert_int_equal(
                baton_get_int(world_of(each), avatar, all->market.avatar_purse, &purse),
                shown ? BATON_OK : BATON_ERROR_HIDDEN);
            assert_int_equal(purse, shown ? 100 : 0);
        }
    }
}

TEST(audiences_hold_for_heirs_latecomers_and_a_host_that_has_stepped_down) {
    party *all = fair_of(3, rough(8));
    peer *first = host_of(all);
    uint64_t request;
    assert_ok(baton_set_string(world_of(first), BATON_SHARED, wares_of(all)->plot, "the butler"));
    latecomer(all);
    assert_audiences_hold(all);
    assert_ok(baton_hand_over(first->session, 0, &request));
    await_reply(first, request);
    await_order(all);
    assert_audiences_hold(all);
    lose_host(all);
    assert_audiences_hold(all);
    fair_close(all);
}

TEST(a_write_from_a_member_is_refused_and_logged_once) {
    party *all = fair_of(2, rough(9));
    peer *member = &all->peers[1];
    baton_world *world = world_of(member);
    for (size_t i = 0; i < 3; i++) {
        assert_fails(baton_set_int(world, BATON_SHARED, all->market.score, 1), BATON_ERROR_DENIED,
                     "shared.score");
    }
    assert_contains(member->log, "shared.score");
    assert_null(strstr(strstr(member->log, "shared.score") + 1, "shared.score"));
    assert_fails(baton_spawn(world, all->market.crate, 0, NULL), BATON_ERROR_DENIED, "the host");
    assert_fails(baton_despawn(world, baton_next(world, all->market.cart, 0)), BATON_ERROR_DENIED,
                 "the host");
    assert_everyone_reads(all, BATON_SHARED, all->market.score, 0);
    lose_host(all);
    assert_ok(baton_set_int(world, BATON_SHARED, all->market.score, 1));
    fair_close(all);
}

TEST(one_field_past_its_limit_fails_and_everything_else_arrives) {
    party *all = fair_of(2, rough(10));
    baton_world *world = world_of(host_of(all));
    baton_field motto = wares_of(all)->motto;
    assert_ok(baton_set_string(world, BATON_SHARED, motto, "onward"));
    assert_fails(baton_set_string(world, BATON_SHARED, motto, "onward and ever upward"),
                 BATON_ERROR_LIMIT, "shared.motto");
    assert_ok(baton_set_int(world, BATON_SHARED, all->market.score, 3));
    assert_everyone_reads(all, BATON_SHARED, all->market.score, 3);
    const char *text;
    assert_ok(baton_get_string(world_of(&all->peers[1]), BATON_SHARED, motto, &text));
    assert_string_equal(text, "onward");
    fair_close(all);
}

TEST(the_limit_on_entities_is_the_first_hosts_and_keeps_no_player_out) {
    party *all = fair_empty(rough(11));
    all->rules.max_entities = 20;
    all->market.still = true;
    fair_fill(all, 1);
    all->rules.max_entities = 2;
    fair_fill(all, 3);
    peer *leader = lose_host(all);
    /* The cart and two avatars are there already. */
    for (size_t i = 3; i < 20; i++) spawn(leader, wares_of(all)->stone, 0);
    assert_fails(baton_spawn(world_of(leader), wares_of(all)->stone, 0, NULL), BATON_ERROR_LIMIT,
                 "limit of 20 entities");
    assert_ok(
        baton_despawn(world_of(leader), baton_next(world_of(leader), wares_of(all)->stone, 0)));
    assert_int_equal(baton_count(world_of(latecomer(all)), wares_of(all)->stone), 16);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_reaches_one_player_or_all_in_order),
        cmocka_unit_test(a_message_may_name_an_entity_that_was_spawned_in_its_tick),
        cmocka_unit_test(a_newcomer_gets_its_greeting_after_it_has_joined_and_no_older_message),
        cmocka_unit_test(a_wrong_message_says_what_is_wrong_and_the_rest_arrive),
        cmocka_unit_test(an_owner_writes_its_field_for_everyone_through_a_takeover),
        cmocka_unit_test(a_new_run_clears_an_owner_written_field_on_its_owner_too),
        cmocka_unit_test(the_right_to_write_goes_with_the_entity),
        cmocka_unit_test(audiences_hold_for_heirs_latecomers_and_a_host_that_has_stepped_down),
        cmocka_unit_test(a_write_from_a_member_is_refused_and_logged_once),
        cmocka_unit_test(one_field_past_its_limit_fails_and_everything_else_arrives),
        cmocka_unit_test(the_limit_on_entities_is_the_first_hosts_and_keeps_no_player_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
