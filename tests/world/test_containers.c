/* Lists and maps through the public API. test_model.c covers their ordinary use. */
#include "game.h"

#include <stdio.h>

TEST(a_wrong_index_key_or_element_is_explained) {
    game play;
    game_start(&play, 0);
    baton_world *world = play.world;
    const baton_field *field = play.field;
    baton_entity crate = furnish(&play);
    uint64_t revision = baton_world_revision(world);
    baton_value got[2] = {*INT(9)};
    assert_fails(baton_list_get(world, crate, field[PATH], 3, got, 1), BATON_ERROR_NOT_FOUND,
                 "has 3 elements");
    assert_true(got[0].kind == BATON_KIND_NONE && got[0].as.integer == 0);
    assert_fails(baton_list_set(world, crate, field[PATH], 3, INT(1), 1), BATON_ERROR_NOT_FOUND,
                 "3 is past");
    assert_fails(baton_list_insert(world, crate, field[PATH], 4, INT(1), 1), BATON_ERROR_NOT_FOUND,
                 "4 is past");
    assert_fails(baton_list_remove(world, crate, field[PATH], 3), BATON_ERROR_NOT_FOUND,
                 "3 is past");
    assert_fails(baton_list_set(world, crate, field[PATH], 0, TEXT("x"), 1), BATON_ERROR_ARGUMENT,
                 "an element of field \"crate.path\" is of kind int");
    assert_fails(baton_list_get(world, crate, field[STOCK], 0, got, 1), BATON_ERROR_ARGUMENT,
                 "kind map");
    assert_fails(baton_clear(world, crate, field[SCORE]), BATON_ERROR_ARGUMENT, "kind int");
    assert_fails(baton_map_get(world, crate, field[STOCK], TEXT("nail"), got, 1),
                 BATON_ERROR_NOT_FOUND, "no key \"nail\"");
    assert_fails(baton_map_remove(world, crate, field[MARKS], INT(-7)), BATON_ERROR_NOT_FOUND,
                 "no key -7");
    assert_fails(baton_map_get(world, crate, field[MARKS], INT(0), got, 1), BATON_ERROR_ARGUMENT,
                 "2 values in an element, not 1");
    assert_fails(baton_map_set(world, crate, field[STOCK], INT(0), INT(0), 1), BATON_ERROR_ARGUMENT,
                 "a key of field");
    assert_fails(baton_map_key_at(world, crate, field[STOCK], 1, got), BATON_ERROR_NOT_FOUND,
                 "1 is past");
    assert_fails(set_mark(&play, crate, 0, 1e30, ""), BATON_ERROR_RANGE,
                 "member \"weight\" of field \"crate.marks\"");
    assert_int_equal(baton_world_revision(world), revision);
    game_end(&play);
}

TEST(a_write_past_a_limit_fails_alone) {
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    for (int i = 0; i < 40; i++) {
        char key[16];
        (void)snprintf(key, sizeof key, "%08d", i);
        assert_ok(baton_list_insert(play.world, crate, play.field[PATH], 0, INT(i), 1));
        assert_ok(baton_map_set(play.world, crate, play.field[STOCK], TEXT(key), INT(1), 1));
        assert_int_equal(play.log_lines, i >= 19);
    }
    uint64_t checksum = baton_world_checksum(play.world);
    assert_fails(baton_list_insert(play.world, crate, play.field[PATH], 0, INT(0), 1),
                 BATON_ERROR_LIMIT, "would have 41 elements; its limit is 40");
    assert_fails(baton_map_set(play.world, crate, play.field[STOCK], TEXT("00000003"), INT(64), 1),
                 BATON_ERROR_LIMIT, "would be 401 bytes; its limit is 400");
    assert_int_equal(baton_world_checksum(play.world), checksum);
    assert_ok(baton_map_set(play.world, crate, play.field[STOCK], TEXT("00000003"), INT(63), 1));
    game_end(&play);
}

TEST(assigning_is_all_or_nothing_and_equal_is_no_change) {
    game play;
    game_start(&play, 0);
    baton_world *world = play.world;
    baton_entity crate = furnish(&play);
    uint64_t revision = baton_world_revision(world);
    const baton_value numbers[] = {*INT(2), *INT(1), *INT(0), *TEXT("x")};
    const baton_value keys[] = {*TEXT("nails"), *TEXT("glue"), *TEXT("nails")};
    assert_fails(baton_list_assign(world, crate, play.field[PATH], 3, numbers + 1, 1),
                 BATON_ERROR_ARGUMENT, "not string");
    assert_fails(baton_map_assign(world, crate, play.field[STOCK], 3, keys, numbers, 1),
                 BATON_ERROR_ARGUMENT, "two entries for key \"nails\"");
    assert_ok(baton_list_assign(world, crate, play.field[PATH], 3, numbers, 1));
    assert_ok(baton_map_assign(world, crate, play.field[STOCK], 1, keys, INT(12), 1));
    assert_ok(baton_clear(world, crate, play.field[FRIENDS]));
    assert_int_equal(baton_world_revision(world), revision);
    assert_ok(baton_map_assign(world, crate, play.field[STOCK], 0, NULL, NULL, 1));
    assert_int_equal(length_of(&play, crate, STOCK), 0);
    game_end(&play);
}

TEST(a_map_may_be_assigned_from_its_own_strings) {
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    static const char *const notes[] = {"first of three", "second of three", "third of three"};
    baton_value records[3][2];
    for (int i = 0; i < 3; i++) assert_ok(set_mark(&play, crate, i, 0, notes[i]));
    for (int i = 0; i < 3; i++) {
        assert_ok(baton_map_get(play.world, crate, play.field[MARKS], INT(i), records[i], 2));
    }
    const baton_value keys[] = {*INT(2), *INT(1), *INT(0)};
    assert_ok(
        baton_map_assign(play.world, crate, play.field[MARKS], 3, keys, (const void *)records, 2));
    for (int i = 0; i < 3; i++) {
        assert_ok(baton_map_get(play.world, crate, play.field[MARKS], INT(i), records[0], 2));
        assert_string_equal(records[0][1].as.data, notes[2 - i]);
    }
    game_end(&play);
}

TEST(string_keys_are_in_byte_order) {
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    static const char *const sorted[] = {"", "Z", "a", "ab", "\xC3\xA9"};
    for (int i = 0; i < 5; i++) {
        assert_ok(baton_map_set(play.world, crate, play.field[STOCK], TEXT(sorted[i * 3 % 5]),
                                INT(i), 1));
    }
    for (size_t i = 0; i < 5; i++) {
        baton_value key;
        assert_ok(baton_map_key_at(play.world, crate, play.field[STOCK], i, &key));
        assert_string_equal(key.as.data, sorted[i]);
    }
    game_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_index_key_or_element_is_explained),
        cmocka_unit_test(a_write_past_a_limit_fails_alone),
        cmocka_unit_test(assigning_is_all_or_nothing_and_equal_is_no_change),
        cmocka_unit_test(a_map_may_be_assigned_from_its_own_strings),
        cmocka_unit_test(string_keys_are_in_byte_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
