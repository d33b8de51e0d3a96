/* Pins, groups and parents, as players see them: across a late join and a takeover. */
#include "realm.h"

static realm realm_of(size_t players, uint64_t seed) {
    realm land = realm_empty(rough(seed));
    land.all->rules.interest_radius = 25;
    fair_fill(land.all, players);
    return land;
}

static void pin(const realm *land, baton_entity entity, const peer *viewer, baton_pin how) {
    assert_ok(baton_set_pin(hosts_world(land), entity, player_of(viewer), how));
}

static void enrol(const realm *land, const char *group, const peer *member, bool in) {
    assert_ok(baton_set_in_group(hosts_world(land), group, player_of(member), in));
}

TEST(a_pin_outranks_distance_but_not_ownership_and_outlives_the_host) {
    realm land = realm_of(4, 1);
    const peer *viewer = commoner_of(land.all);
    baton_entity own = realm_spawn(&land, UNIT, player_of(viewer), 0);
    baton_entity near = realm_spawn(&land, UNIT, 0, 10);
    baton_entity far = realm_spawn(&land, UNIT, 0, 900);
    baton_entity beacon = realm_spawn(&land, BEACON, 0, 900);
    assert_views_agree(land.all);
    assert_true(has(viewer, near) && !has(viewer, far));

    pin(&land, far, viewer, BATON_PIN_SHOWN);
    pin(&land, near, viewer, BATON_PIN_WITHHELD);
    pin(&land, own, viewer, BATON_PIN_WITHHELD);
    pin(&land, beacon, viewer, BATON_PIN_WITHHELD);
    for (int host = 0; host < 2; host++) {
        run_for_ms(land.all, 600);
        assert_views_agree(land.all);
        assert_true(has(viewer, far) && has(viewer, own) && has(viewer, beacon));
        assert_false(has(viewer, near));
        assert_int_equal(baton_pin_of(world_of(viewer), far, player_of(viewer)), BATON_PIN_NONE);
        if (host == 0) lose_host(land.all);
    }

    put_int(&land, near, HEALTH, 7);
    pin(&land, near, viewer, BATON_PIN_NONE);
    pin(&land, far, viewer, BATON_PIN_NONE);
    run_until(land.all, has(viewer, near) && !has(viewer, far), 1000);
    assert_int_equal(seen_by(&land, viewer, near, HEALTH), 7);
    fair_close(land.all);
}

TEST(a_group_has_its_entities_and_fields_only_while_it_lasts) {
    realm land = realm_of(4, 2);
    const peer *viewer = commoner_of(land.all);
    realm_spawn(&land, UNIT, player_of(viewer), 0);
    baton_entity scout = realm_spawn(&land, UNIT, 0, 10);
    baton_entity ping = realm_spawn(&land, PING, 0, 10);
    put_text(&land, scout, SQUAD, "red");
    put_text(&land, ping, SQUAD, "red");
    put_int(&land, scout, ORDERS, 5);
    enrol(&land, "blue", viewer, true);
    assert_views_agree(land.all);
    assert_true(has(viewer, scout) && !has(viewer, ping));
    assert_int_equal(seen_by(&land, viewer, scout, ORDERS), UNREADABLE);

    clear_diaries(land.all);
    enrol(&land, "red", viewer, true);
    run_until(land.all, baton_is_in_group(world_of(viewer), "red", player_of(viewer)), 1000);
    assert_int_equal(seen_by(&land, viewer, scout, ORDERS), 5);
    run_until(land.all, has(viewer, ping), 1000);

    const peer *late = latecomer(land.all);
    assert_false(baton_is_in_group(world_of(late), "red", player_of(viewer)));
    lose_host(land.all);
    put_int(&land, scout, ORDERS, 6);
    run_until(land.all, seen_by(&land, viewer, scout, ORDERS) == 6, 1000);

    enrol(&land, "red", viewer, false);
    put_int(&land, scout, ORDERS, 7);
    run_until(land.all, !baton_is_in_group(world_of(viewer), "red", player_of(viewer)), 1000);
    assert_int_equal(seen_by(&land, viewer, scout, ORDERS), UNREADABLE);
    assert_false(has(viewer, ping));

    put_text(&land, scout, SQUAD, "blue");
    run_until(land.all, seen_by(&land, viewer, scout, ORDERS) == 7, 1000);
    put_text(&land, scout, SQUAD, "green");
    run_until(land.all, seen_by(&land, viewer, scout, ORDERS) == UNREADABLE, 1000);
    assert_null(entity_note(viewer, BATON_EVENT_DESPAWNED, scout));
    assert_views_agree(land.all);
    fair_close(land.all);
}

static double x_in_world(const peer *viewer, baton_entity entity) {
    baton_pose pose;
    assert_ok(baton_get_pose(world_of(viewer), entity, &pose));
    return pose.position.x;
}

TEST(children_follow_their_parent_and_a_rider_sees_from_where_it_is_carried) {
    realm land = realm_of(4, 3);
    const peer *viewer = commoner_of(land.all);
    baton_entity horse = realm_spawn(&land, UNIT, 0, 500);
    baton_entity rider = realm_spawn(&land, RIDER, player_of(viewer), 501);
    baton_entity tank = realm_spawn(&land, UNIT, 0, 900);
    baton_entity turret = realm_spawn(&land, TURRET, 0, 2);
    put_link(&land, turret, tank);
    assert_ok(baton_set_parent(hosts_world(&land), rider, horse));
    assert_views_agree(land.all);
    assert_true(has(viewer, horse) && !has(viewer, tank) && !has(viewer, turret));

    run_for_ms(land.all, 500);
    lose_host(land.all);
    put_at(&land, horse, 890);
    run_until(land.all, has(viewer, tank), 1000);
    assert_true(x_in_world(viewer, rider) == 891 && x_in_world(viewer, turret) == 902);

    pin(&land, tank, viewer, BATON_PIN_WITHHELD);
    run_until(land.all, !has(viewer, tank), 1000);
    assert_false(has(viewer, turret));

    assert_ok(baton_despawn(hosts_world(&land), horse));
    run_until(land.all, !has(viewer, horse), 1000);
    assert_views_agree(land.all);
    assert_true(x_in_world(viewer, rider) == 891);
    fair_close(land.all);
}

TEST(a_child_changes_as_its_viewer_leaps) {
    realm land = realm_of(4, 6);
    const peer *viewer = commoner_of(land.all);
    baton_entity own = realm_spawn(&land, UNIT, player_of(viewer), 0);
    baton_entity turret = realm_spawn(&land, TURRET, 0, 0);
    put_link(&land, turret, realm_spawn(&land, UNIT, 0, 5));
    run_for_ms(land.all, 600);
    put_at(&land, own, 10);
    put_int(&land, turret, HEALTH, 3);
    run_until(land.all, seen_by(&land, viewer, turret, HEALTH) == 3, 1000);
    fair_close(land.all);
}

TEST(an_entity_leaves_a_group_as_its_viewer_does) {
    realm land = realm_empty(rough(7));
    fair_fill(land.all, 4);
    const peer *viewer = commoner_of(land.all);
    baton_entity pings[] = {realm_spawn(&land, PING, 0, 0), realm_spawn(&land, PING, 0, 0)};
    for (size_t i = 0; i < 2; i++) put_text(&land, pings[i], SQUAD, "red");
    enrol(&land, "red", viewer, true);
    run_for_ms(land.all, 600);
    assert_true(has(viewer, pings[0]) && has(viewer, pings[1]));
    enrol(&land, "red", viewer, false);
    assert_ok(baton_despawn(hosts_world(&land), pings[0]));
    put_text(&land, pings[1], SQUAD, "blue");
    run_until(land.all, !has(viewer, pings[0]) && !has(viewer, pings[1]), 1000);
    fair_close(land.all);
}

/* Each coming and going of a unit, in order. */
static size_t list_events(const realm *land, const peer *self, int64_t events[64]) {
    size_t count = 0;
    for (const note *each = NULL; (each = next_note(self, each));) {
        if (each->event.type != land->types[UNIT]) continue;
        assert_true(count < 64);
        int64_t id = (int64_t)each->event.entity;
        events[count++] = each->event.kind == BATON_EVENT_SPAWNED ? id : -id;
    }
    return count;
}

TEST(the_host_and_each_client_get_the_same_events_once_each) {
    realm land = realm_empty(rough(5));
    realm_author(&land, NULL, "door", UNIT, 0);
    realm_set_levels(&land);
    fair_fill(land.all, 4);
    baton_entity parent = realm_spawn(&land, UNIT, 0, 0);
    run_for_ms(land.all, 400);
    baton_entity child = realm_spawn(&land, UNIT, 0, 0);
    assert_ok(baton_begin_writes(hosts_world(&land)));
    realm_spawn(&land, UNIT, 0, 0);
    assert_ok(baton_despawn(hosts_world(&land), parent));
    assert_ok(baton_undo_writes(hosts_world(&land)));
    run_for_ms(land.all, 600);
    lose_host(land.all);
    assert_ok(baton_despawn(hosts_world(&land), child));
    run_for_ms(land.all, 400);
    assert_ok(baton_new_run(host_of(land.all)->session));
    run_for_ms(land.all, 1000);

    int64_t door = (int64_t)baton_authored_id(NULL, "door");
    const int64_t wanted[] = {(int64_t)parent,  (int64_t)child, -(int64_t)child,
                              -(int64_t)parent, -door,          door};
    for_each_live(each, land.all) {
        int64_t events[64];
        assert_int_equal(list_events(&land, each, events), sizeof wanted / sizeof *wanted);
        assert_memory_equal(events, wanted, sizeof wanted);
    }
    fair_close(land.all);
}

enum {
    TREES = 60,
    BRANCHES = 6
};

TEST(a_subtree_arrives_as_one_however_short_the_budget) {
    realm land = realm_empty(rough(4));
    land.all->rules.budget_bytes_per_s = 3000;
    fair_fill(land.all, 4);
    const peer *viewer = commoner_of(land.all);
    for (int tree = 0; tree < TREES; tree++) {
        baton_entity parent = realm_spawn(&land, UNIT, 0, tree);
        for (int branch = 0; branch < BRANCHES; branch++) {
            baton_entity child = realm_spawn(&land, TURRET, 0, branch);
            put_text(&land, child, LABEL, "a long enough label");
            put_link(&land, child, parent);
            if (branch % 2) parent = child;
        }
    }
    size_t partial_views = 0;
    for (size_t roots = 0, steps = 0; roots < TREES; steps++) {
        assert_true(steps < 2000);
        run_for_ms(land.all, 16);
        roots = baton_count(world_of(viewer), land.types[UNIT]);
        assert_int_equal(baton_count(world_of(viewer), land.types[TURRET]), roots * BRANCHES);
        partial_views += roots > 0 && roots < TREES;
    }
    assert_true(partial_views > 10);
    fair_close(land.all);
}

TEST(a_new_host_takes_access_away_at_once_though_the_rest_of_the_view_must_wait) {
    realm land = realm_empty(rough(9));
    party *all = land.all;
    all->rules.budget_bytes_per_s = 3000;
    fair_fill(all, 4);
    const peer *viewer = commoner_of(all);
    for (int i = 0; i < 2000; i++) realm_spawn(&land, UNIT, 0, (i * 7919) % 2000);
    baton_entity ping = realm_spawn(&land, PING, 0, 1e6);
    put_text(&land, ping, SQUAD, "red");
    assert_ok(baton_set_in_group(hosts_world(&land), "red", player_of(viewer), true));
    run_until(all, has(viewer, ping), 30000);
    assert_views_agree(all);

    crash(host_of(all));
    run_until(all, host_of(all), 3000);
    assert_ok(baton_set_in_group(hosts_world(&land), "red", player_of(viewer), false));
    run_until(all, !baton_is_in_group(world_of(viewer), "red", player_of(viewer)), 3000);
    assert_false(has(viewer, ping));
    assert_int_equal(baton_count(world_of(viewer), land.types[UNIT]), 2000);
    baton_view_report report = {.size = sizeof report};
    assert_ok(baton_describe_view(host_of(all)->session, player_of(viewer), &report));
    assert_true(report.waiting > 0);
    fair_close(all);
}

/* Unlike the realm's breeds, they tell everyone which group they are in. */
typedef struct scouts {
    baton_type type;
    baton_field place, squad, orders;
} scouts;

static scouts declare_scouts(party *all) {
    scouts kind;
    baton_schema *schema = all->market.schema;
    baton_type_config type = {sizeof type, "Scout", .send_rate_hz = 1};
    baton_field_config place = {sizeof place, "place", BATON_KIND_VEC2, .position = 1};
    baton_field_config squad = {sizeof squad, "squad", BATON_KIND_STRING, .group = 1};
    baton_field_config orders = {sizeof orders, "orders", BATON_KIND_INT,
                                 .audience = BATON_AUDIENCE_GROUP};
    assert_ok(baton_schema_add_type(schema, &type, &kind.type));
    assert_ok(baton_schema_add_field(schema, kind.type, &place, &kind.place));
    assert_ok(baton_schema_add_field(schema, kind.type, &squad, &kind.squad));
    assert_ok(baton_schema_add_field(schema, kind.type, &orders, &kind.orders));
    return kind;
}

static baton_entity spawn_red_scout(party *all, const scouts *kind) {
    baton_world *world = world_of(host_of(all));
    baton_entity scout = spawn(host_of(all), kind->type, 0);
    assert_ok(baton_set_vec2(world, scout, kind->place, &(baton_vec2){1e6, 0}));
    assert_ok(baton_set_string(world, scout, kind->squad, "red"));
    assert_ok(baton_set_int(world, scout, kind->orders, 5));
    return scout;
}

TEST(a_player_who_joins_a_group_has_no_fields_of_an_entity_that_has_just_left_it) {
    realm land = realm_empty(rough(11));
    party *all = land.all;
    scouts kind = declare_scouts(all);
    fair_fill(all, 4);
    const peer *viewer = commoner_of(all);
    baton_entity scout = spawn_red_scout(all, &kind);
    assert_views_agree(all);

    /* Straight after one update, the next has a second to wait for its type's rate. */
    baton_vec2 seen = {0};
    assert_ok(baton_set_vec2(hosts_world(&land), scout, kind.place, &(baton_vec2){7, 0}));
    run_until(all,
              baton_get_vec2(world_of(viewer), scout, kind.place, &seen) == BATON_OK && seen.x == 7,
              3000);
    run_for_ms(all, 200);
    assert_ok(baton_set_string(hosts_world(&land), scout, kind.squad, "blue"));
    enrol(&land, "red", viewer, true);
    run_until(all, baton_is_in_group(world_of(viewer), "red", player_of(viewer)), 1000);
    int64_t read;
    assert_int_equal(baton_get_int(world_of(viewer), scout, kind.orders, &read),
                     BATON_ERROR_HIDDEN);
    fair_close(all);
}

TEST(a_player_who_joins_a_group_has_no_fields_of_a_newcomer_that_has_just_left_it) {
    realm land = realm_empty(rough(12));
    party *all = land.all;
    scouts kind = declare_scouts(all);
    all->rules.budget_bytes_per_s = 3000;
    fair_fill(all, 4);
    const peer *viewer = commoner_of(all);
    realm_spawn(&land, UNIT, player_of(viewer), 0);
    run_for_ms(all, 1000);
    baton_entity scout = spawn_red_scout(all, &kind);
    run_until(all, has(viewer, scout), 1000);

    /* Before the host knows that it has arrived, it must queue behind nearer arrivals. */
    for (int i = 0; i < 300; i++) realm_spawn(&land, UNIT, 0, i);
    assert_ok(baton_set_string(hosts_world(&land), scout, kind.squad, "blue"));
    enrol(&land, "red", viewer, true);
    run_until(all, baton_is_in_group(world_of(viewer), "red", player_of(viewer)), 1000);
    int64_t read;
    assert_int_equal(baton_get_int(world_of(viewer), scout, kind.orders, &read),
                     BATON_ERROR_HIDDEN);
    fair_close(all);
}

TEST(a_group_that_is_joined_while_cut_off_has_no_fields_until_their_values_come) {
    realm land = realm_empty(rough(10));
    party *all = land.all;
    scouts kind = declare_scouts(all);
    all->rules.budget_bytes_per_s = 3000;
    fair_fill(all, 4);
    peer *viewer = commoner_of(all);
    realm_spawn(&land, UNIT, player_of(viewer), 0);
    for (int i = 0; i < 300; i++) realm_spawn(&land, UNIT, 0, (i * 7919) % 2000);
    baton_entity scout = spawn_red_scout(all, &kind);
    run_until(all, has(viewer, scout), 30000);
    assert_views_agree(all);

    cut_off(viewer);
    run_for_ms(all, 4000);
    enrol(&land, "red", viewer, true);
    baton_sim_heal(all->sim);
    run_until(all, baton_is_in_group(world_of(viewer), "red", player_of(viewer)), 8000);
    int64_t read;
    assert_int_equal(baton_get_int(world_of(viewer), scout, kind.orders, &read),
                     BATON_ERROR_HIDDEN);
    run_until(all, baton_get_int(world_of(viewer), scout, kind.orders, &read) == BATON_OK, 30000);
    assert_int_equal(read, 5);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pin_outranks_distance_but_not_ownership_and_outlives_the_host),
        cmocka_unit_test(a_group_has_its_entities_and_fields_only_while_it_lasts),
        cmocka_unit_test(children_follow_their_parent_and_a_rider_sees_from_where_it_is_carried),
        cmocka_unit_test(a_child_changes_as_its_viewer_leaps),
        cmocka_unit_test(an_entity_leaves_a_group_as_its_viewer_does),
        cmocka_unit_test(the_host_and_each_client_get_the_same_events_once_each),
        cmocka_unit_test(a_subtree_arrives_as_one_however_short_the_budget),
        cmocka_unit_test(
            a_new_host_takes_access_away_at_once_though_the_rest_of_the_view_must_wait),
        cmocka_unit_test(
            a_group_that_is_joined_while_cut_off_has_no_fields_until_their_values_come),
        cmocka_unit_test(
            a_player_who_joins_a_group_has_no_fields_of_an_entity_that_has_just_left_it),
        cmocka_unit_test(
            a_player_who_joins_a_group_has_no_fields_of_a_newcomer_that_has_just_left_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
