/* One world under several builds. A migration that renames a thing to what the schema lacks stands
 * for a build that does not recognise it. */
#include "homestead.h"

#include <stdlib.h>

enum {
    SCROLL_BYTES = 1 << 20
};

/* Ann hosts alone. */
static settler *founder(uint64_t seed) {
    homestead *home = homestead_open(seed);
    settle_party(home, 1);
    return home->settlers;
}

static baton_entity make_chest(const settler *self, int64_t coins) {
    baton_entity chest;
    assert_ok(baton_spawn(world_at(self), self->home->chest, 0, &chest));
    set_int_at(self, chest, self->home->coins, coins);
    return chest;
}

/* For its next process, whose version is that of the last migration. */
static void upgrade(settler *self, const baton_migration *migrations, size_t count) {
    self->store_config.migrations = migrations;
    self->store_config.migration_count = count;
    self->store_config.version = migrations[count - 1].version;
}

static void assert_refused(settler *self, baton_result result, const char *words) {
    size_t writes = self->cellar.writes;
    assert_fails(start_hosting(self), result, words);
    assert_ok(baton_store_flush(self->store));
    assert_int_equal(self->cellar.writes, writes);
}

TEST(a_type_that_is_not_recognised_outlives_a_crash_of_the_host) {
    static const baton_migration renames[] = {{.version = 2, .path = "Chest", .rename = "Crate"},
                                              {.version = 3, .path = "Crate", .rename = "Chest"}};
    settler *ann = founder(1);
    homestead *home = ann->home;
    baton_entity chest = make_chest(ann, 7);
    assert_ok(quit(ann));
    while (home->count < 3) add_settler(home);
    for (size_t i = 0; i < 3; i++) upgrade(&home->settlers[i], renames, 1);
    settle_party(home, 3);
    assert_false(baton_exists(world_at(ann), chest));
    assert_string_equal(baton_store_unrecognised(ann->store, 0), "Crate");

    kill_settler(ann);
    pass_until(home, successor_of(ann), 5000);
    settler *heir = successor_of(ann);
    assert_int_equal(commit(heir), BATON_OUTCOME_CONFIRMED);
    assert_int_not_equal(make_chest(heir, 1), chest);
    upgrade(heir, renames, 2);
    assert_ok(start_hosting(heir));
    assert_int_equal(int_at(heir, chest, home->coins), 7);
    homestead_close(home);
}

TEST(a_field_that_is_not_recognised_goes_with_its_entity_and_comes_back_only_to_a_free_name) {
    static const baton_migration clash[] = {{.version = 2, .path = "Chest.coins", .rename = "ore"},
                                            {.version = 3, .path = "Chest.ore", .rename = "coins"}};
    static const baton_migration mended[] = {
        {.version = 3, .path = "Chest.coins"},
        {.version = 3, .path = "Chest.ore", .rename = "coins"}};
    settler *ann = founder(2);
    baton_entity kept = make_chest(ann, 7);
    baton_entity burnt = make_chest(ann, 8);
    assert_ok(quit(ann));
    upgrade(ann, clash, 1);
    assert_ok(start_hosting(ann));
    commit(ann);
    assert_int_equal(saving_at(ann).kept_records, 2);
    assert_ok(baton_despawn(world_at(ann), burnt));
    commit(ann);
    assert_int_equal(saving_at(ann).kept_records, 1);
    assert_ok(quit(ann));

    upgrade(ann, clash, 2);
    assert_refused(ann, BATON_ERROR_SCHEMA, "\"Chest.coins\" has two saved values");
    upgrade(ann, mended, 2);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, kept, ann->home->coins), 7);
    assert_false(baton_exists(world_at(ann), burnt));
    homestead_close(ann->home);
}

TEST(more_than_sixteen_mebibytes_that_are_not_recognised_refuse_the_load_until_dropped) {
    static const baton_migration steps[] = {{.version = 2, .path = "Chest.scroll", .rename = "map"},
                                            {.version = 2, .path = "Chest.map"}};
    settler *ann = founder(3);
    void *scroll = calloc(1, SCROLL_BYTES);
    assert_non_null(scroll);
    baton_value value = {BATON_KIND_BYTES, .length = SCROLL_BYTES, .as.data = scroll};
    baton_entity last = 0;
    for (int64_t i = 1; i <= 16; i++) {
        last = make_chest(ann, i);
        assert_ok(baton_set(world_at(ann), last, ann->home->scroll, &value));
    }
    free(scroll);
    assert_ok(quit(ann));
    baton_store_config first = ann->store_config;
    upgrade(ann, steps, 1);
    assert_refused(ann, BATON_ERROR_LIMIT, "more than 16 MiB that this build does not recognise");
    upgrade(ann, steps, 2);
    assert_ok(start_hosting(ann));
    assert_int_equal(int_at(ann, last, ann->home->coins), 16);

    ann->store_config = first;
    assert_ok(start_hosting(ann));
    assert_ok(baton_despawn(world_at(ann), last));
    pass_ms(ann->home, 50);
    assert_ok(quit(ann));
    upgrade(ann, steps, 1);
    assert_ok(start_hosting(ann));
    assert_int_equal(saving_at(ann).kept_records, 15);
    homestead_close(ann->home);
}

TEST(a_build_with_room_for_fewer_entities_refuses_the_world_and_drops_none) {
    settler *ann = founder(4);
    for (int64_t i = 0; i < 100; i++) make_chest(ann, i);
    size_t chests = baton_count(world_at(ann), ann->home->chest);
    assert_ok(quit(ann));
    ann->config.max_entities = 50;
    assert_refused(ann, BATON_ERROR_LIMIT, "the limit is 50. Raise max_entities");
    ann->config.max_entities = 200;
    assert_ok(start_hosting(ann));
    assert_int_equal(baton_count(world_at(ann), ann->home->chest), chests);
    homestead_close(ann->home);
}

static baton_result give_a_list(void *context, baton_value *value) {
    (void)context;
    value->kind = BATON_KIND_LIST;
    return BATON_OK;
}

TEST(a_migration_that_makes_no_sense_of_the_saved_value_refuses_the_load_by_name) {
    static const baton_migration listed = {2, .path = "Chest.coins", .convert = give_a_list};
    static const baton_migration whole = {2, .path = "Chest.shelves", .convert = give_a_list};
    static const baton_migration emptied[] = {{2, .path = "Chest.shelves.age"},
                                              {2, .path = "Chest.shelves.count"}};
    settler *ann = founder(5);
    make_chest(ann, 1);
    assert_ok(quit(ann));
    upgrade(ann, &listed, 1);
    assert_refused(ann, BATON_ERROR_SCHEMA, "\"Chest.coins\" must give one value");
    upgrade(ann, &whole, 1);
    assert_refused(ann, BATON_ERROR_SCHEMA, "\"Chest.shelves\" holds records");
    upgrade(ann, emptied, 2);
    assert_refused(ann, BATON_ERROR_SCHEMA, "\"Chest.shelves.count\" is the only member");
    homestead_close(ann->home);
}

static baton_copy_relation relation_to_home(const settler *self, const char *name) {
    const baton_store_provider *provider = &self->cellar.provider;
    baton_copy_relation relation;
    assert_ok(baton_compare_saved_worlds(provider, name, provider, "home", &relation));
    return relation;
}

TEST(a_copy_is_known_to_be_older_for_256_loads_and_then_counts_as_diverged) {
    settler *ann = founder(6);
    commit(ann);
    cellar_add(&ann->cellar, "first", cellar_find(&ann->cellar, "home"));
    for (int64_t load = 1; load <= 260; load++) {
        assert_ok(start_hosting(ann));
        assert_int_equal(int_at(ann, BATON_SHARED, ann->home->days), load - 1);
        set_int_at(ann, BATON_SHARED, ann->home->days, load);
        assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
        assert_int_equal(relation_to_home(ann, "first"),
                         load < 256 ? BATON_COPY_OLDER : BATON_COPY_DIVERGED);
        if (load == 10) cellar_add(&ann->cellar, "tenth", cellar_find(&ann->cellar, "home"));
    }
    assert_int_equal(relation_to_home(ann, "tenth"), BATON_COPY_OLDER);
    homestead_close(ann->home);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_type_that_is_not_recognised_outlives_a_crash_of_the_host),
        cmocka_unit_test(
            a_field_that_is_not_recognised_goes_with_its_entity_and_comes_back_only_to_a_free_name),
        cmocka_unit_test(
            more_than_sixteen_mebibytes_that_are_not_recognised_refuse_the_load_until_dropped),
        cmocka_unit_test(a_build_with_room_for_fewer_entities_refuses_the_world_and_drops_none),
        cmocka_unit_test(
            a_migration_that_makes_no_sense_of_the_saved_value_refuses_the_load_by_name),
        cmocka_unit_test(a_copy_is_known_to_be_older_for_256_loads_and_then_counts_as_diverged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
