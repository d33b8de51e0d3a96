/* Saves whose checksums and counts are right, and whose records make no sense. */
#include "homestead.h"
#include "store/head.h"
#include "store/stored_record.h"

typedef struct forgery {
    settler *ann;
    cellar_world *saved;
    baton_entity chest; /* One that was spawned. */
    uint8_t bytes[512];
    bt_writer writer;
} forgery;

static void save(forgery *self) {
    assert_int_equal(commit(self->ann), BATON_OUTCOME_CONFIRMED);
    assert_ok(quit(self->ann));
    self->saved = cellar_find(&self->ann->cellar, "home");
}

static void begin(forgery *self) {
    homestead *home = homestead_open(1);
    settle_party(home, 1);
    *self = (forgery){.ann = home->settlers};
    assert_ok(baton_spawn(world_at(self->ann), home->chest, 0, &self->chest));
    save(self);
}

static bt_writer *fresh_writer(forgery *self) {
    self->writer = bt_writer_over(self->bytes, sizeof self->bytes);
    return &self->writer;
}

static void store_written(forgery *self, uint64_t id) {
    assert_false(self->writer.failed);
    cellar_put(self->saved, &(baton_store_record){id, self->bytes, self->writer.length});
}

/* Stores what has been written, with the checksum that it should have. */
static void seal(forgery *self, uint64_t id) {
    bt_stored_record_end(&self->writer, 0, id);
    store_written(self, id);
}

static void put_record(forgery *self, bt_stored_record record) {
    bt_stored_record_begin(fresh_writer(self), &record);
    bt_write_bytes(&self->writer, record.fields.data, record.fields.length);
    seal(self, record.id);
}

static void remove_record_of(forgery *self, const char *type) {
    for (size_t i = 1; i < self->saved->count; i++) {
        bt_stored_record record;
        assert_ok(bt_stored_record_read(&self->saved->records[i], &record));
        if (!bt_spans_equal(record.type, bt_span_of_text(type))) continue;
        cellar_put(self->saved, &(baton_store_record){.id = record.id});
        return;
    }
    fail_msg("the save has no %s", type);
}

/* Mends the head's count first, and ends the forgery. */
static void assert_refused(forgery *self, const char *words) {
    bt_head head;
    assert_ok(bt_head_read(cellar_record(self->saved, BT_HEAD_ID), &head));
    head.records = self->saved->count - 1;
    bt_head_write(fresh_writer(self), &head);
    store_written(self, BT_HEAD_ID);
    size_t writes = self->ann->cellar.writes;
    assert_fails(start_hosting(self->ann), BATON_ERROR_DATA, words);
    assert_contains(baton_error_text(), "is damaged");
    assert_ok(baton_store_flush(self->ann->store));
    assert_int_equal(self->ann->cellar.writes, writes);
    homestead_close(self->ann->home);
}

TEST(a_record_with_no_format_or_no_end_is_refused) {
    forgery forged;
    begin(&forged);
    bt_write_u8(fresh_writer(&forged), 0);
    seal(&forged, forged.chest);
    assert_refused(&forged, "has no known format");

    begin(&forged);
    bt_stored_envelope_begin(fresh_writer(&forged));
    seal(&forged, forged.chest);
    assert_refused(&forged, "is malformed");
}

TEST(a_record_whose_id_or_type_cannot_be_is_refused) {
    static const struct {
        uint64_t id; /* Or 0, for the chest's. */
        const char *type, *words;
    } cases[] = {{0, "", "has no type"},
                 {0, "shared", "has an id that is not its own"},
                 {BATON_SHARED, "Chest", "has an id that is not its own"},
                 {2, "Chest", "has an id that no entity can have"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        forgery forged;
        begin(&forged);
        put_record(&forged, (bt_stored_record){.id = cases[i].id ? cases[i].id : forged.chest,
                                               .type = bt_span_of_text(cases[i].type)});
        assert_refused(&forged, cases[i].words);
    }
}

TEST(a_field_that_is_cut_short_is_refused_whether_or_not_this_build_knows_it) {
    static const char *const cases[][3] = {{"Chest", "\5coins", "is malformed"},
                                           {"Chest", "\5gloss", "has a malformed field"},
                                           {"Barrel", "\5coins", "has a malformed field"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        forgery forged;
        begin(&forged);
        put_record(&forged, (bt_stored_record){.id = forged.chest,
                                               .type = bt_span_of_text(cases[i][0]),
                                               .fields = bt_span_of_text(cases[i][1])});
        assert_refused(&forged, cases[i][2]);
    }
}

TEST(a_save_that_lacks_part_of_the_sessions_books_is_refused) {
    static const char *const cases[][2] = {{"baton.record", "one record of the session"},
                                           {"baton.marks", "one of its seats is not a player's"},
                                           {"player", "one of its seats is not a player's"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        forgery forged;
        begin(&forged);
        remove_record_of(&forged, cases[i][0]);
        assert_refused(&forged, cases[i][1]);
    }
}

TEST(an_entity_of_a_level_that_was_never_entered_is_refused) {
    forgery forged;
    begin(&forged);
    put_record(&forged, (bt_stored_record){.id = baton_authored_id("cave", "deep"),
                                           .type = bt_span_of_text("Chest"),
                                           .level = bt_span_of_text("cave"),
                                           .key = bt_span_of_text("deep")});
    assert_refused(&forged, "\"deep\" of level \"cave\", which was never entered");
}

static void put_sack(forgery *self, baton_entity sack, baton_entity within) {
    bt_stored_record_begin(fresh_writer(self),
                           &(bt_stored_record){.id = sack, .type = bt_span_of_text("Sack")});
    bt_write_text(&self->writer, "within");
    bt_scalar_write(&self->writer, &(baton_value){BATON_KIND_ENTITY, .as.id = within});
    seal(self, sack);
}

TEST(two_entities_that_are_each_others_parent_are_refused) {
    baton_schema *schema;
    baton_type sack;
    baton_type_config type = {sizeof type, "Sack", .lifetime = BATON_LIFETIME_PERMANENT};
    baton_field_config field = {sizeof field, "within", BATON_KIND_ENTITY, .parent = 1};
    assert_ok(baton_schema_create(NULL, &schema));
    assert_ok(baton_schema_add_type(schema, &type, &sack));
    assert_ok(baton_schema_add_field(schema, sack, &field, NULL));
    forgery forged = {.ann = add_settler(homestead_open(1))};
    forged.ann->config.schema = schema;
    settle_party(forged.ann->home, 1);
    baton_entity sacks[2];
    for (size_t i = 0; i < 2; i++) assert_ok(baton_spawn(world_at(forged.ann), sack, 0, &sacks[i]));
    save(&forged);
    put_sack(&forged, sacks[0], sacks[1]);
    put_sack(&forged, sacks[1], sacks[0]);
    assert_refused(&forged, "a \"Sack\" has an impossible parent");
    baton_schema_destroy(schema);
}

TEST(a_check_finds_a_record_with_no_type_as_a_load_does) {
    forgery forged;
    begin(&forged);
    put_record(&forged, (bt_stored_record){.id = forged.chest, .type = bt_span_of_text("")});
    assert_fails(baton_check_saved_world(&forged.ann->cellar.provider, "home"), BATON_ERROR_DATA,
                 "has no type");
    homestead_close(forged.ann->home);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_with_no_format_or_no_end_is_refused),
        cmocka_unit_test(a_record_whose_id_or_type_cannot_be_is_refused),
        cmocka_unit_test(a_field_that_is_cut_short_is_refused_whether_or_not_this_build_knows_it),
        cmocka_unit_test(a_save_that_lacks_part_of_the_sessions_books_is_refused),
        cmocka_unit_test(an_entity_of_a_level_that_was_never_entered_is_refused),
        cmocka_unit_test(two_entities_that_are_each_others_parent_are_refused),
        cmocka_unit_test(a_check_finds_a_record_with_no_type_as_a_load_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
