/* Authored entities in a session: what they cost, their tombstones, their lifetimes and avatars. */
#include "realm.h"

#include <stdio.h>

static baton_entity in_first_level(const char *key) {
    return baton_authored_id(NULL, key);
}

static baton_entity author_wall(realm *land, size_t number) {
    char key[16];
    (void)snprintf(key, sizeof key, "wall%zu", number);
    baton_entity wall = realm_author(land, NULL, key, UNIT, 0);
    put_at(land, wall, 1000 + (double)number);
    put_int(land, wall, HEALTH, 100);
    put_int(land, wall, TRAP, 3);
    return wall;
}

/* All that the host sends to the next member, which is an heir, until that is in order. */
static uint64_t cost_of_join(size_t walls) {
    realm land = realm_empty((network){1, 50, 0});
    for (size_t i = 0; i < walls; i++) author_wall(&land, i);
    realm_set_levels(&land);
    land.all->market.still = true;
    fair_fill(land.all, 2);
    const peer *heir = heir_of(land.all, 0);
    assert_int_equal(baton_count(world_of(heir), land.types[UNIT]), walls);
    uint64_t bytes = counters_of(host_of(land.all)).bytes_sent;
    fair_close(land.all);
    return bytes;
}

TEST(a_level_costs_a_view_and_a_mirror_nothing) {
    assert_in_range(cost_of_join(1000), 0, cost_of_join(1) + 200);
}

static void assert_worn(const realm *land, const peer *viewer) {
    assert_false(has(viewer, in_first_level("wall0")));
    assert_int_equal(seen_by(land, viewer, in_first_level("wall1"), HEALTH), 0);
    assert_int_equal(seen_by(land, viewer, in_first_level("wall2"), HEALTH), 100);
    assert_int_equal(baton_count(world_of(viewer), land->types[UNIT]), 3);
}

TEST(differences_and_tombstones_reach_far_and_late_players_and_the_next_host) {
    realm land = realm_empty(rough(2));
    party *all = land.all;
    for (size_t i = 0; i < 4; i++) author_wall(&land, i);
    realm_set_levels(&land);
    all->rules.interest_radius = 25;
    fair_fill(all, 4);
    assert_ok(baton_despawn(hosts_world(&land), in_first_level("wall0")));
    put_int(&land, in_first_level("wall1"), HEALTH, 0);
    put_int(&land, in_first_level("wall3"), TRAP, 4);
    const peer *late = latecomer(all);
    assert_views_agree(all);
    for_each_live(each, all) assert_worn(&land, each);
    assert_null(entity_note(late, BATON_EVENT_SPAWNED, in_first_level("wall0")));
    assert_int_equal(seen_by(&land, late, in_first_level("wall2"), TRAP), UNREADABLE);

    clear_diaries(all);
    const peer *successor = lose_host(all);
    latecomer(all);
    assert_views_agree(all);
    for_each_live(each, all) assert_worn(&land, each);
    assert_null(entity_note(late, BATON_EVENT_SPAWNED, in_first_level("wall0")));
    assert_null(entity_note(late, BATON_EVENT_DESPAWNED, in_first_level("wall2")));
    assert_int_equal(seen_by(&land, successor, in_first_level("wall2"), TRAP), 3);
    assert_int_equal(seen_by(&land, successor, in_first_level("wall3"), TRAP), 4);
    fair_close(all);
}

TEST(what_a_lost_host_did_but_never_passed_on_returns_to_the_level) {
    realm land = realm_empty((network){3, 50, 0});
    party *all = land.all;
    baton_entity felled = author_wall(&land, 0);
    baton_entity dented = author_wall(&land, 1);
    realm_set_levels(&land);
    fair_fill(all, 4);
    const peer *viewer = commoner_of(all);
    baton_conditions dead = {.size = sizeof dead, .loss = 1};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(baton_sim_set_conditions(all->sim, host_of(all)->machine,
                                           heir_of(all, i)->machine, &dead));
    }
    assert_ok(baton_despawn(hosts_world(&land), felled));
    put_int(&land, dented, HEALTH, 1);
    run_until(all, !has(viewer, felled) && seen_by(&land, viewer, dented, HEALTH) == 1, 300);
    lose_host(all);
    assert_int_equal(seen_by(&land, viewer, felled, HEALTH), 100);
    assert_int_equal(seen_by(&land, viewer, dented, HEALTH), 100);
    fair_close(all);
}

static void travel(const realm *land, const char *scene) {
    clear_diaries(land->all);
    assert_ok(baton_travel(host_of(land->all)->session, scene));
    run_for_ms(land->all, 1000);
    assert_views_agree(land->all);
}

TEST(a_level_comes_afresh_with_its_scene_but_for_what_outlives_that) {
    realm land = realm_empty(rough(4));
    party *all = land.all;
    baton_entity door = realm_author(&land, "cave", "door", UNIT, 0);
    baton_entity bat = realm_author(&land, "cave", "bat", UNIT, 0);
    baton_entity chest = realm_author(&land, "cave", "chest", CHEST, 0);
    baton_entity stolen = realm_author(&land, "cave", "stolen", CHEST, 0);
    put_int(&land, chest, HEALTH, 9);
    realm_set_levels(&land);
    fair_fill(all, 4);
    const peer *viewer = commoner_of(all);
    assert_false(has(viewer, door));

    travel(&land, "cave");
    assert_ok(baton_despawn(hosts_world(&land), bat));
    assert_ok(baton_despawn(hosts_world(&land), stolen));
    assert_ok(baton_set_pin(hosts_world(&land), door, player_of(viewer), BATON_PIN_WITHHELD));
    put_int(&land, chest, HEALTH, 1);
    put_int(&land, chest, TRAP, 1);
    travel(&land, "wood");
    for_each_live(each, all) assert_true(!has(each, door) && has(each, chest));

    const peer *successor = lose_host(all);
    for (int visit = 0; visit < 2; visit++) {
        travel(&land, "cave");
        for_each_live(each, all) {
            assert_true(has(each, door) && has(each, bat) && !has(each, stolen));
            assert_int_equal(seen_by(&land, each, chest, HEALTH), 9);
            const note *scene = last_note(each, BATON_EVENT_SCENE);
            const note *went = entity_note(each, BATON_EVENT_DESPAWNED, door);
            assert_true(visit ? went && went < scene : !went);
            assert_true(entity_note(each, BATON_EVENT_SPAWNED, door) > scene);
        }
    }
    assert_int_equal(seen_by(&land, successor, chest, TRAP), 1);
    fair_close(all);
}

/* Walls `first` to `end`, of which `changed` have more health. */
static void author_cave(realm *land, int first, int end, int changed) {
    for (int i = first; i < end; i++) {
        char key[16];
        (void)snprintf(key, sizeof key, "wall%d", i);
        put_int(land, realm_author(land, "cave", key, UNIT, 0), HEALTH, i >= 200 - changed);
    }
}

TEST(a_joiner_whose_level_differs_is_refused_by_its_name_and_key) {
    static const struct {
        int first, end, changed;
        const char *reason;
    } builds[] = {
        {0, 200, 0, "level \"attic\" is declared by the joiner, but not by the host"},
        {0, 200, 1, "level \"cave\" has another \"wall199\" for the host than for the joiner"},
        {0, 200, 9, "level \"cave\" has another \"wall19"},
        {1, 201, 0, "level \"cave\" has \"wall0\" for the host, but not for the joiner"},
        {0, 201, 0, "level \"cave\" has 200 entities for the host, but 201 for the joiner"},
        {0, 200, 200, "level \"cave\" has other keys or values for the host than for the joiner"}};
    realm land = realm_empty(rough(5));
    author_cave(&land, 0, 200, 0);
    realm_set_levels(&land);
    fair_fill(land.all, 1);
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        author_cave(&land, builds[i].first, builds[i].end, builds[i].changed);
        if (i == 0) realm_author(&land, "attic", "bat", UNIT, 0);
        realm_set_levels(&land);
        peer *other = fair_add(land.all, BATON_MEMBER_PLAYER);
        join(other, host_of(land.all));
        run_until(land.all, other->over, 3000);
        assert_contains(other->last_reason, builds[i].reason);
    }
    fair_close(land.all);
}

static realm realm_with_avatars(uint64_t seed) {
    realm land = realm_empty(rough(seed));
    realm_author(&land, NULL, "zed", TURRET, 1);
    realm_author(&land, NULL, "amy", TURRET, 2);
    realm_author(&land, NULL, "bob", TURRET, 3);
    realm_set_levels(&land);
    return land;
}

static void assert_owners(const realm *land, const peer *zed, const peer *amy, const peer *bob) {
    static const char *const keys[] = {"zed", "amy", "bob"};
    const peer *owners[] = {zed, amy, bob};
    run_for_ms(land->all, 600);
    assert_views_agree(land->all);
    for_each_live(each, land->all) {
        for (size_t i = 0; i < 3; i++) {
            assert_true(has(each, in_first_level(keys[i])));
            assert_int_equal(baton_owner_of(world_of(each), in_first_level(keys[i])),
                             owners[i] ? player_of(owners[i]) : 0);
        }
    }
}

TEST(avatars_go_to_players_in_order_and_come_free_when_they_leave) {
    realm land = realm_with_avatars(6);
    party *all = land.all;
    peer *at = all->peers;
    fair_fill(all, 4);
    assert_owners(&land, &at[0], &at[1], &at[2]);
    lose_host(all);
    assert_owners(&land, &at[3], &at[1], &at[2]);
    leave(&at[3]);
    assert_owners(&land, NULL, &at[1], &at[2]);
    travel(&land, "");
    assert_owners(&land, &at[1], &at[2], NULL);
    fair_close(all);
}

TEST(a_dedicated_host_is_kept_no_avatar) {
    realm land = realm_with_avatars(7);
    host(fair_add(land.all, BATON_MEMBER_SERVER));
    run_for_ms(land.all, 100);
    assert_owners(&land, latecomer(land.all), NULL, NULL);
    fair_close(land.all);
}

static bool choose_bob(peer *self, const baton_event *event) {
    if (event->kind == BATON_EVENT_CREATED) {
        assert_ok(baton_set_owner(world_of(self), in_first_level("bob"), player_of(self)));
    }
    return false;
}

TEST(an_owner_that_the_game_chose_stands) {
    realm land = realm_with_avatars(8);
    fair_play(land.all, choose_bob);
    fair_fill(land.all, 2);
    assert_owners(&land, &land.all->peers[1], NULL, &land.all->peers[0]);
    fair_close(land.all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_costs_a_view_and_a_mirror_nothing),
        cmocka_unit_test(differences_and_tombstones_reach_far_and_late_players_and_the_next_host),
        cmocka_unit_test(what_a_lost_host_did_but_never_passed_on_returns_to_the_level),
        cmocka_unit_test(a_level_comes_afresh_with_its_scene_but_for_what_outlives_that),
        cmocka_unit_test(a_joiner_whose_level_differs_is_refused_by_its_name_and_key),
        cmocka_unit_test(avatars_go_to_players_in_order_and_come_free_when_they_leave),
        cmocka_unit_test(a_dedicated_host_is_kept_no_avatar),
        cmocka_unit_test(an_owner_that_the_game_chose_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
