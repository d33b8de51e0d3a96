/* Audiences, changes of owner, and owner-written fields in both directions. */
#include "replicate/owner_writes.h"
#include "stream.h"
#include "world/ids.h"

#include <stdio.h>
#include <string.h>

typedef struct table {
    game played;
    stream link;
    baton_player me, rival;
    baton_entity unit; /* Mine. */
} table;

static void sit_down(table *at) {
    *at = (table){.played = game_start(1)};
    at->me = at->played.players[0];
    at->rival = at->played.players[1];
    at->unit = spawn_unit_at(&at->played, at->me, 0);
    set_int(at->played.world, at->unit, "gaze", 5);
    stream_join(&at->link, &at->played);
}

static void get_up(table *at) {
    stream_close(&at->link);
    game_end(&at->played);
}

static void give_to(table *at, baton_player owner) {
    assert_ok(baton_set_owner(at->played.world, at->unit, owner));
}

/* Returns whether there was anything to send. */
static bool send_writes(table *at, uint64_t revision) {
    uint8_t bytes[256];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bool any = bt_owner_writes_encode(at->link.view, at->me, revision, &writer);
    assert_ok(bt_owner_writes_apply(at->played.world, at->me, (bt_span){bytes, writer.length}));
    return any;
}

/* One host has secrets from the viewer, and changes them; the other has none. */
TEST(a_viewers_bytes_do_not_depend_on_what_is_outside_its_audience) {
    table tables[2];
    baton_entity theirs = 0;
    for (size_t i = 0; i < 2; i++) {
        sit_down(&tables[i]);
        theirs = spawn_unit_at(&tables[i].played, tables[i].rival, 1);
        tables[i].link.weather = (weather){.delay = 2, .loss = 0.2};
    }
    baton_world *secretive = tables[0].played.world;
    for (int tick = 0; tick < 60; tick++) {
        char text[32];
        snprintf(text, sizeof text, "secret %d", tick);
        set_text(secretive, theirs, "secret", text);
        set_int(secretive, theirs, "purse", tick);
        set_text(secretive, tables[0].unit, "plan", text);
        set_text(secretive, tables[0].unit, "orders", text);
        set_int(secretive, tables[0].unit, "luck", tick);
        set_int(secretive, tables[0].rival, "coins", tick);
        for (table *at = tables; at < tables + 2; at++) {
            if (tick % 20 < 5) move_to(at->played.world, theirs, tick);
            if (tick == 30) give_to(at, at->rival);
            if (tick == 45) stream_restart(&at->link);
            if (tick > 30 && at == tables) set_text(secretive, at->unit, "secret", text);
            run(&at->link, &at->played, 1);
        }
        assert_int_equal(tables[0].link.frame.length, tables[1].link.frame.length);
        assert_memory_equal(tables[0].link.frame.data, tables[1].link.frame.data,
                            tables[0].link.frame.length);
    }
    get_up(&tables[0]);
    get_up(&tables[1]);
}

TEST(an_owner_who_gets_an_entity_back_gets_its_owners_fields_again) {
    table at;
    sit_down(&at);
    set_text(at.played.world, at.unit, "secret", "old");
    run(&at.link, &at.played, 1);
    give_to(&at, at.rival);
    write_next(&at.link, &at.played);
    stream_deliver(&at.link);
    const bt_row *row = bt_world_row(at.link.view, at.unit);
    baton_field secret = field_of(at.link.view, at.unit, "secret");
    assert_true(bt_field_is_default(row, bt_world_layout(at.link.view)->field_by_id[secret]));

    give_to(&at, at.me);
    run(&at.link, &at.played, 1);
    assert_string_equal(text_of(at.link.view, at.unit, "secret"), "old");
    get_up(&at);
}

TEST(an_owners_write_reaches_the_host_and_is_not_echoed) {
    table at;
    sit_down(&at);
    assert_int_equal(int_of(at.link.view, at.unit, "gaze"), 5);
    uint64_t revision = baton_world_revision(at.link.view);
    assert_false(send_writes(&at, revision));
    set_int(at.link.view, at.unit, "gaze", 6);
    assert_true(send_writes(&at, revision));
    assert_int_equal(int_of(at.played.world, at.unit, "gaze"), 6);

    set_int(at.link.view, at.unit, "gaze", 7);
    run(&at.link, &at.played, 1);
    assert_int_equal(at.link.report.updates, 0);
    assert_int_equal(int_of(at.link.view, at.unit, "gaze"), 7);
    get_up(&at);
}

TEST(a_repeated_arrival_or_a_new_stream_leaves_the_owners_writes_alone) {
    table at;
    sit_down(&at);
    baton_entity unit = spawn_unit_at(&at.played, at.me, 1);
    set_int(at.played.world, unit, "gaze", 1);
    write_next(&at.link, &at.played);
    stream_deliver(&at.link);
    set_int(at.link.view, unit, "gaze", 2);
    set_text(at.link.view, unit, "emote", "wave");
    run(&at.link, &at.played, 1);
    assert_int_equal(at.link.report.updates, 1);
    stream_restart(&at.link);
    run(&at.link, &at.played, 1);
    assert_int_equal(int_of(at.link.view, unit, "gaze"), 2);
    assert_string_equal(text_of(at.link.view, unit, "emote"), "wave");
    get_up(&at);
}

TEST(a_last_write_that_the_host_never_took_is_undone_with_the_ownership) {
    table at;
    sit_down(&at);
    set_int(at.link.view, at.unit, "gaze", 6);
    give_to(&at, at.rival);
    assert_true(send_writes(&at, 0));
    run(&at.link, &at.played, 1);
    assert_int_equal(int_of(at.link.view, at.unit, "gaze"), 5);
    assert_caught_up(&at.link);
    get_up(&at);
}

TEST(ownership_lost_and_regained_unseen_brings_the_hosts_value_once) {
    table at;
    sit_down(&at);
    give_to(&at, 0);
    set_int(at.played.world, at.unit, "gaze", 8);
    write_next(&at.link, &at.played);
    give_to(&at, at.me);
    write_next(&at.link, &at.played);
    write_next(&at.link, &at.played);
    stream_deliver(&at.link);
    assert_int_equal(int_of(at.link.view, at.unit, "gaze"), 8);

    set_int(at.link.view, at.unit, "gaze", 9);
    run(&at.link, &at.played, 1);
    assert_int_equal(at.link.report.updates, 1);
    assert_int_equal(int_of(at.link.view, at.unit, "gaze"), 9);
    get_up(&at);
}

TEST(writes_to_an_entity_that_is_gone_are_passed_over) {
    table at;
    sit_down(&at);
    baton_field ready = field_of(at.link.view, at.me, "ready");
    assert_ok(baton_set_bool(at.link.view, at.me, ready, true));
    set_text(at.link.view, at.unit, "emote", "wave");
    assert_ok(baton_despawn(at.played.world, at.unit));
    assert_true(send_writes(&at, 0));
    bool value;
    assert_ok(baton_get_bool(at.played.world, at.me, ready, &value));
    assert_true(value);
    get_up(&at);
}

TEST(writes_that_are_cut_short_or_name_a_hosts_field_change_nothing) {
    table at;
    sit_down(&at);
    uint64_t revision = baton_world_revision(at.link.view);
    set_text(at.link.view, at.unit, "emote", "wave");
    set_int(at.link.view, at.unit, "gaze", 6);
    uint8_t bytes[256];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    assert_true(bt_owner_writes_encode(at.link.view, at.me, revision, &writer));
    baton_world *host = at.played.world;
    revision = baton_world_revision(host);
    for (size_t length = 1; length < writer.length; length++) {
        assert_fails(bt_owner_writes_apply(host, at.me, (bt_span){bytes, length}), BATON_ERROR_DATA,
                     "malformed");
    }

    const bt_field *score = bt_world_layout(host)->field_by_id[field_of(host, at.unit, "score")];
    bt_write_id(&writer, at.unit);
    bt_write_varint(&writer, score->type->rank);
    bt_write_varint(&writer, bt_field_bit(score));
    bt_write_varint(&writer, 2);
    assert_fails(bt_owner_writes_apply(host, at.me, (bt_span){bytes, writer.length}),
                 BATON_ERROR_DATA, "not owner-written");
    assert_int_equal(baton_world_revision(host), revision);
    get_up(&at);
}

/* Such a patch could pass the map's capacity only once earlier writes had been applied. */
TEST(an_owners_map_must_come_whole) {
    table at;
    sit_down(&at);
    baton_world *host = at.played.world;
    const bt_field *wishes = bt_world_layout(host)->field_by_id[field_of(host, at.unit, "wishes")];
    uint8_t bytes[64];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    bt_write_id(&writer, at.unit);
    bt_write_varint(&writer, wishes->type->rank);
    bt_write_varint(&writer, bt_field_bit(wishes));
    bt_write_bytes(&writer, "\x00\x01\x02\x02", 4);
    assert_ok(bt_owner_writes_apply(host, at.me, (bt_span){bytes, writer.length}));
    bytes[writer.length - 4] = 1;
    assert_fails(bt_owner_writes_apply(host, at.me, (bt_span){bytes, writer.length}),
                 BATON_ERROR_DATA, "malformed");
    get_up(&at);
}

/* Players whose vote, reasons and ranks are written by them and read only by the host. */
static baton_world *ballot_world(void) {
    baton_schema *schema;
    assert_ok(baton_schema_create(NULL, &schema));
    baton_field_config fields[] = {
        {.name = "vote", .kind = BATON_KIND_INT},
        {.name = "reasons", .kind = BATON_KIND_LIST, .of = BATON_KIND_INT},
        {.name = "ranks", .kind = BATON_KIND_MAP, .key = BATON_KIND_INT, .of = BATON_KIND_INT}};
    for (size_t i = 0; i < 3; i++) {
        fields[i].size = sizeof fields[i];
        fields[i].audience = BATON_AUDIENCE_HOST;
        fields[i].writer = BATON_WRITER_OWNER;
        assert_ok(baton_schema_add_field(schema, BATON_TYPE_PLAYER, &fields[i], NULL));
    }
    baton_world *world;
    assert_ok(baton_world_create(
        &(baton_world_config){.size = sizeof(baton_world_config), .schema = schema}, &world));
    baton_schema_destroy(schema);
    return world;
}

/* The player voted on an earlier visit, and has come back with an empty world. */
static void return_to_ballot(table *at) {
    *at = (table){.played.world = ballot_world(), .link.view = ballot_world()};
    baton_world *host = at->played.world;
    bt_world_become_host(host, 0, 1);
    at->me = at->played.players[0] = spawn(&at->played, "player", 0);
    baton_value one = {BATON_KIND_INT, .as.integer = 1};
    set_int(host, at->me, "vote", 3);
    assert_ok(baton_list_insert(host, at->me, field_of(host, at->me, "reasons"), 0, &one, 1));
    assert_ok(baton_map_set(host, at->me, field_of(host, at->me, "ranks"), &one, &one, 1));
    bt_world_become_viewer(at->link.view, at->me);
    stream_join(&at->link, &at->played);
}

static size_t hosts_length(const table *at, const char *name) {
    size_t length;
    baton_world *host = at->played.world;
    assert_ok(baton_length(host, at->me, field_of(host, at->me, name), &length));
    return length;
}

TEST(an_owner_does_not_send_a_field_that_it_has_neither_seen_nor_written) {
    table at;
    return_to_ballot(&at);
    baton_field vote = field_of(at.link.view, at.me, "vote");
    assert_fails(baton_set_float(at.link.view, at.me, vote, 0), BATON_ERROR_ARGUMENT, "kind");
    assert_false(send_writes(&at, 0));
    assert_int_equal(int_of(at.played.world, at.me, "vote"), 3);
    get_up(&at);
}

TEST(an_owners_first_write_to_a_field_that_it_cannot_read_is_sent_though_it_is_the_default) {
    for (int by_clearing = 0; by_clearing < 2; by_clearing++) {
        table at;
        return_to_ballot(&at);
        baton_world *view = at.link.view;
        baton_field reasons = field_of(view, at.me, "reasons");
        uint64_t revision = baton_world_revision(view);
        set_int(view, at.me, "vote", 0);
        assert_ok(by_clearing ? baton_clear(view, at.me, reasons)
                              : baton_list_assign(view, at.me, reasons, 0, NULL, 1));
        assert_ok(baton_map_assign(view, at.me, field_of(view, at.me, "ranks"), 0, NULL, NULL, 1));
        assert_true(send_writes(&at, revision));
        assert_int_equal(int_of(at.played.world, at.me, "vote"), 0);
        assert_int_equal(hosts_length(&at, "reasons") + hosts_length(&at, "ranks"), 0);

        revision = baton_world_revision(view);
        set_int(view, at.me, "vote", 0);
        assert_false(send_writes(&at, revision));
        get_up(&at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_viewers_bytes_do_not_depend_on_what_is_outside_its_audience),
        cmocka_unit_test(an_owner_who_gets_an_entity_back_gets_its_owners_fields_again),
        cmocka_unit_test(an_owners_write_reaches_the_host_and_is_not_echoed),
        cmocka_unit_test(a_repeated_arrival_or_a_new_stream_leaves_the_owners_writes_alone),
        cmocka_unit_test(a_last_write_that_the_host_never_took_is_undone_with_the_ownership),
        cmocka_unit_test(ownership_lost_and_regained_unseen_brings_the_hosts_value_once),
        cmocka_unit_test(writes_to_an_entity_that_is_gone_are_passed_over),
        cmocka_unit_test(writes_that_are_cut_short_or_name_a_hosts_field_change_nothing),
        cmocka_unit_test(an_owners_map_must_come_whole),
        cmocka_unit_test(an_owner_does_not_send_a_field_that_it_has_neither_seen_nor_written),
        cmocka_unit_test(
            an_owners_first_write_to_a_field_that_it_cannot_read_is_sent_though_it_is_the_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
