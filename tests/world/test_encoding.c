/* The whole-world encoding, and the checksum. */
#include "game.h"

#include "base/numbers.h"
#include "world/checksum.h"
#include "world/receiving.h"

#include <string.h>
#include <xxhash.h>

static void reseal(uint8_t *bytes, size_t length) {
    bt_writer writer = bt_writer_over(bytes + length - 8, 8);
    bt_write_u64(&writer, XXH64(bytes, length - 8, 0));
}

TEST(a_world_decodes_into_a_build_that_declares_in_another_order) {
    game from;
    game to;
    game_start(&from, WITH_ROSTER);
    game_start(&to, REVERSED);
    baton_entity crate = furnish(&from);
    assert_ok(bt_world_spawn(from.world, from.roster, 0, NULL));
    add_crate(&to, 0);
    size_t length;
    uint8_t *bytes = encode(&from, &length);
    assert_ok(baton_world_decode(to.world, bytes, length));
    assert_int_equal(baton_world_checksum(to.world), baton_world_checksum(from.world));
    assert_true(float_of(&to, crate, HEAT) == 0.07 && float_of(&to, crate, MASS) == 0.1);
    assert_true(int_of(&from, crate, MOOD) == 0 && int_of(&to, crate, MOOD) == 2);
    baton_value mark[2];
    assert_ok(baton_map_get(to.world, crate, to.field[MARKS], INT(0), mark, 2));
    assert_true(mark[0].length == 4 && mark[1].as.numbers[0] == 1.5);

    size_t length_again;
    uint8_t *again = encode(&to, &length_again);
    assert_int_equal(length_again, length);
    assert_memory_equal(again, bytes, length);
    assert_int_equal(add_crate(&to, 0), add_crate(&from, 0));
    test_free(bytes);
    test_free(again);
    game_end(&from);
    game_end(&to);
}

/* The bytes were worked out from docs/protocol/world.md. */
TEST(values_have_the_forms_that_the_protocol_gives) {
    const struct {
        int field;
        const char *bytes;
        size_t length;
    } cases[] = {
        {OPEN, "\1", 1},
        {HEALTH, "\x8C\1", 2},
        {MASS, "\x99\xB9\xBF\x7F\x9A\x99\x99\x99\x99", 9},
        {HEAT, "\x0E", 1},
        {AT, "\xF6\1\xEF\x08\xC0\xEE\x6D", 7},
        {MOOD, "\2", 1},
        {BLOB, "\3\0\xFF\0", 4},
        {TARGET, "\4\0", 2},
        {PATH, "\3\3\4\2\0", 5},
        {STOCK, "\0\1\5nails\x18", 9},
        {MARKS, "\0\3\1\4seen\x0A\0\4seen\6\2\4seen\2", 23},
    };
    game play;
    game_start(&play, 0);
    const bt_row *row = bt_world_row(play.world, furnish(&play));
    for (size_t i = 0; i < BT_COUNT_OF(cases); i++) {
        uint8_t bytes[32];
        bt_writer writer = bt_writer_over(bytes, sizeof bytes);
        bt_field_write(row, field_of(&play, cases[i].field), 0, &writer);
        assert_int_equal(writer.length, cases[i].length);
        assert_memory_equal(bytes, cases[i].bytes, writer.length);
    }
    game_end(&play);
}

/* A change to either number is a change to the protocol. */
TEST(the_checksum_and_the_encoding_are_pinned) {
    for (unsigned options = 0; options <= REVERSED; options++) {
        game play;
        game_start(&play, options);
        furnish(&play);
        size_t length;
        uint8_t *bytes = encode(&play, &length);
        assert_int_equal(baton_world_checksum(play.world), 0x7495CB829485682C);
        assert_int_equal(XXH64(bytes, length, 0), 0xC38EFCCBDFCAEFFC);
        test_free(bytes);
        game_end(&play);
    }
}

static bool is_not(void *context, const bt_row *row) {
    return row->id != *(const baton_entity *)context;
}

TEST(a_checksum_covers_its_scope_and_no_more) {
    game play;
    game_start(&play, WITH_ROSTER);
    baton_entity crate = furnish(&play);
    baton_player owner = baton_owner_of(play.world, crate);
    bt_checksum_scope others = {.every_field = true, .accepts = is_not, .context = &crate};
    uint64_t without = bt_world_checksum(play.world, &others);
    for (int field = OPEN; field <= VOTE; field++) {
        uint64_t whole = baton_world_checksum(play.world);
        uint64_t owners = baton_world_audience_checksum(play.world, owner);
        uint64_t anyones = baton_world_audience_checksum(play.world, 0);
        assert_ok(bt_row_reset(play.world, bt_world_row(play.world, crate),
                               bt_field_bit(field_of(&play, field))));
        bool secret = field == ORDERS || field == LOOT || field == VOTE;
        assert_int_not_equal(baton_world_checksum(play.world), whole);
        assert_int_equal(baton_world_audience_checksum(play.world, owner) == owners, secret);
        assert_int_equal(baton_world_audience_checksum(play.world, 0) == anyones,
                         secret || field == CODE);
    }
    assert_ok(bt_world_spawn(play.world, play.roster, 0, NULL));
    assert_int_equal(bt_world_checksum(play.world, &others), without);
    others.own_types = true;
    assert_int_not_equal(bt_world_checksum(play.world, &others), without);
    game_end(&play);
}

TEST(each_failure_to_decode_says_what_is_wrong) {
    game play;
    game_start(&play, 0);
    furnish(&play);
    size_t length;
    uint8_t *bytes = encode(&play, &length);
    assert_fails(baton_world_decode(play.world, "some other file", 15), BATON_ERROR_DATA,
                 "not from");
    assert_fails(baton_world_decode(play.world, bytes, length - 1), BATON_ERROR_DATA, "cut short");
    bt_world_set_max_entities(play.world, 2);
    assert_fails(baton_world_decode(play.world, bytes, length), BATON_ERROR_LIMIT,
                 "more than 2 entities");

    baton_schema *schema;
    baton_world *bare;
    assert_ok(baton_schema_create(NULL, &schema));
    assert_ok(baton_world_create(
        &(baton_world_config){.size = sizeof(baton_world_config), .schema = schema}, &bare));
    assert_fails(baton_world_decode(bare, bytes, length), BATON_ERROR_SCHEMA,
                 "type \"barrel\" is declared by the encoded world, but not by this build");
    bytes[4] = 2;
    assert_fails(baton_world_decode(bare, bytes, length), BATON_ERROR_DATA, "version 2");
    baton_world_destroy(bare);
    baton_schema_destroy(schema);
    test_free(bytes);
    game_end(&play);
}

TEST(a_mutated_encoding_is_taken_whole_or_not_at_all) {
    game play;
    game_start(&play, 0);
    furnish(&play);
    size_t length;
    uint8_t *good = encode(&play, &length);
    uint8_t *bytes = test_malloc(length);
    baton_random random = {5};
    size_t taken = 0;
    for (int trial = 0; trial < 6000; trial++) {
        memcpy(bytes, good, length);
        for (int i = 0; i <= trial % 3; i++) {
            /* Mostly among the entities, which come last. */
            size_t at = length - 1 - baton_random_below(&random, trial % 8 ? 170 : length);
            bytes[at] ^= (uint8_t)(1U << baton_random_below(&random, 8));
        }
        reseal(bytes, length);
        uint64_t checksum = baton_world_checksum(play.world);
        uint64_t revision = baton_world_revision(play.world);
        uint64_t serial = bt_world_next_serial(play.world);
        if (baton_world_decode(play.world, bytes, length) == BATON_OK) {
            size_t taken_length;
            checksum = baton_world_checksum(play.world);
            uint8_t *again = encode(&play, &taken_length);
            assert_ok(baton_world_decode(play.world, again, taken_length));
            test_free(again);
            taken++;
        } else {
            assert_int_equal(baton_world_revision(play.world), revision);
            assert_int_equal(bt_world_next_serial(play.world), serial);
        }
        assert_int_equal(baton_world_checksum(play.world), checksum);
    }
    assert_in_range(taken, 300, 5000);
    test_free(good);
    test_free(bytes);
    game_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_decodes_into_a_build_that_declares_in_another_order),
        cmocka_unit_test(values_have_the_forms_that_the_protocol_gives),
        cmocka_unit_test(the_checksum_and_the_encoding_are_pinned),
        cmocka_unit_test(a_checksum_covers_its_scope_and_no_more),
        cmocka_unit_test(each_failure_to_decode_says_what_is_wrong),
        cmocka_unit_test(a_mutated_encoding_is_taken_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
