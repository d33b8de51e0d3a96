/* Entities and their fields, in a world that stands alone. */
#include "game.h"

#include "world/ids.h"
#include "world/receiving.h"

#include <math.h>

TEST(a_new_entity_has_its_defaults) {
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    const char *text;
    baton_quat spin;
    assert_int_equal(int_of(&play, crate, HEALTH), 1);
    assert_int_equal(int_of(&play, crate, MOOD), 2);
    assert_int_equal(length_of(&play, crate, MARKS), 0);
    assert_ok(baton_get_string(play.world, crate, play.field[LABEL], &text));
    assert_string_equal(text, "new");
    assert_ok(baton_get_string(play.world, crate, play.field[BLOB], &text));
    assert_string_equal(text, "");
    assert_ok(baton_get_quat(play.world, crate, play.field[SPIN], &spin));
    assert_true(spin.x == 0 && spin.y == 0 && spin.z == 0 && spin.w == 1);
    game_end(&play);
}

TEST(the_writer_reads_back_exactly_what_it_wrote) {
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    bool open;
    baton_vec2 size;
    baton_vec3 at;
    baton_quat spin;
    baton_value label;
    const void *data;
    size_t length;
    uint64_t id;
    assert_ok(baton_get_bool(play.world, crate, play.field[OPEN], &open));
    assert_true(open && int_of(&play, crate, SCORE) == INT64_MIN);
    assert_true(float_of(&play, crate, HEAT) == 0.0712 && float_of(&play, crate, HEADING) == 4);
    assert_ok(baton_get_vec2(play.world, crate, play.field[SIZE], &size));
    assert_true(size.x == 1.5 && size.y == -1e300);
    assert_ok(baton_get_vec3(play.world, crate, play.field[AT], &at));
    assert_true(at.x == 1.234 && at.y == -5.678 && at.z == 9000);
    assert_ok(baton_get_quat(play.world, crate, play.field[SPIN], &spin));
    assert_true(spin.x == 1 && spin.y == -2 && spin.z == 3 && spin.w == -4);
    assert_ok(baton_get(play.world, crate, play.field[LABEL], &label));
    assert_true(label.kind == BATON_KIND_STRING && label.length == 5);
    assert_ok(baton_get_bytes(play.world, crate, play.field[BLOB], &data, &length));
    assert_int_equal(length, 3);
    assert_memory_equal(data, "\0\xFF\0", 4);
    assert_ok(baton_get_id(play.world, crate, play.field[CARRIER], &id));
    assert_int_equal(baton_type_of(play.world, id), BATON_TYPE_PLAYER);
    assert_int_equal(baton_owner_of(play.world, id), id);
    game_end(&play);
}

TEST(slow_motion_adds_up_and_only_whole_steps_are_changes) {
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    uint64_t before = baton_world_revision(play.world);
    for (int i = 0; i < 100; i++) {
        assert_ok(baton_set_float(play.world, crate, play.field[HEAT],
                                  float_of(&play, crate, HEAT) + 0.0003));
    }
    assert_int_equal(baton_world_revision(play.world), before + 3);
    assert_true(baton_changed_since(play.world, crate, play.field[HEAT], before + 2));
    assert_true(baton_changed_since(play.world, crate, 0, before));
    assert_false(baton_changed_since(play.world, crate, 0, before + 3));
    assert_false(baton_changed_since(play.world, crate, play.field[MASS], before));
    assert_false(baton_changed_since(play.world, crate, play.field[MONEY], 0));
    game_end(&play);
}

TEST(minus_zero_is_kept_by_its_writer_and_is_no_change) {
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    uint64_t checksum = baton_world_checksum(play.world);
    uint64_t revision = baton_world_revision(play.world);
    assert_ok(baton_set_float(play.world, crate, play.field[MASS], -0.0));
    assert_ok(baton_set_string(play.world, crate, play.field[LABEL], "new"));
    assert_true(signbit(float_of(&play, crate, MASS)));
    assert_int_equal(baton_world_checksum(play.world), checksum);
    assert_int_equal(baton_world_revision(play.world), revision);
    game_end(&play);
}

TEST(a_bad_value_is_explained_and_changes_nothing) {
    game play;
    game_start(&play, 0);
    baton_world *world = play.world;
    const baton_field *field = play.field;
    baton_entity crate = furnish(&play);
    uint64_t revision = baton_world_revision(world);
    static const char large[101];
    assert_fails(baton_set_int(world, crate, field[HEALTH], 101), BATON_ERROR_RANGE,
                 "field \"crate.health\" cannot be 101; its range is 1 to 100. Clamp");
    assert_fails(baton_set_int(world, crate, field[MOOD], 3), BATON_ERROR_RANGE, "0 to 2");
    assert_fails(baton_set_float(world, crate, field[MASS], NAN), BATON_ERROR_RANGE, "NaN");
    assert_fails(baton_set_float(world, crate, field[HEADING], INFINITY), BATON_ERROR_RANGE,
                 "infinity");
    assert_fails(baton_set_float(world, crate, field[HEAT], 10.0061), BATON_ERROR_RANGE,
                 "-10.004 to 10.006");
    assert_fails(baton_set_vec3(world, crate, field[AT], &(baton_vec3){0, 0, 1e300}),
                 BATON_ERROR_RANGE, "1e+300");
    assert_fails(baton_set_quat(world, crate, field[SPIN], &(baton_quat){0}), BATON_ERROR_RANGE,
                 "all zero");
    assert_fails(baton_set_id(world, crate, field[TARGET], UINT64_MAX), BATON_ERROR_RANGE, "no id");
    assert_fails(baton_set_id(world, crate, field[CARRIER], crate), BATON_ERROR_ARGUMENT,
                 "not a player");
    assert_fails(baton_set_id(world, crate, field[CARRIER], 99), BATON_ERROR_STALE, "player 99");
    assert_fails(baton_set_string(world, crate, field[LABEL], "\xFF"), BATON_ERROR_ARGUMENT,
                 "UTF-8");
    assert_fails(baton_set_bytes(world, crate, field[LABEL], large, sizeof large),
                 BATON_ERROR_LIMIT, "would be 101 bytes; its limit is 100");
    assert_fails(baton_set_bytes(world, crate, field[BLOB], NULL, 1), BATON_ERROR_ARGUMENT, "NULL");
    assert_fails(baton_set(world, crate, field[OPEN], INT(1)), BATON_ERROR_ARGUMENT,
                 "kind bool, not int");
    assert_fails(baton_set(world, crate, field[PATH], INT(1)), BATON_ERROR_ARGUMENT, "kind list");
    assert_fails(baton_set_int(world, crate, field[MASS], 1), BATON_ERROR_ARGUMENT, "kind float");
    assert_fails(baton_set_int(world, crate, field[MONEY], 1), BATON_ERROR_ARGUMENT,
                 "no field \"shared.money\"");
    assert_fails(baton_set_int(world, crate, 999, 1), BATON_ERROR_ARGUMENT, "no field 999");
    assert_fails(baton_set_int(NULL, crate, field[SCORE], 1), BATON_ERROR_ARGUMENT, "NULL");
    assert_int_equal(baton_world_revision(world), revision);
    game_end(&play);
}

TEST(a_stale_id_says_why_and_reads_as_zero) {
    game play;
    game_start(&play, 0);
    baton_entity gone = add_crate(&play, 0);
    assert_ok(baton_despawn(play.world, gone));
    assert_true(add_crate(&play, 0) > gone);
    int64_t value = 7;
    assert_fails(baton_get_int(play.world, gone, play.field[HEALTH], &value), BATON_ERROR_STALE,
                 "is gone.");
    assert_int_equal(value, 0);
    assert_fails(baton_despawn(play.world, 0), BATON_ERROR_STALE, "entity 0 is no entity");
    assert_fails(baton_set_owner(play.world, gone << 8, 0), BATON_ERROR_STALE, "never was");
    assert_false(baton_exists(play.world, gone));
    assert_int_equal(baton_type_of(play.world, gone), 0);
    bt_world_become_viewer(play.world, 0);
    assert_fails(baton_get_int(play.world, gone, play.field[HEALTH], &value), BATON_ERROR_STALE,
                 "out of this machine's view");
    game_end(&play);
}

TEST(a_string_may_be_set_from_itself) {
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    assert_ok(baton_set_string(play.world, crate, play.field[LABEL], "abcdefghijklmnopqrstuvwxyz"));
    const char *text;
    for (int i = 0; i < 24; i++) {
        assert_ok(baton_get_string(play.world, crate, play.field[LABEL], &text));
        assert_ok(baton_set_string(play.world, crate, play.field[LABEL], text + 1));
    }
    assert_ok(baton_get_string(play.world, crate, play.field[LABEL], &text));
    assert_string_equal(text, "yz");
    game_end(&play);
}

TEST(half_a_ceiling_is_logged_once) {
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    static const char zeros[100];
    for (size_t length = 49; length <= 100; length++) {
        assert_ok(baton_set_bytes(play.world, crate, play.field[LABEL], zeros, length));
        assert_int_equal(play.log_lines, length >= 50);
    }
    assert_contains(play.last_line, "\"crate.label\" has reached 50 bytes; its limit is 100");
    game_end(&play);
}

TEST(records_stay_and_entities_are_limited) {
    game play;
    game_start(&play, WITH_ROSTER);
    baton_world *world = play.world;
    baton_player player;
    bt_world_set_max_entities(world, 1);
    baton_entity crate = add_crate(&play, 0);
    assert_ok(baton_spawn(world, BATON_TYPE_PLAYER, 0, &player));
    assert_ok(bt_world_spawn(world, play.roster, 0, NULL));
    assert_fails(baton_spawn(world, play.barrel, 0, NULL), BATON_ERROR_LIMIT,
                 "limit of 1 entities");
    assert_fails(baton_spawn(world, play.roster, 0, NULL), BATON_ERROR_ARGUMENT, "no type");
    assert_fails(baton_spawn(world, BATON_TYPE_SHARED, 0, NULL), BATON_ERROR_ARGUMENT,
                 "BATON_SHARED");
    assert_fails(baton_despawn(world, BATON_SHARED), BATON_ERROR_ARGUMENT, "shared record");
    assert_fails(baton_set_owner(world, player, 0), BATON_ERROR_ARGUMENT, "player record");
    assert_fails(baton_set_owner(world, crate, crate), BATON_ERROR_ARGUMENT, "not a player");
    assert_int_equal(baton_count(world, play.roster) + baton_next(world, play.roster, 0), 0);
    assert_int_not_equal(bt_world_next(world, play.roster, 0), 0);

    assert_ok(baton_despawn(world, crate));
    bt_world_become_host(world, 0, 0xAB123456);
    assert_fails(baton_spawn(world, BATON_TYPE_PLAYER, 0, NULL), BATON_ERROR_ARGUMENT,
                 "when the player joins");
    bt_world_raise_serial(world, BT_MINTED_SERIAL_LIMIT - 1);
    crate = add_crate(&play, 0);
    assert_int_equal(crate, 0x3FFFFFFFFF123456);
    assert_ok(baton_despawn(world, crate));
    assert_fails(baton_spawn(world, play.crate, 0, NULL), BATON_ERROR_LIMIT, "ids");
    game_end(&play);
}

TEST(a_walk_ascends_however_entities_came_and_survives_despawns) {
    enum {
        COUNT = 20011
    };
    game play;
    game_start(&play, 0);
    const bt_type *barrel = bt_world_layout(play.world)->type_by_id[play.barrel];
    for (uint64_t i = 0; i < COUNT; i++) {
        assert_ok(bt_world_insert(play.world, barrel, bt_id_of(1 + i * 7919 % COUNT, 5), 0, NULL));
    }
    assert_int_equal(bt_world_next_serial(play.world), COUNT + 1);
    for (uint64_t stride = 1; stride <= 2; stride++) {
        uint64_t serial = 0;
        for (baton_entity each = 0; (each = baton_next(play.world, play.barrel, each));) {
            serial += stride;
            assert_int_equal(each, bt_id_of(serial, 5));
            if (serial % 2) assert_ok(baton_despawn(play.world, each));
        }
        assert_int_equal(serial, COUNT / stride * stride);
    }
    assert_int_equal(baton_count(play.world, play.barrel), COUNT / 2);
    game_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_entity_has_its_defaults),
        cmocka_unit_test(the_writer_reads_back_exactly_what_it_wrote),
        cmocka_unit_test(slow_motion_adds_up_and_only_whole_steps_are_changes),
        cmocka_unit_test(minus_zero_is_kept_by_its_writer_and_is_no_change),
        cmocka_unit_test(a_bad_value_is_explained_and_changes_nothing),
        cmocka_unit_test(a_stale_id_says_why_and_reads_as_zero),
        cmocka_unit_test(a_string_may_be_set_from_itself),
        cmocka_unit_test(half_a_ceiling_is_logged_once),
        cmocka_unit_test(records_stay_and_entities_are_limited),
        cmocka_unit_test(a_walk_ascends_however_entities_came_and_survives_despawns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
