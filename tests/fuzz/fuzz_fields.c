/* Values of every kind, and patches of lists and maps. Checking one must foretell whether it can be
 * applied, and one that cannot must change nothing.
 *
 * A step is a value or a patch, and its control picks the field. */
#include "fuzz/target.h"
#include "world/game.h"
#include "world/patch.h"

static void keep_field(const game *play, baton_entity crate, int field, uint64_t since,
                       bt_writer *sample) {
    uint8_t bytes[256];
    bt_writer value = bt_writer_over(bytes, sizeof bytes);
    bt_field_write(bt_world_row(play->world, crate), field_of(play, field), since, &value);
    write_step(sample, (unsigned)field, bytes, value.length);
    keep_sample(sample);
}

void fuzz_prepare(bt_writer *sample) {
    game play;
    game_start(&play, 0);
    baton_entity crate = furnish(&play);
    for (int field = 0; field < MONEY; field++) keep_field(&play, crate, field, 0, sample);

    uint64_t since = baton_world_revision(play.world);
    assert_ok(baton_list_set(play.world, crate, play.field[PATH], 1, INT(9), 1));
    assert_ok(baton_map_set(play.world, crate, play.field[STOCK], TEXT("rope"), INT(2), 1));
    assert_ok(baton_map_remove(play.world, crate, play.field[MARKS], INT(0)));
    assert_ok(set_mark(&play, crate, 7, 1.5, "new"));
    for (int field = PATH; field <= MARKS; field++) keep_field(&play, crate, field, since, sample);
    game_end(&play);
}

/* A list has spare room, in which the address sanitizer would not see a stray write. */
static void assert_within_list(const bt_field *field, bt_span value) {
    bt_reader reader = bt_reader_over(value.data, value.length);
    bt_patch patch;
    bt_patch_begin(&patch, field, &reader);
    while (bt_patch_next_element(&patch)) assert_true(patch.index < patch.length);
}

static bool apply(baton_world *world, bt_row *row, const bt_field *field, bt_span value) {
    bt_reader skipped = bt_reader_over(value.data, value.length);
    bt_reader checked = skipped;
    bt_reader applied = skipped;
    uint64_t before = baton_world_checksum(world);
    bt_field_skip(field, &skipped);
    bt_field_check(row, field, &checked);
    baton_result result = bt_field_apply(world, row, field, &applied);
    assert_int_equal(result, checked.failed ? BATON_ERROR_DATA : BATON_OK);
    if (checked.failed) {
        assert_int_equal(baton_world_checksum(world), before);
        return false;
    }
    if (field->shape.kind == BATON_KIND_LIST) assert_within_list(field, value);
    assert_false(skipped.failed);
    assert_int_equal(skipped.left, checked.left);
    assert_int_equal(applied.left, checked.left);
    return applied.left == 0;
}

bool fuzz_input(bt_span input) {
    game play;
    game_start(&play, 0);
    bt_row *row = bt_world_row(play.world, furnish(&play));
    bool accepted = true;
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        const bt_field *field = field_of(&play, (int)(next.control % MONEY));
        if (!apply(play.world, row, field, next.data)) accepted = false;
    }
    game_end(&play);
    return accepted;
}
