/* A saved world's records, loaded by a host with and without migrations. A world that loads must
 * run, save, and load again as the same world; one that does not must not be written to.
 *
 * Each step is an id and a record without its checksum, which a fuzzer could not work out. The
 * first step's control chooses the migrations. */
#include "fuzz/target.h"
#include "store/homestead.h"
#include "store/stored_record.h"

enum {
    CHECKSUM_BYTES = 8
};

static baton_result flip(void *context, baton_value *value) {
    (void)context;
    if (value->kind == BATON_KIND_INT) value->as.integer ^= 1;
    return BATON_OK;
}

static const baton_migration migrations[] = {
    {.version = 2, .path = "Chest.coins", .convert = flip},
    {.version = 2, .path = "Chest.items", .convert = flip},
    {.version = 2, .path = "Chest.shelves.age", .rename = "ripeness"},
    {.version = 2, .path = "Chest.shelves.count"},
    {.version = 2, .path = "Chest.label", .rename = "motto"},
    {.version = 2, .path = "Chest.open"},
    {.version = 2, .path = "Ghost", .rename = "Chest"}};

static void write_world(bt_writer *sample, const cellar_world *world, unsigned control) {
    for (size_t i = 0; i < world->count; i++) {
        uint8_t bytes[1024];
        bt_writer record = bt_writer_over(bytes, sizeof bytes);
        bt_write_u64(&record, world->records[i].id);
        bt_write_bytes(&record, world->records[i].data, world->records[i].length - CHECKSUM_BYTES);
        write_step(sample, control, bytes, record.length);
    }
    keep_sample(sample);
}

void fuzz_prepare(bt_writer *sample) {
    homestead *home = homestead_open(1);
    settle_party(home, 1);
    assert_ok(baton_set_timer(home->settlers->session, "rot", 1000000));
    for (unsigned i = 0; i < 4; i++) {
        for (int j = 0; j < 12; j++) stir(home->settlers);
        commit(home->settlers);
        write_world(sample, cellar_find(&home->settlers->cellar, "home"), i);
    }
    homestead_close(home);
}

static void stock(settler *self, bt_span input) {
    cellar_world *world = cellar_add(&self->cellar, "home", NULL);
    bt_reader steps = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&steps, &next);) {
        if (world->count == 0 && next.control % 2) {
            self->store_config.version = 2;
            self->store_config.migrations = migrations;
            self->store_config.migration_count = sizeof migrations / sizeof *migrations;
        }
        bt_reader reader = bt_reader_over(next.data.data, next.data.length);
        uint64_t id = bt_read_u64(&reader) & INT64_MAX;
        bt_span body = bt_read_rest(&reader);
        size_t length = body.length + CHECKSUM_BYTES;
        bt_writer sealed = bt_writer_over(test_malloc(length), length);
        bt_write_bytes(&sealed, body.data, body.length);
        bt_stored_record_end(&sealed, 0, id);
        cellar_put(world, &(baton_store_record){id, sealed.data, length});
        test_free(sealed.data);
    }
}

bool fuzz_input(bt_span input) {
    homestead *home = homestead_open(1);
    settler *ann = add_settler(home);
    ann->config.max_entities = 64;
    stock(ann, input);
    (void)baton_check_saved_world(&ann->cellar.provider, "home");
    bool accepted = start_hosting(ann) == BATON_OK;
    assert_int_equal(ann->cellar.writes, 0);
    if (accepted) {
        assert_int_equal(commit(ann), BATON_OUTCOME_CONFIRMED);
        uint64_t checksum = baton_world_checksum(world_at(ann));
        assert_ok(start_hosting(ann));
        assert_int_equal(baton_world_checksum(world_at(ann)), checksum);
    }
    homestead_close(home);
    return accepted;
}
