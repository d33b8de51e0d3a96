/* A world in a session: audiences, writers, groups, notices, lifetimes and takeovers. */
#include "game.h"

#include "world/receiving.h"

static baton_result read_int(const game *play, baton_entity entity, int field) {
    int64_t value;
    return baton_get_int(play->world, entity, play->field[field], &value);
}

static void assert_notice(game *play, baton_entity entity, bool spawned) {
    bt_notice notice;
    assert_true(bt_world_take_notice(play->world, &notice));
    assert_true(notice.entity == entity && notice.type == play->crate && notice.spawned == spawned);
}

TEST(a_viewer_reads_only_its_audience_and_keeps_no_more) {
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    baton_player owner = baton_owner_of(play.world, crate);
    uint64_t for_owner = baton_world_audience_checksum(play.world, owner);
    uint64_t for_others = baton_world_audience_checksum(play.world, 0);
    assert_int_not_equal(for_owner, for_others);

    bt_world_become_viewer(play.world, owner);
    assert_int_equal(int_of(&play, crate, CODE), CODE);
    assert_fails(read_int(&play, crate, ORDERS), BATON_ERROR_HIDDEN, "entity's group only");
    assert_fails(read_int(&play, crate, LOOT), BATON_ERROR_HIDDEN, "for the host only");
    assert_true(float_of(&play, crate, HEAT) == 0.07 && float_of(&play, crate, GAZE) == 1.1);
    assert_int_equal(baton_world_audience_checksum(play.world, owner), for_owner);

    bt_world_become_viewer(play.world, baton_next(play.world, BATON_TYPE_PLAYER, owner));
    assert_fails(read_int(&play, crate, CODE), BATON_ERROR_HIDDEN, "entity's owner only");
    assert_true(float_of(&play, crate, GAZE) == 1);
    assert_int_equal(baton_world_audience_checksum(play.world, 0), for_others);

    bt_world_become_host(play.world, 0, 1);
    for (int field = CODE; field <= LOOT; field++) assert_int_equal(int_of(&play, crate, field), 0);
    game_end(&play);
}

TEST(losing_an_entity_loses_its_secrets) {
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    baton_player owner = baton_owner_of(play.world, crate);
    bt_world_become_viewer(play.world, owner);
    assert_ok(bt_row_set_owner(play.world, bt_world_row(play.world, crate), 0));
    assert_fails(read_int(&play, crate, CODE), BATON_ERROR_HIDDEN, "owner");
    assert_true(float_of(&play, crate, GAZE) == 1);
    assert_ok(bt_row_set_owner(play.world, bt_world_row(play.world, crate), owner));
    assert_int_equal(int_of(&play, crate, CODE), 0);
    game_end(&play);
}

TEST(a_viewer_writes_only_what_is_its_own_and_each_refusal_is_logged_once) {
    game play;
    game_start(&play, 0);
    baton_world *world = play.world;
    baton_player me = add_player(&play);
    baton_entity mine = add_crate(&play, me);
    baton_entity loose = add_crate(&play, 0);
    bt_world_become_viewer(world, me);
    assert_ok(baton_set_float(world, mine, play.field[GAZE], 2));
    for (int i = 0; i < 3; i++) {
        assert_fails(baton_set_float(world, loose, play.field[GAZE], 2), BATON_ERROR_DENIED,
                     "by its owner");
        assert_fails(baton_clear(world, mine, play.field[PATH]), BATON_ERROR_DENIED, "by the host");
    }
    assert_int_equal(play.log_lines, 2);
    assert_contains(play.last_line, "crate.path");
    assert_fails(baton_spawn(world, play.crate, 0, NULL), BATON_ERROR_DENIED,
                 "only the host may spawn");
    assert_fails(baton_despawn(world, mine), BATON_ERROR_DENIED, "despawn");
    assert_fails(baton_set_owner(world, mine, 0), BATON_ERROR_DENIED, "owner");
    assert_fails(baton_begin_writes(world), BATON_ERROR_DENIED, "group");
    assert_fails(baton_world_decode(world, "", 0), BATON_ERROR_STATE, "session's world");
    bt_world_become_viewer(world, 0);
    assert_fails(baton_set_float(world, loose, play.field[GAZE], 2), BATON_ERROR_DENIED,
                 "by its owner");
    game_end(&play);
}

TEST(the_host_writes_an_owners_field_only_at_the_spawn_or_with_no_other_owner) {
    game play;
    game_start(&play, 0);
    baton_player me = add_player(&play);
    bt_world_become_host(play.world, me, 1);
    baton_entity crate = add_crate(&play, add_player(&play));
    assert_ok(baton_set_float(play.world, crate, play.field[GAZE], 1));
    bt_world_end_tick(play.world);
    assert_fails(baton_set_float(play.world, crate, play.field[GAZE], 2), BATON_ERROR_DENIED,
                 "by its owner");
    assert_ok(baton_set_owner(play.world, crate, 0));
    assert_ok(baton_set_float(play.world, crate, play.field[GAZE], 3));
    assert_ok(baton_set_owner(play.world, crate, me));
    assert_ok(baton_set_float(play.world, crate, play.field[GAZE], 4));
    game_end(&play);
}

TEST(a_handlers_group_lies_beneath_the_games) {
    game play;
    game_start(&play, 0);
    baton_world *world = play.world;
    assert_fails(baton_keep_writes(world), BATON_ERROR_STATE, "no group");
    for (int i = 0; i < BATON_MAX_WRITES_DEPTH; i++) assert_ok(baton_begin_writes(world));
    assert_ok(baton_set_int(world, BATON_SHARED, play.field[MONEY], 1));

    bt_world_begin_handler(world);
    assert_fails(baton_undo_writes(world), BATON_ERROR_STATE, "no group");
    for (int i = 0; i < BATON_MAX_WRITES_DEPTH; i++) assert_ok(baton_begin_writes(world));
    assert_fails(baton_begin_writes(world), BATON_ERROR_LIMIT, "8 groups");
    assert_ok(baton_set_int(world, BATON_SHARED, play.field[MONEY], 2));
    bt_world_end_handler(world, false);
    assert_int_equal(int_of(&play, BATON_SHARED, MONEY), 1);

    bt_world_end_tick(world);
    assert_fails(baton_undo_writes(world), BATON_ERROR_STATE, "no group");
    assert_int_equal(int_of(&play, BATON_SHARED, MONEY), 1);
    game_end(&play);
}

TEST(a_despawned_entity_is_readable_during_each_of_its_notices) {
    game play;
    game_start(&play, WITH_ROSTER);
    bt_world_keep_notices(play.world);
    assert_ok(bt_world_spawn(play.world, play.roster, 0, NULL));
    baton_player owner = add_player(&play);
    baton_entity crate = add_crate(&play, owner);
    assert_ok(baton_set_int(play.world, crate, play.field[SCORE], 8));
    assert_ok(baton_despawn(play.world, crate));
    baton_entity next = add_crate(&play, 0);
    assert_int_equal(bt_world_notice_count(play.world), 3);
    for (int i = 0; i < 2; i++) {
        assert_fails(read_int(&play, crate, SCORE), BATON_ERROR_STALE, "gone");
        assert_notice(&play, crate, i == 0);
        assert_int_equal(int_of(&play, crate, SCORE), 8);
        assert_int_equal(baton_owner_of(play.world, crate), owner);
        assert_false(baton_exists(play.world, crate));
        assert_fails(baton_set_int(play.world, crate, play.field[SCORE], 1), BATON_ERROR_STALE,
                     "gone");
        bt_world_end_notice(play.world);
    }
    assert_notice(&play, next, true);
    game_end(&play);
}

/* A type for each lifetime, and a shared int for each, both by the lifetime's number. */
static baton_world *world_of_lifetimes(baton_type *types, baton_field *fields, baton_type *own) {
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    assert_ok(bt_schema_add_own_type(schema, "a.own", own));
    for (baton_lifetime each = 1; each <= BATON_LIFETIME_PERMANENT; each++) {
        const char *name = baton_lifetime_name(each);
        assert_ok(baton_schema_add_type(
            schema, TYPE(.name = name, .lifetime = each, .on_leave = (baton_on_leave)(each % 3)),
            &types[each]));
        assert_ok(baton_schema_add_field(
            schema, BATON_TYPE_SHARED,
            FIELD(.name = name, .kind = BATON_KIND_INT, .lifetime = each, .default_value = INT(5)),
            &fields[each]));
    }
    baton_world *world;
    assert_ok(baton_world_create(
        &(baton_world_config){.size = sizeof(baton_world_config), .schema = schema}, &world));
    baton_schema_destroy(schema);
    return world;
}

TEST(a_lifetime_ends_with_every_shorter_one) {
    baton_type types[5];
    baton_field fields[5];
    baton_type own;
    baton_world *world = world_of_lifetimes(types, fields, &own);
    assert_ok(bt_world_spawn(world, own, 0, NULL));
    assert_ok(bt_world_spawn(world, BATON_TYPE_PLAYER, 0, NULL));
    for (baton_lifetime ended = 1; ended <= BATON_LIFETIME_PERMANENT; ended++) {
        for (unsigned i = 1; i < 5; i++) {
            assert_ok(baton_spawn(world, types[i], 0, NULL));
            assert_ok(baton_set_int(world, BATON_SHARED, fields[i], 9));
        }
        assert_ok(bt_world_clear(world, ended));
        for (unsigned i = 1; i < 5; i++) {
            int64_t value;
            assert_ok(baton_get_int(world, BATON_SHARED, fields[i], &value));
            assert_int_equal(value, i <= ended ? 5 : 9);
            assert_int_equal(baton_count(world, types[i]), i <= ended ? 0 : ended);
        }
    }
    assert_int_not_equal(bt_world_next(world, own, 0), 0);
    assert_int_equal(baton_count(world, BATON_TYPE_PLAYER), 1);
    baton_world_destroy(world);
}

TEST(a_leavers_entities_are_kept_freed_or_despawned) {
    baton_type types[5];
    baton_field fields[5];
    baton_type own;
    baton_world *world = world_of_lifetimes(types, fields, &own);
    baton_player player;
    baton_entity owned[4];
    assert_ok(baton_spawn(world, BATON_TYPE_PLAYER, 0, &player));
    for (int i = 1; i <= 3; i++) assert_ok(baton_spawn(world, types[i], player, &owned[i % 3]));
    assert_ok(baton_spawn(world, types[3], 0, &owned[3]));
    assert_ok(bt_world_release(world, player));
    assert_false(baton_exists(world, owned[BATON_ON_LEAVE_DESPAWN]));
    assert_int_equal(baton_owner_of(world, owned[BATON_ON_LEAVE_KEEP]), player);
    assert_true(baton_exists(world, owned[BATON_ON_LEAVE_FREE]));
    assert_int_equal(baton_owner_of(world, owned[BATON_ON_LEAVE_FREE]), 0);
    assert_true(baton_exists(world, player) && baton_exists(world, owned[3]));
    baton_world_destroy(world);
}

TEST(a_mirror_becomes_the_world_by_ordinary_changes) {
    game mirror;
    game heir;
    game_start(&mirror, 0);
    game_start(&heir, 0);
    baton_entity crate = furnish(&mirror);
    baton_player me = baton_owner_of(mirror.world, crate);
    baton_entity lost = add_crate(&mirror, 0);
    assert_ok(bt_world_assign(heir.world, mirror.world));
    assert_int_equal(baton_world_checksum(heir.world), baton_world_checksum(mirror.world));

    bt_world_become_viewer(heir.world, me);
    bt_world_keep_notices(heir.world);
    assert_ok(baton_set_float(heir.world, crate, heir.field[GAZE], 7.1));
    assert_ok(baton_despawn(mirror.world, lost));
    baton_entity fresh = add_crate(&mirror, me);
    assert_ok(baton_set_float(mirror.world, fresh, mirror.field[GAZE], 2));
    assert_ok(set_mark(&mirror, crate, 0, 1, "changed"));
    bt_world_raise_serial(mirror.world, 1000);

    uint64_t before = baton_world_revision(heir.world);
    assert_ok(bt_world_assign(heir.world, mirror.world));
    bt_world_become_host(heir.world, me, 2);
    assert_notice(&heir, lost, false);
    assert_notice(&heir, fresh, true);
    assert_int_equal(bt_world_notice_count(heir.world), 0);
    assert_false(baton_changed_since(heir.world, crate, heir.field[AT], before));
    assert_false(baton_changed_since(heir.world, crate, heir.field[PATH], before));
    assert_true(float_of(&heir, crate, GAZE) == 7.1);
    assert_ok(baton_set_float(mirror.world, crate, mirror.field[GAZE], 7.1));
    assert_int_equal(baton_world_checksum(heir.world), baton_world_checksum(mirror.world));
    assert_int_equal(add_crate(&heir, 0), UINT64_C(1000) << 24 | 2);
    game_end(&mirror);
    game_end(&heir);
}

/* A game may pass on an id that came in a request, and ids are easy to guess. */
TEST(the_game_cannot_despawn_or_give_away_an_entity_of_an_own_type) {
    game play;
    game_start(&play, WITH_ROSTER);
    baton_entity roster;
    assert_ok(bt_world_spawn(play.world, play.roster, 0, &roster));
    assert_fails(baton_set_owner(play.world, roster, add_player(&play)), BATON_ERROR_ARGUMENT,
                 "Baton's own");
    assert_fails(baton_despawn(play.world, roster), BATON_ERROR_ARGUMENT, "Baton's own");
    assert_int_equal(bt_world_next(play.world, play.roster, 0), roster);
    game_end(&play);
}

TEST(an_heirs_write_of_the_default_to_a_field_that_it_cannot_read_outlasts_its_mirror) {
    game mirror;
    game heir;
    game_start(&mirror, 0);
    game_start(&heir, 0);
    baton_entity crate = furnish(&mirror);
    baton_player me = baton_owner_of(mirror.world, crate);
    bt_world_become_viewer(heir.world, me);
    const bt_type *type = field_of(&heir, VOTE)->type;
    assert_ok(bt_world_insert(heir.world, type, crate, me, NULL));
    assert_ok(baton_set_int(heir.world, crate, heir.field[VOTE], 0));
    assert_ok(bt_world_assign(heir.world, mirror.world));
    bt_world_become_host(heir.world, me, 2);
    assert_int_equal(int_of(&heir, crate, VOTE), 0);
    game_end(&mirror);
    game_end(&heir);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_viewer_reads_only_its_audience_and_keeps_no_more),
        cmocka_unit_test(losing_an_entity_loses_its_secrets),
        cmocka_unit_test(a_viewer_writes_only_what_is_its_own_and_each_refusal_is_logged_once),
        cmocka_unit_test(the_host_writes_an_owners_field_only_at_the_spawn_or_with_no_other_owner),
        cmocka_unit_test(a_handlers_group_lies_beneath_the_games),
        cmocka_unit_test(a_despawned_entity_is_readable_during_each_of_its_notices),
        cmocka_unit_test(a_lifetime_ends_with_every_shorter_one),
        cmocka_unit_test(a_leavers_entities_are_kept_freed_or_despawned),
        cmocka_unit_test(a_mirror_becomes_the_world_by_ordinary_changes),
        cmocka_unit_test(the_game_cannot_despawn_or_give_away_an_entity_of_an_own_type),
        cmocka_unit_test(
            an_heirs_write_of_the_default_to_a_field_that_it_cannot_read_outlasts_its_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
