/* Patches of lists and maps. */
#include "game.h"

#include <string.h>

enum {
    PATCH_BYTES = 4096,
    STATES = 24
};

typedef struct patch {
    uint8_t bytes[PATCH_BYTES];
    size_t length;
} patch;

static void write_patch(const game *play, baton_entity crate, int field, uint64_t since,
                        patch *made) {
    bt_writer writer = bt_writer_over(made->bytes, sizeof made->bytes);
    bt_field_write(bt_world_row(play->world, crate), field_of(play, field), since, &writer);
    assert_false(writer.failed);
    made->length = writer.length;
}

/* Also checks that the three readers agree, and that a refusal changes nothing. */
static baton_result apply(game *play, baton_entity crate, int field, const void *bytes,
                          size_t length) {
    bt_row *row = bt_world_row(play->world, crate);
    bt_reader skipped = bt_reader_over(bytes, length);
    bt_reader checked = skipped;
    bt_reader applied = skipped;
    uint64_t revision = baton_world_revision(play->world);
    bt_field_skip(field_of(play, field), &skipped);
    bt_field_check(row, field_of(play, field), &checked);
    baton_result result = bt_field_apply(play->world, row, field_of(play, field), &applied);
    assert_int_equal(result, checked.failed ? BATON_ERROR_DATA : BATON_OK);
    assert_true(checked.failed ? baton_world_revision(play->world) == revision
                               : skipped.left == applied.left && !skipped.failed);
    return result;
}

static void edit_once(game *play, baton_entity crate, int field, baton_random *random) {
    size_t length = length_of(play, crate, field);
    size_t index = baton_random_below(random, length);
    uint64_t choice = baton_random_below(random, 200);
    int64_t number = (int64_t)baton_random_below(random, 400);
    baton_field id = play->field[field];
    if (choice == 0) {
        assert_ok(baton_clear(play->world, crate, id));
    } else if (field == MARKS && length > 0 && choice < 60 + 2 * length) {
        baton_value key;
        assert_ok(baton_map_key_at(play->world, crate, id, index, &key));
        assert_ok(baton_map_remove(play->world, crate, id, &key));
    } else if (field == MARKS) {
        assert_ok(set_mark(play, crate, number, (double)choice, &"notes"[choice % 5]));
    } else if (length > 0 && choice < 5 * length + 1) {
        assert_ok(baton_list_remove(play->world, crate, id, choice % 2 ? index : length - 1));
    } else if (length > 0 && choice % 3 == 0) {
        assert_ok(baton_list_set(play->world, crate, id, index, INT(number), 1));
    } else {
        assert_ok(
            baton_list_insert(play->world, crate, id, choice % 4 ? length : index, INT(number), 1));
    }
}

static void check_every_pair_of_states(int field, uint64_t seed) {
    static patch states[STATES];
    static patch since;
    static patch result;
    uint64_t revisions[STATES];
    baton_random random = {seed};
    game sender;
    game receiver;
    game_start(&sender, 0);
    game_start(&receiver, REVERSED);
    baton_entity crate = add_crate(&sender, 0);
    assert_int_equal(add_crate(&receiver, 0), crate);
    for (int state = 0; state < STATES; state++) {
        for (uint64_t i = state ? seed * seed / 2 + 1 : 0; i > 0; i--) {
            assert_ok(baton_begin_writes(sender.world));
            edit_once(&sender, crate, field, &random);
            edit_once(&sender, crate, field, &random);
            assert_ok(baton_random_below(&random, 4) ? baton_keep_writes(sender.world)
                                                     : baton_undo_writes(sender.world));
        }
        revisions[state] = baton_world_revision(sender.world);
        write_patch(&sender, crate, field, 0, &states[state]);
    }
    for (int from = 0; from < STATES; from++) {
        write_patch(&sender, crate, field, revisions[from], &since);
        for (int held = from; held < STATES; held++) {
            assert_ok(apply(&receiver, crate, field, states[held].bytes, states[held].length));
            assert_ok(apply(&receiver, crate, field, since.bytes, since.length));
            write_patch(&receiver, crate, field, 0, &result);
            assert_int_equal(result.length, states[STATES - 1].length);
            assert_memory_equal(result.bytes, states[STATES - 1].bytes, result.length);
        }
        uint64_t revision = baton_world_revision(receiver.world);
        assert_ok(apply(&receiver, crate, field, since.bytes, since.length));
        assert_int_equal(baton_world_revision(receiver.world), revision);
    }
    game_end(&sender);
    game_end(&receiver);
}

TEST(a_patch_is_right_on_top_of_any_state_since_its_revision) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        check_every_pair_of_states(PATH, seed);
        check_every_pair_of_states(MARKS, seed);
    }
}

TEST(a_map_used_as_a_queue_sends_its_ends_until_it_has_forgotten) {
    static patch made;
    game play;
    game_start(&play, 0);
    baton_entity crate = add_crate(&play, 0);
    uint64_t revisions[1000];
    for (int i = 0; i < 1000; i++) {
        revisions[i] = baton_world_revision(play.world);
        assert_ok(set_mark(&play, crate, i, 0, "a note that is long"));
        if (i >= 100)
            assert_ok(baton_map_remove(play.world, crate, play.field[MARKS], INT(i - 100)));
    }
    write_patch(&play, crate, MARKS, revisions[999], &made);
    assert_int_equal(made.length, 1 + 2 + 1 + 23);
    write_patch(&play, crate, MARKS, revisions[900], &made);
    assert_int_equal(made.bytes[0], 1 + 100);
    write_patch(&play, crate, MARKS, revisions[700], &made);
    assert_int_equal(made.bytes[0], 0);
    game_end(&play);
}

TEST(a_list_sends_only_the_element_that_changed) {
    static patch made;
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    uint64_t revision = baton_world_revision(play.world);
    assert_ok(baton_list_set(play.world, crate, play.field[PATH], 2, INT(-4), 1));
    write_patch(&play, crate, PATH, revision, &made);
    assert_int_equal(made.length, 4);
    assert_memory_equal(made.bytes, "\3\1\2\7", 4);
    game_end(&play);
}

TEST(a_patch_that_does_not_fit_is_refused) {
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    assert_fails(apply(&play, crate, PATH, "\5\1\4\0", 4), BATON_ERROR_DATA, "crate.path");
    assert_fails(apply(&play, crate, PATH, "\3\1\3\0", 4), BATON_ERROR_DATA, "crate.path");
    assert_fails(apply(&play, crate, STOCK, "\0\2\1z\0\1y\0", 8), BATON_ERROR_DATA, "crate.stock");
    assert_fails(apply(&play, crate, STOCK, "\2\5nails\1\5nails\0", 15), BATON_ERROR_DATA,
                 "crate.stock");
    bt_reader reader = bt_reader_over("\3\1\2\7", 4);
    bt_field_check(NULL, field_of(&play, PATH), &reader);
    assert_true(reader.failed);

    /* One entry of 393 bytes fits beside the 7 of "nails", and one of 394 does not. */
    uint8_t large[400] = {1, 1, 0x87, 3};
    memset(large + 4, 'k', 391);
    assert_fails(apply(&play, crate, STOCK, large, sizeof large), BATON_ERROR_DATA, "crate.stock");
    large[2]--;
    assert_ok(apply(&play, crate, STOCK, large, sizeof large));
    game_end(&play);
}

TEST(mutated_patches_leave_a_value_that_can_be_sent_on) {
    static patch made;
    static patch whole;
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    baton_random random = {9};
    size_t refused = 0;
    for (int trial = 0; trial < 4000; trial++) {
        int field = trial % 2 ? PATH : MARKS;
        uint64_t revision = baton_world_revision(play.world);
        assert_ok(baton_begin_writes(play.world));
        for (int i = 0; i < 4; i++) edit_once(&play, crate, field, &random);
        write_patch(&play, crate, field, revision, &made);
        assert_ok(baton_undo_writes(play.world));
        made.bytes[baton_random_below(&random, made.length)] ^=
            (uint8_t)(1U << baton_random_below(&random, 8));
        refused += apply(&play, crate, field, made.bytes, made.length) != BATON_OK;
        write_patch(&play, crate, field, 0, &whole);
        assert_ok(apply(&play, crate, field, whole.bytes, whole.length));
    }
    assert_in_range(refused, 400, 3600);
    game_end(&play);
}

TEST(a_host_passes_over_a_player_who_has_no_record) {
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    bt_world_become_host(play.world, 0, 0);
    uint64_t checksum = baton_world_checksum(play.world);
    assert_ok(apply(&play, crate, FRIENDS, "\2\2\2\0\11\0", 6));
    assert_ok(apply(&play, crate, CARRIER, "\11\0", 2));
    assert_int_equal(baton_world_checksum(play.world), checksum);
    assert_ok(apply(&play, crate, FRIENDS, "\2\2\2\0\3\0", 6));
    assert_int_equal(length_of(&play, crate, FRIENDS), 2);
    game_end(&play);
}

/* To apply it and then undo it would let a few bytes cost as much as the whole container. */
TEST(a_patch_that_names_a_stranger_is_passed_over_before_any_of_it_is_applied) {
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    bt_world_become_host(play.world, 0, 0);
    size_t calls = play.memory.calls;
    assert_ok(apply(&play, crate, FRIENDS, "\2\2\2\0\11\0", 6));
    assert_int_equal(play.memory.calls, calls);
    game_end(&play);
}

TEST(a_map_forgets_long_removed_keys_sooner) {
    static char text[30000];
    baton_schema *schema;
    baton_field field;
    assert_ok(baton_schema_create(NULL, &schema));
    assert_ok(baton_schema_add_field(schema, BATON_TYPE_SHARED,
                                     FIELD(.name = "tags", .kind = BATON_KIND_MAP,
                                           .key = BATON_KIND_STRING, .of = BATON_KIND_INT),
                                     &field));
    game play = {.field[STOCK] = field};
    counting_allocator_start(&play.memory);
    baton_world_config config = {
        .size = sizeof config, .schema = schema, .allocator = &play.memory.allocator};
    assert_ok(baton_world_create(&config, &play.world));
    baton_schema_destroy(schema);
    size_t live = play.memory.live;
    uint64_t revision = baton_world_revision(play.world);
    baton_value key = {BATON_KIND_STRING, sizeof text, .as.data = text};
    for (int i = 0; i < 100; i++) {
        text[0] = (char)i;
        assert_ok(baton_map_assign(play.world, BATON_SHARED, field, 1, &key, INT(1), 1));
    }
    assert_in_range(play.memory.live - live, 0, 20);

    static patch made;
    assert_ok(baton_map_assign(play.world, BATON_SHARED, field, 1, TEXT("a"), INT(1), 1));
    write_patch(&play, BATON_SHARED, STOCK, revision, &made);
    assert_int_equal(made.bytes[0], 0);
    game_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_is_right_on_top_of_any_state_since_its_revision),
        cmocka_unit_test(a_map_used_as_a_queue_sends_its_ends_until_it_has_forgotten),
        cmocka_unit_test(a_list_sends_only_the_element_that_changed),
        cmocka_unit_test(a_patch_that_does_not_fit_is_refused),
        cmocka_unit_test(mutated_patches_leave_a_value_that_can_be_sent_on),
        cmocka_unit_test(a_host_passes_over_a_player_who_has_no_record),
        cmocka_unit_test(a_patch_that_names_a_stranger_is_passed_over_before_any_of_it_is_applied),
        cmocka_unit_test(a_map_forgets_long_removed_keys_sooner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
