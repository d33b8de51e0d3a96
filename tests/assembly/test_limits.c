/* Each limit of assemblies, passed by one. */
#include "session/party.h"
#include "yard.h"

#include <stdio.h>
#include <stdlib.h>

static baton_type add_type(baton_schema *schema, const char *name) {
    baton_type type;
    baton_type_config config = {sizeof config, .name = name};
    assert_ok(baton_schema_add_type(schema, &config, &type));
    return type;
}

static baton_world *world_from(baton_schema *schema) {
    baton_world *world;
    assert_ok(baton_world_create(
        &(baton_world_config){sizeof(baton_world_config), .schema = schema}, &world));
    baton_schema_destroy(schema);
    return world;
}

static baton_result try_capture(baton_world *world, baton_entity part) {
    static uint8_t bytes[1 << 20];
    size_t length;
    return baton_capture_blueprint(world, part, bytes, sizeof bytes, &length, NULL);
}

TEST(a_kind_has_at_most_64_sockets_and_the_last_can_be_used) {
    static const baton_pose sockets[BATON_MAX_SOCKETS + 1];
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    baton_type type = add_type(schema, "Hub");
    baton_part_config kind = {sizeof kind, "hub", .sockets = sockets,
                              .socket_count = BATON_MAX_SOCKETS + 1};
    assert_fails(baton_schema_add_parts(schema, type, &kind, 1), BATON_ERROR_LIMIT,
                 "part \"hub\" has 65 sockets; the limit is 64");
    kind.socket_count--;
    assert_ok(baton_schema_add_parts(schema, type, &kind, 1));
    baton_world *world = world_from(schema);
    baton_entity hubs[] = {put(world, "hub", 0, 0), put(world, "hub", 5, 0)};
    edit(world, SNAP(hubs[0], BATON_MAX_SOCKETS, hubs[1], BATON_MAX_SOCKETS));
    assert_int_equal(island_of(world, hubs[0]).part_count, 2);
    baton_world_destroy(world);
}

TEST(a_part_is_the_second_of_at_most_4096_joints_and_can_be_the_first_of_more) {
    static baton_edit welds[BATON_MAX_JOINTS];
    baton_world *world = yard_open(NULL).world;
    baton_entity hub = put(world, "barrel", 0, 0);
    for (size_t i = 0; i < BATON_MAX_JOINTS; i++) {
        welds[i] = (baton_edit)WELD(put(world, "plank", 1, 0), hub);
    }
    assert_ok(baton_edit_parts(world, welds, BATON_MAX_JOINTS));
    baton_entity last = put(world, "plank", 1, 0);
    assert_fails(baton_edit_parts(world, EDITS(WELD(last, hub))), BATON_ERROR_LIMIT, "4096");
    assert_int_equal(island_of(world, hub).part_count, BATON_MAX_JOINTS + 1);
    assert_int_equal(island_of(world, last).part_count, 1);
    edit(world, WELD(hub, last));
    assert_int_equal(island_of(world, hub).part_count, BATON_MAX_JOINTS + 2);
    baton_world_destroy(world);
}

TEST(a_member_asks_for_at_most_64_edits_at_once) {
    party *all = party_empty(rough(1));
    all->market.still = true;
    yard_declare(all->market.schema);
    party_fill(all, 2);
    baton_world *world = world_of(all->peers);
    baton_session *member = all->peers[1].session;
    assert_ok(baton_attach_assemblies(all->peers->session, NULL));
    baton_entity keel = put(world, "barrel", 0, 0);
    baton_edit welds[BATON_MAX_ASKED_EDITS + 1];
    for (size_t i = 0; i <= BATON_MAX_ASKED_EDITS; i++) {
        welds[i] = (baton_edit)WELD(keel, put(world, "plank", (double)i, 1));
    }
    assert_fails(baton_request_edits(member, welds, BATON_MAX_ASKED_EDITS + 1, NULL),
                 BATON_ERROR_LIMIT, "65 edits; the limit is 64");
    assert_ok(baton_request_edits(member, welds, BATON_MAX_ASKED_EDITS, NULL));
    run_until(all, all->peers[1].events[BATON_EVENT_REPLY], 3000);
    assert_int_equal(island_of(world, keel).part_count, BATON_MAX_ASKED_EDITS + 1);
    party_destroy(all);
}

TEST(a_type_and_a_blueprint_each_have_at_most_1024_kinds) {
    enum {
        KINDS = BATON_MAX_BLUEPRINT_KINDS
    };
    static char names[KINDS + 1][16];
    static baton_part_config kinds[KINDS + 1];
    static baton_edit welds[KINDS - 1];
    for (int i = 0; i <= KINDS; i++) {
        (void)snprintf(names[i], sizeof *names, "brick%d", i);
        kinds[i] = (baton_part_config){sizeof *kinds, .name = names[i]};
    }
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    baton_type type = add_type(schema, "Brick");
    assert_fails(baton_schema_add_parts(schema, type, kinds, KINDS + 1), BATON_ERROR_LIMIT, "1024");
    assert_ok(baton_schema_add_parts(schema, type, kinds, KINDS));
    assert_ok(baton_schema_add_parts(schema, add_type(schema, "Tile"), NULL, 0));
    baton_world *world = world_from(schema);
    baton_entity first = put(world, names[0], 0, 0);
    for (size_t i = 1; i < KINDS; i++) {
        welds[i - 1] = (baton_edit)WELD(first, put(world, names[i], 1, 0));
    }
    assert_ok(baton_edit_parts(world, welds, KINDS - 1));
    assert_ok(try_capture(world, first));
    edit(world, WELD(first, put(world, "Tile", 1, 0)));
    assert_fails(try_capture(world, first), BATON_ERROR_LIMIT, "1025 parts of 1025 kinds");
    baton_world_destroy(world);
}

TEST(an_assembly_of_more_than_65536_parts_has_no_blueprint) {
    baton_world *world = yard_open(NULL).world;
    baton_edit *welds = calloc(BATON_MAX_BLUEPRINT_PARTS, sizeof *welds);
    assert_non_null(welds);
    baton_entity last = put(world, "barrel", 0, 0);
    for (size_t i = 0; i < BATON_MAX_BLUEPRINT_PARTS; i++) {
        welds[i] = (baton_edit)WELD(last, put(world, "plank", 0, 0));
        last = welds[i].b;
    }
    assert_ok(baton_edit_parts(world, welds, BATON_MAX_BLUEPRINT_PARTS));
    free(welds);
    assert_fails(try_capture(world, last), BATON_ERROR_LIMIT,
                 "65537 parts of 2 kinds; a blueprint holds 65536 of 1024");
    baton_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kind_has_at_most_64_sockets_and_the_last_can_be_used),
        cmocka_unit_test(a_part_is_the_second_of_at_most_4096_joints_and_can_be_the_first_of_more),
        cmocka_unit_test(a_member_asks_for_at_most_64_edits_at_once),
        cmocka_unit_test(a_type_and_a_blueprint_each_have_at_most_1024_kinds),
        cmocka_unit_test(an_assembly_of_more_than_65536_parts_has_no_blueprint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
