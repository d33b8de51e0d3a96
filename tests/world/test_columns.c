/* Reading and writing many entities in one call. */
#include "yard.h"

#include <math.h>

enum {
    CARTS = 500
};

/* As an engine might lay it out. */
typedef struct transform {
    float rotation[4], scale;
    double position[3];
} transform;

TEST(columns_write_and_read_what_single_calls_would) {
    yard plays[2];
    baton_entity carts[CARTS];
    static transform written[CARTS];
    static transform read[CARTS];
    for (size_t i = 0; i < 2; i++) yard_start(&plays[i]);
    for (size_t i = 0; i < CARTS; i++) {
        written[i] = (transform){{0, 0.5F, 0, (float)i}, 0, {(double)i / 7, 1, -2}};
        yard_spawn(&plays[0], CART, 0);
        baton_entity twin = yard_spawn(&plays[1], CART, 0);
        assert_ok(baton_set_vec3(plays[1].world, twin, plays[1].at[CART],
                                 &(baton_vec3){(double)i / 7, 1, -2}));
        assert_ok(baton_set_quat(plays[1].world, twin, plays[1].turn[CART],
                                 &(baton_quat){0, 0.5, 0, (double)i}));
    }
    baton_world *world = plays[0].world;
    assert_int_equal(baton_list_entities(world, plays[0].types[CART], carts, CARTS + 1), CARTS);
    baton_column columns[] = {
        {plays[0].at[CART], BATON_FORMAT_DOUBLE, written->position, sizeof(transform)},
        {plays[0].turn[CART], BATON_FORMAT_FLOAT, written->rotation, sizeof(transform)}};
    assert_ok(baton_set_many(world, carts, CARTS, columns, 2, NULL));
    assert_int_equal(baton_world_checksum(world), baton_world_checksum(plays[1].world));
    uint64_t revision = baton_world_revision(world);
    assert_ok(baton_set_many(world, carts, CARTS, columns, 2, NULL));
    assert_int_equal(baton_world_revision(world), revision);

    columns[0].data = read->position;
    columns[1].data = read->rotation;
    size_t done;
    assert_ok(baton_get_many(world, carts, CARTS, columns, 2, &done));
    assert_int_equal(done, CARTS);
    for (size_t i = 0; i < CARTS; i++) {
        assert_memory_equal(read[i].position, written[i].position, sizeof read->position);
        assert_memory_equal(read[i].rotation, written[i].rotation, sizeof read->rotation);
    }
    for (size_t i = 0; i < 2; i++) yard_end(&plays[i]);
}

TEST(a_call_stops_before_the_first_entity_that_fails) {
    game play;
    game_start(&play, 0);
    baton_world *world = play.world;
    baton_player player = add_player(&play);
    baton_entity crates[] = {add_crate(&play, player), add_crate(&play, player),
                             add_crate(&play, 0), BATON_SHARED};
    double masses[] = {1, 2, 3, 4};
    double gazes[] = {1, NAN, 3, 4};
    baton_column columns[] = {{.field = play.field[MASS], .data = masses},
                              {.field = play.field[GAZE], .data = gazes}};
    size_t done;
    assert_fails(baton_set_many(world, crates, 4, columns, 2, &done), BATON_ERROR_RANGE, "gaze");
    assert_true(done == 1 && float_of(&play, crates[0], MASS) == 1);
    assert_true(float_of(&play, crates[1], MASS) == 0);
    assert_fails(baton_get_many(world, crates, 4, columns, 2, &done), BATON_ERROR_ARGUMENT,
                 "no field");
    assert_int_equal(done, 3);

    bt_world_become_viewer(world, player);
    assert_fails(baton_set_many(world, crates, 3, columns, 1, &done), BATON_ERROR_DENIED,
                 "the host");
    assert_fails(baton_set_many(world, crates, 3, columns + 1, 1, &done), BATON_ERROR_DENIED,
                 "owner");
    assert_int_equal(done, 2);

    columns[0].stride_bytes = 4;
    assert_fails(baton_get_many(world, crates, 1, columns, 1, NULL), BATON_ERROR_ARGUMENT,
                 "stride");
    columns[0].field = play.field[LABEL];
    assert_fails(baton_get_many(world, crates, 1, columns, 1, NULL), BATON_ERROR_ARGUMENT, "kind");
    assert_fails(baton_get_many(world, crates, 1, columns, 0, NULL), BATON_ERROR_ARGUMENT,
                 "columns");
    game_end(&play);
}

TEST(the_first_fault_is_reported_however_far_in_and_whatever_follows_it) {
    yard play;
    yard_start(&play);
    baton_entity carts[CARTS];
    static transform written[CARTS];
    for (size_t i = 0; i < CARTS; i++) {
        carts[i] = yard_spawn(&play, CART, 0);
        written[i] = (transform){{0, 0, 0, 1}, 0, {1, 2, 3}};
    }
    const size_t faulty = CARTS - 4;
    written[faulty].rotation[3] = 0;
    written[faulty + 1].position[2] = INFINITY;
    carts[faulty + 2] = 0;
    baton_column columns[] = {
        {play.at[CART], BATON_FORMAT_DOUBLE, written->position, sizeof(transform)},
        {play.turn[CART], BATON_FORMAT_FLOAT, written->rotation, sizeof(transform)}};
    size_t done;
    assert_fails(baton_set_many(play.world, carts, CARTS, columns, 2, &done), BATON_ERROR_RANGE,
                 "all zero");
    assert_int_equal(done, faulty);
    for (size_t i = 0; i <= faulty + 1; i++) {
        baton_vec3 at;
        assert_ok(baton_get_vec3(play.world, carts[i], play.at[CART], &at));
        assert_true(at.x == (i < faulty ? 1 : 0));
    }
    yard_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_write_and_read_what_single_calls_would),
        cmocka_unit_test(a_call_stops_before_the_first_entity_that_fails),
        cmocka_unit_test(the_first_fault_is_reported_however_far_in_and_whatever_follows_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
