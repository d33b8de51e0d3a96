/* Lists and maps that do not start empty. */
#include "support/check.h"
#include "support/counting_allocator.h"
#include "world/hosting.h"

#include <baton/containers.h>

typedef struct kit {
    baton_schema *schema;
    baton_type chest;
    baton_field items, prices;
} kit;

static baton_value number(int64_t value) {
    return (baton_value){.kind = BATON_KIND_INT, .as.integer = value};
}

static kit declare(const baton_allocator *allocator) {
    kit made;
    baton_type_config chest = {
        .size = sizeof chest, .name = "Chest", .lifetime = BATON_LIFETIME_RUN};
    baton_field_config items = {.size = sizeof items,
                                .name = "items",
                                .kind = BATON_KIND_LIST,
                                .of = BATON_KIND_INT,
                                .capacity = 2,
                                .lifetime = BATON_LIFETIME_SCENE};
    baton_field_config prices = {.size = sizeof prices,
                                 .name = "prices",
                                 .kind = BATON_KIND_MAP,
                                 .key = BATON_KIND_INT,
                                 .of = BATON_KIND_INT};
    assert_ok(baton_schema_create(allocator, &made.schema));
    assert_ok(baton_schema_add_type(made.schema, &chest, &made.chest));
    assert_ok(baton_schema_add_field(made.schema, made.chest, &items, &made.items));
    assert_ok(baton_schema_add_field(made.schema, BATON_TYPE_SHARED, &prices, &made.prices));
    return made;
}

static baton_world *world_with(const kit *game, int64_t item) {
    baton_value items[] = {number(item), number(item + 1)};
    assert_ok(baton_schema_set_default_elements(game->schema, game->items, 2, NULL, items, 1));
    assert_ok(
        baton_schema_set_default_elements(game->schema, game->prices, 1, items, items + 1, 1));
    baton_world_config config = {.size = sizeof config, .schema = game->schema};
    baton_world *world;
    assert_ok(baton_world_create(&config, &world));
    return world;
}

TEST(default_elements_come_with_a_spawn_and_return_when_the_lifetime_ends) {
    kit game = declare(NULL);
    baton_world *world = world_with(&game, 7);
    baton_entity chest;
    assert_ok(baton_spawn(world, game.chest, 0, &chest));
    baton_value key = number(7);
    baton_value value;
    assert_ok(baton_map_get(world, BATON_SHARED, game.prices, &key, &value, 1));
    assert_int_equal(value.as.integer, 8);
    uint64_t fresh = baton_world_checksum(world);

    assert_ok(baton_list_remove(world, chest, game.items, 0));
    assert_ok(baton_list_get(world, chest, game.items, 0, &value, 1));
    assert_int_equal(value.as.integer, 8);
    assert_ok(bt_world_clear(world, BATON_LIFETIME_SCENE));
    assert_int_equal(baton_world_checksum(world), fresh);
    baton_world_destroy(world);
    baton_schema_destroy(game.schema);
}

TEST(an_emptied_container_stays_empty_in_an_encoded_world) {
    kit game = declare(NULL);
    baton_world *world = world_with(&game, 7);
    baton_world *copy = world_with(&game, 7);
    baton_entity chest;
    assert_ok(baton_spawn(world, game.chest, 0, &chest));
    assert_ok(baton_clear(world, chest, game.items));
    assert_ok(baton_clear(world, BATON_SHARED, game.prices));
    uint8_t bytes[1024];
    size_t length;
    assert_ok(baton_world_encode(world, bytes, sizeof bytes, &length));
    assert_ok(baton_world_decode(copy, bytes, length));
    assert_int_equal(baton_world_checksum(copy), baton_world_checksum(world));

    baton_world *other = world_with(&game, 9);
    assert_fails(baton_world_decode(other, bytes, length), BATON_ERROR_SCHEMA, "items");
    baton_world_destroy(other);
    baton_world_destroy(copy);
    baton_world_destroy(world);
    baton_schema_destroy(game.schema);
}

TEST(default_elements_are_checked_as_a_write_is) {
    kit game = declare(NULL);
    baton_value three[] = {number(1), number(2), number(3)};
    baton_value chest = {.kind = BATON_KIND_ENTITY, .as.id = 5};
    assert_fails(baton_schema_set_default_elements(game.schema, game.items, 3, NULL, three, 1),
                 BATON_ERROR_LIMIT, "Chest.items");
    assert_fails(baton_schema_set_default_elements(game.schema, game.items, 1, NULL, &chest, 1),
                 BATON_ERROR_SCHEMA, "none exists yet");
    assert_fails(baton_schema_set_default_elements(game.schema, 99, 0, NULL, NULL, 1),
                 BATON_ERROR_ARGUMENT, "no field 99");
    baton_schema_destroy(game.schema);
}

TEST(setting_default_elements_survives_each_allocation_failing) {
    baton_result result = BATON_ERROR_MEMORY;
    for (size_t nth = 1; result != BATON_OK; nth++) {
        counting_allocator counter;
        counting_allocator_start(&counter);
        kit game = declare(&counter.allocator);
        counter.refuse_at = counter.calls + nth;
        baton_value item = number(1);
        result = baton_schema_set_default_elements(game.schema, game.items, 1, NULL, &item, 1);
        assert_true(result == BATON_OK || result == BATON_ERROR_MEMORY);
        baton_schema_destroy(game.schema);
        assert_int_equal(counter.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_elements_come_with_a_spawn_and_return_when_the_lifetime_ends),
        cmocka_unit_test(an_emptied_container_stays_empty_in_an_encoded_world),
        cmocka_unit_test(default_elements_are_checked_as_a_write_is),
        cmocka_unit_test(setting_default_elements_survives_each_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
