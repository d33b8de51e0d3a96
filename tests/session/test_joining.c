/* Coming into a session: what each machine is told, and who is turned away. */
#include "fair.h"

#include <string.h>

static peer *knock(party *all, const peer *at) {
    peer *joiner = fair_add(all, BATON_MEMBER_PLAYER);
    join(joiner, at);
    return joiner;
}

static void assert_refused(peer *joiner, const char *words) {
    run_until(joiner->party, joiner->over, 11000);
    assert_story(joiner, "refused");
    assert_contains(joiner->last_reason, words);
    assert_int_equal(status_of(joiner).phase, BATON_PHASE_OVER);
}

TEST(the_first_host_a_joiner_and_the_others_each_hear_of_it_in_order) {
    party *all = fair_empty(rough(1));
    peer *first = fair_add(all, BATON_MEMBER_PLAYER);
    host(first);
    run_for_ms(all, 50);
    assert_story(first, "created joined in:A");
    assert_ptr_equal(next_note(first, NULL), last_note(first, BATON_EVENT_CREATED));

    peer *second = latecomer(all);
    peer *third = knock(all, first);
    assert_int_equal(status_of(third).phase, BATON_PHASE_JOINING);
    assert_int_equal(player_of(third), 0);
    await_order(all);

    assert_story(first, "created joined in:A in:B in:C");
    assert_story(second, "joined in:A in:B in:C");
    assert_story(third, "joined in:A in:B in:C");
    assert_int_equal(next_note(third, NULL)->event.player, player_of(third));
    assert_true(last_note(third, BATON_EVENT_PLAYER_JOINED) <
                nth_note(third, BATON_EVENT_SPAWNED, 0));
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(baton_player_at(third->session, i), player_of(&all->peers[i]));
    }
    assert_int_equal(baton_player_at(third->session, 3), 0);
    assert_int_equal(status_of(third).session_id, status_of(first).session_id);
    assert_int_equal(status_of(third).host, player_of(first));
    assert_in_range(status_of(third).round_trip_us, 100000, 150000);
    assert_views_agree(all);
    fair_close(all);
}

TEST(a_joiner_plays_by_the_rules_of_the_first_host) {
    party *all = fair_empty(rough(2));
    all->rules.tick_rate_hz = 20;
    fair_fill(all, 1);
    all->rules.tick_rate_hz = 100;
    fair_fill(all, 3);
    lose_host(all);
    for_each_live(each, all) {
        size_t ticks = each->events[BATON_EVENT_TICK];
        run_for_ms(all, 1000);
        assert_in_range(each->events[BATON_EVENT_TICK] - ticks, 18, 22);
        assert_int_equal(status_of(each).tick_rate_hz, 20);
    }
    fair_close(all);
}

static void scatter_stones(party *all, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        baton_entity stone = spawn(host_of(all), wares_of(all)->stone, 0);
        assert_ok(baton_set_int(world_of(host_of(all)), stone, wares_of(all)->stone_weight, i));
    }
}

static void assert_has_stones(const peer *self, int64_t count) {
    const wares *kinds = wares_of(self->party);
    int64_t seen = 0;
    for (baton_entity stone = 0; (stone = baton_next(world_of(self), kinds->stone, stone));) {
        assert_int_equal(read_int(self, stone, kinds->stone_weight), seen++);
    }
    assert_int_equal(seen, count);
}

TEST(a_world_of_fifty_thousand_entities_streams_in_before_the_join_is_done) {
    party *all = fair_of(1, rough(3));
    scatter_stones(all, 50000);
    peer *joiner = knock(all, host_of(all));
    run_until(all, counters_of(joiner).entities_received > 0, 3000);
    assert_in_range(counters_of(joiner).entities_received, 1, 49999);
    assert_story(joiner, "");

    run_until(all, joiner->events[BATON_EVENT_JOINED], 30000);
    assert_has_stones(joiner, 50000);
    assert_true(joiner->events[BATON_EVENT_SPAWNED] > 50000);
    assert_story(&all->peers[0], "in:B");
    assert_purchase(joiner, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(ten_thousand_entities_go_through_a_takeover_without_an_event) {
    party *all = fair_of(1, rough(4));
    scatter_stones(all, 10000);
    fair_fill(all, 4);
    peer *member = commoner_of(all);
    size_t spawns = member->events[BATON_EVENT_SPAWNED];
    lose_host(all);
    assert_views_agree(all);

    for_each_live(each, all) assert_has_stones(each, 10000);
    assert_in_range(member->events[BATON_EVENT_SPAWNED] - spawns, 0, 100);
    assert_in_range(member->longest_pause_us, 1000000, 2000000);
    assert_has_stones(latecomer(all), 10000);
    fair_close(all);
}

/* The same declarations, last first. The field named `widened`, if any, becomes a float. */
static baton_schema *redeclare(const baton_schema *schema, const char *widened) {
    baton_schema *copy;
    assert_ok(baton_schema_create(NULL, &copy));
    for (baton_type type = baton_schema_type_count(schema); type >= 1; type--) {
        baton_type_config described = {.size = sizeof described};
        baton_type twin = type;
        assert_ok(baton_schema_describe_type(schema, type, &described));
        if (type > BATON_TYPE_PLAYER) assert_ok(baton_schema_add_type(copy, &described, &twin));
        for (uint32_t i = baton_schema_field_count(schema, type); i-- > 0;) {
            baton_field_config field = {.size = sizeof field};
            assert_ok(baton_schema_describe_field(schema, baton_schema_field_at(schema, type, i),
                                                  &field));
            if (strcmp(field.name, widened) == 0) {
                field = (baton_field_config){
                    .size = sizeof field, .name = widened, .kind = BATON_KIND_FLOAT};
            }
            assert_ok(baton_schema_add_field(copy, twin, &field, NULL));
        }
    }
    return copy;
}

TEST(a_build_with_a_different_field_is_refused_by_name_by_every_host) {
    party *all = fair_of(3, rough(5));
    baton_schema *other = redeclare(all->market.schema, "weight");
    for (size_t hosts = 0; hosts < 2; hosts++) {
        peer *joiner = fair_add(all, BATON_MEMBER_PLAYER);
        joiner->config.schema = other;
        clear_diaries(all);
        join(joiner, host_of(all));
        assert_refused(joiner, "Stone.weight");
        assert_contains(host_of(all)->log, "Stone.weight");
        assert_story(host_of(all), "");
        assert_int_equal(counters_of(joiner).state_bytes_received, 0);
        lose_host(all);
    }
    baton_schema_destroy(other);
    fair_close(all);
}

/* Runs a session that does not play the market, whose ids it does not share. */
static void run_beside(party *all, baton_session *session, uint64_t ms) {
    for (uint64_t until_ms = now_ms(all) + ms; now_ms(all) < until_ms; run_for_ms(all, 16)) {
        assert_ok(baton_receive(session));
        for (baton_event event; baton_poll(session, &event);) continue;
        assert_ok(baton_send(session));
    }
}

TEST(builds_that_declare_in_different_orders_play_together_and_inherit) {
    party *all = fair_of(1, rough(6));
    baton_schema *reversed = redeclare(all->market.schema, "");
    peer *machine = fair_add(all, BATON_MEMBER_PLAYER);
    baton_session_config config = machine->config;
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_session *session;
    config.schema = reversed;
    assert_ok(baton_sim_open(all->sim, machine->machine, PARTY_PORT, &config.transport));
    baton_sim_address_text(all->sim, all->peers[0].machine, PARTY_PORT, address, sizeof address);
    assert_ok(baton_join(&config, address, &session));
    assert_ok(baton_set_int(world_of(host_of(all)), BATON_SHARED, all->market.score, 12));
    run_beside(all, session, 2500);

    baton_field score;
    int64_t value;
    assert_ok(baton_schema_find_field(reversed, BATON_TYPE_SHARED, "score", &score));
    assert_int_not_equal(score, all->market.score);
    assert_ok(baton_get_int(baton_session_world(session), BATON_SHARED, score, &value));
    assert_int_equal(value, 12);

    assert_ok(baton_hand_over(all->peers[0].session, baton_me(session), NULL));
    run_beside(all, session, 2000);
    assert_ok(baton_set_int(baton_session_world(session), BATON_SHARED, score, value + 1));
    run_beside(all, session, 500);
    assert_int_equal(read_int(&all->peers[0], BATON_SHARED, all->market.score), 13);
    baton_session_destroy(session);
    baton_transport_close(config.transport);
    baton_schema_destroy(reversed);
    fair_close(all);
}

TEST(a_full_session_refuses_a_joiner_until_someone_goes) {
    party *all = fair_empty(rough(7));
    all->rules.max_players = 3;
    fair_fill(all, 3);
    peer *joiner = knock(all, host_of(all));
    assert_refused(joiner, "the session is full: its limit is 3 players");

    join(joiner, lose_host(all));
    await_order(all);
    assert_story(joiner, "joined in:B in:C in:D");
    assert_refused(knock(all, host_of(all)), "the session is full");
    fair_close(all);
}

TEST(a_joiner_with_the_key_of_the_host_is_refused) {
    party *all = fair_of(2, rough(9));
    peer *twin = fair_add(all, BATON_MEMBER_PLAYER);
    twin->config.secret = host_of(all)->secret;
    join(twin, host_of(all));
    assert_refused(twin, "the same key");
    assert_story(host_of(all), "");
    fair_close(all);
}

TEST(a_join_fails_with_the_address_when_nobody_is_there) {
    party *all = fair_empty(rough(10));
    peer *nobody = fair_add(all, BATON_MEMBER_PLAYER);
    peer *joiner = knock(all, nobody);
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(all->sim, nobody->machine, PARTY_PORT, address, sizeof address);
    assert_refused(joiner, address);
    assert_contains(joiner->last_reason, "within 10 s");
    assert_in_range(now_ms(all), 9900, 10100);

    baton_session *session = NULL;
    assert_fails(baton_join(&joiner->config, "", &session), BATON_ERROR_ARGUMENT, "");
    assert_null(session);
    fair_close(all);
}

TEST(a_joiner_may_knock_at_any_member) {
    party *all = fair_of(4, rough(11));
    peer *by_heir = knock(all, heir_of(all, 0));
    peer *by_commoner = knock(all, commoner_of(all));
    await_order(all);
    lose_host(all);
    peer *after_takeover = knock(all, by_commoner);
    await_order(all);

    assert_purchase(by_heir, BATON_OUTCOME_CONFIRMED);
    assert_purchase(after_takeover, BATON_OUTCOME_CONFIRMED);
    assert_int_equal(baton_player_count(after_takeover->session), 6);
    assert_views_agree(all);
    fair_close(all);
}

TEST(offline_play_has_the_same_events_and_can_be_opened_to_others) {
    party *all = fair_empty(rough(12));
    peer *alone = fair_add(all, BATON_MEMBER_PLAYER);
    peer *elsewhere = fair_add(all, BATON_MEMBER_PLAYER);
    host(alone);
    baton_session_destroy(alone->session);
    /* Another machine's clock has another origin. */
    baton_session_config config = alone->config;
    assert_ok(baton_sim_open(all->sim, elsewhere->machine, 0, &config.transport));
    assert_ok(baton_play_offline(&config, &alone->session));
    run_for_ms(all, 1000);

    assert_story(alone, "created joined in:A");
    assert_int_equal(status_of(alone).phase, BATON_PHASE_OFFLINE);
    assert_true(baton_is_host(alone->session));
    size_t order = assert_purchase(alone, BATON_OUTCOME_CONFIRMED);
    assert_int_equal(counters_of(alone).datagrams_sent, 0);

    assert_ok(baton_go_online(alone->session, alone->transport));
    baton_transport_close(config.transport);
    assert_fails(baton_go_online(alone->session, alone->transport), BATON_ERROR_STATE, "offline");
    uint64_t tick = baton_tick(alone->session);
    run_for_ms(all, 1000);
    assert_in_range(baton_tick(alone->session) - tick, 58, 62);

    join(elsewhere, alone);
    latecomer(all);
    assert_int_equal(times_run(&all->market, lose_host(all)->session, order), 1);
    fair_close(all);
}

TEST(a_dedicated_server_has_no_player_and_its_players_no_say) {
    party *all = fair_empty(rough(13));
    peer *server = fair_add(all, BATON_MEMBER_SERVER);
    host(server);
    peer *player = latecomer(all);
    latecomer(all);

    assert_story(server, "created in:B in:C");
    assert_story(player, "joined in:B in:C");
    assert_int_equal(player_of(server), 0);
    assert_int_equal(status_of(player).host, 0);
    assert_int_equal(status_of(player).heir_count, 0);
    assert_purchase(player, BATON_OUTCOME_CONFIRMED);
    assert_purchase(server, BATON_OUTCOME_CONFIRMED);
    assert_int_equal(last_note(server, BATON_EVENT_REQUEST)->event.player, 0);

    leave(server);
    run_until(all, player->over, 1000);
    assert_story(player, "joined in:B in:C ended");
    assert_contains(player->last_reason, "the server was stopped");
    fair_close(all);
}

TEST(a_guest_plays_but_never_votes_or_inherits) {
    party *all = fair_of(1, rough(14));
    peer *guest = fair_add(all, BATON_MEMBER_GUEST);
    join(guest, host_of(all));
    await_order(all);
    assert_ok(baton_allow_heir(host_of(all)->session, player_of(guest), true));
    run_for_ms(all, 1500);
    assert_int_equal(status_of(guest).heir_count, 0);
    assert_fails(baton_hand_over(host_of(all)->session, player_of(guest), NULL), BATON_ERROR_STATE,
                 "may not be an heir");

    fair_fill(all, 4);
    assert_int_equal(status_of(guest).voters, 3);
    assert_ptr_not_equal(lose_host(all), guest);
    assert_purchase(guest, BATON_OUTCOME_CONFIRMED);
    baton_player_info info = {.size = sizeof info};
    assert_ok(baton_describe_player(host_of(all)->session, player_of(guest), &info));
    assert_int_equal(info.kind, BATON_MEMBER_GUEST);
    fair_close(all);
}

TEST(a_joiner_waits_at_its_gates_and_no_one_hears_of_it) {
    party *all = fair_of(2, rough(15));
    peer *leader = host_of(all);
    peer *joiner = knock(all, leader);
    assert_ok(baton_add_gate(joiner->session, "chunks"));
    assert_ok(baton_add_gate(joiner->session, "raft"));
    run_for_ms(all, 3000);
    assert_story(joiner, "arrived");
    assert_contains(joiner->log, "waits at gate \"chunks\"");
    assert_true(joiner->events[BATON_EVENT_SPAWNED] > 0 && joiner->events[BATON_EVENT_TICK] > 0);

    baton_player unready =
        baton_next(world_of(leader), BATON_TYPE_PLAYER, player_of(all->peers + 1));
    baton_entity tool = spawn(leader, wares_of(all)->tool, 0);
    assert_fails(baton_spawn(world_of(leader), wares_of(all)->boat, unready, NULL),
                 BATON_ERROR_STALE, "still joining");
    assert_fails(baton_set_owner(world_of(leader), tool, unready), BATON_ERROR_STALE,
                 "still joining");
    assert_fails(baton_add_gate(joiner->session, "late"), BATON_ERROR_STATE, "too late");
    assert_fails(baton_pass_gate(joiner->session, "moat"), BATON_ERROR_NOT_FOUND, "\"moat\"");
    assert_ok(baton_pass_gate(joiner->session, "chunks"));
    run_for_ms(all, 1000);
    assert_story(leader, "");

    assert_ok(baton_pass_gate(joiner->session, "raft"));
    await_order(all);
    assert_story(joiner, "arrived joined in:A in:B in:C");
    assert_int_equal(player_of(joiner), unready);
    assert_ok(baton_set_owner(world_of(leader), tool, unready));
    fair_close(all);
}

TEST(a_gate_that_is_never_passed_gives_way_at_the_limit) {
    party *all = fair_of(1, rough(16));
    peer *joiner = knock(all, host_of(all));
    for (char name[] = "a"; name[0] < 'a' + BATON_MAX_GATES; name[0]++) {
        assert_ok(baton_add_gate(joiner->session, name));
    }
    assert_fails(baton_add_gate(joiner->session, "z"), BATON_ERROR_LIMIT, "limit of 16");
    run_until(all, joiner->events[BATON_EVENT_JOINED], 18000);

    assert_in_range(last_note(joiner, BATON_EVENT_JOINED)->at_ms -
                        last_note(joiner, BATON_EVENT_ARRIVED)->at_ms,
                    15000, 15500);
    assert_contains(joiner->log, "gate \"a\" was not passed within 15 s");
    fair_close(all);
}

TEST(a_joiner_at_its_gates_follows_a_takeover) {
    party *all = fair_of(3, rough(17));
    peer *joiner = knock(all, host_of(all));
    assert_ok(baton_add_gate(joiner->session, "chunks"));
    run_until(all, joiner->events[BATON_EVENT_ARRIVED], 3000);
    crash(host_of(all));
    run_for_ms(all, 4000);
    assert_int_equal(baton_player_count(host_of(all)->session), 2);

    assert_ok(baton_pass_gate(joiner->session, "chunks"));
    await_order(all);
    assert_int_equal(joiner->events[BATON_EVENT_JOINED], 1);
    assert_views_agree(all);
    fair_close(all);
}

TEST(a_newcomer_during_or_after_a_takeover_joins_the_new_host) {
    for (uint64_t delay_ms = 0; delay_ms <= 1800; delay_ms += 300) {
        party *all = fair_of(3, rough(delay_ms));
        peer *member = heir_of(all, delay_ms / 300 % 2);
        crash(host_of(all));
        run_for_ms(all, delay_ms);
        peer *joiner = knock(all, member);
        await_order(all);
        assert_story(joiner, "joined in:B in:C in:D");
        assert_views_agree(all);
        fair_close(all);
    }
}

/* A joiner that the host had not answered yet knows of no one else, and can only be refused. */
TEST(a_host_that_dies_during_a_join_leaves_the_joiner_in_or_cleanly_out) {
    size_t refusals = 0;
    for (uint64_t delay_ms = 200; delay_ms <= 900; delay_ms += 70) {
        party *all = fair_empty(rough(delay_ms));
        host(fair_add(all, BATON_MEMBER_PLAYER));
        for (size_t i = 0; i < 2; i++) knock(all, host_of(all));
        fair_fill(all, 3);
        peer *joiner = knock(all, host_of(all));
        run_for_ms(all, delay_ms);
        bool answered = status_of(joiner).session_id != 0;
        crash(host_of(all));
        run_until(all, is_in_order(all), 12000);

        if (joiner->over) {
            assert_false(answered);
            assert_story(joiner, "refused");
            refusals++;
        } else {
            assert_purchase(joiner, BATON_OUTCOME_CONFIRMED);
        }
        assert_int_equal(baton_count(world_of(host_of(all)), all->market.avatar), 3 - joiner->over);
        assert_views_agree(all);
        fair_close(all);
    }
    assert_in_range(refusals, 1, 6);
}

TEST(a_host_that_drops_and_hosts_again_at_once_starts_another_session) {
    party *all = fair_of(3, rough(18));
    peer *old = host_of(all);
    peer *heir = heir_of(all, 0);
    uint64_t session_id = status_of(old).session_id;
    crash(old);
    host(old);
    run_for_ms(all, 6000);

    assert_int_not_equal(status_of(old).session_id, session_id);
    assert_story(old, "created joined in:A");
    for (const peer *each = all->peers + 1; each < all->peers + 3; each++) {
        assert_story(each, "hold host:$ left:$ resume", heir, old);
        assert_int_equal(status_of(each).session_id, session_id);
    }
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_host_a_joiner_and_the_others_each_hear_of_it_in_order),
        cmocka_unit_test(a_joiner_plays_by_the_rules_of_the_first_host),
        cmocka_unit_test(a_world_of_fifty_thousand_entities_streams_in_before_the_join_is_done),
        cmocka_unit_test(ten_thousand_entities_go_through_a_takeover_without_an_event),
        cmocka_unit_test(a_build_with_a_different_field_is_refused_by_name_by_every_host),
        cmocka_unit_test(builds_that_declare_in_different_orders_play_together_and_inherit),
        cmocka_unit_test(a_full_session_refuses_a_joiner_until_someone_goes),
        cmocka_unit_test(a_joiner_with_the_key_of_the_host_is_refused),
        cmocka_unit_test(a_join_fails_with_the_address_when_nobody_is_there),
        cmocka_unit_test(a_joiner_may_knock_at_any_member),
        cmocka_unit_test(offline_play_has_the_same_events_and_can_be_opened_to_others),
        cmocka_unit_test(a_dedicated_server_has_no_player_and_its_players_no_say),
        cmocka_unit_test(a_guest_plays_but_never_votes_or_inherits),
        cmocka_unit_test(a_joiner_waits_at_its_gates_and_no_one_hears_of_it),
        cmocka_unit_test(a_gate_that_is_never_passed_gives_way_at_the_limit),
        cmocka_unit_test(a_joiner_at_its_gates_follows_a_takeover),
        cmocka_unit_test(a_newcomer_during_or_after_a_takeover_joins_the_new_host),
        cmocka_unit_test(a_host_that_dies_during_a_join_leaves_the_joiner_in_or_cleanly_out),
        cmocka_unit_test(a_host_that_drops_and_hosts_again_at_once_starts_another_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
