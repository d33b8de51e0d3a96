/* The census's coding. */
#include "replicate/census.h"
#include "support/check.h"
#include "world/ids.h"

#include <baton/levels.h>
#include <baton/maths.h>

enum {
    SERIALS = 600
};

static baton_entity id_at(size_t index) {
    if (index % 100 == 99) return baton_authored_id("cave", (char[]){(char)('a' + index / 100), 0});
    return bt_id_of(1 + index, index < SERIALS / 2 ? BT_TERM_MASK : 2);
}

static bool reads_whole(bt_census *census, size_t most_runs, const uint8_t *bytes, size_t length) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_reader reader = bt_reader_over(bytes, length);
    assert_ok(bt_census_read(&allocator, census, most_runs, &reader));
    return bt_reader_done(&reader);
}

TEST(any_set_of_ids_comes_back_and_a_cut_one_is_refused) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    baton_random random;
    baton_random_seed(&random, 1);
    bt_census census = {0};
    for (int tenths = 0; tenths <= 10; tenths++) {
        bt_sort_item items[2 * SERIALS];
        bt_sort_items ids = {.items = items};
        bool listed[SERIALS];
        for (size_t i = SERIALS; i-- > 0;) {
            listed[i] = baton_random_unit(&random) * 10 < tenths;
            if (listed[i]) items[ids.count++].key = id_at(i);
        }
        uint8_t bytes[2 * SERIALS];
        bt_writer writer = bt_writer_over(bytes, sizeof bytes);
        bt_census_write(&ids, &writer);
        assert_in_range(writer.length, 1, tenths == 10 ? 100 : ids.count + 100);
        assert_false(reads_whole(&census, SERIALS, bytes, writer.length - 1));
        assert_true(reads_whole(&census, SERIALS, bytes, writer.length));
        for (size_t i = 0; i < SERIALS; i++) {
            assert_int_equal(bt_census_has(&census, id_at(i)), listed[i]);
        }
    }
    bt_free(&allocator, census.items);
}

TEST(too_many_runs_and_keys_past_the_last_are_refused) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_census census = {0};
    static const uint8_t three[] = {3, 2, 2, 2};
    assert_true(reads_whole(&census, 3, three, sizeof three));
    assert_false(reads_whole(&census, 2, three, sizeof three));

    uint8_t bytes[32];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_write_varint(&writer, 1);
    bt_write_varint(&writer, UINT64_MAX);
    bt_write_varint(&writer, 0);
    assert_false(reads_whole(&census, 3, bytes, writer.length));
    bt_free(&allocator, census.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_set_of_ids_comes_back_and_a_cut_one_is_refused),
        cmocka_unit_test(too_many_runs_and_keys_past_the_last_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
