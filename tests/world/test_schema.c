/* Declaring a schema, reading it back, and comparing two. */
#include "game.h"

#include "base/numbers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const two_names[] = {"b", "a"};
static const char *const three_names[] = {"b", "a", "c"};

static baton_schema *schema_with_type(baton_type *type) {
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    assert_ok(baton_schema_add_type(schema, TYPE(.name = "crate"), type));
    return schema;
}

static baton_result create(const baton_schema *schema, baton_world **world) {
    return baton_world_create(
        &(baton_world_config){.size = sizeof(baton_world_config), .schema = schema}, world);
}

TEST(each_wrong_field_is_refused_by_name) {
    static const char *const twice[] = {"a", "a"};
    static const char *const blank[] = {""};
    const struct {
        const baton_field_config *config;
        const char *words;
    } cases[] = {
        {FIELD(.kind = BATON_KIND_INT), "has no name"},
        {FIELD(.name = "9lives", .kind = BATON_KIND_INT), "\"crate.9lives\" has a bad name"},
        {FIELD(.name = "a.b", .kind = BATON_KIND_INT), "bad name"},
        {FIELD(.name = "a234567890123456789012345678901234567890123456789012345678901234",
               .kind = BATON_KIND_INT),
         "64 bytes"},
        {FIELD(.name = "x", .kind = BATON_KIND_NONE), "has kind 0"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .audience = (baton_audience)4), "audience 4"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .writer = (baton_writer)2), "writer 2"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .lifetime = (baton_lifetime)5), "lifetime 5"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .lifetime = BATON_LIFETIME_RUN),
         "its type has only scene"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .precision = 1),
         "precision, which does not apply to kind int"},
        {FIELD(.name = "x", .kind = BATON_KIND_FLOAT, .int_max = 1), "int_min or int_max"},
        {FIELD(.name = "x", .kind = BATON_KIND_ANGLE, .max = 1), "min or max"},
        {FIELD(.name = "x", .kind = BATON_KIND_FLOAT, .bits = 8), "sets bits"},
        {FIELD(.name = "x", .kind = BATON_KIND_FLOAT, .position = 1), "sets position"},
        {FIELD(.name = "x", .kind = BATON_KIND_BOOL, .max_bytes = 1), "sets max_bytes"},
        {FIELD(.name = "x", .kind = BATON_KIND_STRING, .capacity = 1), "sets capacity"},
        {FIELD(.name = "x", .kind = BATON_KIND_STRING, .of = BATON_KIND_INT), "sets of"},
        {FIELD(.name = "x", .kind = BATON_KIND_LIST, .key = BATON_KIND_INT), "sets key"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .enum_count = 1), "sets enum_names"},
        {FIELD(.name = "x", .kind = BATON_KIND_LIST, .default_value = INT(1)),
         "sets default_value"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .int_min = 2, .int_max = 1),
         "empty range 2 to 1"},
        {FIELD(.name = "x", .kind = BATON_KIND_FLOAT, .min = NAN), "empty range"},
        {FIELD(.name = "x", .kind = BATON_KIND_FLOAT, .min = INFINITY, .max = INFINITY),
         "all beyond"},
        {FIELD(.name = "x", .kind = BATON_KIND_FLOAT, .min = 1e20, .max = 2e20, .precision = 1),
         "all beyond"},
        {FIELD(.name = "x", .kind = BATON_KIND_FLOAT, .precision = -1), "precision -1"},
        {FIELD(.name = "x", .kind = BATON_KIND_ANGLE, .bits = 33), "Use 2 to 32"},
        {FIELD(.name = "x", .kind = BATON_KIND_QUAT, .bits = 3), "Use 4 to 20"},
        {FIELD(.name = "x", .kind = BATON_KIND_MAP, .key = BATON_KIND_FLOAT), "kind of key"},
        {FIELD(.name = "x", .kind = BATON_KIND_LIST, .of = BATON_KIND_LIST), "do not nest"},
        {FIELD(.name = "x", .kind = BATON_KIND_ENUM), "no values"},
        {FIELD(.name = "x", .kind = BATON_KIND_ENUM, .enum_names = twice, .enum_count = 2),
         "\"a\" twice"},
        {FIELD(.name = "x", .kind = BATON_KIND_ENUM, .enum_names = blank, .enum_count = 1),
         "value 0"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .int_max = 5, .default_value = INT(6)),
         "bad default: it cannot be 6"},
        {FIELD(.name = "x", .kind = BATON_KIND_BOOL, .default_value = INT(1)),
         "of kind bool, not int"},
        {FIELD(.name = "x", .kind = BATON_KIND_ENTITY,
               .default_value = &(baton_value){BATON_KIND_ENTITY, .as.id = 7}),
         "an id as its default"},
    };
    baton_type crate;
    baton_schema *schema = schema_with_type(&crate);
    for (size_t i = 0; i < BT_COUNT_OF(cases); i++) {
        assert_fails(baton_schema_add_field(schema, crate, cases[i].config, NULL),
                     BATON_ERROR_SCHEMA, cases[i].words);
    }
    assert_int_equal(baton_schema_field_count(schema, crate), 0);
    baton_schema_destroy(schema);
}

TEST(clashes_and_missing_arguments_are_refused) {
    baton_type crate;
    baton_schema *schema = schema_with_type(&crate);
    assert_fails(baton_schema_add_type(schema, TYPE(.name = "player"), NULL), BATON_ERROR_SCHEMA,
                 "already");
    assert_fails(
        baton_schema_add_type(schema, TYPE(.name = "t", .on_leave = (baton_on_leave)3), NULL),
        BATON_ERROR_SCHEMA, "on_leave 3");
    assert_fails(baton_schema_add_type(schema, NULL, NULL), BATON_ERROR_ARGUMENT, "NULL");
    assert_fails(
        baton_schema_add_field(schema, 9, FIELD(.name = "x", .kind = BATON_KIND_INT), NULL),
        BATON_ERROR_ARGUMENT, "no type 9");
    assert_ok(baton_schema_add_field(
        schema, crate, FIELD(.name = "id", .kind = BATON_KIND_VEC2, .position = 1), NULL));
    assert_fails(
        baton_schema_add_field(schema, crate, FIELD(.name = "id", .kind = BATON_KIND_INT), NULL),
        BATON_ERROR_SCHEMA, "already");
    assert_fails(baton_schema_add_field(schema, crate,
                                        FIELD(.name = "b", .kind = BATON_KIND_VEC3, .position = 1),
                                        NULL),
                 BATON_ERROR_SCHEMA, "so is \"id\"");
    baton_world *world;
    assert_fails(create(NULL, &world), BATON_ERROR_ARGUMENT, "schema is NULL");
    baton_schema_destroy(schema);
}

TEST(elements_are_plain_or_records_and_never_undeclared) {
    baton_type crate;
    baton_field list;
    baton_field number;
    baton_world *world;
    baton_schema *schema = schema_with_type(&crate);
    assert_ok(
        baton_schema_add_field(schema, crate, FIELD(.name = "n", .kind = BATON_KIND_INT), &number));
    assert_ok(
        baton_schema_add_field(schema, crate, FIELD(.name = "l", .kind = BATON_KIND_LIST), &list));
    assert_fails(create(schema, &world), BATON_ERROR_SCHEMA, "\"crate.l\" does not say");
    assert_fails(
        baton_schema_add_member(schema, number, FIELD(.name = "a", .kind = BATON_KIND_INT), NULL),
        BATON_ERROR_SCHEMA, "kind int");
    assert_fails(
        baton_schema_add_member(schema, list, FIELD(.name = "a", .kind = BATON_KIND_LIST), NULL),
        BATON_ERROR_SCHEMA, "nest");
    assert_fails(baton_schema_add_member(
                     schema, list,
                     FIELD(.name = "a", .kind = BATON_KIND_INT, .writer = BATON_WRITER_OWNER),
                     NULL),
                 BATON_ERROR_SCHEMA, "the field's");
    assert_ok(
        baton_schema_add_member(schema, list, FIELD(.name = "a", .kind = BATON_KIND_INT), NULL));
    assert_fails(
        baton_schema_add_member(schema, list, FIELD(.name = "a", .kind = BATON_KIND_INT), NULL),
        BATON_ERROR_SCHEMA, "already");
    assert_fails(
        baton_schema_add_member(schema, list, FIELD(.name = "", .kind = BATON_KIND_INT), NULL),
        BATON_ERROR_SCHEMA, "both are named");
    baton_schema_destroy(schema);
}

TEST(counts_and_sizes_have_limits) {
    baton_type crate;
    baton_field list;
    baton_schema *schema = schema_with_type(&crate);
    assert_fails(baton_schema_add_field(
                     schema, crate,
                     FIELD(.name = "x", .kind = BATON_KIND_BYTES, .max_bytes = (1 << 24) + 1),
                     NULL),
                 BATON_ERROR_LIMIT, "16777216");
    assert_ok(
        baton_schema_add_field(schema, crate, FIELD(.name = "l", .kind = BATON_KIND_LIST), &list));
    for (int i = 0; i < BATON_MAX_TYPES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "n%d", i);
        const baton_field_config *field = FIELD(.name = name, .kind = BATON_KIND_INT);
        assert_int_equal(baton_schema_add_type(schema, TYPE(.name = name), NULL),
                         i + 3 < BATON_MAX_TYPES ? BATON_OK : BATON_ERROR_LIMIT);
        assert_int_equal(baton_schema_add_field(schema, crate, field, NULL),
                         i + 1 < BATON_MAX_FIELDS ? BATON_OK : BATON_ERROR_LIMIT);
        assert_int_equal(baton_schema_add_member(schema, list, field, NULL),
                         i < BATON_MAX_ELEMENT_MEMBERS ? BATON_OK : BATON_ERROR_LIMIT);
    }
    baton_world *world;
    assert_ok(create(schema, &world));
    baton_world_destroy(world);

    static const char zeros[256 * 1024];
    const baton_value large = {BATON_KIND_BYTES, sizeof zeros, .as.data = zeros};
    assert_ok(baton_schema_add_field(schema, BATON_TYPE_SHARED,
                                     FIELD(.name = "x", .kind = BATON_KIND_BYTES,
                                           .max_bytes = sizeof zeros, .default_value = &large),
                                     NULL));
    assert_fails(create(schema, &world), BATON_ERROR_SCHEMA, "262144");
    baton_schema_destroy(schema);
}

TEST(descriptions_have_their_defaults_filled_in) {
    baton_type crate;
    baton_field found;
    baton_schema *schema = schema_with_type(&crate);
    assert_ok(baton_schema_add_field(schema, crate, FIELD(.name = "spin", .kind = BATON_KIND_QUAT),
                                     NULL));
    assert_ok(baton_schema_add_field(
        schema, crate, FIELD(.name = "debt", .kind = BATON_KIND_INT, .int_min = -9, .int_max = -2),
        NULL));
    assert_ok(baton_schema_add_field(
        schema, BATON_TYPE_PLAYER,
        FIELD(.name = "name", .kind = BATON_KIND_LIST, .of = BATON_KIND_STRING, .max_bytes = 200),
        NULL));

    baton_field_config field = {.size = sizeof field};
    assert_ok(baton_schema_describe_field(schema, baton_schema_field_at(schema, crate, 0), &field));
    assert_true(field.bits == 16 && field.lifetime == BATON_LIFETIME_SCENE &&
                field.default_value->as.numbers[3] == 1);
    assert_int_equal(baton_schema_worst_bytes(schema, 1), 10);
    assert_ok(baton_schema_describe_field(schema, baton_schema_field_at(schema, crate, 1), &field));
    assert_int_equal(field.default_value->as.integer, -2);
    assert_int_equal(baton_schema_field_at(schema, crate, 2), 0);

    assert_ok(baton_schema_find_field(schema, BATON_TYPE_PLAYER, "name", &found));
    assert_ok(baton_schema_describe_field(schema, found, &field));
    assert_true(field.lifetime == BATON_LIFETIME_RUN && field.capacity == 200);
    assert_int_equal(baton_schema_worst_bytes(schema, found), 204);
    assert_int_equal(baton_schema_member_count(schema, found), 1);
    assert_ok(baton_schema_describe_member(schema, found, 0, &field));
    assert_true(field.kind == BATON_KIND_STRING && field.max_bytes == 200);
    assert_fails(baton_schema_describe_member(schema, found, 1, &field), BATON_ERROR_NOT_FOUND,
                 "no member 1");
    assert_fails(baton_schema_find_field(schema, crate, "name", &found), BATON_ERROR_NOT_FOUND,
                 "no field \"name\"");

    baton_type_config type = {.size = sizeof type};
    assert_ok(baton_schema_find_type(schema, "crate", &found));
    assert_int_equal(found, baton_schema_type_count(schema));
    assert_ok(baton_schema_describe_type(schema, found, &type));
    assert_string_equal(type.name, "crate");
    assert_fails(baton_schema_find_type(schema, "cart", &found), BATON_ERROR_NOT_FOUND, "\"cart\"");
    baton_schema_destroy(schema);
}

TEST(lifetime_names_are_read_loosely_but_never_guessed) {
    baton_lifetime lifetime;
    assert_ok(baton_lifetime_parse(" Save| RUN\t", &lifetime));
    assert_int_equal(lifetime, BATON_LIFETIME_RUN);
    assert_ok(baton_lifetime_parse("Permanent", &lifetime));
    assert_int_equal(lifetime, BATON_LIFETIME_PERMANENT);
    const char *const unknown[] = {"", "run|", "runs", "ru", "run run", "default"};
    for (size_t i = 0; i < BT_COUNT_OF(unknown); i++) {
        assert_fails(baton_lifetime_parse(unknown[i], &lifetime), BATON_ERROR_SCHEMA,
                     "not a lifetime");
    }
}

static baton_world *world_with(const baton_field_config *field) {
    baton_type crate;
    baton_world *world;
    baton_schema *schema = schema_with_type(&crate);
    assert_ok(baton_schema_add_field(schema, crate, field, NULL));
    assert_ok(create(schema, &world));
    baton_schema_destroy(schema);
    return world;
}

static baton_result compare(const baton_world *ours, const baton_world *theirs) {
    uint8_t form[2048];
    bt_writer writer = bt_writer_over(form, sizeof form);
    bt_world_write_schema(theirs, &writer);
    assert_false(writer.failed);
    return bt_world_compare_schema(ours, (bt_span){form, writer.length}, "us", "them");
}

TEST(a_difference_is_named_with_both_values) {
    const struct {
        const baton_field_config *ours, *theirs;
        const char *words;
    } cases[] = {
        {FIELD(.name = "x", .kind = BATON_KIND_INT), FIELD(.name = "y", .kind = BATON_KIND_INT),
         "\"crate.x\" is declared by us, but not by them"},
        {FIELD(.name = "y", .kind = BATON_KIND_INT), FIELD(.name = "x", .kind = BATON_KIND_INT),
         "\"crate.x\" is declared by them, but not by us"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT), FIELD(.name = "x", .kind = BATON_KIND_FLOAT),
         "field \"crate.x\" has kind int for us, but float for them"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT),
         FIELD(.name = "x", .kind = BATON_KIND_INT, .audience = BATON_AUDIENCE_HOST),
         "audience everyone"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT),
         FIELD(.name = "x", .kind = BATON_KIND_INT, .writer = BATON_WRITER_OWNER), "writer host"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT, .int_max = 4),
         FIELD(.name = "x", .kind = BATON_KIND_INT, .int_max = 5), "int_max 4"},
        {FIELD(.name = "x", .kind = BATON_KIND_INT),
         FIELD(.name = "x", .kind = BATON_KIND_INT, .default_value = INT(-3)),
         "default 0 for us, but -3"},
        {FIELD(.name = "x", .kind = BATON_KIND_FLOAT),
         FIELD(.name = "x", .kind = BATON_KIND_FLOAT, .max = 1), "min -inf"},
        {FIELD(.name = "x", .kind = BATON_KIND_VEC2, .precision = 0.1),
         FIELD(.name = "x", .kind = BATON_KIND_VEC2, .precision = 0.01),
         "precision 0.1 for us, but 0.01"},
        {FIELD(.name = "x", .kind = BATON_KIND_VEC2),
         FIELD(.name = "x", .kind = BATON_KIND_VEC2, .position = 1), "position 0"},
        {FIELD(.name = "x", .kind = BATON_KIND_ANGLE),
         FIELD(.name = "x", .kind = BATON_KIND_ANGLE, .bits = 8), "bits 16"},
        {FIELD(.name = "x", .kind = BATON_KIND_STRING),
         FIELD(.name = "x", .kind = BATON_KIND_STRING, .max_bytes = 8), "ceiling 65536"},
        {FIELD(.name = "x", .kind = BATON_KIND_STRING),
         FIELD(.name = "x", .kind = BATON_KIND_STRING, .default_value = TEXT("a")),
         "but \"a\" for them"},
        {FIELD(.name = "x", .kind = BATON_KIND_LIST, .of = BATON_KIND_INT),
         FIELD(.name = "x", .kind = BATON_KIND_LIST, .of = BATON_KIND_BOOL),
         "\"crate.x[]\" has kind int"},
        {FIELD(.name = "x", .kind = BATON_KIND_ENUM, .enum_names = two_names, .enum_count = 2),
         FIELD(.name = "x", .kind = BATON_KIND_ENUM, .enum_names = three_names, .enum_count = 3),
         "\"crate.x\" value \"c\" is declared by them"},
        {FIELD(.name = "x", .kind = BATON_KIND_ENUM, .enum_names = two_names, .enum_count = 2),
         FIELD(.name = "x", .kind = BATON_KIND_ENUM, .enum_names = three_names + 1,
               .enum_count = 2),
         "default \"b\" for us, but \"a\""},
    };
    for (size_t i = 0; i < BT_COUNT_OF(cases); i++) {
        baton_world *ours = world_with(cases[i].ours);
        baton_world *theirs = world_with(cases[i].theirs);
        assert_fails(compare(ours, theirs), BATON_ERROR_SCHEMA, cases[i].words);
        baton_world_destroy(ours);
        baton_world_destroy(theirs);
    }
}

TEST(the_order_of_declaration_is_no_difference_but_an_own_type_is) {
    game games[3];
    for (unsigned i = 0; i < 3; i++) game_start(&games[i], i);
    assert_ok(compare(games[0].world, games[REVERSED].world));
    assert_fails(compare(games[0].world, games[WITH_ROSTER].world), BATON_ERROR_SCHEMA,
                 "type \"a.roster\" is declared by them");
    for (unsigned i = 0; i < 3; i++) game_end(&games[i]);
}

TEST(any_change_to_a_form_is_refused_in_a_short_sentence) {
    game play;
    game_start(&play, 0);
    uint8_t form[2048];
    bt_writer writer = bt_writer_over(form, sizeof form);
    bt_world_write_schema(play.world, &writer);
    char long_name[120] = {0};
    memset(long_name, 'n', sizeof long_name - 1);
    for (size_t bit = 0; bit < 8 * writer.length; bit++) {
        form[bit / 8] ^= (uint8_t)(1U << bit % 8);
        baton_result result =
            bt_world_compare_schema(play.world, (bt_span){form, writer.length}, long_name, "them");
        assert_true(result == BATON_ERROR_DATA || result == BATON_ERROR_SCHEMA);
        assert_in_range(strlen(baton_error_text()), 1, 200);
        form[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
    for (size_t length = 0; length < writer.length; length++) {
        assert_int_not_equal(
            bt_world_compare_schema(play.world, (bt_span){form, length}, "us", "them"), BATON_OK);
    }
    game_end(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_wrong_field_is_refused_by_name),
        cmocka_unit_test(clashes_and_missing_arguments_are_refused),
        cmocka_unit_test(elements_are_plain_or_records_and_never_undeclared),
        cmocka_unit_test(counts_and_sizes_have_limits),
        cmocka_unit_test(descriptions_have_their_defaults_filled_in),
        cmocka_unit_test(lifetime_names_are_read_loosely_but_never_guessed),
        cmocka_unit_test(a_difference_is_named_with_both_values),
        cmocka_unit_test(the_order_of_declaration_is_no_difference_but_an_own_type_is),
        cmocka_unit_test(any_change_to_a_form_is_refused_in_a_short_sentence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
