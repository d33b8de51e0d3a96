/* Memory, arrays, the id map and the queue. */
#include "base/id_map.h"
#include "base/memory.h"
#include "base/queue.h"
#include "support/check.h"
#include "support/counting_allocator.h"

#include <baton/maths.h>

#include <string.h>

static counting_allocator counter;

static const baton_allocator *fresh_allocator(void) {
    counting_allocator_start(&counter);
    return &counter.allocator;
}

static void refuse_next(void) {
    counter.refuse_at = counter.calls + 1;
}

TEST(memory_is_zeroed_and_an_empty_block_is_still_a_block) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    uint8_t *block = bt_allocate(&allocator, 2, 2);
    assert_memory_equal(block, "\0\0\0\0", 4);
    block = bt_resize(&allocator, block, 0, 2);
    assert_non_null(block);
    bt_free(&allocator, block);
}

TEST(a_size_that_overflows_never_reaches_the_allocator) {
    assert_null(bt_allocate(fresh_allocator(), SIZE_MAX / 2 + 2, 2));
    assert_contains(baton_error_text(), "out of memory");
    bt_queue queue = {0};
    assert_null(bt_queue_push(&counter.allocator, &queue, SIZE_MAX - 3));
    assert_int_equal(counter.calls, 0);
}

TEST(an_array_grows_by_leaps_and_survives_a_refusal) {
    const baton_allocator *allocator = fresh_allocator();
    BT_ARRAY(size_t) array = {0};
    for (size_t i = 0; i < 1000; i++) assert_true(BT_PUSH(allocator, array, i));
    assert_in_range(counter.calls, 1, 20);
    refuse_next();
    assert_false(BT_RESERVE(allocator, array, 5000));
    for (size_t i = 0; i < array.count; i++) assert_int_equal(array.items[i], i);
    bt_free(allocator, array.items);
    assert_int_equal(counter.live, 0);
}

TEST(an_id_map_agrees_with_a_plain_table) {
    enum {
        IDS = 60
    };
    const baton_allocator *allocator = fresh_allocator();
    baton_random random = {1};
    uint64_t ids[IDS];
    uint32_t table[IDS] = {0};
    for (size_t i = 0; i < IDS; i++) ids[i] = baton_random_next(&random);
    bt_id_map map = {0};
    for (uint32_t step = 1; step < 5000; step++) {
        size_t at = (size_t)baton_random_below(&random, IDS);
        table[at] = baton_random_below(&random, 4) ? step : 0;
        if (table[at]) {
            assert_true(bt_id_map_put(allocator, &map, ids[at], step));
        } else {
            bt_id_map_remove(&map, ids[at]);
        }
        size_t count = 0;
        for (size_t i = 0; i < IDS; i++) {
            const uint32_t *value = bt_id_map_find(&map, ids[i]);
            assert_int_equal(value ? *value : 0, table[i]);
            count += value != NULL;
        }
        assert_int_equal(map.count, count);
    }
    assert_null(bt_id_map_find(&map, 0));
    bt_id_map_free(allocator, &map);
    assert_int_equal(counter.live, 0);
}

TEST(a_reserved_id_map_needs_no_more_memory_and_survives_a_refusal) {
    const baton_allocator *allocator = fresh_allocator();
    bt_id_map map = {0};
    assert_true(bt_id_map_reserve(allocator, &map, 16));
    refuse_next();
    for (uint32_t id = 1; id <= 16; id++) assert_true(bt_id_map_put(allocator, &map, id, id));
    assert_true(bt_id_map_put(allocator, &map, 16, 99));
    assert_false(bt_id_map_put(allocator, &map, 17, 17));
    assert_false(bt_id_map_reserve(allocator, &map, SIZE_MAX));
    assert_int_equal(map.count, 16);
    assert_int_equal(*bt_id_map_find(&map, 16), 99);
    bt_id_map_free(allocator, &map);
}

/* Record number N is N % 23 bytes, each of them N. */
static void push_record(bt_queue *queue, size_t number) {
    uint8_t *record = bt_queue_push(&counter.allocator, queue, number % 23);
    assert_non_null(record);
    assert_int_equal((uintptr_t)record % sizeof(uint64_t), 0);
    memset(record, (uint8_t)number, number % 23);
}

static void assert_records(const bt_queue *queue, size_t first, size_t end) {
    size_t number = first;
    for (uint8_t *it = bt_queue_first(queue); it; it = bt_queue_next(queue, it), number++) {
        assert_int_equal(bt_queue_length_of(it), number % 23);
        for (size_t i = 0; i < number % 23; i++) assert_int_equal(it[i], (uint8_t)number);
    }
    assert_int_equal(number, end);
    assert_int_equal(queue->count, end - first);
}

TEST(a_queue_keeps_its_order_and_steady_traffic_allocates_nothing) {
    const baton_allocator *allocator = fresh_allocator();
    bt_queue queue = {0};
    size_t first = 0;
    for (size_t number = 0; number < 3000; number++) {
        if (number == 500) refuse_next();
        push_record(&queue, number);
        if (queue.count > 10) {
            bt_queue_pop(&queue);
            first++;
        }
        assert_records(&queue, first, number + 1);
    }
    assert_null(bt_queue_push(allocator, &queue, 100000));
    assert_records(&queue, first, 3000);
    bt_queue_free(allocator, &queue);
    assert_int_equal(counter.live, 0);
}

TEST(a_queue_rewinds_to_a_mark_even_after_its_records_moved) {
    const baton_allocator *allocator = fresh_allocator();
    bt_queue queue = {0};
    for (size_t number = 0; number < 10; number++) push_record(&queue, number);
    for (size_t i = 0; i < 8; i++) bt_queue_pop(&queue);
    bt_queue_mark mark = bt_queue_end(&queue);
    for (size_t number = 10; number < 40; number++) push_record(&queue, number);
    bt_queue_rewind(&queue, mark);
    assert_records(&queue, 8, 10);
    bt_queue_clear(&queue);
    assert_records(&queue, 0, 0);
    bt_queue_free(allocator, &queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_zeroed_and_an_empty_block_is_still_a_block),
        cmocka_unit_test(a_size_that_overflows_never_reaches_the_allocator),
        cmocka_unit_test(an_array_grows_by_leaps_and_survives_a_refusal),
        cmocka_unit_test(an_id_map_agrees_with_a_plain_table),
        cmocka_unit_test(a_reserved_id_map_needs_no_more_memory_and_survives_a_refusal),
        cmocka_unit_test(a_queue_keeps_its_order_and_steady_traffic_allocates_nothing),
        cmocka_unit_test(a_queue_rewinds_to_a_mark_even_after_its_records_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
